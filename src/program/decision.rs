//! A point at which a fighter takes an option, or picks a fighter or a square.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;

use super::fight::BlockId;
use super::fighters::{Group, Somebody};
use super::operators::Memory;
use super::slot::Slot;
use crate::scenario::PlayPolicy;

/// In a decision's `into`, when no option is taken.
pub const NO_OPTION: i64 = -1;

/// A set of one decision's options, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Options(pub u64);

impl Options {
    pub fn has(self, option: usize) -> bool {
        self.0 >> option & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn without(self, option: usize) -> Self {
        Self(self.0 & !(1 << option))
    }

    pub fn first(self) -> Option<usize> {
        self.each().next()
    }

    pub fn each(self) -> impl Iterator<Item = usize> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    /// How many of them come before this one.
    pub fn place_of(self, option: usize) -> usize {
        Self(self.0 & ((1 << option) - 1)).count()
    }

    /// The first whose habit holds, and failing that the last.
    pub fn by_habit(self, habits: Self) -> Option<usize> {
        Self(self.0 & habits.0).first().or(self.0.checked_ilog2().map(|last| last as usize))
    }
}

/// What a decision picks among, and so what its *options* are numbers of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Among {
    Options,
    Fighters(Group),
    /// Those in the slots from this one on, each as its `x` plus `MAP_SIDE` times its `y`.
    Squares(Slot),
}

#[derive(Debug, Hash)]
pub struct Decision {
    /// The rule or move that it stands in.
    pub holder: usize,
    /// The same for every decision that one place in the scripts gives.
    pub source: usize,
    pub chooser: Somebody,
    pub foe: Somebody,
    pub side: usize,
    pub way: PlayPolicy,
    pub among: Among,
    /// Slots that hold [`Options`]. Some option is always allowed. Among fighters, they are the group's first slot and one fighter's number.
    pub allowed: Slot,
    pub habits: Slot,
    pub into: Slot,
    /// The locals in sight, and the counters of the loops around it, once decisions are exposed.
    pub locals: Vec<Slot>,
}

impl Decision {
    /// This and [`Self::habits`] serve fights that are small enough to solve.
    pub fn allowed(&self, slots: &[i64]) -> Options {
        Options(
            slots[self.allowed] as u64
                & if let Among::Fighters(group) = self.among { group.mask(group.first) } else { u64::MAX },
        )
    }

    pub fn habits(&self, slots: &[i64]) -> Options {
        Options(if let Among::Fighters(_) = self.among { 1 << slots[self.habits] } else { slots[self.habits] as u64 })
    }

    /// The allowed options, in a fight of any size.
    pub fn open(&self, slots: &[i64]) -> SmallVec<[usize; 16]> {
        let Among::Fighters(group) = self.among else { return self.allowed(slots).each().collect() };
        let mut members = SmallVec::new();
        group.each(slots, |fighter| members.push(fighter));
        members
    }

    pub fn by_habit(&self, slots: &[i64]) -> usize {
        match self.among {
            Among::Fighters(_) => slots[self.habits] as usize,
            _ => self.allowed(slots).by_habit(self.habits(slots)).expect("some option is allowed"),
        }
    }

    /// The options among which the chooser picks evenly, where there is no [`Guide`].
    pub fn candidates(&self, allowed: Options, habits: Options) -> Options {
        if self.way == PlayPolicy::Random {
            allowed
        } else {
            Options(allowed.by_habit(habits).map_or(0, |option| 1 << option))
        }
    }
}

/// A decision that a fight has come to.
pub struct Situation<'a> {
    pub decision: &'a Decision,
    pub slots: &'a [i64],
    /// If the guide knows it.
    pub position: Option<usize>,
}

impl Situation<'_> {
    pub fn at_random(&self, rng: &mut Pcg64Mcg) -> i64 {
        let open = self.decision.open(self.slots);
        open[rng.random_range(0..open.len() as u32) as usize] as i64
    }
}

/// Makes the choices of strong play, for an engine that plays a fight out.
pub trait Guide: Sync {
    /// The number of the position that a solved fight is in, if a decision opens this block.
    fn position(&self, _: BlockId, _: &Memory) -> Option<usize> {
        None
    }

    /// An option or [`NO_OPTION`]. With `None`, the side takes one at random if it plays so, and otherwise by habit.
    fn choice(&self, situation: &Situation<'_>, rng: &mut Pcg64Mcg) -> Option<i64>;
}
