//! `benches/games/wizards.toml`.

use rand_pcg::Pcg64Mcg;

use super::{dice, die, duel, leads, rates, three_sizes};

struct Wizard {
    size: i32,
    health: i32,
    mana: i32,
    ward: i32,
    burning: i32,
}

fn turn(me: &mut Wizard, foe: &mut Wizard, rng: &mut Pcg64Mcg) {
    if me.burning > 0 {
        me.health -= 3 * me.burning;
        if die(100, rng) <= 40 {
            me.burning = 0;
        }
    }
    me.mana += 5 - me.size;
    if me.health < 60 && me.ward == 0 && me.mana >= 6 {
        me.mana -= 6;
        me.ward = 2;
    } else if me.mana >= 10 {
        me.mana -= 10;
        if foe.ward > 0 {
            foe.ward -= 1;
        } else if die(100, rng) <= 75 {
            foe.health -= dice(6, 8, rng);
            foe.burning += 1;
        }
    } else if die(100, rng) <= 45 + 5 * me.size {
        foe.health -= dice(2, 10, rng) + 3 * me.size;
    }
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates(three_sizes(), duels, |sizes, rng| {
        let wizards = sizes.map(|size| Wizard { size, health: 150 + 25 * size, mana: 30, ward: 0, burning: 0 });
        duel(wizards, |rng| leads([die(10, rng), die(10, rng)], rng), turn, |wizard| wizard.health <= 0, rng)
    })
}
