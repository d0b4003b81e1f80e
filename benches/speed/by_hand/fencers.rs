//! `benches/games/fencers.toml`.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{dice, die, duel, rates, three_sizes};

struct Fencer {
    size: i32,
    health: i32,
    stamina: i32,
    momentum: i32,
}

fn turn(me: &mut Fencer, foe: &mut Fencer, rng: &mut Pcg64Mcg) {
    if me.stamina == 0 {
        (me.stamina, me.momentum) = (die(4, rng) + 1, 0);
        return;
    }
    me.stamina -= 1;
    let [one, two, three] = [die(6, rng), die(6, rng), die(6, rng)];
    let attack = one + two + three - one.min(two).min(three) + me.momentum - i32::from(me.health < 10);
    let margin = attack - dice(2, 6, rng) - (3 - foe.size);
    if margin > 0 {
        foe.health -= margin + me.size;
        me.momentum = (me.momentum + 1).min(3);
    } else {
        me.momentum = 0;
        if margin <= -4 && foe.stamina > 0 {
            foe.stamina -= 1;
            me.health -= die(4, rng);
        }
    }
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(three_sizes(), duels, |sizes, rng| {
        let fencers =
            sizes.map(|size| Fencer { size, health: dice(4, 6, rng) + 10 + 2 * size, stamina: 6, momentum: 0 });
        let a_starts = rng.random();
        duel(fencers, |_| a_starts, turn, |fencer| fencer.health <= 0, rng)
    })
}
