//! What a report learns about side `a`'s choices in one pairing.

use crate::engine::{Advice, OptionUse, Replay, Skill, TargetOrder};

#[derive(Default)]
pub struct Tactics {
    /// The score, or the mean of the goal, that those of the options are to be set against. It is exact if they are.
    pub score: f64,
    /// Under lookahead, the fights behind each value.
    pub samples: u64,
    /// For each of the scenario's.
    pub options: Vec<OptionUse>,
    pub skill: Option<Skill>,
    /// If side `a` plays strongly, for each rule or move that gives it a real choice.
    pub advice: Vec<Advice>,
    pub targets: Vec<TargetOrder>,
    /// Strong play can be told only while its policy is at hand.
    pub replay: Option<Replay>,
}

/// A pairing does not know how many others the run has, so its breakdown is sized as if there were these.
pub const PANELS: usize = 40;
