//! Findings about options. They are made only where side `a` plays strongly.

use super::finding::{Fact, Finding};
use crate::analysis::TOLERANCE;
use crate::eval::Tactics;
use crate::results::{Estimate, Run};
use crate::scenario::Pairing;

/// An option that is taken less often than this, or passed over less often, is no real choice.
const RARELY: f64 = 0.01;
/// Or its ban would cost more than this.
const NO_LOSS: f64 = 0.001;
/// A row that is barely ahead needs every option, so one that it wins by must be worth this much.
const DECISIVE: f64 = 0.1;
/// The mean distance of a score from even, above which size matters.
const UNEVEN: f64 = 0.05;

type Pairings<'r> = [(Pairing, &'r Tactics)];

pub fn choices(run: &Run, setting: usize) -> Vec<Finding> {
    let all: Vec<(Pairing, &Tactics)> = run.tactics().filter(|(pairing, _)| pairing.setting == setting).collect();
    if all.is_empty() || !run.scenario().play[0].is_strong() {
        return Vec::new();
    }
    let mut findings = one_sided(run, &all);
    findings.extend(skill(run, &all));
    // These two speak of scores, which the tactics of a game with a goal do not hold.
    if run.scenario().goal().is_none() {
        findings.extend(wins_only_by(run, &all));
        findings.extend(size_under_choice(run, &all));
    }
    findings
}

/// Of a mean over these pairings: about twice the standard error of a difference in score, or 0 if they are solved.
fn noise(all: &Pairings<'_>) -> f64 {
    let variance: f64 =
        all.iter().filter(|(_, tactics)| tactics.samples > 0).map(|(_, tactics)| 0.5 / tactics.samples as f64).sum();
    2.0 * variance.sqrt() / all.len() as f64
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

/// Options that are always right, and those that are never worth taking where no other is always right.
fn one_sided(run: &Run, all: &Pairings<'_>) -> Vec<Finding> {
    let options = run.options();
    let shares = |at: usize| all.iter().filter_map(move |(_, tactics)| tactics.options[at].taken_freely);
    let losses = |at: usize| all.iter().map(move |(_, tactics)| tactics.score - tactics.options[at].score_without);
    let is_always = |at: usize| shares(at).next().is_some() && shares(at).all(|share| share > 1.0 - RARELY);
    let is_never = |at: usize| {
        shares(at).next().is_some()
            && shares(at).all(|share| share < RARELY)
            && losses(at).zip(all.chunks(1)).all(|(loss, own)| loss < NO_LOSS + noise(own))
    };
    let finding = |at: usize| {
        let option = run.scenario().option_name(options[at]);
        let rivals = || (0..options.len()).filter(|&other| other != at && options[other].0 == options[at].0);
        match (is_always(at), is_never(at)) {
            (true, _) => {
                Some(Fact::AlwaysRight { way: run.play()[0], option, loss: mean(losses(at)) }.found(0.45, None))
            }
            (_, true) if rivals().count() > 1 || !rivals().any(is_always) => {
                Some(Fact::NeverWorth { way: run.play()[0], option }.found(0.4, None))
            }
            _ => None,
        }
    };
    (0..options.len()).filter_map(finding).collect()
}

/// Rows that are ahead overall, and behind without one option. That a fighter needs its only attack is no news,
/// so an option that every row which is ahead needs is not told, unless only one row is.
fn wins_only_by(run: &Run, all: &Pairings<'_>) -> Vec<Finding> {
    let (scenario, options) = (run.scenario(), run.options());
    let others: Vec<(Pairing, &Tactics)> =
        all.iter().copied().filter(|(pairing, _)| !scenario.is_mirror(*pairing)).collect();
    let overall =
        |row: &Pairings<'_>, score: &dyn Fn(&Tactics) -> f64| mean(row.iter().map(|(_, tactics)| score(tactics)));
    let rows = others.chunk_by(|one, other| one.0.a == other.0.a);
    let ahead: Vec<&Pairings<'_>> =
        rows.filter(|row| overall(row, &|tactics| tactics.score) > 0.5 + TOLERANCE).collect();
    let finding = |at: usize| {
        let without = |row: &Pairings<'_>| overall(row, &|tactics| tactics.options[at].score_without);
        let needing: Vec<&Pairings<'_>> = ahead
            .iter()
            .copied()
            .filter(|row| without(row) < f64::min(0.5 - TOLERANCE, overall(row, &|tactics| tactics.score) - DECISIVE))
            .collect();
        let worst = needing
            .iter()
            .min_by(|one, other| without(one).total_cmp(&without(other)))
            .filter(|_| needing.len() < ahead.len().max(2))?;
        let label = |row: &Pairings<'_>| scenario.pairing(row[0].0)[0].label();
        let scores = [overall(worst, &|tactics| tactics.score), without(worst)];
        let fact = Fact::WinsOnlyBy {
            rows: needing.iter().map(|row| label(row)).collect(),
            option: scenario.option_name(options[at]),
            worst: label(worst),
            scores: scores.map(|score| {
                Estimate::share(score, score * (1.0 - score), worst.iter().map(|(_, tactics)| tactics.samples).sum())
            }),
        };
        Some(fact.found(0.3 + (scores[0] - scores[1]) / 2.0, None))
    };
    (0..options.len()).filter_map(finding).collect()
}

/// What side `b` gives away, on average, by not playing strongly.
fn skill(run: &Run, all: &Pairings<'_>) -> Option<Finding> {
    let gains = all.iter().map(|(_, tactics)| {
        tactics
            .skill
            .as_ref()
            .map(|skill| [skill.against_habit, skill.against_random].map(|score| score - tactics.score))
    });
    let gains: Vec<[f64; 2]> = gains.collect::<Option<_>>()?;
    let [habit, random] = [0, 1].map(|way| mean(gains.iter().map(|gain| gain[way])).max(0.0));
    Some(
        Fact::Skill { way: run.play()[0], habit, random, matters: habit.max(random) > TOLERANCE + noise(all) }
            .found(0.12, None),
    )
}

/// How far the mean pairing is from even under strong play, and with both sides on their habits.
fn size_under_choice(run: &Run, all: &Pairings<'_>) -> Option<Finding> {
    let others = all.iter().filter(|(pairing, _)| run.scenario().has_sizes() && !run.scenario().is_mirror(*pairing));
    let scores: Vec<[f64; 2]> = others
        .map(|(_, tactics)| Some([tactics.score, tactics.skill.as_ref()?.both_by_habit]))
        .collect::<Option<_>>()?;
    scores.first()?;
    let [best, habit] = [0, 1].map(|way| mean(scores.iter().map(|score| (score[way] - 0.5).abs())));
    Some(Fact::SizeUnderChoice { way: run.play()[0], best, habit, matters: best > UNEVEN }.found(0.5, None))
}
