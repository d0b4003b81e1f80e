//! Throwing a pool, die by die.

use rand::Rng;
use rand::distr::{Distribution, Uniform};

use super::{BadDice, Pool, Step};
use crate::limits;

/// What befell a die, for telling the roll afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Rerolled,
    Dropped,
    Exploded,
}

/// Leaves the kept dice in `dice`, highest first if `ordered`, and returns how many were thrown.
#[inline]
pub fn roll(
    pool: &Pool<i64>,
    ordered: bool,
    rng: &mut impl Rng,
    dice: &mut Vec<i64>,
    mut mark: impl FnMut(Mark, i64),
) -> Result<u64, BadDice> {
    dice.clear();
    if pool.count <= 0 {
        return Ok(0);
    }
    let sides = Uniform::new(0, pool.faces.count() as u32).map_err(|_| BadDice::NoFaces(0))?;
    let mut thrower = Thrower { pool, sides, rng, thrown: 0 };
    for _ in 0..pool.count {
        dice.push(thrower.die(&mut mark)?);
    }
    let mut sorted = false;
    for step in &pool.steps {
        if let Step::Explode { into_same_die, on } = step {
            let exploding = pool.faces.exploding(*on);
            for at in 0..dice.len() {
                let mut last = dice[at];
                while exploding.passes(last) {
                    mark(Mark::Exploded, last);
                    last = thrower.further_die(dice.len(), &mut mark)?;
                    if *into_same_die { dice[at] += last } else { dice.push(last) }
                }
            }
            sorted = false;
        } else {
            if !std::mem::replace(&mut sorted, true) {
                sort_highest_first(dice);
            }
            let kept = step.narrow(0..dice.len());
            dice[..kept.start].iter().chain(&dice[kept.end..]).for_each(|&die| mark(Mark::Dropped, die));
            dice.truncate(kept.end);
            if kept.start > 0 {
                dice.drain(..kept.start);
            }
        }
    }
    if ordered && !sorted {
        sort_highest_first(dice);
    }
    Ok(thrower.thrown)
}

struct Thrower<'a, R> {
    pool: &'a Pool<i64>,
    sides: Uniform<u32>,
    rng: &'a mut R,
    thrown: u64,
}

impl<R: Rng> Thrower<'_, R> {
    #[inline]
    fn face(&mut self) -> i64 {
        self.thrown += 1;
        self.pool.faces.at(self.sides.sample(self.rng) as usize)
    }

    #[inline]
    fn die(&mut self, mark: &mut impl FnMut(Mark, i64)) -> Result<i64, BadDice> {
        let mut face = self.face();
        if let Some(reroll) = &self.pool.reroll {
            while reroll.on.passes(face) {
                mark(Mark::Rerolled, face);
                self.allow_more()?;
                face = self.face();
                if reroll.once {
                    break;
                }
            }
        }
        Ok(face)
    }

    fn further_die(&mut self, in_pool: usize, mark: &mut impl FnMut(Mark, i64)) -> Result<i64, BadDice> {
        if in_pool >= limits::EXPLODED_DICE {
            return Err(BadDice::Runaway);
        }
        self.allow_more()?;
        self.die(mark)
    }

    fn allow_more(&self) -> Result<(), BadDice> {
        if self.thrown > limits::STEPS * limits::DICE_PER_STEP { Err(BadDice::Runaway) } else { Ok(()) }
    }
}

/// Random dice defeat branch prediction, so a handful are sorted by swaps that never branch.
#[inline]
fn sort_highest_first(dice: &mut [i64]) {
    if dice.len() > 12 {
        return dice.sort_unstable_by(|a, b| b.cmp(a));
    }
    for end in 1..dice.len() {
        let mut sinking = dice[end];
        for die in &mut dice[..end] {
            (*die, sinking) = ((*die).max(sinking), (*die).min(sinking));
        }
        dice[end] = sinking;
    }
}
