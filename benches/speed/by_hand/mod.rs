//! The plain loops that a Rust programmer would write for some of the games, with one call to the
//! generator for each die. Each gives side `a`'s share of wins in every pairing, in sizeup's order.

pub mod counters;
pub mod fencers;
pub mod horde;
pub mod keep_dice;
pub mod mechs;
pub mod room;
pub mod wild;
pub mod wizards;
pub mod wrestlers;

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

/// Sizes 1 to 3, each against each.
fn three_sizes() -> impl Iterator<Item = [i32; 2]> {
    (1..=3).flat_map(|a| (1..=3).map(move |b| [a, b]))
}

/// Whether `a` wins a duel in which `a_starts` is asked before each round.
fn duel<F>(
    [mut a, mut b]: [F; 2],
    mut a_starts: impl FnMut(&mut Pcg64Mcg) -> bool,
    turn: impl Fn(&mut F, &mut F, &mut Pcg64Mcg),
    is_out: impl Fn(&F) -> bool,
    rng: &mut Pcg64Mcg,
) -> bool {
    for _ in 0..MAX_ROUNDS {
        let a_starts = a_starts(rng);
        for a_acts in [a_starts, !a_starts] {
            if a_acts {
                turn(&mut a, &mut b, rng)
            } else {
                turn(&mut b, &mut a, rng)
            }
            if is_out(&a) || is_out(&b) {
                return !is_out(&a);
            }
        }
    }
    false
}

/// Whether `a` has the higher initiative, or wins the toss after a tie.
fn leads([a, b]: [i32; 2], rng: &mut Pcg64Mcg) -> bool {
    a > b || (a == b && rng.random())
}
