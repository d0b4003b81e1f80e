//! `benches/games/mechs.toml`.

use rand_pcg::Pcg64Mcg;

use super::{dice, die, duel, leads, rates, three_sizes};

struct Mech {
    size: i32,
    hull: i32,
    shield: i32,
    heat: i32,
    missiles: i32,
}

fn hit(foe: &mut Mech, damage: i32) {
    let stopped = damage.min(foe.shield);
    foe.shield -= stopped;
    foe.hull -= damage - stopped;
}

fn turn(me: &mut Mech, foe: &mut Mech, rng: &mut Pcg64Mcg) {
    (me.heat, me.shield) = ((me.heat - 3).max(0), (me.shield + 2).min(8));
    if me.heat >= 8 && dice(2, 6, rng) < me.heat {
        me.heat -= 5;
        return;
    }
    if me.missiles > 0 && foe.shield <= 3 {
        me.missiles -= 1;
        me.heat += 2;
        hit(foe, 3 * (0..6).filter(|_| die(6, rng) >= 4).count() as i32);
    }
    me.heat += 4;
    if dice(2, 6, rng) + foe.size >= 7 + me.heat / 4 {
        hit(foe, die(10, rng) + 2 * me.size);
    }
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(three_sizes(), duels, |sizes, rng| {
        let mechs = sizes.map(|size| Mech { size, hull: 40 + 10 * size, shield: 8, heat: 0, missiles: 4 });
        let a_starts = leads(sizes.map(|size| die(6, rng) - size), rng);
        duel(mechs, |_| a_starts, turn, |mech| mech.hull <= 0, rng)
    })
}
