//! Random bits in bulk: eight SFC64 generators side by side.
//!
//! SFC64 is Chris Doty-Humphrey's, and one of NumPy's. It only adds, shifts and rotates, so the eight
//! run in vector registers, at a quarter of PCG's cost. The chunk's own PCG seeds them.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand::Rng;

/// A word from each stream.
pub type Step = [u64; 8];

/// Each stream's three words and its counter.
#[derive(Clone)]
#[repr(align(64))]
pub struct Streams([Step; 4]);

/// The streams while they are in registers.
#[must_use = "until it is finished, the streams would give the same words again"]
pub struct Words<'s, S: Simd> {
    streams: &'s mut Streams,
    state: [u64x8<S>; 4],
}

impl Streams {
    pub fn new(seeder: &mut impl Rng) -> Self {
        let [a, b, c] = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        Self([a, b, c, [1; 8]])
    }

    #[inline(always)]
    pub fn words<S: Simd>(&mut self, simd: S) -> Words<'_, S> {
        let mut state = [u64x8::splat(simd, self.0[3][0]); 4];
        for (vector, words) in state[..3].iter_mut().zip(&self.0) {
            *vector = u64x8::load_array_ref(simd, words);
        }
        Words { streams: self, state }
    }

    #[inline(always)]
    pub fn fill<'s, S: Simd>(&mut self, simd: S, steps: impl IntoIterator<Item = &'s mut Step>) {
        let mut words = self.words(simd);
        for step in steps {
            words.next().store_array(step);
        }
        words.finish();
    }
}

impl<S: Simd> Words<'_, S> {
    #[inline(always)]
    pub fn next(&mut self) -> u64x8<S> {
        let [a, b, c, counter] = self.state;
        let word = a + b + counter;
        self.state = [b ^ b >> 11, c + (c << 3), (c << 24 | c >> 40) + word, counter + 1];
        word
    }

    #[inline(always)]
    pub fn finish(self) {
        for (vector, words) in self.state.iter().zip(&mut self.streams.0) {
            vector.store_array(words);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// NumPy 2's `SFC64`, with its state set to `[1, 2, 3, 1]`, gives these as its first and its hundredth word.
    #[test]
    fn each_stream_is_sfc64() {
        let (mut streams, mut steps) = (Streams([[1; 8], [2; 8], [3; 8], [1; 8]]), [[0; 8]; 100]);
        for half in steps.chunks_mut(50) {
            fearless_simd::dispatch!(crate::vectors::level(), simd => streams.fill(simd, half));
        }
        assert_eq!([steps[0], steps[99]], [[4; 8], [10_490_037_592_549_433_249; 8]]);
    }
}
