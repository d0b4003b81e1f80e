//! Drawing tokens without putting them back. A bag is a count for each kind of token.

use rand::Rng;

use super::one_die::from_ratios;
use super::roll::below;
use super::{Budget, OverBudget, Values, Weighted};

/// Moves `wanted` tokens, or all that are left, from `bag` into `hand`, one at a time.
pub fn draw(bag: &mut [i64], wanted: i64, rng: &mut impl Rng, hand: &mut Vec<i64>) {
    hand.clear();
    hand.resize(bag.len(), 0);
    let tokens: i64 = bag.iter().sum();
    for left in (tokens - wanted.clamp(0, tokens) + 1..=tokens).rev() {
        let token = i64::from(below(left as u32, rng));
        let mut passed = 0;
        let kind = bag.iter().filter(|&&count| {
            passed += count;
            passed <= token
        });
        let kind = kind.count();
        bag[kind] -= 1;
        hand[kind] += 1;
    }
}

/// The chance of each row of sums, where a sum gives each kind of token in the hand a weight.
///
/// Goes through the kinds: the number drawn of each, given those before it, is hypergeometric.
pub fn distribution(
    bag: &[i64],
    wanted: i64,
    weights: &[&[i64]],
    budget: &mut Budget,
) -> Result<Vec<(Values, f64)>, OverBudget> {
    let mut later: i64 = bag.iter().sum();
    // A row is the sums, then the number of tokens still to draw.
    let to_draw = weights.len();
    let mut states = Weighted::certain(weights.iter().map(|_| 0).chain([wanted.clamp(0, later)]).collect());
    let mut shares = Vec::new();
    for (kind, &count) in bag.iter().enumerate().filter(|(_, count)| **count > 0) {
        later -= count;
        let mut next = Weighted::default();
        for (row, chance) in states {
            let draws = row[to_draw];
            let (fewest, most) = ((draws - later).max(0), draws.min(count));
            let mode = ((draws + 1) * (count + 1) / (count + later + 2)).clamp(fewest, most);
            from_ratios((most - fewest) as usize, (mode - fewest) as usize, &mut shares, |k| {
                let k = k as i64 + fewest;
                ((count - k) * (draws - k)) as f64 / ((k + 1) * (later - draws + k + 1)) as f64
            });
            for (taken, share) in (fewest..).zip(&shares) {
                let mut row = row.clone();
                row[to_draw] -= taken;
                row.iter_mut().zip(weights).for_each(|(sum, weights)| *sum += taken * weights[kind]);
                next.add(row, chance * share, budget)?;
            }
        }
        states = next;
    }
    Ok(states.into_iter().map(|(row, chance)| (row[..to_draw].into(), chance)).collect())
}
