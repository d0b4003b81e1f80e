//! The chances of a single die: rerolled, split by a test, or exploded into itself.

use std::collections::BTreeMap;

use super::{Budget, Faces, OverBudget, Pool, Trigger};

/// Explosions are followed until less than this chance is left.
pub const TAIL: f64 = 1e-15;

/// Faces with their chances, highest first.
pub type Die = Vec<(i64, f64)>;

/// One die of the pool, after any reroll.
pub fn rerolled(pool: &Pool<i64>, budget: &mut Budget) -> Result<Die, OverBudget> {
    budget.spend(pool.faces.count() / 2 + 1)?;
    let each = 1.0 / pool.faces.count() as f64;
    let mut die: Die = match &pool.faces {
        Faces::UpTo(sides) => (1..=*sides).rev().map(|face| (face, each)).collect(),
        Faces::Only(face) => vec![(*face, 1.0)],
        Faces::Listed(faces) => merged(faces.iter().map(|&face| (face, each))),
    };
    if let Some(reroll) = &pool.reroll {
        if !reroll.once {
            return Ok(given(&die, |face| !reroll.on.passes(face)));
        }
        let again = chance(&die, &reroll.on);
        for (face, chance) in &mut die {
            *chance *= if reroll.on.passes(*face) { again } else { 1.0 + again };
        }
    }
    Ok(die)
}

pub fn chance(die: &Die, test: &Trigger<i64>) -> f64 {
    die.iter().filter(|(face, _)| test.passes(*face)).map(|(_, chance)| chance).sum()
}

/// The die, given that its face is one that `shows`.
pub fn given(die: &Die, shows: impl Fn(i64) -> bool) -> Die {
    let mut faces: Die = die.iter().copied().filter(|(face, _)| shows(*face)).collect();
    let total: f64 = faces.iter().map(|(_, chance)| chance).sum();
    faces.iter_mut().for_each(|(_, chance)| *chance /= total);
    faces
}

/// The total of a die that is thrown again and added while it passes `on`, and the chance cut off.
pub fn compounded(die: &Die, on: &Trigger<i64>, once: bool, budget: &mut Budget) -> Result<(Die, f64), OverBudget> {
    let mut finished: Die = Vec::new();
    let mut running: Die = vec![(0, 1.0)];
    let mut can_explode = true;
    loop {
        let left: f64 = running.iter().map(|(_, chance)| chance).sum();
        if left < TAIL {
            return Ok((merged(finished), left));
        }
        budget.spend(running.len() * die.len())?;
        budget.hold(4 * (finished.len() + running.len() * die.len()))?;
        let mut next: Die = Vec::new();
        for (total, so_far) in running {
            for &(face, chance) in die {
                let list = if on.passes(face) && can_explode { &mut next } else { &mut finished };
                list.push((total + face, so_far * chance));
            }
        }
        (running, can_explode) = (merged(next), !once);
    }
}

fn merged(faces: impl IntoIterator<Item = (i64, f64)>) -> Die {
    let mut chances: BTreeMap<i64, f64> = BTreeMap::new();
    for (face, chance) in faces {
        *chances.entry(face).or_default() += chance;
    }
    chances.into_iter().rev().filter(|(_, chance)| *chance > 0.0).collect()
}

/// For each face, its chance given that the die shows no higher one.
pub fn hazards(die: &Die) -> Vec<f64> {
    let mut at_most = 0.0;
    let mut hazards: Vec<f64> = die
        .iter()
        .rev()
        .map(|(_, chance)| {
            at_most += chance;
            chance / at_most
        })
        .collect();
    hazards.reverse();
    hazards
}

/// The chances of 0 to `trials` successes.
pub fn binomial(trials: usize, chance: f64, row: &mut Vec<f64>) {
    let mode = (((trials + 1) as f64 * chance) as usize).min(trials);
    let odds = chance / (1.0 - chance);
    from_ratios(trials, mode, row, |k| odds * (trials - k) as f64 / (k + 1) as f64);
}

/// Fills `row[0..=last]` from the ratio of each entry `k + 1` to entry `k`.
///
/// Working outward from the mode and scaling at the end can neither overflow nor lose the bulk.
pub fn from_ratios(last: usize, mode: usize, row: &mut Vec<f64>, ratio: impl Fn(usize) -> f64) {
    row.clear();
    row.resize(last + 1, 0.0);
    row[mode] = 1.0;
    for k in mode..last {
        row[k + 1] = row[k] * ratio(k);
    }
    for k in (0..mode).rev() {
        row[k] = row[k + 1] / ratio(k);
    }
    let scale = 1.0 / row.iter().sum::<f64>();
    row.iter_mut().for_each(|entry| *entry *= scale);
}
