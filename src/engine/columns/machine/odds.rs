//! Keeping each lane with some chance: that chance to a few binary digits, and then a rare correction.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::plane::{LANES, Plane};
use super::rare::Rare;
use crate::engine::streams::Streams;

/// In cycles, for a random digit of every lane.
const DIGIT_COST: usize = 22;

pub struct Odds {
    /// The rounded chance is this over 2 to the power of the digits.
    ways: u32,
    digits: u32,
    /// If so, the correction adds lanes. Otherwise it takes some away.
    is_too_low: bool,
    correction: Rare,
}

impl Odds {
    pub fn new(chance: f64) -> Self {
        let rounded = |digits: u32| {
            let all = f64::from(1 << digits);
            let (ways, near) = ((chance * all).round(), (chance * all).round() / all);
            let corrected = if near < chance {
                (chance - near) / (1.0 - near)
            } else if near > 0.0 {
                1.0 - chance / near
            } else {
                0.0
            };
            (ways as u32, digits, near < chance, corrected)
        };
        let cheapest = (0..=12)
            .map(rounded)
            .min_by_key(|&(_, digits, _, corrected)| digits as usize * DIGIT_COST + Rare::cost(corrected));
        let (ways, digits, is_too_low, corrected) = cheapest.expect("some are tried");
        Self { ways, digits, is_too_low, correction: Rare::new(corrected) }
    }

    /// From the lowest digit up, a 1 gives each lane an even chance of joining, and a 0 of leaving.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, streams: &mut Streams, rng: &mut Pcg64Mcg) -> Plane {
        let (picks, mut kept, mut words) =
            (self.correction.count(rng), *Plane::all(false), streams.words::<S, u64x8<S>>(simd, 0));
        for part in &mut kept.0 {
            let mut lanes = Plane::all(self.ways >> self.digits == 1).part(simd, 0);
            for place in 0..self.digits {
                lanes = if self.ways >> place & 1 == 1 { lanes | words.next() } else { lanes & words.next() };
            }
            lanes.store_array(part);
        }
        words.put_back(streams);
        for _ in 0..picks {
            kept.set(rng.next_u32() as usize % LANES, self.is_too_low);
        }
        kept
    }
}
