//! Evaluating variants of a game one after another, perhaps within an allowance of work.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::edit::{Edit, edited};
use crate::analysis::effect::stalls;
use crate::analysis::{ResolvedTarget, TOLERANCE};
use crate::diagnostic::{Error, Result};
use crate::engine::Work;
use crate::eval::{Allowance, Engine, Evaluator, Outcomes, Query, spread};
use crate::ordering::Order;
use crate::results::{Confidence, Metric, Run};
use crate::rules::Game;
use crate::scenario::Pairing;

/// With no allowance, a pairing is solved if that costs about what sampling it would, or is quick anyway.
const SOLVING_PER_DUEL: Work = Work(100);
const QUICK_TO_SOLVE: Work = Work::millis(10);
/// Under an allowance, solving may take this many times a variant's even share, since it leaves nothing undecided
/// and most variants leave some pairings as they were.
const SOLVING_SHARES: f64 = 2.5;
/// Fewer duels would decide only what is obvious.
const FEWEST_DUELS: u64 = 300;

/// So many duels of so many pairings show whether most duels no longer end.
const STALL_DUELS: u64 = 20;
const STALL_PAIRINGS: usize = 12;

#[derive(Clone)]
pub struct Reruns {
    game: Arc<Game>,
    pairings: Vec<Pairing>,
    pub evaluator: Evaluator,
    /// If this is set, a pairing is taken from its reverse, unless it is among these, whose measures are needed.
    halving: Option<FxHashSet<Pairing>>,
    pub allowance: Option<Allowance>,
}

impl Reruns {
    pub fn unlimited(game: &Arc<Game>, pairings: Vec<Pairing>, evaluator: &Evaluator) -> Result<Self> {
        let (mut evaluator, each) = (evaluator.unreported(), SOLVING_PER_DUEL.times(evaluator.query.duels as f64));
        if evaluator.query.may_solve() && !game.scenario.has_strong_play() {
            evaluator.query =
                evaluator.plan(game, &pairings, each.max(QUICK_TO_SOLVE).times(pairings.len() as f64))?.query;
        }
        Ok(Self { game: Arc::clone(game), pairings, evaluator, halving: None, allowance: None })
    }

    /// Plans for `variants` variants of the game that `run` played, and says what one should cost.
    /// With `halves`, the rules must treat the two sides alike.
    pub fn limited(
        game: &Arc<Game>,
        pairings: Vec<Pairing>,
        evaluator: &Evaluator,
        (allowance, variants): (Work, usize),
        run: &Run,
        halves: bool,
    ) -> Result<(Self, Work)> {
        let of_measures = |target: &ResolvedTarget| matches!(target.metric, Metric::Measure { .. });
        let measured = ResolvedTarget::all(game)?.into_iter().filter(of_measures).flat_map(|target| target.pairings);
        let (halving, share) =
            ((halves && game.scenario.board.is_none()).then(|| measured.collect()), allowance.shared_by(variants));
        let allowed = Some(Allowance::new(allowance));
        let mut reruns =
            Self { game: Arc::clone(game), pairings, evaluator: evaluator.unreported(), halving, allowance: allowed };
        let fought = reruns.fought();
        let work = if game.scenario.has_strong_play() {
            // Best play is always solved, so the run has shown its cost.
            run.work().times(fought.len() as f64 / run.outcomes.len() as f64)
        } else {
            let plan = evaluator.plan(game, &fought, share.times(SOLVING_SHARES))?.within(share, FEWEST_DUELS);
            reruns.evaluator.query = plan.query;
            plan.work + Work::LOWERING.times(fought.len() as f64)
        };
        Ok((reruns, work))
    }

    pub fn within(self, allowance: Option<Work>) -> Self {
        Self { allowance: allowance.map(Allowance::new), ..self }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    pub fn narrow(&mut self, mut pairings: Vec<Pairing>) {
        pairings.order();
        pairings.dedup();
        self.pairings = pairings;
    }

    pub fn is_limited(&self) -> bool {
        self.allowance.is_some()
    }

    pub fn has_allowance(&self) -> bool {
        !self.allowance.as_ref().is_some_and(Allowance::is_spent)
            && !self.evaluator.progress.cancellation.is_requested()
    }

    /// With no edit, the game as it stands.
    pub fn fight(&mut self, edit: Option<&Edit>) -> Result<Run> {
        let game = edit.map_or_else(|| Ok(Arc::clone(&self.game)), |edit| edited(&self.game, edit, &self.pairings))?;
        let run = self.run_of(&game);
        match (&mut self.allowance, &run) {
            (Some(allowance), Ok(run)) => allowance.charge(&run.outcomes),
            // A refusal of best play comes only after seconds of work.
            (Some(allowance), Err(error)) if error.is_too_large() => allowance.left = Work::default(),
            _ => {}
        }
        run
    }

    pub fn charge(&mut self, run: &Run) {
        self.allowance.iter_mut().for_each(|allowance| allowance.charge(&run.outcomes));
    }

    /// Of a variant, in those of the pairings that it fights. It is not charged for.
    pub fn run_of(&self, game: &Arc<Game>) -> Result<Run> {
        let pairings: Vec<Pairing> = self.pairings.iter().copied().filter(|&pairing| game.fights(pairing)).collect();
        if pairings.is_empty() {
            return Err(Error::new("`only` or `pairs` would leave every pairing out"));
        }
        let half = Run::of_some(
            game,
            &if pairings.len() < self.pairings.len() { pairings.clone() } else { self.fought() },
            &self.evaluator,
        )?;
        if half.outcomes.len() == pairings.len() {
            return Ok(half);
        }
        if favours_a_side(&half) {
            return Run::of_some(game, &pairings, &self.evaluator);
        }
        let outcome = |pairing: Pairing| match half.outcomes.get(&pairing) {
            Some(fought) => Arc::clone(fought),
            None => Arc::new(half.outcomes[&pairing.reversed()].reversed()),
        };
        let outcomes: Outcomes = self.pairings.iter().map(|&pairing| (pairing, outcome(pairing))).collect();
        Ok(Run { outcomes, ..half })
    }

    /// An edit that leaves most duels without an end is very slow to evaluate, so under an allowance it is skipped.
    pub fn is_stalled_by(&mut self, edit: &Edit, before: &Run) -> bool {
        let (query, few) =
            (Query::new(Some(Engine::Dice), STALL_DUELS, before.query.seed), spread(&self.pairings, STALL_PAIRINGS));
        self.is_limited()
            && !self.game.scenario.has_strong_play()
            && edited(&self.game, edit, &[])
                .and_then(|game| Run::of_some(&game, &few, &self.evaluator.with(query)))
                .inspect(|run| self.charge(run))
                .is_ok_and(|after| stalls(before, &after))
    }

    pub fn fought(&self) -> Vec<Pairing> {
        let is_mirrored = |pairing: &Pairing| {
            self.halving.as_ref().is_some_and(|needed| pairing.a < pairing.b && !needed.contains(pairing))
                && self.pairings.binary_search(&pairing.reversed()).is_ok()
        };
        self.pairings.iter().copied().filter(|pairing| !is_mirrored(pairing)).collect()
    }
}

/// Judged by the mirror matches.
fn favours_a_side(run: &Run) -> bool {
    let confidence = Confidence::verdict(run.outcomes.len());
    let mirrors = run.estimates(Metric::Score).filter(|(pairing, _)| pairing.a == pairing.b);
    mirrors
        .map(|(_, score)| score.bounds(confidence))
        .any(|[low, high]| low > 0.5 + TOLERANCE || high < 0.5 - TOLERANCE)
}
