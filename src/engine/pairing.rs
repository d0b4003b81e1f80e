//! One pairing, by the first engine that the method allows and the budget holds.

use super::chunks::{Sampling, Unsolved};
use super::exact::{self, Solution};
use super::outcome::{EngineUsed, Outcome, RuleSet, Summary};
use super::phases::Phases;
use super::solver::{Method, Settings};
use super::{dice, tables};
use crate::dice::Budget;
use crate::rules::{DuelProgram, Program};

/// About a second's work.
pub const EXACT_STEPS: u64 = 40_000_000;
/// Where sampling can take over, solving is not worth as much.
const PREFERRED_EXACT_STEPS: u64 = 8_000_000;

/// Tables may cost about what rolling the dice would, within these bounds.
fn table_steps(duels: u64) -> u64 {
    duels.saturating_mul(20).clamp(4_000_000, EXACT_STEPS)
}

pub fn outcome(
    program: &Program,
    fingerprint: u64,
    settings: &Settings,
    sampling: Sampling<'_>,
    detail: bool,
) -> Result<Outcome, Unsolved> {
    let solution =
        program.duel.as_ref().map(|duel| fight(program, duel, settings.method, sampling, detail)).transpose()?;
    let (duel, mut measures, mut fired) = match solution {
        Some(Solution { duel, measures, fired }) => (Some(duel), measures, fired),
        None => (None, Vec::new(), RuleSet::default()),
    };
    for measure in (0..program.measures.len()).filter(|&measure| !program.measures[measure].at_end) {
        measures.push((measure, ask(program, measure, settings.method, sampling, detail, &mut fired)?));
    }
    measures.sort_by_key(|(measure, _)| *measure);
    Ok(Outcome { duel, measures: measures.into_iter().map(|(_, summary)| summary).collect(), fired, fingerprint })
}

fn fight(
    program: &Program,
    duel: &DuelProgram,
    method: Method,
    sampling: Sampling<'_>,
    detail: bool,
) -> Result<Solution, Unsolved> {
    match method {
        Method::Exact => return exact::solve(program, duel, EXACT_STEPS, detail),
        Method::ExactWherePossible => match exact::solve(program, duel, PREFERRED_EXACT_STEPS, detail) {
            Err(Unsolved::TooLarge(_)) => {}
            solved => return solved,
        },
        Method::Sample | Method::Dice => {}
    }
    let (engine, tally) =
        match (method != Method::Dice).then(|| tables::duels(program, duel, table_steps(sampling.duels), sampling)) {
            None | Some(Err(Unsolved::TooLarge(_))) => (EngineUsed::Dice, dice::duels(program, duel, sampling)?),
            Some(tally) => (EngineUsed::Tables, tally?),
        };
    let at_end = (0..program.measures.len()).filter(|&measure| program.measures[measure].at_end);
    Ok(Solution {
        duel: tally.duel(engine, detail),
        measures: at_end.map(|measure| (measure, tally.summary(measure, detail))).collect(),
        fired: tally.fired,
    })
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
    let steps = if method == Method::Exact { EXACT_STEPS } else { table_steps(sampling.duels) };
    match (method != Method::Dice).then(|| Phases::new(program, Budget::new(steps)).fresh_measure(measure)) {
        Some(Ok(table)) => {
            fired.merge(&table.fired);
            return Ok(Summary::new(table.rows.iter().map(|(row, chance)| (row[0], *chance)).collect(), 0, detail));
        }
        Some(Err(unsolved)) if method == Method::Exact || matches!(unsolved, Unsolved::Fault(_)) => {
            return Err(unsolved);
        }
        _ => {}
    }
    let (tally, used_chance) = dice::fresh_measure(program, measure, sampling.apart(&format!("measure {measure}")))?;
    fired.merge(&tally.fired);
    let summary = tally.summary(measure, detail);
    Ok(Summary { samples: if used_chance { summary.samples } else { 0 }, ..summary })
}
