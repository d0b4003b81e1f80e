//! Drawing an outcome with one look-up, and exactly.
//!
//! A table has a power of two of cells, and an outcome of chance `p` fills `⌊p · cells⌋` of them.
//! The few cells left over are *escapes*: one that is drawn is settled by a second random number,
//! among the fractions that were rounded away. So each outcome keeps its chance to 53 bits, and
//! nearly every draw costs only 16 random bits.

use rand::{Rng, RngExt};

fn whole_cells(chance: f64, all: usize) -> usize {
    // So that a chance of 1/2, worked out a hair too low, still fills its last cell.
    const ROUNDING: f64 = 1e-11;
    (chance * all as f64 + ROUNDING) as usize
}

/// The running total of some weights, each with its outcome.
pub struct Cumulative<T>(Vec<(f64, T)>);

impl<T: Copy> Cumulative<T> {
    fn new(weights: impl Iterator<Item = (f64, T)>) -> Self {
        let mut total = 0.0;
        let running = weights.map(|(weight, outcome)| {
            total += weight.max(0.0);
            (total, outcome)
        });
        Self(running.collect())
    }

    /// Shares out the cells, and keeps the fractions that were rounded away. With no outcomes, they are left as they are.
    pub fn after_filling(mut cells: &mut [T], outcomes: impl Iterator<Item = (f64, T)>, escape: T) -> Self {
        let all = cells.len();
        let remainders = Self::new(outcomes.map(|(chance, outcome)| {
            let whole = whole_cells(chance, all).min(cells.len());
            cells.split_off_mut(..whole).expect("no more than are left").fill(outcome);
            (chance * all as f64 - whole as f64, outcome)
        }));
        if !remainders.0.is_empty() {
            cells.fill(escape);
        }
        remainders
    }

    #[inline]
    pub fn draw(&self, rng: &mut impl Rng) -> T {
        let (last, earlier) = self.0.split_last().expect("there are outcomes");
        let point = rng.random::<f64>() * last.0;
        self.0[earlier.partition_point(|(below, _)| *below <= point)].1
    }
}
