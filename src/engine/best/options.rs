//! What each option is worth to side `a`, and what skill is. Each answer is one more sweep of the same positions.

use rayon::prelude::*;

use super::backward::{EXACT, ROUGH};
use super::forward::Flow;
use super::solved::Solved;
use super::strategy::Strategy;
use crate::engine::uses::{OptionUse, Skill, Uses};
use crate::model::{Kind, Unsolved};
use crate::program::Among;
use crate::scenario::PlayPolicy;

impl Solved<'_> {
    /// `options` are each a rule and one of its options.
    pub fn options(&self, options: &[(usize, usize)], flow: &Flow) -> Result<Vec<OptionUse>, Unsolved> {
        let (mut uses, mut is_offered) = (Uses::new(options), vec![false; options.len()]);
        for (at, position) in self.positions.all.iter().enumerate() {
            let Kind::Choice { decision, allowed, .. } = self.positions.kind(at) else { continue };
            let decision = &self.positions.model.program.decisions[decision as usize];
            for (option, of) in allowed
                .each()
                .zip(position.moves.clone())
                .filter(|_| decision.side == 0 && decision.among == Among::Options)
            {
                if flow.uses[of as usize] > 0.0 {
                    uses.count(decision.holder, allowed, option, flow.uses[of as usize]);
                }
                options.binary_search(&(decision.holder, option)).into_iter().for_each(|at| is_offered[at] = true);
            }
        }
        let without = |(&banned, is_offered): (&(usize, usize), bool)| match is_offered {
            true => self.score_under(Strategy { banned: Some(banned), ..Strategy::of(self.ways) }, EXACT),
            false => Ok(self.score),
        };
        let scores: Vec<f64> = options.par_iter().zip(is_offered).map(without).collect::<Result<_, _>>()?;
        Ok(uses.with_scores(scores))
    }

    /// `None` unless both sides play best, and the other ways of playing fit the budget too.
    pub fn skill(&self) -> Option<Skill> {
        if self.ways != [PlayPolicy::Best; 2] {
            return None;
        }
        let ways =
            [[PlayPolicy::Best, PlayPolicy::Habit], [PlayPolicy::Best, PlayPolicy::Random], [PlayPolicy::Habit; 2]];
        let scores: Vec<f64> =
            ways.par_iter().map(|&ways| self.score_under(Strategy::of(ways), ROUGH).ok()).collect::<Option<_>>()?;
        Some(Skill { against_habit: scores[0], against_random: scores[1], both_by_habit: scores[2] })
    }
}
