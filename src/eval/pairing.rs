//! One pairing with no strong play: solved if the query allows it and its limit holds, and otherwise sampled.

use std::sync::Arc;

use super::outcome::Outcome;
use super::query::{Engine, Query};
use super::sampler::{self, Sampled};
use crate::engine::{EngineUsed, Sampling, Solution, Summary, Survey, Tally, Work, dice, exact};
use crate::model::{Transitions, Unsolved};
use crate::ordering::Order;
use crate::program::{Fight, Guide, Program, RuleSet, Statistic};

/// About what one answer to a measure of fresh fighters costs with dice.
const WORK_PER_ANSWER: Work = Work(500);
/// The orders of turns alone make any larger melee too large to list, so that is tried only under `exact`.
const MOST_FIGHTERS_SOLVED: usize = 5;

/// With `earlier`, the sampling extends that outcome, and whatever it holds exactly is not worked out again.
pub fn outcome(
    program: &Program,
    query: &Query,
    sampling: Sampling<'_>,
    earlier: Option<&Outcome>,
) -> Result<Outcome, Unsolved> {
    let earlier_duel = earlier.and_then(|earlier| earlier.duel.as_ref());
    let solution = match (&program.fight, earlier_duel) {
        (Some(fight), None) => Some(fights(program, fight, query, sampling)?),
        (Some(fight), Some(duel)) if duel.duels() > 0 => {
            Some(fights(program, fight, &query.without_solving(), sampling)?)
        }
        _ => None,
    };
    let outcome = with_measures(program, None, solution, query, sampling, earlier)?;
    Ok(Outcome { survey: survey(program, None, query, sampling), ..outcome })
}

/// Pairings with equal programs share a solved outcome whatever the seed, so its survey depends on neither names nor seed.
pub fn survey(
    program: &Program,
    guide: Option<&dyn Guide>,
    query: &Query,
    sampling: Sampling<'_>,
) -> Option<Arc<Survey>> {
    query
        .outputs
        .survey
        .then(|| Survey::take(program, guide, Sampling::new(1, 0, [""; 2], sampling.progress)))?
        .map(Arc::new)
}

/// Adds the measures of fresh fighters, and any earlier outcome, to what the fights showed. `guide` makes any choices of their setup.
pub fn with_measures(
    program: &Program,
    guide: Option<&dyn Guide>,
    solution: Option<Solution>,
    query: &Query,
    sampling: Sampling<'_>,
    earlier: Option<&Outcome>,
) -> Result<Outcome, Unsolved> {
    let (mut duel, mut measures, mut fired, mut work) = match solution {
        Some(Solution { duel, measures, fired, work }) => (Some(duel), measures, fired, work),
        None => (None, Vec::new(), RuleSet::default(), Work::default()),
    };
    let is_known = |measure: usize| earlier.is_some_and(|earlier| earlier.measures[measure].samples == 0);
    for measure in
        (0..program.measures.len()).filter(|&measure| !program.measures[measure].at_end && !is_known(measure))
    {
        let (summary, cost) = fresh_measure(program, measure, guide, query, sampling, &mut fired)?;
        measures.push((measure, summary));
        work += cost;
    }
    measures.order_by_key(|(measure, _)| *measure);
    let asked = measures.split_off(measures.len() - if duel.is_some() { program.statistics.len() } else { 0 });
    let statistics: Box<[(Statistic, Summary)]> =
        program.statistics.iter().copied().zip(asked.into_iter().map(|(_, summary)| summary)).collect();
    if let Some((duel, (_, timed_out))) =
        duel.as_mut().zip(statistics.iter().find(|(statistic, _)| *statistic == Statistic::TimedOut))
    {
        duel.set_timeouts(timed_out.mean);
    }
    let Some(earlier) = earlier else {
        let measures = measures.into_iter().map(|(_, summary)| summary).collect();
        return Ok(Outcome { duel, measures, fired, statistics, work, ..Outcome::default() });
    };

    // A look asks for no distributions, and so its statistics stay those of the first sample.
    let mut outcome = earlier.clone();
    duel.iter_mut().zip(&earlier.duel).for_each(|(duel, earlier)| duel.extend(earlier));
    outcome.duel = duel.or(outcome.duel);
    for (measure, mut summary) in measures {
        summary.extend(&earlier.measures[measure]);
        outcome.measures[measure] = summary;
    }
    outcome.fired.merge(&fired);
    outcome.work += work;
    Ok(outcome)
}

