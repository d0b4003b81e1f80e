//! Fighting variants of a game, one after another, within an allowance of work.
//!
//! Work is counted, so the same variants are fought in the same way on every machine.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::balance::edit::{Edit, edited};
use crate::balance::effect::stalls;
use crate::balance::{ResolvedTarget, TOLERANCE};
use crate::diagnostic::Result;
use crate::engine::{Method, Settings, Solver, Work};
use crate::results::{Confidence, Metric, Outcomes, Run};
use crate::rules::Game;
use crate::scenario::Pairing;

/// Fewer would settle only what is plain anyway.
const LEAST_DUELS: u64 = 1_000;
/// The pairings by which the cost of all is judged.
const PROBES: usize = 6;
/// Variants share many of their pairings, so one may cost this many times its even share.
const SHARING: f64 = 2.0;
/// Enough to see that duels no longer end.
const SCOUTS: u64 = 20;

pub struct Reruns {
    game: Arc<Game>,
    pairings: Vec<Pairing>,
    solver: Solver,
    /// The pairings that are not fought, but taken from their reverse.
    mirrored: FxHashSet<Pairing>,
    allowance: Work,
    spent: Work,
    /// What the solver has solved and will not solve again.
    solved: FxHashSet<u64>,
}

impl Reruns {
    pub fn unlimited(game: &Arc<Game>, pairings: Vec<Pairing>, solver: Solver) -> Self {
        let (mirrored, solved, spent) = Default::default();
        Self { game: Arc::clone(game), pairings, solver, mirrored, allowance: Work(u64::MAX), spent, solved }
    }

    /// Fights only one of each pairing and its reverse. It is for games in which the side gives no edge.
    pub fn halve(&mut self) -> Result<()> {
        let reads_more = |target: &ResolvedTarget| matches!(target.metric, Metric::Measure { .. } | Metric::Worth);
        let targets = ResolvedTarget::all(&self.game)?.into_iter().filter(reads_more);
        let needed: FxHashSet<Pairing> = targets.flat_map(|target| target.pairings).collect();
        let has_reverse = |pairing: &Pairing| self.pairings.binary_search(&pairing.reversed()).is_ok();
        let mirrored = self.pairings.iter().filter(|pairing| pairing.a < pairing.b && !needed.contains(pairing));
        self.mirrored = mirrored.copied().filter(has_reverse).collect();
        Ok(())
    }

    /// Chooses a way of fighting at which so many variants fit the allowance. It is false if there is none.
    pub fn fit(&mut self, variants: usize, allowance: Work, like: &Run) -> bool {
        let fought = self.fought();
        let share = allowance.shared_by(variants * fought.len());
        let settings = if like.scenario().plays_best() {
            // It must be solved however it is then played, so the run has shown the cost.
            (like.work().shared_by(like.outcomes.len()) <= share.times(SHARING)).then_some(self.solver.settings)
        } else {
            self.affordable(&spread(&fought, PROBES), share, like.settings)
        };
        self.allowance = self.spent + allowance;
        settings.inspect(|settings| self.solver.settings = *settings).is_some()
    }

    fn affordable(&self, probes: &[Pairing], share: Work, like: Settings) -> Option<Settings> {
        let least = Settings { method: Method::Sample, duels: LEAST_DUELS.min(like.duels), seed: like.seed };
        let most = share.times(SHARING);
        let probed = |settings: Settings| {
            let run = Run::of_some(&self.game, probes, &self.solver.with(settings)).ok()?;
            Some((run.is_exact(), run.work().shared_by(probes.len())))
        };
        let solving = Settings { method: Method::ExactWithin(most.times(4.0).steps()), ..least };
        if most > Work::LOWERING && matches!(probed(solving)?, (true, each) if each <= most) {
            return Some(solving);
        }
        let (_, each) = probed(least).filter(|(_, each)| *each <= most)?;
        Some(Settings { duels: (least.duels * (share.0 / each.0)).clamp(least.duels, like.duels), ..least })
    }

    pub fn has_allowance(&self) -> bool {
        self.spent < self.allowance
    }

    /// With no edit, the game as it stands.
    pub fn fight(&mut self, edit: Option<&Edit>) -> Result<Run> {
        let game = edit.map_or_else(|| Ok(Arc::clone(&self.game)), |edit| edited(&self.game, edit, &self.pairings))?;
        let half = self.counted(&game, &self.fought())?;
        if self.mirrored.is_empty() {
            return Ok(half);
        }
        if favours_a_side(&half) {
            return self.counted(&game, &self.pairings.clone());
        }
        let outcome = |pairing: Pairing| match half.outcomes.get(&pairing) {
            Some(fought) => Arc::clone(fought),
            None => Arc::new(half.outcomes[&pairing.reversed()].reversed()),
        };
        let outcomes: Outcomes = self.pairings.iter().map(|&pairing| (pairing, outcome(pairing))).collect();
        Ok(Run { outcomes, ..half })
    }

    /// A few duels tell whether the edit leaves most without an end, which would make it very slow to fight.
    pub fn is_stalled_by(&self, edit: &Edit, before: &Run) -> bool {
        let solver = self.solver.with(Settings { method: Method::Dice, duels: SCOUTS, ..self.solver.settings });
        let scouted = || Run::of_some(&edited(&self.game, edit, &[])?, &spread(&self.pairings, 2 * PROBES), &solver);
        !self.game.scenario.plays_best() && scouted().is_ok_and(|after| stalls(before, &after))
    }

    fn fought(&self) -> Vec<Pairing> {
        self.pairings.iter().copied().filter(|pairing| !self.mirrored.contains(pairing)).collect()
    }

    fn counted(&mut self, game: &Arc<Game>, pairings: &[Pairing]) -> Result<Run> {
        let run = Run::of_some(game, pairings, &self.solver)?;
        let is_exact = run.is_exact();
        for outcome in run.outcomes.values() {
            let is_new = !is_exact || self.solved.insert(outcome.fingerprint);
            self.spent += if is_new { Work::LOWERING + outcome.work } else { Work::LOWERING };
        }
        Ok(run)
    }
}

/// At most so many, evenly spaced.
pub(super) fn spread(pairings: &[Pairing], most: usize) -> Vec<Pairing> {
    let count = most.min(pairings.len());
    (0..count).map(|at| pairings[(2 * at + 1) * pairings.len() / (2 * count)]).collect()
}

/// Judged by the mirror matches.
fn favours_a_side(run: &Run) -> bool {
    let confidence = Confidence::verdict(run.outcomes.len());
    let mirrors = run.figures(Metric::Score).filter(|(pairing, _)| pairing.a == pairing.b);
    mirrors
        .map(|(_, score)| score.bounds(confidence))
        .any(|[low, high]| low > 0.5 + TOLERANCE || high < 0.5 - TOLERANCE)
}
