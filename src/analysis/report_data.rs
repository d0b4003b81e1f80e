//! All that a report shows beyond its review, worked out before anything is written.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::nash::Picks;
use super::review::Review;
use super::sensitivity::Sensitivity;
use crate::diagnostic::Result;
use crate::engine::{Breakdown, Replay, ReplayRequest};
use crate::ordering::Order;

use crate::results::{Matrix, Metric, Panels, Run};
use crate::scenario::Pairing;

const MOST_PICKS: usize = 36;
const MOST_SHOWN: usize = 400;
/// Among more pairings than this, a reader cannot choose one.
pub const MOST_TO_CHOOSE: usize = 10_000;
/// Further measures are in `measures.csv` alone.
const MOST_CHARTED_MEASURES: usize = 40;
const MOST_CHARTED_OPTIONS: usize = 12;

pub struct ReportData {
    pub review: Review,
    pub sensitivity: Sensitivity,
    /// If there is a duel.
    pub scores: Option<Panels>,
    /// The mean over all settings, by row and by size.
    pub ladder: Option<[Matrix; 2]>,
    /// For each of the first settings, if it can be worked out.
    pub picks: Vec<Option<Picks>>,
    pub measures: Vec<Panels>,
    /// If a target has asked for that of every pairing, and each has one.
    pub worth: Option<Panels>,
    /// How often each option is taken.
    pub options: Vec<Panels>,
    /// The pairings most worth a closer look, each with a typical duel if one is short enough to tell.
    /// Under best play, the duel is among the pairing's tactics.
    pub shown: Vec<(Pairing, Option<Replay>)>,
}

impl ReportData {
    /// Of the pairings that are shown, in the order of the results.
    pub fn breakdowns(&self) -> Vec<(Pairing, &Breakdown)> {
        let mut all: Vec<(Pairing, &Breakdown)> = (self.shown.iter())
            .filter_map(|(pairing, replay)| {
                let of_tactics = || self.review.run.outcomes[pairing].tactics.as_ref()?.replay.as_ref();
                Some((*pairing, replay.as_ref().or_else(of_tactics)?.breakdown.as_ref()?))
            })
            .collect();
        all.order_by_key(|(pairing, _)| *pairing);
        all
    }

    pub fn new(review: Review, sensitivity: Sensitivity) -> Result<Self> {
        let run = &review.run;
        let replayed = |pairing: Pairing| Ok((pairing, typical_duel(run, pairing)?));
        let chosen =
            if run.has_duel() && run.outcomes.len() <= MOST_TO_CHOOSE { worth_showing(&review) } else { Vec::new() };
        let rows = run.has_duel().then(|| Matrix::mean(run, Metric::Score));
        Ok(Self {
            scores: run.has_duel().then(|| Panels::new(run, Metric::Score)),
            ladder: rows.map(|rows| [rows.clone(), rows.by_size()]),
            picks: review.standings.iter().filter(|_| run.has_duel()).take(MOST_PICKS).map(Picks::of).collect(),
            measures: run.measures().take(MOST_CHARTED_MEASURES).map(|metric| Panels::new(run, metric)).collect(),
            worth: run
                .outcomes
                .values()
                .all(|outcome| outcome.worth.is_some_and(|worth| worth.is_found()))
                .then(|| Panels::new(run, Metric::Worth)),
            options: (0..run.options().len().min(MOST_CHARTED_OPTIONS))
                .map(|option| Panels::new(run, Metric::Taken(option)))
                .collect(),
            shown: chosen.into_par_iter().map(replayed).collect::<Result<_>>()?,
            review,
            sensitivity,
        })
    }
}

/// Those of the findings, and then the nearest in size.
fn worth_showing(review: &Review) -> Vec<Pairing> {
    let scenario = review.run.scenario();
    let mut by_gap: Vec<Pairing> = review.run.outcomes.keys().copied().collect();
    by_gap.order_by_key(|&pairing| match scenario.pairing(pairing) {
        [a, b] if a.name == b.name => 2,
        [a, b] => a.size.abs_diff(b.size),
    });
    let noted = review.findings.iter().filter_map(|finding| finding.pairing);
    noted.chain(by_gap.into_iter().take(MOST_SHOWN)).collect::<IndexSet<_>>().into_iter().collect()
}

/// `None` if it is too long to tell, or if best play has left one among the pairing's tactics.
pub fn typical_duel(run: &Run, pairing: Pairing) -> Result<Option<Replay>> {
    let wanted = ReplayRequest::for_panel(run.query.seed, run.outcomes.len().min(MOST_SHOWN));
    let found =
        (!run.game.is_heavy && !run.scenario().has_strong_play()).then(|| Replay::find(&run.game, pairing, wanted));
    Ok(found.transpose()?.and_then(Result::ok))
}
