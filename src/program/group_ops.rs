//! Statements that mark, pick and order fighters. Each has one meaning, which a sampler plays with a
//! random `draw` and a solver with every draw in turn.

use smallvec::SmallVec;

use super::fighters::{Group, NOBODY, PerFighter, Somebody};
use super::slot::Slot;

/// What each fighter is ranked by, highest first.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Ranks {
    pub values: PerFighter,
    /// Whether they are the bits of floats.
    pub are_fractions: bool,
    /// Whether the lowest comes first. Only a pick has such ranks.
    pub is_reversed: bool,
}

impl Ranks {
    #[inline]
    fn of(self, slots: &[i64], fighter: usize) -> i64 {
        let value = slots[self.values.slot(fighter)];
        // The bits of negative floats run backward.
        let value = if self.are_fractions && value < 0 { value ^ i64::MAX } else { value };
        if self.is_reversed { !value } else { value }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Preference {
    Earliest,
    /// The earliest wins a tie.
    Highest(Ranks),
    Random,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Filling {
    Nobody,
    /// Every fighter that the group sees.
    All,
    MembersOf(Group),
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum GroupOp {
    Fill(Group, Filling),
    Mark {
        group: Group,
        who: Somebody,
        is_in: bool,
    },
    /// The group has at least one member.
    Pick {
        into: Slot,
        from: Group,
        by: Preference,
        removes: bool,
    },
    /// Lists the members, and then [`NOBODY`]. Those who tie are shuffled.
    Order {
        into: PerFighter,
        of: Group,
        by: Ranks,
    },
    /// Says that what these slots hold no longer matters, which writing them one at a time cannot.
    Forget(PerFighter),
}

impl GroupOp {
    /// `draw(n)` gives a number below `n`.
    #[inline]
    pub fn apply(&self, slots: &mut [i64], mut draw: impl FnMut(usize) -> usize) {
        match *self {
            Self::Fill(group, with) => {
                for slot in group.slots() {
                    slots[slot] = match with {
                        Filling::Nobody => 0,
                        Filling::All => group.mask(slot) as i64,
                        Filling::MembersOf(other) => slots[other.first + slot - group.first],
                    };
                }
            }
            Self::Mark { group, who, is_in } => group.mark(slots, who.now(slots), is_in),
            Self::Pick { into, from, by, removes } => {
                let picked = match by {
                    Preference::Earliest => from.member(slots, 0),
                    Preference::Random => from.member(slots, draw(from.count(slots))),
                    Preference::Highest(ranks) => highest(from, ranks, slots),
                };
                let picked = picked.expect("a group that is picked from has a member");
                from.mark(slots, picked, !removes);
                slots[into] = picked as i64;
            }
            Self::Order { into, of, by } => order(into, of, by, slots, draw),
            Self::Forget(values) => slots[values.slots()].fill(0),
        }
    }

    pub fn reads(&self) -> Vec<Slot> {
        match *self {
            Self::Mark { group, who: Somebody::In(slot), .. } => group.slots().chain([slot]).collect(),
            Self::Pick { from: group, by: Preference::Highest(ranks), .. }
            | Self::Order { of: group, by: ranks, .. } => group.slots().chain(ranks.values.slots()).collect(),
            Self::Mark { group, .. } | Self::Pick { from: group, .. } | Self::Fill(_, Filling::MembersOf(group)) => {
                group.slots().collect()
            }
            Self::Fill(..) | Self::Forget(_) => Vec::new(),
        }
    }

    pub fn writes(&self) -> Vec<Slot> {
        match *self {
            Self::Fill(group, _) | Self::Mark { group, .. } => group.slots().collect(),
            Self::Pick { into, from, removes, .. } => from.slots().filter(|_| removes).chain([into]).collect(),
            Self::Order { into: values, .. } | Self::Forget(values) => values.slots().collect(),
        }
    }
}

#[inline]
fn highest(group: Group, ranks: Ranks, slots: &[i64]) -> Option<usize> {
    let mut best: Option<(usize, i64)> = None;
    group.each(slots, |fighter| {
        let rank = ranks.of(slots, fighter);
        if best.is_none_or(|(_, highest)| rank > highest) {
            best = Some((fighter, rank));
        }
    });
    best.map(|(fighter, _)| fighter)
}

fn order(into: PerFighter, of: Group, by: Ranks, slots: &mut [i64], mut draw: impl FnMut(usize) -> usize) {
    let mut ranked: SmallVec<[(i64, usize); 32]> = SmallVec::new();
    of.each(slots, |fighter| ranked.push((!by.of(slots, fighter), fighter)));
    ranked.sort_unstable();
    for tied in ranked.chunk_by_mut(|one, other| one.0 == other.0) {
        (1..tied.len()).for_each(|last| tied.swap(last, draw(last + 1)));
    }
    let fighters = ranked.iter().map(|&(_, fighter)| fighter as i64).chain(std::iter::repeat(NOBODY));
    slots[into.slots()].iter_mut().zip(fighters).for_each(|(slot, fighter)| *slot = fighter);
}

/// How the turns of a round go from fighter to fighter.
#[derive(Hash)]
pub struct TurnOrder {
    /// Those who are given a turn when their place comes. The fallen are among them if something happens at their places.
    pub standing: Group,
    /// Whether one who does not stand keeps its place, since it may stand later.
    pub keeps_places: bool,
    /// If each round's order is a fair shuffle: those who have yet to act. Each turn then draws its own fighter, and no order is kept.
    pub drawn_from: Option<Group>,
    pub order: PerFighter,
    /// How far down the order this round has come.
    pub done: Slot,
    /// Whose turn it is: [`NOBODY`]'s, once all who stand have had theirs.
    pub acting: Slot,
    /// State that nothing reads once its fighter has fallen.
    pub dead_after_fall: Vec<(usize, Slot)>,
}

impl TurnOrder {
    /// All that it reads or writes.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let groups = [self.standing].into_iter().chain(self.drawn_from).flat_map(Group::slots);
        groups.chain(self.order.slots()).chain([self.done, self.acting])
    }

    #[inline]
    pub fn advance(&self, slots: &mut [i64], is_first: bool) {
        if let Some(waiting) = self.drawn_from {
            for (slot, standing) in waiting.slots().zip(self.standing.slots()) {
                slots[slot] = slots[standing] & if is_first { !0 } else { slots[slot] };
            }
            return;
        }
        let mut done = if is_first { 0 } else { slots[self.done] as usize };
        let mut acting = NOBODY;
        while let Some(&next) = slots[self.order.slots()].get(done).filter(|&&next| next != NOBODY) {
            done += 1;
            if self.standing.has(slots, next as usize) {
                acting = next;
                break;
            }
        }
        (slots[self.done], slots[self.acting]) = (done as i64, acting);
    }

    /// Wipes all trace of the fallen that cannot matter, so that states which play alike are equal.
    pub fn tidy(&self, slots: &mut [i64]) {
        if self.keeps_places {
            return;
        }
        let (done, mut kept) = (slots[self.done], self.order.first);
        for (at, slot) in (0..).zip(self.order.slots()) {
            let fighter = std::mem::replace(&mut slots[slot], NOBODY);
            if fighter != NOBODY && self.standing.has(slots, fighter as usize) {
                slots[kept] = fighter;
                kept += 1;
            } else {
                slots[self.done] -= i64::from(at < done);
            }
        }
        for &(fighter, slot) in &self.dead_after_fall {
            slots[slot] *= i64::from(self.standing.has(slots, fighter));
        }
    }
}
