//! One pairing: solved where the method asks for that and the budget holds, and otherwise sampled.

use super::chunks::Sampling;
use super::outcome::{EngineUsed, Losses, Outcome, Solution};
use super::sampler::{self, Sampled};
use super::settings::{Method, Settings};
use super::summary::Summary;
use super::tally::Tally;
use super::{exact, interpret};
use crate::dice::Budget;
use crate::model::{Transitions, Unsolved};
use crate::program::{Fight, Program, RuleSet};

/// About a second's work.
pub const EXACT_STEPS: u64 = 40_000_000;
/// Where sampling can take over, solving is not worth as much.
const PREFERRED_EXACT_STEPS: u64 = 8_000_000;

/// The orders of turn alone make any larger melee too much to list, so that is not tried unasked.
const MOST_SOLVED: usize = 5;

pub fn outcome(
    program: &Program,
    settings: &Settings,
    sampling: Sampling<'_>,
    detail: bool,
) -> Result<Outcome, Unsolved> {
    let solution =
        program.fight.as_ref().map(|fight| settle(program, fight, settings.method, sampling, detail)).transpose()?;
    with_measures(program, solution, settings, sampling, detail)
}

/// Adds the measures of fresh fighters to what the fights showed.
pub fn with_measures(
    program: &Program,
    solution: Option<Solution>,
    settings: &Settings,
    sampling: Sampling<'_>,
    detail: bool,
) -> Result<Outcome, Unsolved> {
    let (duel, mut measures, mut fired) = match solution {
        Some(Solution { duel, measures, fired }) => (Some(duel), measures, fired),
        None => (None, Vec::new(), RuleSet::default()),
    };
    for measure in (0..program.measures.len()).filter(|&measure| !program.measures[measure].at_end) {
        measures.push((measure, ask(program, measure, settings.method, sampling, detail, &mut fired)?));
    }
    measures.sort_by_key(|(measure, _)| *measure);
    let mut measures: Vec<Summary> = measures.into_iter().map(|(_, summary)| summary).collect();
    let is_melee = program.fight.as_ref().is_some_and(|fight| fight.rota.is_some());
    let losses = is_melee.then(|| Box::new(Losses::take(&mut measures, &program.line_ups)));
    Ok(Outcome { duel, measures: measures.into(), fired, fingerprint: 0, losses, worth: None, tactics: None })
}

fn settle(
    program: &Program,
    fight: &Fight,
    method: Method,
    sampling: Sampling<'_>,
    detail: bool,
) -> Result<Solution, Unsolved> {
    let steps = match method {
        Method::Exact => return exact::solve(program, fight, Budget::new(EXACT_STEPS).enlarged(), detail),
        Method::ExactWherePossible => Some(PREFERRED_EXACT_STEPS),
        Method::ExactWithin(steps) => Some(steps.min(PREFERRED_EXACT_STEPS)),
        Method::Sample | Method::Tables | Method::Columns | Method::Dice => None,
    };
    let steps = steps.filter(|_| program.line_ups.everyone().count() <= MOST_SOLVED);
    match steps.map(|steps| exact::solve(program, fight, Budget::new(steps), detail)) {
        None | Some(Err(Unsolved::TooLarge(_))) => {}
        Some(solved) => return solved,
    }
    let Sampled { engine, tally, obstacle } = sampler::duels(program, fight, method, sampling)?;
    let mut solution = sampled(program, engine, tally, detail);
    solution.duel.obstacle = obstacle.map(Into::into);
    Ok(solution)
}

pub fn sampled(program: &Program, engine: EngineUsed, tally: Tally, detail: bool) -> Solution {
    Solution {
        duel: tally.duel(engine, detail),
        measures: program
            .end_measures()
            .map(|measure| (measure, tally.summary(measure, program.measures[measure].unit, detail)))
            .collect(),
        fired: tally.fired,
    }
}

/// A measure of fresh fighters is one table, so wherever that fits it is read and not sampled.
fn ask(
    program: &Program,
    measure: usize,
    method: Method,
    sampling: Sampling<'_>,
    detail: bool,
    fired: &mut RuleSet,
) -> Result<Summary, Unsolved> {
    // The table may cost about what rolling the dice would.
    let affordable = sampling.duels.saturating_mul(20).clamp(EXACT_STEPS / 10, EXACT_STEPS);
    let steps = if method == Method::Exact { EXACT_STEPS } else { affordable };
    match (method != Method::Dice)
        .then(|| Transitions::new(program, Budget::new(steps)).fresh_answers(&program.measures[measure]))
    {
        Some(Ok(table)) => {
            fired.merge(&table.fired);
            return Ok(Summary::new(
                table.rows.iter().map(|(row, chance)| (row[0], *chance)),
                program.measures[measure].unit,
                0,
                detail,
            ));
        }
        Some(Err(unsolved)) if method == Method::Exact || matches!(unsolved, Unsolved::Fault(_)) => {
            return Err(unsolved);
        }
        _ => {}
    }
    let (tally, used_chance) =
        interpret::fresh_measure(program, measure, sampling.apart(&format!("measure {measure}")))?;
    fired.merge(&tally.fired);
    let summary = tally.summary(measure, program.measures[measure].unit, detail);
    Ok(Summary { samples: if used_chance { summary.samples } else { 0 }, ..summary })
}
