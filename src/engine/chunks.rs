//! Cutting a pairing's duels into chunks, each with its own generator.
//!
//! A chunk's seed is a stable hash of the run's seed, the fighters' names and the chunk's number.
//! So neither the thread count nor a new row in the roster changes any other value, and every variant of a game
//! draws the same random numbers for a pairing.

use std::sync::atomic::{AtomicU64, Ordering};

use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::progress::Progress;
use super::tally::Tally;
use super::work::Work;
use crate::dice::Budget;
use crate::model::Unsolved;

const SMALLEST_CHUNK: u64 = 32_768;

#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    pub duels: u64,
    chunk: u64,
    key: u128,
    pub progress: &'a Progress,
}

/// The key is hashed with the bytes. As XXH3's seed it would only be XORed into a short input, so
/// that another seed could undo another name.
fn mixed(key: u128, bytes: &[u8]) -> u128 {
    xxh3_128(&[&key.to_le_bytes(), bytes].concat())
}

impl<'a> Sampling<'a> {
    pub fn new(duels: u64, seed: u64, names: [&str; 2], progress: &'a Progress) -> Self {
        Self {
            duels,
            chunk: SMALLEST_CHUNK,
            key: names.iter().fold(seed.into(), |key, name| mixed(key, name.as_bytes())),
            progress,
        }
    }

    /// Unrelated random numbers for the same pairing, for a named purpose.
    pub fn apart(self, purpose: &str) -> Self {
        Self { key: mixed(self.key, purpose.as_bytes()), ..self }
    }

    pub fn in_chunks_of(self, duels: u64) -> Self {
        Self { chunk: duels.max(SMALLEST_CHUNK), ..self }
    }

    /// For more duels, after this many have been played.
    pub fn after(self, played: u64) -> Self {
        if played == 0 { self } else { self.apart(&format!("after {played}")) }
    }

    pub fn budget(&self, work: Work) -> Budget {
        Budget::new(work.steps()).cancelled_by(&self.progress.cancellation)
    }

    pub fn generator(&self, chunk: u64) -> Pcg64Mcg {
        Pcg64Mcg::new(mixed(self.key, &chunk.to_le_bytes()))
    }

    /// Plays every chunk and merges the tallies. Of several failures, the earliest chunk's is given.
    pub fn tally(
        &self,
        measures: usize,
        play: impl Fn(u64, Pcg64Mcg) -> Result<Tally, Unsolved> + Sync,
    ) -> Result<Tally, Unsolved> {
        let (failed, size) = (AtomicU64::new(u64::MAX), self.chunk);
        let chunks = (0..self.duels.div_ceil(size) as usize).into_par_iter().with_max_len(1).map(|chunk| {
            let chunk = chunk as u64;
            if self.progress.cancellation.is_requested() {
                return Err(Unsolved::Cancelled);
            }
            if chunk > failed.load(Ordering::Relaxed) {
                return Ok(Tally::new(measures));
            }
            play(size.min(self.duels - chunk * size), self.generator(chunk)).inspect_err(|_| {
                failed.fetch_min(chunk, Ordering::Relaxed);
            })
        });
        let merged = chunks.reduce_with(|earlier, later| {
            let tally = earlier?.merge(later?);
            let Some(measure) = tally.overfull() else { return Ok(tally) };
            failed.store(0, Ordering::Relaxed);
            Err(Unsolved::TooManyValues(measure))
        });
        merged.unwrap_or_else(|| Ok(Tally::new(measures)))
    }
}
