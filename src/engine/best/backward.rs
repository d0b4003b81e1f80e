//! Side `a`'s score from every position, found round by round from the last.
//!
//! A round's values follow from the next one's by means and extremes, neither of which can widen a gap.
//! So once a round moves no value by more than ε, each earlier round moves none by more, and the sweep stops
//! when ε times the rounds left is within its tolerance. A limit of 2,000 rounds then costs what a few hundred would.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::strategy::Step;
use super::untimed;
use super::weighed::{Note, Swept, Weighed, weigh};
use crate::limits;
use crate::model::{Positions, Unsolved};

pub const EXACT: f64 = 1e-10;
/// For a value that is only ever shown rounded.
pub const ROUGH: f64 = 2e-3;

const STEPS_PER_TASK: usize = 20_000;
/// Over this many rounds, the sweep takes the pace at which it is settling.
const PACE_ROUNDS: u32 = 32;

/// `ends` has each position's value if the fight ends there.
pub fn sweep(
    positions: &Positions<'_>,
    steps: &[Step],
    ends: &[f64],
    tolerance: f64,
    note: Option<&Note<'_>>,
) -> Result<Swept, Unsolved> {
    if let Some(swept) = untimed::solve(positions, steps, ends, tolerance, note) {
        return Ok(swept);
    }
    let values: Vec<AtomicU64> = ends.iter().flat_map(|&end| [end; 2]).map(|value| value.to_bits().into()).collect();
    let size: usize = steps.iter().flat_map(Step::moves).map(|of| 1 + positions.outcomes(of).count()).sum();
    let layers: Vec<&[Step]> =
        steps.chunk_by(|one, other| positions.is_same_layer(one.position, other.position)).collect();
    let (mut round, mut work) = (positions.model.fight.max_rounds, 0);
    let (mut has_settled, mut earlier_move) = (false, f64::MAX);
    loop {
        if positions.cancellation.is_requested() {
            return Err(Unsolved::Cancelled);
        }
        let pass = Pass { positions, values: &values, round, has_settled, note };
        let moved_in = |layer: &&[Step]| match layer.len() {
            ..=STEPS_PER_TASK => pass.over(layer),
            _ => layer.par_chunks(STEPS_PER_TASK).map(|steps| pass.over(steps)).reduce(|| 0.0, f64::max),
        };
        let moved = layers.iter().map(moved_in).fold(0.0, f64::max);
        if has_settled || round == 0 {
            return Ok(Swept {
                score: pass.value(2 * positions.start),
                settled: round,
                work: u64::from(positions.model.fight.max_rounds - round + 1) * positions.targets.len() as u64,
            });
        }
        has_settled = moved * f64::from(round) <= tolerance;
        (round, work) = (round - 1, work + size as u64);
        if round % PACE_ROUNDS == 0 {
            let shrinking =
                (std::mem::replace(&mut earlier_move, moved) / moved).ln().max(0.0) / f64::from(PACE_ROUNDS);
            let rounds_left = ((moved * f64::from(round) / tolerance).ln() / shrinking).min(round.into());
            // A fight's first rounds say little of its pace, so only a sweep that is well under way is given up.
            if work > limits::SWEEP_WORK / 4 && work as f64 + rounds_left * size as f64 > limits::SWEEP_WORK as f64 {
                return Err(positions.too_large());
            }
        }
    }
}

/// One round of the sweep.
struct Pass<'a, 'p> {
    positions: &'a Positions<'p>,
    /// Each position has two cells, for even rounds and for odd, so a target's low bit picks this round or the next.
    values: &'a [AtomicU64],
    round: u32,
    has_settled: bool,
    note: Option<&'a Note<'a>>,
}

impl Pass<'_, '_> {
    #[inline]
    fn value(&self, target: usize) -> f64 {
        f64::from_bits(self.values[target ^ (self.round as usize % 2)].load(Relaxed))
    }

    /// The steps are of one layer, so none reads what another writes. Gives the most that a value moved.
    fn over(&self, steps: &[Step]) -> f64 {
        let (round, mut moved, mut scores) = (self.round, 0.0, [0.0; _]);
        for step in steps.iter().filter(|step| step.round <= round) {
            let weighed = weigh(self.positions, step, &mut scores, |target| self.value(target));
            let (value, cell) = (weighed.value, 2 * step.position as usize);
            if let Some(note) = self.note {
                note(Weighed { round, is_last: self.has_settled || round == step.round, ..weighed });
            }
            self.values[cell + round as usize % 2].store(value.to_bits(), Relaxed);
            let change = (value - self.value(cell + 1)).abs();
            moved = if change > moved { change } else { moved };
        }
        moved
    }
}
