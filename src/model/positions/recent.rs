//! Remembering what was lately worked out for some state, by a fingerprint of the slots that matter.

use std::num::Wrapping;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::program::{BlockId, Slot};

/// A sum of each slot's value times its random weight. So a change of state adds the same to any fingerprint.
pub type Fingerprint = Wrapping<u128>;

/// By slot, and then by block.
pub struct Weights([Vec<u128>; 2]);

impl Weights {
    pub fn new(slots: usize, blocks: usize) -> Self {
        let mut rng = Pcg64Mcg::new(1);
        Self([slots, blocks].map(|count| (0..count).map(|_| rng.random()).collect()))
    }

    #[inline]
    pub fn of_values(&self, values: impl Iterator<Item = (Slot, i64)>) -> Fingerprint {
        let mut sum = Wrapping(0);
        for (slot, value) in values {
            sum += self.0[0][slot].wrapping_mul(value as u128);
        }
        sum
    }

    /// Of just the `wanted` slots.
    #[inline]
    pub fn of_state(&self, block: BlockId, wanted: &[Slot], slots: &[i64]) -> Fingerprint {
        self.of_values(wanted.iter().map(|&slot| (slot, slots[slot]))) + Wrapping(self.0[1][block.0])
    }
}

/// A fingerprint's highest bits give its place, and its next 64 tell it from whatever else was there.
pub struct Recent<T> {
    entries: Vec<(u64, T)>,
    written: usize,
}

/// Of a place. A larger table would not stay in the processor's cache.
const MOST_BITS: u32 = 18;

impl<T: Copy + Default> Recent<T> {
    pub fn new() -> Self {
        Self { entries: vec![Default::default(); 1 << 8], written: 0 }
    }

    #[inline]
    fn place_and_tag(&self, fingerprint: Fingerprint) -> (usize, u64) {
        let place = (fingerprint.0 >> (u128::BITS - MOST_BITS)) as usize & (self.entries.len() - 1);
        (place, (fingerprint.0 >> (u64::BITS - MOST_BITS)) as u64)
    }

    #[inline]
    pub fn get(&self, fingerprint: Fingerprint) -> Option<T> {
        let (place, tag) = self.place_and_tag(fingerprint);
        Some(self.entries[place]).filter(|(held, _)| *held == tag).map(|(_, value)| value)
    }

    pub fn set(&mut self, fingerprint: Fingerprint, value: T) -> T {
        self.written += 1;
        if 2 * self.written > self.entries.len() && self.entries.len() < 1 << MOST_BITS {
            // One more bit now counts in a place, so each entry is in one of its two copies.
            self.entries.extend_from_within(..);
        }
        let (place, tag) = self.place_and_tag(fingerprint);
        self.entries[place] = (tag, value);
        value
    }
}
