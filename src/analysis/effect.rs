//! What one edit does to the imbalance and to the targets, and which edit points to the main cause.

use super::TOLERANCE;
use super::edit::Edit;
use super::imbalance::Imbalance;
use super::targets::{JudgedTarget, TargetStatus};
use crate::diagnostic::Result;
use crate::ordering::Order;
use crate::program::Ending;
use crate::results::{Estimate, Metric, Run};
use crate::scenario::{Pairing, Scenario};

#[derive(Clone)]
pub struct Effect {
    pub edit: Edit,
    pub imbalance: f64,
    /// Below 0 if the edit evens things out.
    pub change: f64,
    /// How much of the change could be noise.
    pub margin: f64,
    pub scores: Vec<(Pairing, f64)>,
    /// The targets that were met and are now missed, and the reverse.
    pub breaks: Vec<String>,
    pub fixes: Vec<String>,
}

/// Why a game cannot do with an edit.
#[derive(Clone, Copy)]
pub enum Unplayable {
    /// The rules no longer make sense, or fail as they are played.
    Rules,
    /// Duels that never end all score a half, which does not balance the game.
    Ending,
}

/// The game before any edit.
pub(super) struct Original {
    pub run: Run,
    pub imbalance: f64,
    targets: Vec<JudgedTarget>,
}

impl Original {
    pub fn new(run: Run) -> Self {
        Self { imbalance: Imbalance::of(&run).value, targets: JudgedTarget::all(&run).unwrap_or_default(), run }
    }
}

impl Effect {
    pub(super) fn of(edit: &Edit, original: &Original, after: Result<Run>) -> Result<Self, Unplayable> {
        let before = &original.run;
        let after = after.map_err(|_| Unplayable::Rules)?;
        if stalls(before, &after) {
            return Err(Unplayable::Ending);
        }
        // A pairing that the edit leaves alone has the very same sample in both runs, so it adds no noise to the change.
        let is_shared = |pairing: Pairing| before.outcomes[&pairing].id == after.outcomes[&pairing].id;
        let [was, now] = [before, &after].map(|run| {
            let scores = run.estimates(Metric::Score);
            let scores = scores.map(|(pairing, score)| {
                (pairing, if is_shared(pairing) { Estimate::share(score.value, 0.0, 0) } else { score })
            });
            Imbalance::of_scores(run.scenario(), scores)
        });
        let (earlier, later) = (&original.targets, JudgedTarget::all(&after).unwrap_or_default());
        let turned = |from: TargetStatus, to: TargetStatus| {
            let stood = |name: &str| earlier.iter().any(|old| *old.resolved.name == *name && old.status() == from);
            let turned = later.iter().filter(|target| target.status() == to && stood(&target.resolved.name));
            turned.map(|target| target.resolved.name.to_string()).collect()
        };
        Ok(Self {
            edit: edit.clone(),
            imbalance: now.value,
            change: now.value - was.value,
            margin: was.margin.hypot(now.margin),
            scores: after.estimates(Metric::Score).map(|(pairing, score)| (pairing, score.value)).collect(),
            breaks: turned(TargetStatus::Met, TargetStatus::Missed),
            fixes: turned(TargetStatus::Missed, TargetStatus::Met),
        })
    }

    pub fn is_real(&self) -> bool {
        self.change.abs() > self.margin + 1e-9
    }

    /// The edit that removes the most imbalance comes first. In a tie, the more specific edit does.
    pub(super) fn rank(effects: &mut [Self]) {
        let rank = |effect: &Self| match &effect.edit {
            _ if !effect.is_real() => 0.0,
            Edit::Rule(_) => effect.change - effect.margin - 1e-9,
            edit if edit.evens_out_size() => effect.change + effect.margin + 1e-9,
            _ => effect.change,
        };
        effects.lowest_first(rank);
    }

    /// Making `size` equal and moving an assumed param say little about the rules, so they are named only as a last resort.
    pub fn main_cause<'e>(ranked: &'e [Self], scenario: &Scenario) -> Option<&'e Self> {
        // An edit that removes under half a point, and under a tenth of the imbalance, is no cause of it.
        let matters = |effect: &Self| {
            -effect.change >= (TOLERANCE / 2.0).min((effect.imbalance - effect.change) / 10.0).max(TOLERANCE / 10.0)
        };
        let helping = ranked.iter().filter(|effect| effect.is_real() && matters(effect));
        helping.min_by_key(|effect| (effect.edit.moves_an_assumed_param(scenario), effect.edit.evens_out_size()))
    }
}

/// Whether most of the duels that used to end no longer do.
pub(super) fn stalls(before: &Run, after: &Run) -> bool {
    let timeouts = |run: &Run| {
        let shares = run.estimates(Metric::Share(Ending::Timeout)).map(|(_, share)| share.value);
        shares.sum::<f64>() / run.outcomes.len() as f64
    };
    timeouts(after) > (1.0 + timeouts(before)) / 2.0
}
