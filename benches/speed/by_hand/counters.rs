//! `benches/games/counters.toml`.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{MAX_ROUNDS, dice, die, rates, three_sizes};

struct Fighter {
    size: i32,
    health: i32,
    slots: i32,
    poison: i32,
    is_stunned: bool,
}

fn turn(me: &mut Fighter, foe: &mut Fighter, rng: &mut Pcg64Mcg) {
    if me.slots > 0 && die(3, rng) == 1 {
        me.slots -= 1;
        foe.health -= dice(2, 6, rng);
    }
    if me.poison > 0 {
        me.health -= die(4, rng);
        me.poison -= 1;
    }
    if die(6, rng) == 6 {
        foe.poison = 3;
    }
    if std::mem::take(&mut me.is_stunned) {
        return;
    }
    foe.is_stunned |= die(10, rng) == 10;
    if die(20, rng) + me.size % 7 >= 9 + foe.size % 3 {
        foe.health -= die(8, rng) + me.size % 5;
    }
}

fn first_side_wins(sizes: &[i32; 2], rng: &mut Pcg64Mcg) -> bool {
    let [mut a, mut b] = sizes.map(|size| Fighter { size, health: 30, slots: 3, poison: 0, is_stunned: false });
    let mut a_acts: bool = rng.random();
    for _ in 0..2 * MAX_ROUNDS {
        if a_acts {
            turn(&mut a, &mut b, rng)
        } else {
            turn(&mut b, &mut a, rng)
        }
        if a.health <= 0 || b.health <= 0 {
            break;
        }
        a_acts = !a_acts;
    }
    a.health > 0 && b.health <= 0
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(three_sizes(), duels, first_side_wins)
}
