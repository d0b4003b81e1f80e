//! All that is known about one pairing.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::tactics::Tactics;
use crate::engine::{Chance, DuelOutcome, Event, Summary, Survey, Work};
use crate::program::{Ending, RuleSet, Statistic};
use crate::scenario::Pairing;

/// In the order of the pairings.
pub type Outcomes = IndexMap<Pairing, Arc<Outcome>, FxBuildHasher>;

#[derive(Clone, Default)]
pub struct Outcome {
    /// Equal for outcomes that come from the same solution or the same sample.
    pub id: u64,
    pub duel: Option<DuelOutcome>,
    pub measures: Box<[Summary]>,
    pub fired: RuleSet,
    /// Equal for pairings that fight alike or, with no duel, that measure alike.
    pub fingerprint: u64,
    /// Of a melee.
    pub statistics: Box<[(Statistic, Summary)]>,
    /// For a report, if there are conditions, a series or a board.
    pub survey: Option<Arc<Survey>>,
    /// If a target asks for it.
    pub worth: Option<Worth>,
    /// For a report, if fighters choose.
    pub tactics: Option<Arc<Tactics>>,
    /// Whether a side that plays strongly did so by lookahead.
    pub is_lookahead: bool,
    pub work: Work,
}

impl Outcome {
    pub fn statistic(&self, wanted: Statistic) -> Option<&Summary> {
        self.statistics.iter().find(|(statistic, _)| *statistic == wanted).map(|(_, summary)| summary)
    }

    /// For each fight of a series.
    pub fn fights(&self) -> Vec<FightOutcome> {
        let lengths: Vec<&Summary> = (0..).map_while(|fight| self.statistic(Statistic::Rounds(fight))).collect();
        let won =
            lengths.iter().skip(1).map(|next| next.share).chain(self.duel.iter().map(|duel| duel.share(Ending::Win)));
        lengths
            .iter()
            .zip(won)
            .map(|(rounds, won)| FightOutcome {
                reached: rounds.share,
                won,
                mean_rounds: (rounds.share > 0.0).then_some(rounds.mean),
            })
            .collect()
    }

    pub fn is_exact(&self) -> bool {
        self.samples() == 0
    }

    pub fn samples(&self) -> u64 {
        self.duel
            .iter()
            .map(|duel| &duel.rounds)
            .chain(&self.measures)
            .map(|summary| summary.samples)
            .max()
            .unwrap_or(0)
    }

    /// One against one may be solved where the larger fights of the search are not.
    pub(super) fn has_sampled_worth(&self) -> bool {
        self.worth.is_some_and(|worth| worth.error > 0.0)
    }

    /// An estimate of its memory, for the cache.
    pub(super) fn bytes(&self) -> usize {
        let histograms =
            self.duel.iter().map(|duel| &duel.rounds).chain(&self.measures).flat_map(|summary| &summary.histogram);
        let replay = self.tactics.iter().flat_map(|tactics| &tactics.replay);
        size_of::<Self>()
            + size_of_val(&*self.measures)
            + size_of_val(&*self.statistics)
            + self.survey.as_ref().map_or(0, |survey| size_of_val(&*survey.squares))
            + histograms
                .map(|kept| {
                    size_of_val(&**kept) + size_of_val(&*kept.shares) + kept.chances.len() * size_of::<Chance>()
                })
                .sum::<usize>()
            + replay.map(|replay| replay.events.len() * size_of::<Event>()).sum::<usize>()
    }

    /// As if every value were exact.
    pub fn at_face_value(&self) -> Self {
        let mut outcome = self.clone();
        outcome.summaries().for_each(|summary| summary.samples = 0);
        outcome.worth.iter_mut().for_each(|worth| worth.error = 0.0);
        outcome
    }

    pub(super) fn summaries(&mut self) -> impl Iterator<Item = &mut Summary> {
        self.duel.iter_mut().map(|duel| &mut duel.rounds).chain(&mut self.measures)
    }

    /// With the sides exchanged, in rules that treat them alike. Only who wins and how soon carry over.
    pub fn reversed(&self) -> Self {
        let mut outcome = self.clone();
        outcome.duel.iter_mut().for_each(|duel| duel.shares.swap(Ending::Win as usize, Ending::Loss as usize));
        outcome
    }
}

/// One fight of a series. The shares are of all the series started.
#[derive(Clone, Copy)]
pub struct FightOutcome {
    pub reached: f64,
    pub won: f64,
    pub mean_rounds: Option<f64>,
}

/// How many of `b` one `a` is worth.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    /// Where the crossing lies beyond the limit of a side, this is the limit.
    pub value: f64,
    /// An end that lies beyond the limit is 0 or infinity.
    pub interval: [f64; 2],
    /// The standard error from sampling alone.
    pub error: f64,
    pub kind: WorthKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorthKind {
    Found,
    PastTheLimit,
    /// Most fights at the crossing time out, so there is no worth. The value is 0, and the interval has every number.
    Endless,
}

impl Worth {
    pub const ENDLESS: Self = Self { value: 0.0, interval: [0.0, f64::INFINITY], error: 0.0, kind: WorthKind::Endless };

    pub fn is_found(&self) -> bool {
        self.kind == WorthKind::Found
    }
}
