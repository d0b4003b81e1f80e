//! Turning eight vectors of bytes into a vector for each of their digits, and back.

use fearless_simd::prelude::*;

/// Swaps the number of each bit's vector with its place in its byte.
#[inline(always)]
pub fn transpose<S: Simd>(vectors: &mut [S::u64s; 8]) {
    transpose_low::<S, 8>(vectors);
}

/// For bytes that have only so many digits. The vectors past those are left with anything.
#[inline(always)]
pub fn transpose_low<S: Simd, const DIGITS: usize>(vectors: &mut [S::u64s; 8]) {
    swap::<S, 4, DIGITS>(vectors, 0x0F0F_0F0F_0F0F_0F0F);
    swap::<S, 2, DIGITS>(vectors, 0x3333_3333_3333_3333);
    swap::<S, 1, DIGITS>(vectors, 0x5555_5555_5555_5555);
}

#[inline(always)]
fn swap<S: Simd, const APART: usize, const DIGITS: usize>(vectors: &mut [S::u64s; 8], low_digits: u64) {
    for pair in 0..4 {
        let (group, low) = (pair / APART * 2 * APART, pair + pair / APART * APART);
        if group + APART >= DIGITS {
            // The higher digits are all 0, so nothing comes the other way.
            vectors[low] |= vectors[low + APART] << APART as u32;
            continue;
        }
        let differs = ((vectors[low] >> APART as u32) ^ vectors[low + APART]) & low_digits;
        vectors[low] ^= differs << APART as u32;
        vectors[low + APART] ^= differs;
    }
}
