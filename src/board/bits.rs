//! Sets of positions, with a bit for each, row after row.
//!
//! Each row ends in a bit that is never set, and empty words lie before and after the rows. So a whole set moves a step in
//! any direction by one shift, with no test for an edge.

use std::ops::Range;

use super::body::Body;
use super::map::Map;

pub type Bits = Vec<u64>;

pub const WORD: usize = u64::BITS as usize;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    width: i32,
    height: i32,
    /// The bits of one row.
    pub stride: usize,
    /// The empty words at each end.
    margin: usize,
    pub words: usize,
}

impl Grid {
    pub fn of(map: &Map) -> Self {
        let stride = map.width as usize + 1;
        let margin = stride / WORD + 2;
        Self {
            width: map.width,
            height: map.height,
            stride,
            margin,
            words: (stride * map.height as usize).div_ceil(WORD) + 2 * margin,
        }
    }

    /// The words that have rows.
    #[inline]
    pub fn inner(self) -> Range<usize> {
        self.margin..self.words - self.margin
    }

    /// It serves for a position one step off the map too, whose bit is in no set.
    #[inline]
    pub fn bit(self, [x, y]: [i32; 2]) -> usize {
        (self.margin * WORD).wrapping_add_signed((y * self.stride as i32 + x) as isize)
    }

    #[inline]
    pub fn position(self, bit: usize) -> [i32; 2] {
        let (at, stride) = ((bit - self.margin * WORD) as u32, self.stride as u32);
        [(at % stride) as i32, (at / stride) as i32]
    }

    pub fn set_of(self, positions: impl Iterator<Item = [i32; 2]>) -> Bits {
        let mut set = vec![0; self.words];
        positions.for_each(|position| insert(&mut set, self.bit(position)));
        set
    }

    /// Visits the words, and their bits, of the positions at which a body of this space would overlap the other.
    #[inline]
    pub fn overlapping(self, other: Body, space: i32, mut visit: impl FnMut(usize, u64)) {
        let (left, right) = ((other.x - space + 1).max(0), (other.x + other.space).min(self.width));
        // A body's side is short enough for a row of these to fit in a word.
        let row = (1u128 << (right - left)) - 1;
        for y in (other.y - space + 1).max(0)..(other.y + other.space).min(self.height) {
            let first = self.bit([left, y]);
            let bits = row << (first % WORD);
            visit(first / WORD, bits as u64);
            visit(first / WORD + 1, (bits >> WORD) as u64);
        }
    }
}

#[inline]
pub fn has(set: &[u64], bit: usize) -> bool {
    set[bit / WORD] >> (bit % WORD) & 1 == 1
}

#[inline]
pub fn insert(set: &mut [u64], bit: usize) {
    set[bit / WORD] |= 1 << (bit % WORD);
}

#[inline]
pub fn meet(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

/// Visits the bits that two sets share. `part` is the words of the first from `start` on.
#[inline]
pub fn each_shared(start: usize, part: &[u64], set: &[u64], mut visit: impl FnMut(usize)) {
    for (at, (one, other)) in part.iter().zip(&set[start..]).enumerate() {
        let mut bits = one & other;
        while bits != 0 {
            visit((start + at) * WORD + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
