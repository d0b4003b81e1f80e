//! Sharing a table's cells out among a few bins, by Walker's alias method.
//!
//! The low bits of a cell's number pick a bin, and the high bits one of two outcomes: the bin's own, or
//! another's. Most tables need only 64 bins, and AVX-512 holds those in registers.

use super::cells::{Remainders, whole_cells};

/// As many 16-bit numbers as two registers hold.
pub const IN_REGISTERS: usize = 64;

pub struct Bins<T> {
    /// For each bin, the cells below this take its own outcome.
    pub limits: Vec<u16>,
    pub outcomes: Vec<T>,
    /// The bin whose outcome its other cells take.
    pub others: Vec<u16>,
    pub remainders: Remainders<T>,
}

impl<T: Copy> Bins<T> {
    /// The fewest, of at most `most`, that leave only rare outcomes without one. The likeliest come first.
    pub fn needed(chances: &[(f64, T)], most: usize) -> Option<usize> {
        const RARE: f64 = 1.0 / 1_024.0;
        let left_out = |bins: usize| chances.iter().skip(bins - 1).map(|(chance, _)| chance).sum::<f64>();
        std::iter::successors(Some(IN_REGISTERS), |bins| Some(2 * bins))
            .take_while(|&bins| bins <= most)
            .find(|&bins| left_out(bins) < RARE)
    }

    /// The likeliest come first. Both counts are powers of two, and there are at most 65,536 cells.
    pub fn new(chances: &[(f64, T)], cells: usize, bins: usize, escape: T) -> Self {
        let (mut shares, mut outcomes): (Vec<usize>, Vec<T>) =
            chances.iter().take(bins - 1).map(|&(chance, outcome)| (whole_cells(chance, cells), outcome)).unzip();
        let placed = shares.iter().copied().chain(std::iter::repeat(0));
        let left = chances
            .iter()
            .zip(placed)
            .map(|(&(chance, outcome), placed)| (chance * cells as f64 - placed as f64, outcome));
        let remainders = Remainders::new(left);
        shares.push(cells - shares.iter().sum::<usize>());
        shares.resize(bins, 0);
        outcomes.resize(bins, escape);

        let (mut limits, mut others, depth) = (vec![0; bins], Vec::from_iter(0..bins as u16), cells / bins);
        let (mut short, mut full): (Vec<usize>, Vec<usize>) = (0..bins).partition(|&bin| shares[bin] < depth);
        while let Some(bin) = short.pop() {
            let giver = full.pop().expect("the shares fill the bins exactly");
            (limits[bin], others[bin]) = ((shares[bin] * bins) as u16, giver as u16);
            shares[giver] -= depth - shares[bin];
            if shares[giver] < depth { &mut short } else { &mut full }.push(giver);
        }
        Self { limits, outcomes, others, remainders }
    }

    /// For each bin, the outcome of its other cells.
    pub fn other_outcomes(&self) -> Vec<T> {
        self.others.iter().map(|&bin| self.outcomes[usize::from(bin)]).collect()
    }

    /// Gives each cell its outcome.
    pub fn fill(&self, cells: &mut [T]) {
        let others = self.other_outcomes();
        for (first, cells) in (0..).step_by(others.len()).zip(cells.chunks_mut(others.len())) {
            for (((cell, &limit), &own), &other) in cells.iter_mut().zip(&self.limits).zip(&self.outcomes).zip(&others)
            {
                *cell = if first < u32::from(limit) { own } else { other };
            }
        }
    }
}

pub fn likeliest_first<T>(chances: impl Iterator<Item = (f64, T)>) -> Vec<(f64, T)> {
    let mut chances: Vec<(f64, T)> = chances.collect();
    chances.sort_by(|one, other| other.0.total_cmp(&one.0));
    chances
}
