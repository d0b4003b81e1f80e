//! Drawing an outcome for every lane at once, with sixteen random bits for each.

use super::columns::{LANES, Lanes};
use crate::engine::bins::{self, Bins};
use crate::engine::cells::Remainders;
use crate::engine::streams::Bits;

/// An outcome that the table's [`Remainders`] must settle.
pub const ESCAPE: i16 = i16::MIN;

const CELLS: usize = 1 << 16;
const MOST_BINS: usize = 4_096;

pub struct Alias {
    /// For each bin, the draws below this take its first outcome.
    limits: Vec<u16>,
    outcomes: [Vec<i16>; 2],
    pub remainders: Remainders<i16>,
}

impl Alias {
    pub fn new(chances: impl Iterator<Item = (f64, i16)>) -> Self {
        let chances = bins::likeliest_first(chances);
        let count = Bins::needed(&chances, MOST_BINS).unwrap_or(MOST_BINS);
        let bins = Bins::new(&chances, CELLS, count, ESCAPE);
        let others = bins.other_outcomes();
        Self { limits: bins.limits, outcomes: [bins.outcomes, others], remainders: bins.remainders }
    }

    /// Other lanes than those `wanted` may get any outcome.
    #[inline(always)]
    pub fn draw(&self, bits: &[Bits; LANES], wanted: impl Fn(usize) -> bool) -> [i16; LANES] {
        #[cfg(target_arch = "x86_64")]
        if self.limits.len() == bins::IN_REGISTERS && crate::vectors::x86::has_avx512() {
            // SAFETY: the processor has the features that the function is compiled for.
            return unsafe { self.draw_in_registers(bits) };
        }
        self.draw_portably(bits, Lanes::passing(wanted))
    }

    fn draw_portably(&self, bits: &[Bits; LANES], wanted: Lanes) -> [i16; LANES] {
        let last = self.limits.len() - 1;
        let (limits, first, second) = (&self.limits[..=last], &self.outcomes[0][..=last], &self.outcomes[1][..=last]);
        let mut drawn = [0; LANES];
        wanted.for_each(|lane| {
            let draw = u16::from_le_bytes(bits[lane]);
            let bin = usize::from(draw) & last;
            drawn[lane] = std::hint::select_unpredictable(draw < limits[bin], first[bin], second[bin]);
        });
        drawn
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn draw_in_registers(&self, bits: &[Bits; LANES]) -> [i16; LANES] {
        use std::arch::x86_64::*;

        #[inline(always)]
        fn halves<T>(bins: &[T]) -> [*const __m512i; 2] {
            [bins[..32].as_ptr().cast(), bins[32..64].as_ptr().cast()]
        }
        let mut drawn = [0; LANES];
        let tables = [halves(&self.limits), halves(&self.outcomes[0]), halves(&self.outcomes[1])];
        for (bits, drawn) in bits.as_chunks::<32>().0.iter().zip(drawn.as_chunks_mut::<32>().0) {
            // SAFETY: each pointer is to 32 numbers of 16 bits, which is one register.
            unsafe {
                let draws = _mm512_loadu_si512(bits.as_ptr().cast());
                let of_bins = |[low, high]: [*const __m512i; 2]| {
                    _mm512_permutex2var_epi16(_mm512_loadu_si512(low), draws, _mm512_loadu_si512(high))
                };
                let is_first = _mm512_cmplt_epu16_mask(draws, of_bins(tables[0]));
                let outcomes = _mm512_mask_blend_epi16(is_first, of_bins(tables[2]), of_bins(tables[1]));
                _mm512_storeu_si512(drawn.as_mut_ptr().cast(), outcomes);
            }
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_outcome_has_its_whole_cells_on_any_processor() {
        for (outcomes, ratio) in [(1, 1.0), (2, 1.0), (20, 1.0), (63, 1.0), (64, 1.0), (40, 0.9), (2_000, 1.0)] {
            let weights: Vec<f64> = (0..outcomes).map(|at| f64::powi(ratio, at)).collect();
            let chances: Vec<f64> = weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect();
            let alias = Alias::new(chances.iter().copied().zip(0..));
            let mut cells = vec![0; chances.len()];
            for start in (0..CELLS).step_by(LANES) {
                let bits = std::array::from_fn(|lane| ((start + lane) as u16).to_le_bytes());
                let drawn = alias.draw(&bits, |_| true);
                assert_eq!(drawn, alias.draw_portably(&bits, Lanes::passing(|_| true)));
                drawn.into_iter().filter(|&outcome| outcome != ESCAPE).for_each(|outcome| cells[outcome as usize] += 1);
            }
            assert_eq!(cells, chances.iter().map(|chance| (chance * 65_536.0) as usize).collect::<Vec<_>>());
        }
    }
}
