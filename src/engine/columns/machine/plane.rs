//! One bit of every lane, in memory and in vector registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// Enough to spread the cost of choosing each operation, and few enough for most columns to stay in cache.
pub const LANES: usize = 2_048;
pub const PARTS: usize = LANES / 512;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plane(pub [[u64; 8]; PARTS]);

static UNIFORM: [Plane; 2] = [Plane([[0; 8]; PARTS]), Plane([[!0; 8]; PARTS])];

impl Plane {
    #[inline(always)]
    pub fn all(is_set: bool) -> &'static Self {
        &UNIFORM[usize::from(is_set)]
    }

    #[inline(always)]
    pub fn part<S: Simd>(&self, simd: S, part: usize) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0[part])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Bits<S> {
        let mut parts = [u64x8::splat(simd, 0); PARTS];
        for (part, words) in parts.iter_mut().zip(&self.0) {
            *part = u64x8::load_array_ref(simd, words);
        }
        Bits(parts)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: Bits<S>) {
        for (words, part) in self.0.iter_mut().zip(&bits.0) {
            part.store_array(words);
        }
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0.as_flattened()[lane % LANES / 64] & 1 << (lane % 64) != 0
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, is_set: bool) {
        let word = &mut self.0.as_flattened_mut()[lane % LANES / 64];
        *word ^= (*word ^ u64::from(is_set).wrapping_neg()) & 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn first_lane(&self) -> Option<usize> {
        let (at, word) = self.0.as_flattened().iter().enumerate().find(|(_, word)| **word != 0)?;
        Some(at * 64 + word.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.as_flattened().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// It stops counting as soon as it can.
    #[inline(always)]
    pub fn has_more_than(&self, lanes: usize) -> bool {
        let mut count = 0;
        self.0.as_flattened().as_chunks::<4>().0.iter().any(|words| {
            count += words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            count > lanes
        })
    }

    /// Those that are set, lowest first.
    #[inline(always)]
    pub fn lanes(mut self) -> impl Iterator<Item = usize> {
        let mut words = 0u64;
        for (at, &word) in self.0.as_flattened().iter().enumerate() {
            words |= u64::from(word != 0) << at;
        }
        std::iter::from_fn(move || {
            let at = words.trailing_zeros() as usize;
            let word = self.0.as_flattened_mut().get_mut(at)?;
            let lane = at * 64 + word.trailing_zeros() as usize;
            *word &= *word - 1;
            words ^= u64::from(*word == 0) << at;
            Some(lane)
        })
    }
}

/// A plane in registers.
#[derive(Clone, Copy)]
pub struct Bits<S: Simd>(pub [u64x8<S>; PARTS]);

impl<S: Simd> Bits<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self([u64x8::splat(simd, 0); PARTS])
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut any = self.0[0];
        for &part in &self.0[1..] {
            any |= part;
        }
        let (low, high) = any.split();
        (low | high).simd_eq(0).all_true()
    }

    /// The first where this is set, and the second elsewhere.
    #[inline(always)]
    pub fn select(self, first: Self, second: Self) -> Self {
        second ^ ((first ^ second) & self)
    }

    #[inline(always)]
    pub fn to_plane(self) -> Plane {
        let mut plane = *Plane::all(false);
        plane.store(self);
        plane
    }
}

macro_rules! part_by_part {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (part, other) in self.0.iter_mut().zip(&other.0) {
                    *part = part.$method(*other);
                }
                self
            }
        }
    )*};
}

part_by_part!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Bits<S> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for part in &mut self.0 {
            *part = !*part;
        }
        self
    }
}
