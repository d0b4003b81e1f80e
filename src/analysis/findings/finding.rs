//! What a finding holds. Rows and sizes stand as their labels.

use crate::board::Shortfall;
use crate::results::{Estimate, HeadToHead};
use crate::scenario::{Pairing, PlayPolicy};

#[derive(Clone)]
pub struct Finding {
    pub fact: Fact,
    /// From 0 to 2, where only a missed target is over 1.
    pub severity: f64,
    /// The one that shows it best.
    pub pairing: Option<Pairing>,
    /// The setting that its values come from.
    pub setting: usize,
    /// The labels of the settings in which it is true. Empty if that is all of them.
    pub settings: Vec<String>,
}

#[derive(Clone)]
pub enum Fact {
    /// With its place among the judged targets.
    MissedTarget {
        name: String,
        place: usize,
    },
    BeatsAll(Extreme),
    LosesToAll(Extreme),
    /// Steps against the trend, and the overall scores before and after the worst of them.
    Reversal {
        mostly_helps: bool,
        steps: Vec<SizeStep>,
        worst: SizeStep,
        scores: [Estimate; 2],
    },
    Cliff {
        steps: Vec<SizeStep>,
        of_steps: usize,
        worst: SizeStep,
        height: Height,
        /// Whether another is as steep.
        is_tied: bool,
    },
    Alike {
        groups: Vec<Vec<String>>,
    },
    /// Each with its score against the next.
    Cycle {
        ring: Vec<(String, HeadToHead)>,
    },
    /// The farthest from its size first.
    StandsOut {
        rows: Vec<Outlier>,
    },
    Stalemate {
        pairings: usize,
        of_pairings: usize,
        worst: Estimate,
        /// How many other pairings stall as often.
        ties: usize,
    },
    SideEdge {
        side: &'static str,
        score: Estimate,
    },
    FirstEdge {
        place: &'static str,
        score: Estimate,
    },
    /// The farthest of the `count` such rows, each with its rating in place of its size.
    FarFromRating {
        stronger: Vec<Outlier>,
        weaker: Vec<Outlier>,
        count: usize,
    },
    OnlyOnSomeMaps {
        rows: Vec<OnMaps>,
    },
    /// The rows that end many turns out of reach for this cause, and the share of its turns that the worst of them does.
    OutOfReach {
        cause: Shortfall,
        rows: Vec<String>,
        pairings: usize,
        worst: String,
        share: f64,
    },
    IdleRule {
        rules: Vec<String>,
    },
    NeverWorth {
        way: PlayPolicy,
        option: String,
    },
    /// With the mean score that is lost without it.
    AlwaysRight {
        way: PlayPolicy,
        option: String,
        loss: f64,
    },
    /// With the overall score, with the option and without, of the row that falls lowest.
    WinsOnlyBy {
        rows: Vec<String>,
        option: String,
        worst: String,
        scores: [Estimate; 2],
    },
    /// The mean score that each way of playing gives away against best play.
    Skill {
        way: PlayPolicy,
        habit: f64,
        random: f64,
        matters: bool,
    },
    /// The imbalance under each way of playing.
    SizeUnderChoice {
        way: PlayPolicy,
        best: f64,
        habit: f64,
        matters: bool,
    },
}

/// Those that beat, or lose to, every other, and the closest fight that any of them has.
#[derive(Clone)]
pub struct Extreme {
    pub names: Vec<String>,

    /// The one of them whose values these are.
    pub told: String,
    /// Several, if they tie.
    pub closest: Vec<String>,
    pub score: HeadToHead,
    pub overall: Estimate,
    /// If rows are gathered by size: how many pairings `overall` is the mean of, and how many `score` is.
    pub pairings: Option<[usize; 2]>,
    /// Whether `overall` takes in its match against itself.
    pub counts_mirror: bool,
}

#[derive(Clone, Copy)]
pub enum Height {
    /// The winner's score against its neighbour.
    LargerWins(HeadToHead),
    SmallerWins(HeadToHead),
    /// For neighbours that never meet: the overall scores of the smaller and of the larger.
    Overall([Estimate; 2]),
}

/// A row, the maps on which it wins, and its overall score on its best map and its worst.
#[derive(Clone)]
pub struct OnMaps {
    pub name: String,
    pub winning: Vec<String>,
    pub best: (String, Estimate),
    pub worst: (String, Estimate),
}

/// A row, and the overall scores of it and of its size.
#[derive(Clone)]
pub struct Outlier {
    pub name: String,
    pub size: String,
    pub own: Estimate,
    pub usual: Estimate,
}

#[derive(Clone)]
pub struct SizeStep {
    pub from: String,
    pub to: String,
}

impl Fact {
    /// Whether it takes the study of options that only a report makes.
    pub fn is_about_choices(&self) -> bool {
        matches!(
            self,
            Self::NeverWorth { .. }
                | Self::AlwaysRight { .. }
                | Self::WinsOnlyBy { .. }
                | Self::Skill { .. }
                | Self::SizeUnderChoice { .. }
        )
    }

    pub fn found(self, severity: f64, pairing: Option<Pairing>) -> Finding {
        Finding { fact: self, severity, pairing, setting: 0, settings: Vec::new() }
    }
}
