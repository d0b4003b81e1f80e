//! `tests/cases/keep-dice.toml`, with a sort to keep the best dice.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{MAX_ROUNDS, die, rates};

struct Fighter {
    size: i32,
    health: i32,
    rolled: usize,
    kept: usize,
}

impl Fighter {
    fn new(size: i32) -> Self {
        let steps = 3 + size - 4;
        let kept = 2 + (steps - 6).max(0) - (1 - steps).max(0);
        Self { size, health: 40 + 10 * size, rolled: steps.clamp(1, 6) as usize, kept: kept.clamp(1, 6) as usize }
    }
}

fn roll_and_keep(rolled: usize, kept: usize, rng: &mut Pcg64Mcg) -> i32 {
    let mut dice = [0; 6];
    let dice = &mut dice[..rolled];
    dice.fill_with(|| die(10, rng));
    dice.sort_unstable();
    dice.iter().rev().take(kept).sum()
}

fn first_side_wins(fighters: &[Fighter; 2], rng: &mut Pcg64Mcg) -> bool {
    let mut health = [fighters[0].health, fighters[1].health];
    let mut me = usize::from(rng.random::<bool>());
    for _ in 0..2 * MAX_ROUNDS {
        let foe = 1 - me;
        if roll_and_keep(4, 2, rng) >= 18 - fighters[foe].size {
            health[foe] -= roll_and_keep(fighters[me].rolled, fighters[me].kept, rng);
            if health[foe] <= 0 {
                return me == 0;
            }
        }
        me = foe;
    }
    false
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    let pairings = (1..=10).flat_map(|a| (1..=10).map(move |b| [Fighter::new(a), Fighter::new(b)]));
    rates(pairings, duels, first_side_wins)
}
