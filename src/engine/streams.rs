//! Random bits in bulk: eight SFC64 generators side by side.
//!
//! SFC64 is Chris Doty-Humphrey's, and one of NumPy's. It only adds, shifts and rotates, so the eight
//! run in vector registers, at a quarter of PCG's cost. The chunk's own PCG seeds them.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand::Rng;

/// A word from each stream.
pub type Step = [u64; 8];

#[repr(align(64))]
pub struct Streams {
    state: [Step; 3],
    counter: u64,
}

impl Streams {
    pub fn new(seeder: &mut impl Rng) -> Self {
        Self { state: std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64())), counter: 1 }
    }

    #[inline(always)]
    pub fn fill<'s, S: Simd>(&mut self, simd: S, steps: impl IntoIterator<Item = &'s mut Step>) {
        let mut a = u64x8::load_array_ref(simd, &self.state[0]);
        let mut b = u64x8::load_array_ref(simd, &self.state[1]);
        let mut c = u64x8::load_array_ref(simd, &self.state[2]);
        let (mut counter, mut count) = (u64x8::splat(simd, self.counter), 0);
        for step in steps {
            let word = a + b + counter;
            (a, b, c) = (b ^ b >> 11, c + (c << 3), (c << 24 | c >> 40) + word);
            word.store_array(step);
            (counter, count) = (counter + 1, count + 1);
        }
        a.store_array(&mut self.state[0]);
        b.store_array(&mut self.state[1]);
        c.store_array(&mut self.state[2]);
        self.counter += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// NumPy 2's `SFC64`, with its state set to `[1, 2, 3, 1]`, gives these as its first and its hundredth word.
    #[test]
    fn each_stream_is_sfc64() {
        let (mut streams, mut steps) = (Streams { state: [[1; 8], [2; 8], [3; 8]], counter: 1 }, [[0; 8]; 100]);
        for half in steps.chunks_mut(50) {
            fearless_simd::dispatch!(crate::vectors::level(), simd => streams.fill(simd, half));
        }
        assert_eq!([steps[0], steps[99]], [[4; 8], [10_490_037_592_549_433_249; 8]]);
    }
}
