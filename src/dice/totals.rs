//! The total of like dice, in flat arrays: the common case, and the one that must be instant.

use std::ops::Range;

use super::one_die::{self, Die};
use super::{Budget, OverBudget};

/// The chance of each whole number from `lowest` up.
struct Totals {
    lowest: i64,
    chances: Vec<f64>,
}

/// Whether the faces lie close enough together for arrays to pay.
pub fn suits(die: &Die) -> bool {
    die[0].0 - die[die.len() - 1].0 <= 16 * die.len() as i64
}

/// The total of the dice ranked `kept`, from the highest, among `count`.
pub fn of_kept(
    die: &Die,
    count: usize,
    kept: Range<usize>,
    budget: &mut Budget,
) -> Result<Vec<(i64, f64)>, OverBudget> {
    if kept.is_empty() {
        return Ok(vec![(0, 1.0)]);
    }
    if kept.start > count - kept.end {
        // The kept dice lie nearer the bottom: turn the die over, so that the walk ends early.
        let negated = |list: Vec<(i64, f64)>| list.into_iter().rev().map(|(value, chance)| (-value, chance)).collect();
        return of_kept(&negated(die.clone()), count, count - kept.end..count - kept.start, budget).map(negated);
    }
    let totals = if kept.len() == count { sum(die, count, budget)? } else { walk(die, count, kept, budget)? };
    budget.spend(totals.chances.len() / 4)?;
    Ok((totals.lowest..).zip(totals.chances).filter(|(_, chance)| *chance > 0.0).collect())
}

/// Adds `count` dice by repeated doubling.
fn sum(die: &Die, count: usize, budget: &mut Budget) -> Result<Totals, OverBudget> {
    let lowest = die[die.len() - 1].0;
    let mut one = Totals { lowest, chances: vec![0.0; (die[0].0 - lowest) as usize + 1] };
    for &(face, chance) in die {
        one.chances[(face - lowest) as usize] = chance;
    }
    let mut totals = Totals { lowest: 0, chances: vec![1.0] };
    for bit in (0..=count.ilog2()).rev() {
        totals = convolve(&totals, &totals, budget)?;
        if count >> bit & 1 == 1 {
            totals = convolve(&totals, &one, budget)?;
        }
    }
    Ok(totals)
}

fn convolve(left: &Totals, right: &Totals, budget: &mut Budget) -> Result<Totals, OverBudget> {
    budget.spend_products(left.chances.len() * right.chances.len())?;
    let mut chances = vec![0.0; left.chances.len() + right.chances.len() - 1];
    for (at, &chance) in left.chances.iter().enumerate() {
        add_scaled(&mut chances[at..], &right.chances, chance);
    }
    // Below the normal floats, products are slow and mean nothing.
    let matters = |chance: &f64| *chance >= f64::MIN_POSITIVE;
    let start = chances.iter().position(matters).unwrap_or(0);
    let end = chances.iter().rposition(matters).unwrap_or(start);
    Ok(Totals { lowest: left.lowest + right.lowest + start as i64, chances: chances[start..=end].to_vec() })
}

/// Goes down the faces, choosing how many dice show each.
///
/// Given that the dice not yet placed show no higher face, the number that show this one is
/// binomial. `by_placed[n]` holds the chance of each kept total with `n` dice placed, counted from
/// the die's lowest face. Once the last kept rank is filled, the other dice do not matter.
fn walk(die: &Die, count: usize, kept: Range<usize>, budget: &mut Budget) -> Result<Totals, OverBudget> {
    let lowest = die[die.len() - 1].0;
    let span = (die[0].0 - lowest) as usize;
    let kept_among = |placed: usize| placed.saturating_sub(kept.start);
    let cells = kept.end.saturating_mul(kept.len() * span + 1);
    budget.hold(cells)?;
    budget.spend_products((cells / 8 + 4 * count).saturating_mul(kept.end * die.len()))?;

    let mut by_placed: Vec<Vec<f64>> = (0..=kept.end).map(|placed| vec![0.0; kept_among(placed) * span + 1]).collect();
    by_placed[0][0] = 1.0;
    let mut showing = Vec::new();
    for (&(face, _), hazard) in die.iter().zip(one_die::hazards(die)) {
        let face = (face - lowest) as usize;
        for placed in (0..kept.end).rev() {
            let (before, after) = by_placed.split_at_mut(placed + 1);
            // Every die placed so far is higher than this face.
            let first = (kept_among(placed) * (face + 1)).min(before[placed].len() - 1);
            let from = &mut before[placed][first..];
            one_die::binomial(count - placed, hazard, &mut showing);
            let room = kept.end - placed;
            showing[room] = showing[room..].iter().sum();
            for more in 1..=room {
                let gained = (kept_among(placed + more) - kept_among(placed)) * face;
                add_scaled(&mut after[more - 1][first + gained..], from, showing[more]);
            }
            from.iter_mut().for_each(|chance| *chance *= showing[0]);
        }
    }
    Ok(Totals { lowest: lowest * kept.len() as i64, chances: by_placed.swap_remove(kept.end) })
}

/// `into[i] += from[i] * scale`, as far as both reach.
#[inline(always)]
pub fn add_scaled(into: &mut [f64], from: &[f64], scale: f64) {
    for (sum, term) in into.iter_mut().zip(from) {
        *sum += term * scale;
    }
}
