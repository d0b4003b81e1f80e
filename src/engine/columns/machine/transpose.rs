//! Turning eight vectors of bytes into a vector for each of their digits, and back.

use fearless_simd::prelude::*;

/// Swaps the number of each bit's vector with its place in its byte.
#[inline(always)]
pub fn transpose<S: Simd>(vectors: &mut [S::u64s; 8]) {
    swap::<S, 1>(vectors, 0x5555_5555_5555_5555);
    swap::<S, 2>(vectors, 0x3333_3333_3333_3333);
    swap::<S, 4>(vectors, 0x0F0F_0F0F_0F0F_0F0F);
}

#[inline(always)]
fn swap<S: Simd, const APART: usize>(vectors: &mut [S::u64s; 8], low_digits: u64) {
    for pair in 0..4 {
        let low = pair + pair / APART * APART;
        let differs = ((vectors[low] >> APART as u32) ^ vectors[low + APART]) & low_digits;
        vectors[low] ^= differs << APART as u32;
        vectors[low + APART] ^= differs;
    }
}