fn fights(program: &Program, fight: &Fight, query: &Query, sampling: Sampling<'_>) -> Result<Solution, Unsolved> {
    let detail = query.outputs.distributions;
    if program.bodies.is_some() && matches!(query.engine, Engine::Exact | Engine::Tables) {
        return Err(Unsolved::HasBoard);
    }
    if query.engine == Engine::Exact {
        return exact::solve(program, fight, sampling.budget(Query::EXACT_LIMIT).enlarged(), detail);
    }
    let tries_solving =
        query.may_solve() && program.bodies.is_none() && program.line_ups.everyone().count() <= MOST_FIGHTERS_SOLVED;
    match tries_solving.then(|| exact::solve(program, fight, sampling.budget(query.solve_within), detail)) {
        None | Some(Err(Unsolved::TooLarge(_))) => {}
        Some(solved) => return solved,
    }
    let wasted = if tries_solving { query.solve_within } else { Work::default() };
    let Sampled { engine, tally, obstacle, work, work_per_duel } =
        sampler::duels(program, fight, query.engine, sampling)?;
    let mut solution = sampled(program, engine, tally, work + wasted, detail);
    (solution.duel.obstacle, solution.duel.work_per_duel) = (obstacle.map(Into::into), work_per_duel);
    Ok(solution)
}

pub fn sampled(program: &Program, engine: EngineUsed, tally: Tally, work: Work, detail: bool) -> Solution {
    let summary = |measure: usize| (measure, tally.summary(measure, program.measures[measure].unit, detail));
    Solution {
        duel: tally.duel(engine, detail),
        measures: program.end_measures().map(summary).collect(),
        fired: tally.fired,
        work,
    }
}

/// Solving a measure of fresh fighters may cost about what sampling it would, and at least a tenth of `exact`'s limit.
pub fn measure_limit(query: &Query) -> Work {
    match query.engine {
        Engine::Exact => Query::EXACT_LIMIT,
        _ => WORK_PER_ANSWER.times(query.duels as f64).clamp(Query::EXACT_LIMIT.shared_by(10), Query::EXACT_LIMIT),
    }
}

/// A measure of fresh fighters is one table, so it is solved wherever that fits, under any engine but `dice`.
fn fresh_measure(
    program: &Program,
    measure: usize,
    guide: Option<&dyn Guide>,
    query: &Query,
    sampling: Sampling<'_>,
    fired: &mut RuleSet,
) -> Result<(Summary, Work), Unsolved> {
    let (question, detail) = (&program.measures[measure], query.outputs.distributions);
    let mut transitions = Transitions::new(program, sampling.budget(measure_limit(query)));
    match (query.engine != Engine::Dice && guide.is_none()).then(|| transitions.fresh_answers(question)) {
        Some(Ok(table)) => {
            fired.merge(&table.fired);
            let summary =
                Summary::new(table.rows.iter().map(|(row, chance)| (row[0], *chance)), question.unit, 0, detail);
            return Ok((summary, Work::of_steps(transitions.budget().spent())));
        }
        Some(Err(unsolved)) if query.engine == Engine::Exact || matches!(unsolved, Unsolved::RuntimeError(_)) => {
            return Err(unsolved);
        }
        _ => {}
    }
    let (tally, used_chance) =
        dice::fresh_measure(program, measure, guide, sampling.apart(&format!("measure {measure}")))?;
    fired.merge(&tally.fired);
    let summary = tally.summary(measure, question.unit, detail);
    let samples = if used_chance { summary.samples } else { 0 };
    let work = Work::of_steps(transitions.budget().spent()) + WORK_PER_ANSWER.times(samples as f64);
    Ok((Summary { samples, ..summary }, work))
}
