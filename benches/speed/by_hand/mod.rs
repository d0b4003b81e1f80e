//! The plain loops that a Rust programmer would write for five of the games, with one call to the
//! generator for each die. Each gives side `a`'s share of wins in every pairing, in sizeup's order.

pub mod counters;
pub mod horde;
pub mod keep_dice;
pub mod room;
pub mod wild;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const MAX_ROUNDS: usize = 100;

fn die(sides: i32, rng: &mut Pcg64Mcg) -> i32 {
    rng.random_range(1..=sides)
}

fn dice(count: i32, sides: i32, rng: &mut Pcg64Mcg) -> i32 {
    (0..count).map(|_| die(sides, rng)).sum()
}

fn rates<P>(pairings: impl Iterator<Item = P>, duels: u64, wins: impl Fn(&P, &mut Pcg64Mcg) -> bool) -> Vec<f64> {
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    pairings.map(|pairing| (0..duels).filter(|_| wins(&pairing, &mut rng)).count() as f64 / duels as f64).collect()
}
