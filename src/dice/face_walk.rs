//! Any readings of any mix of dice, by going down the faces and choosing how many dice show each.
//!
//! The state is how many dice of each group are still unplaced, and the readings so far. Equal
//! states merge, so the work is polynomial in the number of dice.

use std::ops::Range;

use super::one_die::{self, Die};
use super::reading::position;
use super::{Budget, OverBudget, Reading, Values, Weighted};
use crate::ordering::Order;

/// What to record of the kept dice.
#[derive(Clone, Copy)]
pub enum Record<'a> {
    Readings(&'a [Reading<i64>]),
    /// The dice themselves, highest first.
    Dice,
}

/// So many independent dice of one kind.
pub struct Group<'a> {
    pub count: usize,
    pub die: &'a Die,
}

/// Adds each outcome of the dice ranked `kept` to `into`, with its chance times `weight`.
pub fn walk(
    groups: &[Group<'_>],
    kept: Range<usize>,
    record: Record<'_>,
    weight: f64,
    into: &mut Weighted,
    budget: &mut Budget,
) -> Result<(), OverBudget> {
    let all: usize = groups.iter().map(|group| group.count).sum();
    // A row is the unplaced dice of each group, the run of the current face, then the record.
    let run_at = groups.len();
    let mut start: Values = groups.iter().map(|group| group.count as i64).chain([0]).collect();
    if let Record::Readings(readings) = record {
        start.extend(readings.iter().map(|_| 0));
    }
    let counts_runs = matches!(record, Record::Readings(readings) if readings.contains(&Reading::Matches));
    let stops = stops(groups, record, budget)?;
    let mut states = Weighted::certain(start);
    let mut showing = Vec::new();
    for (at, &(face, group, hazard)) in stops.iter().enumerate() {
        let run_goes_on = counts_runs && stops.get(at + 1).is_some_and(|next| next.0 == face);
        let mut next = Weighted::default();
        for (row, chance) in states {
            let placed = all - row[..run_at].iter().sum::<i64>() as usize;
            if placed >= kept.end {
                into.add(row[run_at + 1..].into(), chance * weight, budget)?;
                continue;
            }
            one_die::binomial(row[group] as usize, hazard, &mut showing);
            for (more, &share) in showing.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                let mut row = row.clone();
                row[group] -= more as i64;
                let rank = |placed: usize| placed.clamp(kept.start, kept.end) - kept.start;
                note(&mut row, run_at, record, face, rank(placed)..rank(placed + more), kept.len());
                if !run_goes_on {
                    row[run_at] = 0;
                }
                next.add(row, chance * share, budget)?;
            }
        }
        states = next;
    }
    states.into_iter().try_for_each(|(row, chance)| into.add(row[run_at + 1..].into(), chance * weight, budget))
}

/// Records that the kept dice of these ranks show `face`.
fn note(row: &mut Values, run_at: usize, record: Record<'_>, face: i64, ranks: Range<usize>, size: usize) {
    let dice = ranks.len() as i64;
    let Record::Readings(readings) = record else {
        return row.extend(ranks.map(|_| face));
    };
    row[run_at] += dice;
    let run = row[run_at];
    for (reading, value) in readings.iter().zip(&mut row[run_at + 1..]) {
        match reading {
            Reading::Total => *value += dice * face,
            Reading::Size => *value += dice,
            Reading::Passing(test) => *value += dice * i64::from(test.passes(face)),
            Reading::Matches => *value = run.max(*value),
            Reading::Ranked(rank) if position(*rank, size).is_some_and(|at| ranks.contains(&at)) => *value = face,
            Reading::Ranked(_) => {}
        }
    }
}

/// Each face of each group with its hazard, highest first.
///
/// Neighbouring faces that no reading tells apart become one, so `count(50d100 >= 60)` has two.
fn stops(groups: &[Group<'_>], record: Record<'_>, budget: &mut Budget) -> Result<Vec<(i64, usize, f64)>, OverBudget> {
    budget.spend(groups.iter().map(|group| group.die.len()).sum())?;
    let alike = |a: i64, b: i64| match record {
        Record::Dice => a == b,
        Record::Readings(readings) => readings.iter().all(|reading| match reading {
            Reading::Size => true,
            Reading::Passing(test) => test.passes(a) == test.passes(b),
            _ => a == b,
        }),
    };
    let mut faces: Vec<(i64, usize, f64)> = Vec::new();
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.count > 0) {
        faces.extend(group.die.iter().map(|&(face, chance)| (face, index, chance)));
    }
    faces.order_by_key(|&(face, ..)| -face);
    let mut stops = Vec::new();
    for class in faces.chunk_by_mut(|a, b| alike(a.0, b.0)) {
        let face = class[0].0;
        class.order_by_key(|&(_, group, _)| group);
        stops.extend(
            class
                .chunk_by(|a, b| a.1 == b.1)
                .map(|same| (face, same[0].1, same.iter().map(|stop| stop.2).sum::<f64>())),
        );
    }
    let mut at_most = vec![0.0; groups.len()];
    for (_, group, chance) in stops.iter_mut().rev() {
        at_most[*group] += *chance;
        *chance /= at_most[*group];
    }
    Ok(stops)
}
