//! A pairing under lookahead: learning it, playing it, and valuing its options.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::outcome::Outcome;
use super::pairing;
use super::query::Query;
use super::tactics::Tactics;
use crate::engine::lookahead::{Learnt, Player};
use crate::engine::{EngineUsed, Progress, Replay, ReplayRequest, Sampling, Skill, TargetOrder, Work, dice};
use crate::model::Unsolved;
use crate::program::{Program, Stmt};
use crate::scenario::{PlayPolicy, Scenario};

/// Each value of the tactics comes from at most so many fights, and so much work.
const TACTICS_FIGHTS: u64 = 20_000;
const TACTICS_WORK: Work = Work::millis(700);
/// Doing without an option that is taken less often than this changes nothing that a sample could show.
const HARDLY_TAKEN: f64 = 0.002;
/// About 50 MB.
const MOST_POLICIES: usize = 500;

/// What has been learnt, by the program's fingerprint, so that a further sample need not learn it again.
#[derive(Default)]
pub struct Policies(Mutex<FxHashMap<u128, Arc<Learnt>>>);

impl Policies {
    pub fn get(&self, fingerprint: u128) -> Option<Arc<Learnt>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&fingerprint).cloned()
    }

    /// It exposes the program's decisions.
    pub fn learn(&self, program: &mut Program, progress: &Progress) -> Result<Arc<Learnt>, Unsolved> {
        let fingerprint = program.fingerprint();
        program.expose_decisions();
        let learnt = self.get(fingerprint).map_or_else(|| Learnt::new(program, progress).map(Arc::new), Ok)?;
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() == MOST_POLICIES {
            known.clear();
        }
        // Cancelled work may be incomplete.
        known.extend((!progress.cancellation.is_requested()).then(|| (fingerprint, Arc::clone(&learnt))));
        Ok(learnt)
    }
}

pub fn outcome(
    program: &mut Program,
    scenario: &Scenario,
    query: &Query,
    mut sampling: Sampling<'_>,
    policies: &Policies,
) -> Result<Outcome, Unsolved> {
    // Learning reports no progress of its own, and without this the forecast would take it for work that never ends.
    sampling.progress.advance(sampling.duels.div_ceil(4));
    sampling.duels = sampling.duels.min(query.most_under_lookahead);
    let (learnt, program) = (policies.learn(program, sampling.progress)?, &*program);
    let player = learnt.player(program);
    let tally = dice::duels(program, program.fight.as_ref().expect("it was learnt"), Some(&player), sampling)?;
    let work = learnt.work + learnt.work_per_fight.times(sampling.duels as f64);
    let mut solution = pairing::sampled(program, EngineUsed::Dice, tally, work, query.outputs.distributions);
    solution.duel.work_per_duel = learnt.work_per_fight;
    let tactics = query.outputs.tactics.then(|| tactics(program, &learnt, scenario, query, sampling)).transpose()?;
    let of_setup = program.setup.iter().any(Stmt::has_decision).then_some(&player as _);
    Ok(Outcome {
        is_lookahead: true,
        tactics: tactics.map(Into::into),
        survey: pairing::survey(program, Some(&player), query, sampling),
        ..pairing::with_measures(program, of_setup, Some(solution), query, sampling, None)?
    })
}

fn tactics(
    program: &Program,
    learnt: &Learnt,
    scenario: &Scenario,

    query: &Query,
    told: Sampling<'_>,
) -> Result<Tactics, Unsolved> {
    let (player, options, mut sampling) = (learnt.player(program), scenario.options(), told.apart("tactics"));
    sampling.duels = learnt.fights_within(TACTICS_WORK).min(TACTICS_FIGHTS);
    let score_of = |player: Player<'_>| Ok::<_, Unsolved>(dice::mean_payoff(program, Some(&player), (), sampling)?.0);
    let (score, uses) = dice::uses(program, Some(&player), &options, sampling)?;
    let is_strong = scenario.play.map(PlayPolicy::is_strong);
    let without = |(&option, taken): (&(usize, usize), f64)| match taken {
        ..HARDLY_TAKEN => Ok(score),
        _ => score_of(learnt.without(option, program, sampling.progress)?.player(program)),
    };
    let bans =
        || options.par_iter().zip(uses.taken().collect::<Vec<f64>>()).map(without).collect::<Result<Vec<f64>, _>>();
    let skill = || {
        let [against_habit, against_random] =
            [PlayPolicy::Habit, PlayPolicy::Random].map(|way| score_of(player.with(1, way)));
        let both_by_habit = score_of(player.with(0, PlayPolicy::Habit).with(1, PlayPolicy::Habit))?;
        Ok::<_, Unsolved>(Skill { against_habit: against_habit?, against_random: against_random?, both_by_habit })
    };
    let has_advice = query.outputs.distributions && is_strong[0];
    let advice = || has_advice.then(|| player.advice(sampling)).transpose();
    let targets = || has_advice.then(|| TargetOrder::all(program, &player, sampling)).transpose();
    let ((scores, skill), (advice, targets)) = rayon::join(
        || rayon::join(bans, || (is_strong == [true; 2]).then(skill).transpose()),
        || rayon::join(advice, targets),
    );
    let wanted = ReplayRequest::for_panel(query.seed, super::tactics::PANELS);
    let replay = Replay::play(program, Some(&player), wanted, told.progress)?.ok();
    Ok(Tactics {
        score,
        samples: sampling.duels,
        options: uses.with_scores(scores?),
        skill: skill?,
        advice: advice?.unwrap_or_default(),
        targets: targets?.unwrap_or_default(),
        replay,
    })
}
