//! Picking a few lanes at random, to correct a draw whose chances were rounded.
//!
//! The number of picks follows Poisson's distribution, and each is any lane. So every lane is picked independently of the rest.

use rand_pcg::Pcg64Mcg;
use statrs::distribution::{Discrete, Poisson};

use super::plane::LANES;
use super::weighted_choice::WeightedChoice;

/// A smaller chance is only an error of rounding.
const NEGLIGIBLE: f64 = 1e-14;
/// In cycles: drawing the number of picks, and making one.
const COUNT_COST: f64 = 35.0;
const PICK_COST: f64 = 8.0;

pub struct Rare(Option<WeightedChoice<u32>>);

/// The mean number of picks that gives each lane this chance of at least one.
fn mean(chance: f64) -> Option<f64> {
    (chance > NEGLIGIBLE).then(|| -(-chance).ln_1p() * LANES as f64)
}

impl Rare {
    pub fn new(chance: f64) -> Self {
        Self(mean(chance).map(|mean| {
            let (poisson, most) = (Poisson::new(mean).expect("it is above 0"), mean + 9.0 * mean.sqrt() + 10.0);
            WeightedChoice::new((0..=most as u32).map(|count| (poisson.pmf(count.into()), count)).collect())
        }))
    }

    /// In cycles.
    pub fn cost(chance: f64) -> usize {
        mean(chance).map_or(0.0, |mean| COUNT_COST + PICK_COST * mean) as usize
    }

    /// How many lanes to pick.
    #[inline(always)]
    pub fn count(&self, rng: &mut Pcg64Mcg) -> u32 {
        if let Some(counts) = &self.0 { counts.draw(rng).0 } else { 0 }
    }
}
