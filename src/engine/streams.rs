//! Random bits in bulk: eight SFC64 generators side by side.
//!
//! SFC64 is Chris Doty-Humphrey's, and one of NumPy's. It only adds, shifts and rotates, so the eight
//! run in vector registers, at a quarter of PCG's cost. The chunk's own PCG seeds them.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand::Rng;

pub const STREAMS: usize = 8;

/// A word from each stream.
pub type Step = [u64; STREAMS];

/// Each stream's three words and its counter.
#[derive(Clone)]
#[repr(align(64))]
pub struct Streams([Step; 4]);

/// As many of the streams as fill a vector, while they are in registers.
#[must_use = "until it is put back, the streams would give the same words again"]
pub struct Words<V> {
    /// The place of its first stream.
    pub first: usize,
    state: [V; 4],
}

impl Streams {
    pub fn new(seeder: &mut impl Rng) -> Self {
        let [a, b, c] = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        Self([a, b, c, [1; 8]])
    }

    #[inline(always)]
    pub fn words<S: Simd, V: SimdInt<S, Element = u64>>(&self, simd: S, first: usize) -> Words<V> {
        let mut state = [V::splat(simd, self.0[3][first]); 4];
        for (vector, words) in state[..3].iter_mut().zip(&self.0) {
            *vector = V::from_slice(simd, &words[first..][..V::LEN]);
        }
        Words { first, state }
    }

    #[inline(always)]
    pub fn fill<'s, S: Simd>(&mut self, simd: S, steps: impl IntoIterator<Item = &'s mut Step>) {
        let mut words: Words<u64x8<S>> = self.words(simd, 0);
        for step in steps {
            words.next().store_array(step);
        }
        words.put_back(self);
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64> + ExtractToken<S = S>> Words<V> {
    #[inline(always)]
    pub fn next(&mut self) -> V {
        let [a, b, c, counter] = self.state;
        let word = a + b + counter;
        self.state = [b ^ b >> 11, c + (c << 3), (c << 24 | c >> 40) + word, counter + 1];
        word
    }

    #[inline(always)]
    pub fn put_back(&self, streams: &mut Streams) {
        for (vector, words) in self.state.iter().zip(&mut streams.0) {
            vector.store_slice(&mut words[self.first..][..V::LEN]);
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
