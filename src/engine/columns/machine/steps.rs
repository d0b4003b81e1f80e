//! Drawing from a few neighbouring outcomes, by counting the steps of their cumulative chance that a draw is under.
//!
//! It needs no look-up, so it runs in any vector registers.

use super::alias::ESCAPE;
use super::columns::{BLOCK, LANES};
use crate::engine::cells::{Remainders, whole_cells};
use crate::engine::streams::Bits;

const CELLS: usize = 1 << 16;
/// With more outcomes, an alias table is quicker.
const MOST_STEPS: i16 = 32;
/// The most chance that may be left to escapes.
const RARE: f64 = 1.0 / 512.0;

pub struct Steps {
    /// For each outcome, the draws below this give it or a lower one.
    limits: Vec<i16>,
    highest: i16,
    pub remainders: Remainders<i16>,
}

impl Steps {
    /// `None` if the outcomes are too widely spread.
    pub fn new(mut chances: Vec<(f64, i16)>) -> Option<Self> {
        chances.sort_by_key(|&(_, outcome)| outcome);
        let past_tail = |chances: &mut dyn Iterator<Item = &(f64, i16)>| {
            let mut tail = 0.0;
            chances
                .skip_while(|(chance, _)| {
                    tail += chance;
                    tail <= RARE / 2.0
                })
                .map(|&(_, outcome)| outcome)
                .next()
        };
        let (lowest, highest) = (past_tail(&mut chances.iter())?, past_tail(&mut chances.iter().rev())?);
        (highest.checked_sub(lowest)? < MOST_STEPS).then_some(())?;
        // One cell is always an escape, so that the last limit fits.
        let (mut shares, mut left) = (vec![0; (highest - lowest) as usize + 1], CELLS - 1);
        let remainders = Remainders::new(chances.iter().map(|&(chance, outcome)| {
            let mut cells = 0;
            if (lowest..=highest).contains(&outcome) {
                cells = whole_cells(chance, CELLS).min(left);
                shares[(outcome - lowest) as usize] += cells;
                left -= cells;
            }
            (chance * CELLS as f64 - cells as f64, outcome)
        }));
        let limits = shares.iter().scan(i16::MIN, |limit, &cells| {
            *limit = limit.wrapping_add_unsigned(cells as u16);
            Some(*limit)
        });
        Some(Self { limits: limits.collect(), highest, remainders })
    }

    #[inline(always)]
    pub fn draw(&self, bits: &[Bits; LANES], drawn: &mut [i16; LANES]) {
        for (bits, drawn) in bits.as_chunks::<BLOCK>().0.iter().zip(drawn.as_chunks_mut::<BLOCK>().0) {
            let mut under = [0i16; BLOCK];
            for &limit in &self.limits {
                for lane in 0..BLOCK {
                    under[lane] = under[lane].wrapping_sub((i16::from_le_bytes(bits[lane]) < limit).into());
                }
            }
            for lane in 0..BLOCK {
                drawn[lane] = std::hint::select_unpredictable(
                    under[lane] == 0,
                    ESCAPE,
                    self.highest.wrapping_add(1).wrapping_add(under[lane]),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_common_outcome_has_its_whole_cells() {
        let steps = Steps::new(vec![(0.5, 3), (0.0005, 900), (0.1995, -2), (0.3, 7)]).unwrap();
        let (mut cells, mut drawn) = (std::collections::BTreeMap::new(), [0; LANES]);
        for start in (0..CELLS).step_by(LANES) {
            steps.draw(&std::array::from_fn(|lane| ((start + lane) as u16).to_le_bytes()), &mut drawn);
            drawn.iter().for_each(|&outcome| *cells.entry(outcome).or_insert(0) += 1);
        }
        assert_eq!(Vec::from_iter(cells), [(ESCAPE, 34), (-2, 13_074), (3, 32_768), (7, 19_660)]);
    }
}
