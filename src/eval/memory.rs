//! One memory budget for all threads.
//!
//! Each pairing has fixed limits, so that what can be solved never depends on the thread count. The budget limits how
//! many pairings are in progress at once. A thread that finds no room does not wait, which could deadlock in nested
//! parallel work: it leaves its share of the items to the threads that have room.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::query::{Engine, Query};
use crate::diagnostic::Result;
use crate::ordering::Order;
use crate::rules::Game;

/// In megabytes, as are the rest. It leaves a laptop with 4 GB usable.
const TOTAL: usize = 2_048;
/// What one pairing may hold: a `Budget`, an enlarged one, and the positions of best play at their limit.
const USUAL: usize = 64;
const EXACT: usize = 160;
const BEST_PLAY: usize = 500;

pub struct MemoryBudget {
    free: AtomicUsize,
}

impl Default for MemoryBudget {
    /// The calling thread always works, so the most that it could need is set aside.
    fn default() -> Self {
        Self::new(TOTAL - BEST_PLAY)
    }
}

/// The most that one pairing of the game may need.
pub fn needed(game: &Game, query: &Query) -> usize {
    match query.engine {
        _ if game.is_heavy => TOTAL,
        _ if game.scenario.plays_best_first() => BEST_PLAY,
        Engine::Exact => EXACT,
        _ => USUAL,
    }
}

impl MemoryBudget {
    pub fn new(free: usize) -> Self {
        Self { free: free.into() }
    }

    /// Works on the items in parallel, each of which may need `each`. Of several errors, the earliest item's is given.
    pub fn map<T: Sync, R: Send>(
        &self,
        each: usize,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let worker = |number: usize| {
            let (reserved, mut results) = (if number == 0 { 0 } else { each }, Vec::new());
            if self.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(reserved)).is_err() {
                return results;
            }
            // Items are taken in order, so every item before a failed one is finished.
            while !has_failed.load(Relaxed)
                && let at = next.fetch_add(1, Relaxed)
                && let Some(item) = items.get(at)
            {
                results.push((at, work(item).inspect_err(|_| has_failed.store(true, Relaxed))));
            }
            self.free.fetch_add(reserved, Relaxed);
            results
        };
        let workers = (0..rayon::current_num_threads().min(items.len())).into_par_iter().with_max_len(1);
        let mut results: Vec<(usize, Result<R>)> = workers.flat_map_iter(worker).collect();
        results.order_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
