//! Throwing plain dice for every lane, with no look-up.

use super::columns::LANES;
use super::lane::Lane;
use crate::engine::streams::{Bits, Streams};

/// If one draw would be biased, this many are drawn again.
const DRAWS: usize = 128;
/// One draw gives two dice if at most this many of its 65,536 values are then biased.
const MOST_BIASED: u32 = 64;

/// By Lemire's method: a die is the top half of a product. Its bottom half can give a second die.
#[inline(always)]
pub fn throw<N: Lane>(totals: &mut [N; LANES], count: u16, sides: u16, streams: &mut Streams) {
    // Compilers find the instruction for a product's top half only if both its parts are loaded in the loop.
    let all_sides = std::hint::black_box([sides; DRAWS]);
    let face = |draw: u16, at: usize| ((u32::from(draw) * u32::from(all_sides[at])) >> 16) as u16;
    let in_pairs = sides.checked_mul(sides).filter(|&ways| (1 << 16) % u32::from(ways) <= MOST_BIASED);
    let (ways, mut bits) = (in_pairs.unwrap_or(sides), [[[0; 2]; DRAWS]; 2]);
    let biased = ways.wrapping_neg() % ways;
    for totals in totals.as_chunks_mut::<{ 2 * DRAWS }>().0 {
        let mut sums = [[count; DRAWS]; 2];
        for _ in 0..count {
            for bits in &mut bits[..if in_pairs.is_some() { 1 } else { 2 }] {
                fill_fairly(bits, ways, biased, streams);
            }
            let (second, factor) = if in_pairs.is_some() { (&bits[0], sides) } else { (&bits[1], 1) };
            for at in 0..DRAWS {
                sums[0][at] = sums[0][at].wrapping_add(face(u16::from_le_bytes(bits[0][at]), at));
                sums[1][at] = sums[1][at].wrapping_add(face(u16::from_le_bytes(second[at]).wrapping_mul(factor), at));
            }
        }
        totals.iter_mut().zip(sums.as_flattened()).for_each(|(total, &sum)| *total = N::wrapped(sum as i16));
    }
}

#[inline(always)]
fn fill_fairly(bits: &mut [Bits; DRAWS], ways: u16, biased: u16, streams: &mut Streams) {
    loop {
        streams.fill(bits);
        if biased == 0
            || bits.iter().fold(u16::MAX, |least, bits| least.min(u16::from_le_bytes(*bits).wrapping_mul(ways)))
                >= biased
        {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// A chi-squared statistic has a mean of its degrees of freedom, and twice that as its variance.
    #[test]
    fn two_dice_from_one_draw_are_fair_and_independent() {
        let mut streams = Streams::new(&mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
        for sides in [2, 3, 6, 10, 20, 100] {
            let (mut counts, mut faces) = (vec![0.0_f64; sides * sides], [0i16; LANES]);
            for _ in 0..4_000 {
                throw(&mut faces, 1, sides as u16, &mut streams);
                for [first, second] in faces.as_chunks::<DRAWS>().0.as_chunks::<2>().0 {
                    first
                        .iter()
                        .zip(second)
                        .for_each(|(&a, &b)| counts[(a - 1) as usize * sides + (b - 1) as usize] += 1.0);
                }
            }
            let (expected, freedom) = (counts.iter().sum::<f64>() / counts.len() as f64, counts.len() as f64 - 1.0);
            let statistic: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
            assert!(statistic < freedom + 5.0 * (2.0 * freedom).sqrt(), "d{sides}: {statistic}");
        }
    }
}
