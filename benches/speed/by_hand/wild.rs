//! `benches/games/wild.toml`.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{MAX_ROUNDS, die, rates};

const FIGHTING: i32 = 8;
const PARRY: i32 = 2 + FIGHTING / 2;

#[derive(Clone, Copy)]
struct Size {
    size: i32,
    scale: i32,
    /// The sides of its die, or 0 for none, and what is added.
    strength: (i32, i32),
    vigor: i32,
    extra: i32,
}

const SIZES: [Size; 5] = [
    Size { size: -4, scale: -3, strength: (0, 1), vigor: 4, extra: 0 },
    Size { size: -2, scale: -1, strength: (4, 0), vigor: 6, extra: 0 },
    Size { size: 0, scale: 0, strength: (8, 0), vigor: 8, extra: 0 },
    Size { size: 4, scale: 1, strength: (12, 3), vigor: 10, extra: 1 },
    Size { size: 8, scale: 2, strength: (12, 8), vigor: 12, extra: 2 },
];

struct Fighter {
    is: Size,
    wounds: i32,
    is_shaken: bool,
    chips: i32,
}

fn exploding(sides: i32, rng: &mut Pcg64Mcg) -> i32 {
    let mut total = 0;
    loop {
        let face = die(sides, rng);
        total += face;
        if face < sides {
            return total;
        }
    }
}

/// Returns whether it put the foe out.
fn turn(me: &mut Fighter, foe: &mut Fighter, rng: &mut Pcg64Mcg) -> bool {
    let penalty = me.wounds.min(3);
    if me.is_shaken && exploding(6, rng).max(exploding(6, rng)) - penalty < 4 {
        return false;
    }
    me.is_shaken = false;
    let best = exploding(FIGHTING, rng).max(exploding(6, rng));
    let roll = best - penalty + (foe.is.scale - me.is.scale) * 2;
    if best == 1 || roll < PARRY {
        return false;
    }
    let (sides, bonus) = me.is.strength;
    let strength = if sides > 0 { exploding(sides, rng) } else { 0 } + bonus;
    let damage = strength + exploding(6, rng) + if roll >= PARRY + 4 { exploding(6, rng) } else { 0 };
    let past_toughness = damage - (2 + foe.is.vigor / 2 + foe.is.size);
    if past_toughness < 0 {
        return false;
    }
    let mut wounds = (past_toughness / 4).max(foe.is_shaken.into());
    foe.is_shaken = true;
    if wounds >= 1 && foe.chips > 0 {
        foe.chips -= 1;
        wounds -= (exploding(foe.is.vigor, rng).max(exploding(6, rng)) - foe.wounds.min(3)).max(0) / 4;
        foe.is_shaken = wounds > 0;
    }
    foe.wounds += wounds.max(0);
    foe.wounds > 3 + foe.is.extra
}

fn first_side_wins(sizes: &[Size; 2], rng: &mut Pcg64Mcg) -> bool {
    let [mut a, mut b] = sizes.map(|is| Fighter { is, wounds: 0, is_shaken: false, chips: 3 });
    for _ in 0..MAX_ROUNDS {
        let (a_card, b_card) = (die(54, rng), die(54, rng));
        let a_is_first = a_card > b_card || (a_card == b_card && rng.random());
        for a_acts in [a_is_first, !a_is_first] {
            if if a_acts { turn(&mut a, &mut b, rng) } else { turn(&mut b, &mut a, rng) } {
                return a_acts;
            }
        }
    }
    false
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(SIZES.into_iter().flat_map(|a| SIZES.map(|b| [a, b])), duels, first_side_wins)
}
