//! `benches/games/wrestlers.toml`.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{die, duel, rates, three_sizes};

struct Wrestler {
    size: i32,
    vigour: i32,
    fatigue: i32,
    held: i32,
}

fn exploding(sides: i32, rng: &mut Pcg64Mcg) -> i32 {
    let face = die(sides, rng);
    if face == sides { face + exploding(sides, rng) } else { face }
}

fn turn(me: &mut Wrestler, foe: &mut Wrestler, rng: &mut Pcg64Mcg) {
    if me.held > 0 {
        me.fatigue += 1;
        if die(12, rng) + me.size <= 5 + me.held + me.fatigue / 3 {
            return;
        }
        me.held = 0;
    }
    if foe.held >= 2 {
        foe.vigour -= exploding(8, rng) + exploding(8, rng) + me.size;
        foe.held = 0;
    } else if die(20, rng).max(die(20, rng)) - me.fatigue / 2 >= 12 + foe.size {
        foe.held += 1;
        foe.vigour -= die(6, rng);
    } else {
        me.fatigue = (me.fatigue - 1).max(0);
    }
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(three_sizes(), duels, |sizes, rng| {
        let wrestlers = sizes.map(|size| Wrestler { size, vigour: 36 + 4 * size, fatigue: 0, held: 0 });
        let a_starts = rng.random();
        duel(wrestlers, |_| a_starts, turn, |wrestler| wrestler.vigour <= 0, rng)
    })
}
