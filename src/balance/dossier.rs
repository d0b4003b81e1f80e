//! All that a report shows beyond its review, worked out before anything is written.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::nash::Picks;
use super::review::Review;
use crate::diagnostic::Result;
use crate::engine::{Allowance, Replay};
use crate::results::Matrix;
use crate::scenario::Pairing;

const MOST_SHOWN: usize = 400;
/// Further measures are in `measures.csv` alone.
const MOST_CHARTED_MEASURES: usize = 40;
const REPLAY: Allowance = Allowance { events: 5_000, work: 1_000_000 };

pub struct Dossier {
    pub review: Review,
    pub picks: Option<Picks>,
    pub measures: Vec<Matrix>,
    /// The pairings most worth a closer look, each with a duel if one is short enough to tell.
    pub shown: Vec<(Pairing, Option<Replay>)>,
}

impl Dossier {
    pub fn new(review: Review) -> Result<Self> {
        let run = &review.run;
        let replayed = |pairing: Pairing| {
            let found = (!run.game.is_heavy).then(|| Replay::find(&run.game, pairing, run.settings.seed, None, REPLAY));
            Ok((pairing, found.transpose()?.and_then(Result::ok)))
        };
        let chosen = if run.has_duel() { worth_showing(&review) } else { Vec::new() };
        Ok(Self {
            picks: run.has_duel().then(|| Picks::of(&review.standings)).flatten(),
            measures: run.measures().take(MOST_CHARTED_MEASURES).map(|metric| Matrix::new(run, metric)).collect(),
            shown: chosen.into_par_iter().map(replayed).collect::<Result<_>>()?,
            review,
        })
    }
}

/// Those of the findings, and then the nearest in size.
fn worth_showing(review: &Review) -> Vec<Pairing> {
    let scenario = review.run.scenario();
    let mut by_gap: Vec<Pairing> = review.run.outcomes.keys().copied().collect();
    by_gap.sort_by_key(|&pairing| match scenario.pairing(pairing) {
        [a, b] if a.name == b.name => 2,
        [a, b] => a.size.abs_diff(b.size),
    });
    let noted = review.findings.iter().filter_map(|finding| finding.pairing);
    noted.chain(by_gap.into_iter().take(MOST_SHOWN)).collect::<IndexSet<_>>().into_iter().collect()
}
