//! `benches/games/horde.toml`.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{MAX_ROUNDS, dice, die, rates};

#[derive(Clone, Copy)]
struct Fighter {
    health: i32,
    guard: i32,
    skill: i32,
    swings: i32,
    /// Dice, their sides, and what is added.
    blow: (i32, i32, i32),
    cures: i32,
    blasts: i32,
}

const GOBLIN: Fighter = Fighter { health: 7, guard: 15, skill: 4, swings: 1, blow: (1, 6, 2), cures: 0, blasts: 0 };
const OGRE: Fighter = Fighter { health: 59, guard: 11, skill: 6, blow: (2, 8, 4), ..GOBLIN };
const GIANT: Fighter = Fighter { health: 150, guard: 14, skill: 9, swings: 2, blow: (3, 8, 7), ..GOBLIN };
const PARTY: [Fighter; 4] = [
    Fighter { health: 44, guard: 18, skill: 7, swings: 2, blow: (1, 8, 4), ..GOBLIN },
    Fighter { health: 33, guard: 15, skill: 7, blow: (4, 6, 4), ..GOBLIN },
    Fighter { health: 38, guard: 18, skill: 5, blow: (2, 8, 0), cures: 3, ..GOBLIN },
    Fighter { health: 27, guard: 12, skill: 7, blow: (2, 10, 0), blasts: 2, ..GOBLIN },
];
const MOST_FIGHTERS: usize = 18;

fn weakest(side: &mut [Fighter]) -> Option<&mut Fighter> {
    side.iter_mut().filter(|fighter| fighter.health > 0).min_by_key(|fighter| fighter.health)
}

fn turn(at: usize, allies: &mut [Fighter], foes: &mut [Fighter], rng: &mut Pcg64Mcg) {
    let me = allies[at];
    if me.cures > 0
        && let Some(friend) = weakest(allies).filter(|friend| friend.health <= 12)
    {
        friend.health += dice(2, 8, rng) + 3;
        allies[at].cures -= 1;
    } else if me.blasts > 0 {
        allies[at].blasts -= 1;
        let fire = dice(8, 6, rng);
        for victim in foes.iter_mut().filter(|foe| foe.health > 0).take(4) {
            victim.health -= if die(20, rng) >= 14 { fire / 2 } else { fire };
        }
    } else if let Some(foe) = weakest(foes) {
        for _ in 0..me.swings {
            if die(20, rng) + me.skill >= foe.guard {
                foe.health -= dice(me.blow.0, me.blow.1, rng) + me.blow.2;
            }
        }
    }
}

fn party_wins(&(rival, count): &(Fighter, usize), rng: &mut Pcg64Mcg) -> bool {
    let (mut party, mut rivals) = (PARTY, [rival; MOST_FIGHTERS]);
    let rivals = &mut rivals[..count];
    // Initiative, a number that shuffles ties, and the fighter.
    let mut order = [(0, 0, 0); MOST_FIGHTERS];
    let order = &mut order[..PARTY.len() + count];
    order.iter_mut().enumerate().for_each(|(at, entry)| *entry = (-die(20, rng), rng.random::<u32>(), at));
    order.sort_unstable();
    for _ in 0..MAX_ROUNDS {
        for &(_, _, fighter) in &*order {
            let is_hero = fighter < PARTY.len();
            let (at, allies, foes) = match is_hero {
                true => (fighter, &mut party[..], &mut *rivals),
                false => (fighter - PARTY.len(), &mut *rivals, &mut party[..]),
            };
            if allies[at].health > 0 {
                turn(at, allies, foes, rng);
                if foes.iter().all(|foe| foe.health <= 0) {
                    return is_hero;
                }
            }
        }
    }
    false
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates([(GOBLIN, 14), (OGRE, 4), (GIANT, 1)].into_iter(), duels, party_wins)
}
