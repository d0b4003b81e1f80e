//! A pairing in which either side plays best: solving it, playing it, and valuing its options.

use super::outcome::Outcome;
use super::pairing;
use super::query::{Engine, Outputs, Query};
use super::tactics::Tactics;
use crate::engine::best::Solved;
use crate::engine::{EngineUsed, Replay, ReplayRequest, Sampling, TargetOrder, dice};
use crate::model::Unsolved;
use crate::program::Program;
use crate::scenario::{PlayPolicy, Scenario};

/// For the cost of each order of targets.
const TARGET_FIGHTS: u64 = 10_000;

/// The policy is found first, and then played by the engine that was asked for.
pub fn outcome(
    program: &mut Program,
    scenario: &Scenario,
    query: &Query,
    sampling: Sampling<'_>,
) -> Result<Outcome, Unsolved> {
    let Outputs { distributions: detail, tactics: has_tactics, .. } = query.outputs;
    // Solving reports no progress of its own, and without this the forecast would take it for work that never ends.
    sampling.progress.advance(sampling.duels.div_ceil(4));
    Solved::prepare(program)?;
    let mut solved = Solved::new(program, scenario.play, has_tactics, &sampling.progress.cancellation)?;
    let flow = (query.may_solve() || has_tactics).then(|| solved.flow());
    if sampling.progress.cancellation.is_requested() {
        return Err(Unsolved::Cancelled);
    }
    let mut solution = match (query.engine, &flow) {
        (Engine::Dice, _) => {
            let tally = dice::duels(program, program.fight.as_ref().expect("it was solved"), Some(&solved), sampling)?;
            pairing::sampled(program, EngineUsed::Dice, tally, solved.work(), detail)
        }
        (_, Some(flow)) if query.may_solve() => solved.conclude(&flow.ends, sampling, detail)?,
        _ => solved.conclude(&solved.walk(sampling)?, sampling, detail)?,
    };
    let tactics = flow.filter(|_| has_tactics).map(|flow| {
        let has_advice = detail && scenario.play[0] == PlayPolicy::Best;
        let advice = || if has_advice { solved.advice(&flow) } else { Vec::new() };
        let (advice, (options, skill)) =
            rayon::join(advice, || rayon::join(|| solved.options(&scenario.options(), &flow), || solved.skill()));
        let wanted = ReplayRequest::for_panel(query.seed, super::tactics::PANELS);
        let replay = Replay::play(program, Some(&solved), wanted, sampling.progress)?.ok();
        let of_targets = Sampling::new(TARGET_FIGHTS, query.seed, [""; 2], sampling.progress);
        let targets = if has_advice { TargetOrder::all(program, &solved, of_targets)? } else { Vec::new() };
        Ok::<_, Unsolved>(Tactics {
            score: solved.score,
            samples: 0,
            options: options?,
            skill,
            advice,
            targets,
            replay,
        })
    });
    let survey = pairing::survey(program, Some(&solved), query, sampling);
    let (tactics, setup) = (tactics.transpose()?, solved.setup());
    drop(solved);
    program.setup = setup;
    // Each option and each other way of playing takes a further sweep, which together come to about as much again.
    solution.work = solution.work.times(if has_tactics { 2.0 } else { 1.0 });
    Ok(Outcome {
        tactics: tactics.map(Into::into),
        survey,
        ..pairing::with_measures(program, None, Some(solution), query, sampling, None)?
    })
}
