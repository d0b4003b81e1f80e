//! Finding a duel to tell, with the score of each option where it can be worked out.

use super::refusal::{explained, gives_way};
use crate::diagnostic::Result;
use crate::engine::best::Solved;
use crate::engine::lookahead::Learnt;
use crate::engine::{Event, Progress, Replay, ReplayFilter, ReplayLimits, Sampling};
use crate::model::Unsolved;
use crate::program::Program;
use crate::rules::Game;
use crate::scenario::Pairing;

/// Which duel is wanted.
#[derive(Clone, Copy)]
pub struct ReplayRequest {
    pub seed: u64,
    pub filter: ReplayFilter,
    pub limits: ReplayLimits,
    /// Whether to solve the fight for its options' scores, even if nobody plays best.
    pub has_scores: bool,
}

impl Replay {
    /// The duel from the seed that is wanted, or how many were fought in vain.
    pub fn find(game: &Game, pairing: Pairing, request: ReplayRequest) -> Result<Result<Self, u64>> {
        let (scenario, progress) = (&game.scenario, Progress::default());
        let sampling = Sampling::new(1, request.seed, scenario.pairing(pairing).map(|row| &*row.name), &progress);
        let failed =
            |unsolved: Unsolved, program: &Program| game.in_pairing(explained(unsolved, game, program), pairing);
        let (is_strong, is_best) = (scenario.has_strong_play(), scenario.plays_best_first());
        if is_best || (!is_strong && request.has_scores && scenario.has_choices()) {
            let mut program = game.replay_program(pairing)?;
            let solved = Solved::prepare(&mut program)
                .and_then(|()| Solved::new(&program, scenario.play, false, &progress.cancellation));
            match solved.and_then(|solved| Self::scored(&program, &solved, sampling, request.filter, request.limits)) {
                Err(unsolved) if !is_best || gives_way(scenario, &unsolved) => {}
                found => return found.map_err(|unsolved| failed(unsolved, &program)),
            }
        }
        let mut program = game.replay_program(pairing)?;
        if is_strong {
            program.expose_decisions();
            return Self::under_lookahead(&program, sampling, request).map_err(|unsolved| failed(unsolved, &program));
        }
        Self::play(&program, None, sampling, request.filter, request.limits)
            .map_err(|error| failed(error.into(), &program))
    }

    fn under_lookahead(
        program: &Program,
        sampling: Sampling<'_>,
        request: ReplayRequest,
    ) -> Result<Result<Self, u64>, Unsolved> {
        let learnt = Learnt::new(program, sampling.progress)?;
        let player = learnt.player(program);
        let mut found = Self::play(program, Some(&player), sampling, request.filter, request.limits)?;
        for replay in found.iter_mut().filter(|_| request.has_scores) {
            replay.score_by_rollouts(program, &player, learnt.work_per_fight, sampling)?;
        }
        Ok(found)
    }

    fn scored(
        program: &Program,
        solved: &Solved<'_>,
        sampling: Sampling<'_>,
        filter: ReplayFilter,
        limits: ReplayLimits,
    ) -> Result<Result<Self, u64>, Unsolved> {
        let mut found = Self::play(program, Some(solved), sampling, filter, limits)?;
        let events = found.iter_mut().flat_map(|replay| &mut replay.events);
        let known = events.filter_map(|event| {
            if let Event::Decided(decided) = event { Some((decided.position?, decided)) } else { None }
        });
        let (asked, decisions): (Vec<_>, Vec<_>) = known.unzip();
        decisions.into_iter().zip(solved.scores(&asked)?).for_each(|(decided, scores)| decided.scores = scores);
        Ok(found)
    }
}
