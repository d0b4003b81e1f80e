//! One pairing, by the first engine that the method allows and the budget holds.

use super::chunks::Sampling;
use super::outcome::{EngineUsed, Losses, Outcome, Solution};
use super::settings::{Method, Settings};
use super::summary::Summary;
use super::tally::Tally;
use super::{exact, interpret, sample};
use crate::dice::Budget;
use crate::model::{FightModel, Meters, Transitions, Unsolved, explore};
use crate::program::{Fight, Program, RuleSet};

/// About a second's work.
pub const EXACT_STEPS: u64 = 40_000_000;
/// Where sampling can take over, solving is not worth as much.
const PREFERRED_EXACT_STEPS: u64 = 8_000_000;

/// Past this the tables leave the caches, and listing the nodes costs more than it saves.
const MOST_NODES: usize = 50_000;

/// The orders of turn alone make any larger melee too much to list, so that is not tried unasked.
const FEW_FIGHTERS: usize = 5;
/// With fewer duels, a melee is over before its tables would be built.
const MELEE_TABLE_DUELS: u64 = 20_000;

/// Tables may cost about what rolling the dice would, within these bounds.
fn table_steps(duels: u64) -> u64 {
    duels.saturating_mul(20).clamp(4_000_000, EXACT_STEPS)
}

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
    let (is_melee, is_small) = (fight.rota.is_some(), program.line_ups.everyone().count() <= FEW_FIGHTERS);
    match method {
        // A melee's order of turns is state, so even a small one needs more room.
        Method::Exact if is_melee => return exact::solve(program, fight, Budget::new(EXACT_STEPS).enlarged(), detail),
        Method::Exact => return exact::solve(program, fight, Budget::new(EXACT_STEPS), detail),
        Method::ExactWherePossible if is_small => {
            match exact::solve(program, fight, Budget::new(PREFERRED_EXACT_STEPS), detail) {
                Err(Unsolved::TooLarge(_)) => {}
                solved => return solved,
            }
        }
        _ => {}
    }
    let tries_tables = method != Method::Dice && is_small && (!is_melee || sampling.duels >= MELEE_TABLE_DUELS);
    let (engine, tally) = match tries_tables.then(|| from_tables(program, fight, sampling)) {
        None | Some(Err(Unsolved::TooLarge(_))) => {
            (EngineUsed::Dice, interpret::duels(program, fight, None, sampling)?)
        }
        Some(tally) => (EngineUsed::Tables, tally?),
    };
    Ok(sampled(program, engine, tally, detail))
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

/// In lanes if the fight's states can be listed, and a duel by key if not.
fn from_tables(program: &Program, fight: &Fight, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let steps = table_steps(sampling.duels);
    let in_lanes = |mut model: FightModel<'_>| {
        let chain = explore(&mut model, Meters::Sought, Some(MOST_NODES))?;
        if chain.nodes.iter().any(|node| node.fault.is_some()) {
            // The chain does not know when meters run out. Solving it shows whether a fight gets that far.
            exact::push(&chain, &mut model)?;
        }
        sample::in_lanes(&chain, &mut model, sampling, u64::from(u32::MAX))
    };
    match in_lanes(FightModel::new(program, fight, Budget::new(steps / 4))?) {
        Err(Unsolved::TooLarge(_)) if fight.rota.is_none() => {
            sample::by_key(FightModel::new(program, fight, Budget::new(steps))?, sampling)
        }
        result => result,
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
    let steps = if method == Method::Exact { EXACT_STEPS } else { table_steps(sampling.duels) };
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
