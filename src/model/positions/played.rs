//! What each routine does from each state, laid out for exploring: it is asked for millions of times.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::Positions;
use super::recent::{Fingerprint, Recent, Weights};
use crate::dice::Values;
use crate::model::{Spread, Unsolved};
use crate::program::BlockId;

/// One routine, from one state.
#[derive(Clone, Copy, Default)]
pub struct Played {
    first_outcome: u32,
    pub count: u32,
    pub first_chance: u32,
    /// The number of the set of rules that fire.
    pub fired: u32,
}

impl Played {
    pub fn outcomes(self) -> Range<usize> {
        self.first_outcome as usize..(self.first_outcome + self.count) as usize
    }
}

pub struct Plays {
    pub weights: Weights,
    /// By the state that the routine reads.
    recent: Recent<Played>,
    by_address: FxHashMap<*const Spread, Played>,
    /// Where each list of chances starts, by their bits.
    chances: FxHashMap<Values, u32>,
    /// By outcome: what it adds to a fingerprint, and where its row starts among the values.
    pub changes: Vec<Fingerprint>,
    rows: Vec<u32>,
    values: Vec<i64>,
}

impl Plays {
    pub fn new(weights: Weights) -> Self {
        let (by_address, chances, changes, rows, values) = Default::default();
        Self { weights, recent: Recent::new(), by_address, chances, changes, rows, values }
    }

    /// It runs on past the row's end.
    pub fn row(&self, outcome: usize) -> &[i64] {
        &self.values[self.rows[outcome] as usize..]
    }

    #[inline]
    pub fn get(&mut self, positions: &mut Positions<'_>, block: BlockId, slots: &[i64]) -> Result<Played, Unsolved> {
        let footprint = positions.model.transitions.footprint(positions.model.fight.routine(block));
        let read = self.weights.of_state(block, footprint.key(), slots);
        match self.recent.get(read) {
            Some(played) => Ok(played),
            None => self.work_out(positions, block, slots).map(|played| self.recent.set(read, played)),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, positions: &mut Positions<'_>, block: BlockId, slots: &[i64]) -> Result<Played, Unsolved> {
        let routine = positions.model.fight.routine(block);
        let footprint = Arc::clone(positions.model.transitions.footprint(routine));
        let spread = positions.model.transitions.spread(routine, footprint.key_of(slots))?;
        Ok(*self.by_address.entry(Arc::as_ptr(&spread)).or_insert_with(|| {
            let (first_outcome, count) = (self.rows.len() as u32, spread.rows.len() as u32);
            for (row, _) in &spread.rows {
                self.changes.push(self.weights.of_values(footprint.written.iter().copied().zip(row.iter().copied())));
                self.rows.push(self.values.len() as u32);
                self.values.extend_from_slice(row);
            }
            let chances = || spread.rows.iter().map(|(_, chance)| *chance);
            let first_chance =
                *self.chances.entry(chances().map(|chance| chance.to_bits() as i64).collect()).or_insert_with(|| {
                    positions.chances.extend(chances());
                    positions.chances.len() as u32 - count
                });
            Played {
                first_outcome,
                count,
                first_chance,
                fired: positions.fired.insert_full(spread.fired.clone()).0 as u32,
            }
        }))
    }
}
