//! Throwing a pool, die by die.

use rand::Rng;

use super::{BadDice, Faces, Pool, Step};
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
    mark: impl FnMut(Mark, i64),
) -> Result<u64, BadDice> {
    dice.clear();
    let (Faces::UpTo(sides), None, steps @ ([] | [Step::Keep(..) | Step::Drop(..)])) =
        (&pool.faces, &pool.reroll, &pool.steps[..])
    else {
        return roll_any(pool, ordered, rng, dice, mark);
    };
    let plain = Plain { sides: *sides as u32, keep: steps.first(), ordered };
    match pool.count {
        1 => plain.roll::<1>(rng, dice, mark),
        2 => plain.roll::<2>(rng, dice, mark),
        3 => plain.roll::<3>(rng, dice, mark),
        4 => plain.roll::<4>(rng, dice, mark),
        5 => plain.roll::<5>(rng, dice, mark),
        6 => plain.roll::<6>(rng, dice, mark),
        7 => plain.roll::<7>(rng, dice, mark),
        8 => plain.roll::<8>(rng, dice, mark),
        _ => return roll_any(pool, ordered, rng, dice, mark),
    }
    Ok(pool.count as u64)
}

/// A few numbered dice with at most one keep: most rolls of most games. With their number known,
/// they stay in registers.
struct Plain<'a> {
    sides: u32,
    keep: Option<&'a Step<i64>>,
    ordered: bool,
}

impl Plain<'_> {
    #[inline(always)]
    fn roll<const COUNT: usize>(&self, rng: &mut impl Rng, dice: &mut Vec<i64>, mut mark: impl FnMut(Mark, i64)) {
        let mut thrown = [0; COUNT];
        for die in &mut thrown {
            *die = i64::from(below(self.sides, rng)) + 1;
        }
        if self.ordered || self.keep.is_some() {
            sort_highest_first(&mut thrown);
        }
        dice.extend_from_slice(&thrown);
        if let Some(keep) = self.keep {
            narrow(keep, dice, &mut mark);
        }
    }
}

/// A fair number below `bound`, by Lemire's method: the few draws that would bias it are redrawn.
#[inline(always)]
pub(super) fn below(bound: u32, rng: &mut impl Rng) -> u32 {
    loop {
        let product = u64::from(rng.next_u32()) * u64::from(bound);
        if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
            return (product >> 32) as u32;
        }
    }
}

#[inline(always)]
fn narrow(step: &Step<i64>, sorted: &mut Vec<i64>, mark: &mut impl FnMut(Mark, i64)) {
    let kept = step.narrow(0..sorted.len());
    sorted[..kept.start].iter().chain(&sorted[kept.end..]).for_each(|&die| mark(Mark::Dropped, die));
    sorted.truncate(kept.end);
    if kept.start > 0 {
        sorted.drain(..kept.start);
    }
}

#[inline(never)]
fn roll_any(
    pool: &Pool<i64>,
    ordered: bool,
    rng: &mut impl Rng,
    dice: &mut Vec<i64>,
    mut mark: impl FnMut(Mark, i64),
) -> Result<u64, BadDice> {
    let mut thrown = 0;
    for member in &pool.members {
        let mut own = Vec::new();
        thrown += roll_member(member, rng, &mut own, &mut mark)?;
        dice.append(&mut own);
        if dice.len() > limits::EXPLODED_DICE {
            return Err(BadDice::Runaway);
        }
    }
    let mut thrower = Thrower { pool, rng, thrown };
    for _ in 0..pool.count {
        dice.push(thrower.die(&mut mark)?);
    }
    let mut sorted = false;
    for step in &pool.steps {
        if let Step::Explode { into_same_die, once, on } = step {
            let exploding = pool.faces.exploding(on.as_ref());
            for at in 0..dice.len() {
                let mut last = dice[at];
                while exploding.passes(last) {
                    mark(Mark::Exploded, last);
                    last = thrower.further_die(dice.len(), &mut mark)?;
                    if *into_same_die {
                        dice[at] += last
                    } else {
                        dice.push(last)
                    }
                    if *once {
                        break;
                    }
                }
            }
            sorted = false;
        } else {
            if !std::mem::replace(&mut sorted, true) {
                sort_highest_first(dice);
            }
            narrow(step, dice, &mut mark);
        }
    }
    if ordered && !sorted {
        sort_highest_first(dice);
    }
    Ok(thrower.thrown)
}

/// Pools may nest, which a generic closure could not follow.
fn roll_member(
    member: &Pool<i64>,
    rng: &mut impl Rng,
    dice: &mut Vec<i64>,
    mark: &mut dyn FnMut(Mark, i64),
) -> Result<u64, BadDice> {
    roll_any(member, false, rng, dice, mark)
}

struct Thrower<'a, R> {
    pool: &'a Pool<i64>,
    rng: &'a mut R,
    thrown: u64,
}

impl<R: Rng> Thrower<'_, R> {
    #[inline]
    fn face(&mut self) -> i64 {
        self.thrown += 1;
        self.pool.faces.at(below(self.pool.faces.count() as u32, self.rng) as usize)
    }

    #[inline(always)]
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
#[inline(always)]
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
