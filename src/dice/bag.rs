//! Drawing tokens, with or without putting them back. A bag is a count for each kind of token.

use rand::Rng;

use super::one_die::{binomial, from_ratios};
use super::roll::below;
use super::{Budget, OverBudget, Values, Weighted};

/// How many tokens to take.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub tokens: i64,
    /// Whether each goes back before the next is taken.
    pub returns: bool,
}

impl Wanted {
    fn from(self, in_bag: i64) -> i64 {
        self.tokens.clamp(0, if self.returns && in_bag > 0 { i64::MAX } else { in_bag })
    }
}

/// Takes tokens from `bag` into `hand`, one at a time.
pub fn draw(bag: &mut [i64], wanted: Wanted, rng: &mut impl Rng, hand: &mut Vec<i64>) {
    hand.clear();
    hand.resize(bag.len(), 0);
    let (mut left, lost) = (bag.iter().sum(), i64::from(!wanted.returns));
    for _ in 0..wanted.from(left) {
        let token = i64::from(below(left as u32, rng));
        let mut passed = 0;
        let kind = bag.iter().filter(|&&count| {
            passed += count;
            passed <= token
        });
        let kind = kind.count();
        bag[kind] -= lost;
        left -= lost;
        hand[kind] += 1;
    }
}

/// The chance of each row of sums, where a sum gives each kind of token in the hand a weight.
///
/// Goes through the kinds: the number drawn of each, given those before it, is hypergeometric, or binomial
/// if tokens go back.
pub fn distribution(
    bag: &[i64],
    wanted: Wanted,
    weights: &[&[i64]],
    budget: &mut Budget,
) -> Result<Vec<(Values, f64)>, OverBudget> {
    let mut later: i64 = bag.iter().sum();
    // A row is the sums, then the number of tokens still to draw.
    let to_draw = weights.len();
    let mut states = Weighted::certain(weights.iter().map(|_| 0).chain([wanted.from(later)]).collect());
    let mut shares = Vec::new();
    for (kind, &count) in bag.iter().enumerate().filter(|(_, count)| **count > 0) {
        later -= count;
        let mut next = Weighted::default();
        for (row, chance) in states {
            let draws = row[to_draw];
            let (fewest, most) = ((draws - later).max(0), draws.min(count));
            let fewest = if wanted.returns {
                binomial(draws as usize, count as f64 / (count + later) as f64, &mut shares);
                0
            } else {
                let mode = ((draws + 1) * (count + 1) / (count + later + 2)).clamp(fewest, most);
                from_ratios((most - fewest) as usize, (mode - fewest) as usize, &mut shares, |k| {
                    let k = k as i64 + fewest;
                    ((count - k) * (draws - k)) as f64 / ((k + 1) * (later - draws + k + 1)) as f64
                });
                fewest
            };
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
