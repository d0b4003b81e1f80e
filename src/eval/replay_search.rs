//! Finding a duel to tell, with the score of each option where it can be worked out.

use super::refusal::{explained, gives_way};
use crate::diagnostic::Result;
use crate::engine::best::Solved;
use crate::engine::lookahead::Learnt;
use crate::engine::{Event, Progress, Replay, ReplayRequest};
use crate::model::Unsolved;
use crate::program::Program;
use crate::rules::Game;
use crate::scenario::Pairing;

impl Replay {
    /// The duel from the seed that is wanted, or how many were fought in vain.
    pub fn find(game: &Game, pairing: Pairing, request: ReplayRequest) -> Result<Result<Self, u64>> {
        let (scenario, progress) = (&game.scenario, Progress::default());

        let failed =
            |unsolved: Unsolved, program: &Program| game.in_pairing(explained(unsolved, game, program), pairing);
        let (is_strong, is_best) = (scenario.has_strong_play(), scenario.plays_best_first());
        if is_best || (!is_strong && request.has_scores && scenario.has_choices()) {
            let mut program = game.replay_program(pairing)?;
            let solved = Solved::prepare(&mut program)
                .and_then(|()| Solved::new(&program, scenario.play, false, &progress.cancellation));
            match solved.and_then(|solved| Self::scored(&program, &solved, request, &progress)) {
                Err(unsolved) if !is_best || gives_way(scenario, &unsolved) => {}
                found => return found.map_err(|unsolved| failed(unsolved, &program)),
            }
        }
        let mut program = game.replay_program(pairing)?;
        if is_strong {
            program.expose_decisions();
            return Self::under_lookahead(&program, request, &progress).map_err(|unsolved| failed(unsolved, &program));
        }
        Self::play(&program, None, request, &progress).map_err(|error| failed(error.into(), &program))
    }

    fn under_lookahead(
        program: &Program,
        request: ReplayRequest,
        progress: &Progress,
    ) -> Result<Result<Self, u64>, Unsolved> {
        let learnt = Learnt::new(program, progress)?;
        let player = learnt.player(program);
        let mut found = Self::play(program, Some(&player), request, progress)?;
        for replay in found.iter_mut().filter(|_| request.has_scores) {
            replay.score_by_rollouts(program, &player, learnt.work_per_fight, request.sampling(progress))?;
        }
        Ok(found)
    }

    fn scored(
        program: &Program,
        solved: &Solved<'_>,
        request: ReplayRequest,
        progress: &Progress,
    ) -> Result<Result<Self, u64>, Unsolved> {
        let mut found = Self::play(program, Some(solved), request, progress)?;
        let events = found.iter_mut().flat_map(|replay| &mut replay.events);
        let known = events.filter_map(|event| {
            if let Event::Decided(decided) = event { Some((decided.position?, decided)) } else { None }
        });
        let (asked, decisions): (Vec<_>, Vec<_>) = known.unzip();
        decisions.into_iter().zip(solved.scores(&asked)?).for_each(|(decided, scores)| decided.scores = scores);
        Ok(found)
    }
}
