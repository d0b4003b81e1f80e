//! Scoring the choices of a replay, by playing on from each option many times.

use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::interpreter::{Interpreter, Observer};
use super::recorder::Event;
use super::replay::Replay;
use crate::engine::chunks::Sampling;
use crate::engine::work::Work;
use crate::program::{Guide, Program, RuntimeError, Situation};

/// From each option. With fewer than the first, the scores would be mostly noise, and none are given.
const ROLLOUTS: [u64; 2] = [200, 4_000];
const WORK: Work = Work::millis(6_000);

/// Repeats a fight up to one decision, takes an option there, and goes on with other dice.
struct Fork {
    decisions_left: usize,
    onward: Option<(i64, Pcg64Mcg)>,
}

impl Observer for Fork {
    fn choose(&mut self, _: &Situation<'_>, rng: &mut Pcg64Mcg) -> Option<i64> {
        let is_here = self.decisions_left == 0;
        self.decisions_left = self.decisions_left.saturating_sub(1);
        let (option, dice) = self.onward.take_if(|_| is_here)?;
        *rng = dice;
        Some(option)
    }
}

impl Replay {
    /// `sampling` is what it was played with. All options meet the same dice.
    pub fn score_by_rollouts(
        &mut self,
        program: &Program,
        guide: &dyn Guide,
        work_per_fight: Work,
        sampling: Sampling<'_>,
    ) -> Result<(), RuntimeError> {
        let (told, onward) = (sampling.apart("replay").generator(self.tries - 1), sampling.apart("rollouts"));
        let decisions = self
            .events
            .iter_mut()
            .filter_map(|event| if let Event::Decided(decided) = event { Some(decided) } else { None });
        let decisions: Vec<_> = decisions.enumerate().filter(|(_, decided)| decided.allowed.len() > 1).collect();
        let options: usize = decisions.iter().map(|(_, decided)| decided.allowed.len()).sum();
        let rollouts = (WORK.shared_by(options).0 / work_per_fight.0.max(1)).min(ROLLOUTS[1]);
        decisions.into_par_iter().filter(|_| rollouts >= ROLLOUTS[0]).try_for_each(|(before, decided)| {
            let mut interpreter = Interpreter::new(program, told.clone(), Fork { decisions_left: 0, onward: None });
            interpreter.guide = Some(guide);
            let mut rollout = |option: usize, number: u64| {
                interpreter.rng = told.clone();
                interpreter.observer =
                    Fork { decisions_left: before, onward: Some((option as i64, onward.generator(number))) };
                interpreter.payoff().map(|payoff| payoff / rollouts as f64)
            };
            let scores =
                decided.allowed.iter().map(|&option| (0..rollouts).map(|number| rollout(option, number)).sum());
            scores.collect::<Result<_, _>>().map(|scores| decided.scores = scores)
        })
    }
}
