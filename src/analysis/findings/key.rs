//! A finding's identity, which has no values and no wording. Baselines store it, and variants are searched for it.

use super::finding::{Fact, Finding};
use crate::board::Shortfall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    MissedTarget,
    BeatsAll,
    LosesToAll,
    Reversal,
    Cliff,
    Alike,
    Cycle,
    StandsOut,
    Stalemate,
    SideEdge,
    FirstEdge,
    IdleRule,
    NeverWorth,
    AlwaysRight,
    WinsOnlyBy,
    Skill,
    SizeUnderChoice,
    OnlyOnSomeMaps,
    TooFar,
    Blocked,
    WalledOff,
    FarFromRating,
    /// These two are not findings, but their robustness is tested in the same way.
    MetTarget,
    Winner,
}

impl Kind {
    /// As `run.json` and baselines have them.
    const NAMES: [(Self, &str); 24] = [
        (Self::MissedTarget, "missed_target"),
        (Self::BeatsAll, "beats_all"),
        (Self::LosesToAll, "loses_to_all"),
        (Self::Reversal, "reversal"),
        (Self::Cliff, "cliff"),
        (Self::Alike, "alike"),
        (Self::Cycle, "cycle"),
        (Self::StandsOut, "stands_out"),
        (Self::Stalemate, "stalemate"),
        (Self::SideEdge, "side_edge"),
        (Self::FirstEdge, "first_edge"),
        (Self::IdleRule, "idle_rule"),
        (Self::NeverWorth, "never_worth"),
        (Self::AlwaysRight, "always_right"),
        (Self::WinsOnlyBy, "wins_only_by"),
        (Self::Skill, "skill"),
        (Self::SizeUnderChoice, "size_under_choice"),
        (Self::OnlyOnSomeMaps, "only_on_some_maps"),
        (Self::TooFar, "too_far"),
        (Self::Blocked, "blocked"),
        (Self::WalledOff, "walled_off"),
        (Self::FarFromRating, "far_from_rating"),
        (Self::MetTarget, "met_target"),
        (Self::Winner, "winner"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(kind, _)| kind)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FindingKey {
    pub kind: Kind,
    /// What it is about, as [`Fact::subjects`] lists for each kind. A `Winner` has the two rows, and then the winner if there is one.
    pub subjects: Vec<String>,
    /// The labels of the settings in which it is true. Empty if that is all of them.
    pub settings: Vec<String>,
}

impl FindingKey {
    pub fn new(kind: Kind, subjects: &[&str]) -> Self {
        Self { kind, subjects: subjects.iter().map(|&subject| subject.to_owned()).collect(), settings: Vec::new() }
    }

    /// Whether this is another answer to the same question, so that it can be named in place of `other`.
    pub fn is_alternative_to(&self, other: &Self) -> bool {
        match [self.kind, other.kind] {
            [Kind::MissedTarget | Kind::MetTarget, Kind::MissedTarget | Kind::MetTarget] => {
                self.subjects == other.subjects
            }
            _ if self.kind != other.kind => false,
            [Kind::BeatsAll | Kind::LosesToAll | Kind::Skill | Kind::SizeUnderChoice, _] => true,
            [Kind::Winner, _] => self.subjects[..2] == other.subjects[..2] && self.settings == other.settings,
            _ => self.subjects == other.subjects,
        }
    }
}

impl Finding {
    /// A finding that gathers several like ones has a key for each.
    pub fn keys(&self) -> Vec<FindingKey> {
        let key =
            |subjects: Vec<String>| FindingKey { kind: self.fact.kind(), subjects, settings: self.settings.clone() };
        self.fact.subjects().into_iter().map(key).collect()
    }
}

impl Fact {
    pub fn kind(&self) -> Kind {
        match self {
            Self::MissedTarget { .. } => Kind::MissedTarget,
            Self::BeatsAll(_) => Kind::BeatsAll,
            Self::LosesToAll(_) => Kind::LosesToAll,
            Self::Reversal { .. } => Kind::Reversal,
            Self::Cliff { .. } => Kind::Cliff,
            Self::Alike { .. } => Kind::Alike,
            Self::Cycle { .. } => Kind::Cycle,
            Self::StandsOut { .. } => Kind::StandsOut,
            Self::Stalemate { .. } => Kind::Stalemate,
            Self::SideEdge { .. } => Kind::SideEdge,
            Self::FirstEdge { .. } => Kind::FirstEdge,
            Self::IdleRule { .. } => Kind::IdleRule,
            Self::FarFromRating { .. } => Kind::FarFromRating,
            Self::OnlyOnSomeMaps { .. } => Kind::OnlyOnSomeMaps,
            Self::OutOfReach { cause: Shortfall::TooFar, .. } => Kind::TooFar,
            Self::OutOfReach { cause: Shortfall::Blocked, .. } => Kind::Blocked,
            Self::OutOfReach { cause: Shortfall::WalledOff, .. } => Kind::WalledOff,
            Self::NeverWorth { .. } => Kind::NeverWorth,
            Self::AlwaysRight { .. } => Kind::AlwaysRight,
            Self::WinsOnlyBy { .. } => Kind::WinsOnlyBy,
            Self::Skill { .. } => Kind::Skill,
            Self::SizeUnderChoice { .. } => Kind::SizeUnderChoice,
        }
    }

    /// For each of its keys.
    fn subjects(&self) -> Vec<Vec<String>> {
        match self {
            Self::MissedTarget { name, .. }
            | Self::NeverWorth { option: name, .. }
            | Self::AlwaysRight { option: name, .. } => vec![vec![name.clone()]],
            Self::BeatsAll(extreme) | Self::LosesToAll(extreme) => vec![extreme.names.clone()],
            Self::Reversal { mostly_helps, steps, .. } => {
                let effect = if *mostly_helps { "hurts" } else { "helps" };
                steps.iter().map(|step| vec![step.from.clone(), step.to.clone(), effect.to_owned()]).collect()
            }
            Self::Cliff { steps, .. } => steps.iter().map(|step| vec![step.from.clone(), step.to.clone()]).collect(),
            Self::Alike { groups } => groups.clone(),
            Self::Cycle { ring } => vec![ring.iter().map(|(name, _)| name.clone()).collect()],
            Self::StandsOut { rows } => rows.iter().map(|row| vec![row.name.clone()]).collect(),
            Self::SideEdge { side: party, .. } | Self::FirstEdge { place: party, .. } => {
                vec![vec![(*party).to_owned()]]
            }
            Self::OnlyOnSomeMaps { rows } => {
                rows.iter().map(|row| [std::slice::from_ref(&row.name), &row.winning].concat()).collect()
            }
            Self::IdleRule { rules: names } | Self::OutOfReach { cause: Shortfall::WalledOff, rows: names, .. } => {
                names.iter().map(|name| vec![name.clone()]).collect()
            }
            Self::WinsOnlyBy { option, rows, .. } => vec![[std::slice::from_ref(option), rows].concat()],
            Self::Skill { matters: true, .. } | Self::SizeUnderChoice { matters: true, .. } => {
                vec![vec!["matters".to_owned()]]
            }
            Self::FarFromRating { .. }
            | Self::Stalemate { .. }
            | Self::OutOfReach { .. }
            | Self::Skill { .. }
            | Self::SizeUnderChoice { .. } => {
                vec![Vec::new()]
            }
        }
    }
}
