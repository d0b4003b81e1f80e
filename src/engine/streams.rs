//! Random bits in bulk: eight SFC64 generators side by side.
//!
//! SFC64 is Chris Doty-Humphrey's, and one of NumPy's. It only adds, shifts and rotates, so the eight
//! run in vector registers, at a quarter of PCG's cost. The chunk's own PCG seeds them.

use rand::Rng;

const STREAMS: usize = 8;

/// Sixteen random bits, lowest byte first.
pub type Bits = [u8; 2];

/// One step of all the streams gives this many [`Bits`].
pub const PER_STEP: usize = 4 * STREAMS;

#[derive(Clone, Copy)]
pub struct Streams {
    a: [u64; STREAMS],
    b: [u64; STREAMS],
    c: [u64; STREAMS],
    counter: u64,
}

impl Streams {
    pub fn new(seeder: &mut impl Rng) -> Self {
        let [a, b, c] = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        Self { a, b, c, counter: 1 }
    }

    /// Fills as many whole steps as there is room for.
    #[inline(always)]
    pub fn fill(&mut self, bits: &mut [Bits]) {
        // A copy stays in registers.
        let Self { mut a, mut b, mut c, mut counter } = *self;
        // AVX2 cannot rotate, and a compiler that sees a rotation here gives up on vectors, at four times the cost.
        let back = std::hint::black_box(u64::BITS - 24);
        for step in bits.as_flattened_mut().as_chunks_mut::<8>().0.as_chunks_mut::<STREAMS>().0 {
            for at in 0..STREAMS {
                let word = a[at].wrapping_add(b[at]).wrapping_add(counter);
                a[at] = b[at] ^ b[at] >> 11;
                b[at] = c[at].wrapping_add(c[at] << 3);
                c[at] = (c[at] << 24 | c[at].wrapping_shr(back)).wrapping_add(word);
                step[at] = word.to_le_bytes();
            }
            counter = counter.wrapping_add(1);
        }
        *self = Self { a, b, c, counter };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// NumPy 2's `SFC64`, with its state set to `[1, 2, 3, 1]`, gives these as its first and its hundredth word.
    #[test]
    fn each_stream_is_sfc64() {
        let mut streams = Streams { a: [1; STREAMS], b: [2; STREAMS], c: [3; STREAMS], counter: 1 };
        let mut bits = [[0; 2]; 100 * PER_STEP];
        streams.fill(&mut bits);
        let words: Vec<u64> =
            bits.as_flattened().as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect();
        assert_eq!([words[0], words[words.len() - 1]], [4, 10_490_037_592_549_433_249]);
    }
}
