//! Groups of fighters, and the state of whichever fighter a lane has picked.

use super::builder::Builder;
use crate::dice::Comparison;
use crate::engine::columns::code::{Bitwise, Col, Op, PER_WORD, Test, Words};
use crate::program::{Filling, Group, GroupOp, PerFighter, Preference, Put, Ranks, Slot, Somebody};

/// One column of a group.
#[derive(Clone, Copy)]
pub struct Word {
    pub place: usize,
    column: Col,
    /// The bits of those whom the group sees.
    pub seen: i64,
}

impl Builder<'_> {
    fn known(&self, slot: Slot) -> Option<usize> {
        self.known.iter().find(|(known, _)| *known == slot).map(|(_, fighter)| *fighter)
    }

    pub fn slot(&mut self, slot: Slot) -> Col {
        self.known(slot).map_or(self.current(slot), |fighter| self.constant(fighter as i64))
    }

    pub fn of_fighter(&mut self, values: PerFighter, who: Slot) -> Col {
        match self.known(who) {
            Some(fighter) => values.slot(fighter),
            None => {
                let who = self.current(who);
                self.fresh(|into| Op::Gather { into, values, who })
            }
        }
    }

    pub fn put(&mut self, Put { values, who, change, value }: &Put, mask: Col) {
        let value = self.value(value, mask);
        match (self.known(*who), *change) {
            (Some(fighter), Some((operator, site))) => self.change(values.slot(fighter), operator, value, mask, site),
            (Some(fighter), None) => self.assign(values.slot(fighter), value, mask),
            (None, change) => {
                self.ops.push(Op::Scatter { values: *values, who: self.current(*who), value, change, mask })
            }
        }
    }

    /// The column that a group's word has to itself.
    fn own_word(&mut self, group: Group, word: usize) -> Col {
        if !self.groups.contains_key(&group.first) {
            let fighters = self.program.line_ups.everyone().count().max(group.among.end);
            let first = self.lasting(fighters.div_ceil(PER_WORD));
            self.make_room_for((1 << fighters.min(PER_WORD)) - 1);
            self.groups.insert(group.first, first);
        }
        self.groups[&group.first] + word
    }

    pub fn word_of(&mut self, group: Group, word: usize) -> Col {
        let own = self.own_word(group, word);
        self.current(own)
    }

    pub fn words(&mut self, group: Group) -> Words {
        Words { columns: self.each_word(group).iter().map(|word| word.column).collect(), among: group.among }
    }

    pub fn each_word(&mut self, group: Group) -> Vec<Word> {
        let among = group.among;
        let word = |place: usize| {
            let bits =
                among.all().filter(|fighter| fighter / PER_WORD == place).map(|fighter| 1 << (fighter % PER_WORD));
            Word { place, column: self.word_of(group, place), seen: bits.sum() }
        };
        (among.start / PER_WORD..among.end.div_ceil(PER_WORD)).map(word).collect()
    }

    pub fn members(&mut self, word: Word) -> Col {
        let seen = self.constant(word.seen);
        self.bitwise(Bitwise::And, [word.column, seen])
    }

    pub fn count(&mut self, group: Group) -> Col {
        self.each_word(group).into_iter().fold(self.constant(0), |count, word| {
            let members = self.members(word);
            self.bitwise(Bitwise::Ones, [members, count])
        })
    }

    fn overlaps(&mut self, group: Group, mask: Col, mut bits: impl FnMut(&mut Self, Word) -> Col) -> Col {
        self.each_word(group).into_iter().fold(self.constant(0), |lanes, word| {
            let bits = bits(self, word);
            let more = self.test(Test::Overlap, [word.column, bits], mask);
            self.either(lanes, more)
        })
    }

    pub fn has_anyone(&mut self, group: Group, mask: Col) -> Col {
        self.overlaps(group, mask, |this, word| this.constant(word.seen))
    }

    pub fn has(&mut self, group: Group, who: Slot, mask: Col) -> Col {
        match self.known(who) {
            Some(fighter) => self.has_anyone(group.only(fighter), mask),
            None => {
                let who = self.current(who);
                self.overlaps(group, mask, |this, word| this.fresh(|into| Op::Bit { into, who, word: word.place }))
            }
        }
    }

    pub fn group_op(&mut self, group_op: &GroupOp, mask: Col) {
        match *group_op {
            GroupOp::Fill(group, with) => {
                for word in self.each_word(group) {
                    let bits = match with {
                        Filling::Nobody => self.constant(0),
                        Filling::All => self.constant(word.seen),
                        Filling::MembersOf(other) => self.word_of(other, word.place),
                    };
                    let own = self.own_word(group, word.place);
                    self.set_column(group.first, own, bits, mask);
                }
            }
            GroupOp::Mark { group, who, is_in } => self.mark(group, who, is_in, mask),
            GroupOp::Pick { into, from, by, removes } => {
                let picked = self.pick(from, by, mask);
                self.set(into, picked, mask);
                if removes {
                    self.mark(from, Somebody::In(into), false, mask);
                }
            }
            GroupOp::Order { into, by, .. } => {
                let (ranks, room) = (self.ranks(by), PerFighter { first: self.lasting(into.fighters.count()), ..into });
                self.ops.push(Op::Order { into, ranks, mask, room });
            }
            GroupOp::Forget(_) => {}
        }
    }

    fn mark(&mut self, group: Group, who: Somebody, is_in: bool, mask: Col) {
        let who = self.value(&who.number(), mask);
        match self.number(who) {
            Some(fighter) => self.mark_all(group.only(fighter as usize), is_in, mask),
            None => {
                for word in self.each_word(group) {
                    let bits = self.fresh(|into| Op::Bit { into, who, word: word.place });
                    self.ops.push(Op::Mark { into: word.column, bits, is_in, mask });
                }
            }
        }
    }

    pub fn mark_all(&mut self, group: Group, is_in: bool, mask: Col) {
        for word in self.each_word(group) {
            let bits = self.constant(word.seen);
            self.ops.push(Op::Mark { into: word.column, bits, is_in, mask });
        }
    }

    /// Takes out of `group` all who are not in `other`, in every lane.
    pub fn keep_only(&mut self, group: Group, other: Group) {
        for word in self.each_word(group) {
            let other = self.word_of(other, word.place);
            self.update(word.column, Bitwise::And, other);
        }
    }

    fn pick(&mut self, from: Group, by: Preference, mask: Col) -> Col {
        let of = self.words(from);
        match by {
            Preference::Earliest => {
                let earliest =
                    self.each_word(from).into_iter().rev().fold(None, |later, word| {
                        let (when, first) = (self.members(word), self.constant((word.place * PER_WORD) as i64));
                        let lowest = self.bitwise(Bitwise::Lowest, [when, first]);
                        Some(later.map_or(lowest, |later| {
                            self.fresh(|into| Op::Select { into, when, parts: [lowest, later] })
                        }))
                    });
                earliest.expect("a group sees somebody")
            }
            Preference::Highest(ranks) => {
                let (is_reversed, ranks) = (ranks.is_reversed, self.ranks(ranks));
                self.fresh(|into| Op::Highest { into, of, ranks, is_reversed })
            }
            Preference::Random => {
                let bound = self.count(from);
                let before = self.fresh(|into| Op::Below { into, bound, mask });
                self.fresh(|into| Op::Member { into, of, before })
            }
        }
    }

    /// As whole numbers in the right order: the bits of negative floats run backward.
    fn ranks(&mut self, Ranks { values, are_fractions, .. }: Ranks) -> PerFighter {
        if !are_fractions {
            return values;
        }
        let (first, all, magnitude) =
            (self.lasting(values.fighters.count()), self.constant(1), self.constant(i64::MAX));
        for (into, rank) in (first..).zip(values.slots()) {
            let when = self.compare_with(rank, Comparison::Less, 0, all);
            let turned = self.bitwise(Bitwise::Xor, [rank, magnitude]);
            self.ops.push(Op::Select { into, when, parts: [turned, rank] });
        }
        PerFighter { first, ..values }
    }
}
