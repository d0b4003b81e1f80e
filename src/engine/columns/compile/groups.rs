//! Groups of fighters, and the state of whichever fighter a lane has picked.

use super::builder::Builder;
use crate::dice::Comparison;
use crate::engine::columns::code::{Bitwise, Col, FEW_FIGHTERS, Op, PER_WORD, Test, Words};
use crate::program::{Expr, Filling, Group, GroupOp, PerFighter, Preference, Put, Ranks, Slot, Somebody, Stmt};

/// Loops within loops are written out until they make this many copies of a statement.
const MOST_COPIES: usize = 2 * FEW_FIGHTERS;

/// One column of a group.
#[derive(Clone, Copy)]
struct Word {
    place: usize,
    column: Col,
    /// The bits of those whom the group sees.
    seen: i64,
}

impl<'p> Builder<'p> {
    fn known(&self, slot: Slot) -> Option<usize> {
        self.known.iter().find(|(known, _)| *known == slot).map(|(_, fighter)| *fighter)
    }

    pub fn slot(&mut self, slot: Slot) -> Col {
        self.known(slot).map_or(slot, |fighter| self.constant(fighter as i64))
    }

    pub fn of_fighter(&mut self, values: PerFighter, who: Slot) -> Col {
        match self.known(who) {
            Some(fighter) => values.slot(fighter),
            None => self.fresh(|into| Op::Gather { into, values, who }),
        }
    }

    pub fn put(&mut self, Put { values, who, change, value }: &Put, mask: Col) {
        let mut value = self.value(value, mask);
        if let Some((operator, site)) = *change {
            if let Some(fighter) = self.known(*who) {
                return self.change(values.slot(fighter), operator, value, mask, site);
            }
            let old = self.of_fighter(*values, *who);
            value = self.arithmetic(operator, [old, value], mask, site);
        }
        match self.known(*who) {
            Some(fighter) => self.assign(values.slot(fighter), value, mask),
            None => self.ops.push(Op::Scatter { values: *values, who: *who, value, mask }),
        }
    }

    pub fn words(&mut self, group: Group) -> Words {
        if !self.groups.contains_key(&group.first) {
            let first = self.lasting(self.program.line_ups.everyone().count().max(group.among.end).div_ceil(PER_WORD));
            self.groups.insert(group.first, first);
        }
        Words { first: self.groups[&group.first], among: group.among }
    }

    fn each_word(&mut self, group: Group) -> Vec<Word> {
        let Words { first, among } = self.words(group);
        let word = |place: usize| {
            let bits =
                among.all().filter(|fighter| fighter / PER_WORD == place).map(|fighter| 1 << (fighter % PER_WORD));
            Word { place, column: first + place, seen: bits.sum() }
        };
        (among.start / PER_WORD..among.end.div_ceil(PER_WORD)).map(word).collect()
    }

    fn members(&mut self, word: Word) -> Col {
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
            None => self
                .overlaps(group, mask, |this, word| this.fresh(|into| Op::Bit { into, who, word: word.place, mask })),
        }
    }

    pub fn group_op(&mut self, group_op: &GroupOp, mask: Col) {
        match *group_op {
            GroupOp::Fill(group, with) => {
                for word in self.each_word(group) {
                    let bits = match with {
                        Filling::Nobody => self.constant(0),
                        Filling::All => self.constant(word.seen),
                        Filling::MembersOf(other) => self.words(other).first + word.place,
                    };
                    self.assign(word.column, bits, mask);
                }
            }
            GroupOp::Mark { group, who, is_in } => self.mark(group, who, is_in, mask),
            GroupOp::Pick { into, from, by, removes } => {
                let picked = self.pick(from, by, mask);
                self.assign(into, picked, mask);
                if removes {
                    self.mark(from, Somebody::In(into), false, mask);
                }
            }
            GroupOp::Order { into, by, .. } => {
                let (ranks, room) = (self.ranks(by), [self.scratch(), self.scratch()]);
                self.ops.push(Op::Order { into, ranks, mask, room });
            }
            GroupOp::Forget(_) => {}
        }
    }

    fn mark(&mut self, group: Group, who: Somebody, is_in: bool, mask: Col) {
        let how = if is_in { Bitwise::Or } else { Bitwise::Without };
        let who = self.value(&who.number(), mask);
        match self.number(who) {
            Some(fighter) => self.mark_all(group.only(fighter as usize), is_in, mask),
            None => {
                for word in self.each_word(group) {
                    let bit = self.fresh(|into| Op::Bit { into, who, word: word.place, mask });
                    self.update(word.column, how, bit);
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
        let other = self.words(other).first;
        self.each_word(group).into_iter().for_each(|word| self.update(word.column, Bitwise::And, other + word.place));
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
                let ranks = self.ranks(ranks);
                self.fresh(|into| Op::Highest { into, of, ranks })
            }
            Preference::Random => {
                let bound = self.count(from);
                let before = self.fresh(|into| Op::Below { into, bound, plus: 0, mask });
                self.fresh(|into| Op::Member { into, of, before })
            }
        }
    }

    /// As whole numbers in the right order: the bits of negative floats run backward.
    fn ranks(&mut self, Ranks { values, are_fractions }: Ranks) -> PerFighter {
        if !are_fractions {
            return values;
        }
        let (first, all, magnitude) =
            (self.lasting(values.fighters.count()), self.constant(1), self.constant(i64::MAX));
        for (into, rank) in (first..).zip(values.slots()) {
            self.scoped(|this| {
                let when = this.compare_with(rank, Comparison::Less, 0, all);
                let turned = this.bitwise(Bitwise::Xor, [rank, magnitude]);
                this.ops.push(Op::Select { into, when, parts: [turned, rank] });
            });
        }
        PerFighter { first, ..values }
    }

    /// If the statements open with a loop through a small group in line-up order, writes it out for each
    /// fighter, whose state then needs no finding. Returns how many statements that took.
    pub fn written_out(&mut self, statements: &'p [Stmt], mask: Col) -> Option<usize> {
        let [Stmt::Set(passes, Expr::Count(group)), Stmt::Repeat { counter, body, .. }, ..] = statements else {
            return None;
        };
        let [Stmt::GroupOp(pick), body @ ..] = &body[..] else { return None };
        let GroupOp::Pick { into, from, by: Preference::Earliest, removes: true } = **pick else { return None };
        let (fighters, copies) = (from.among.count(), self.copies);
        if *counter != Some(*passes) || from != *group || fighters > FEW_FIGHTERS || copies * fighters > MOST_COPIES {
            return None;
        }
        let leaves = |statement: &Stmt| statement.any(&|inner| matches!(inner, Stmt::Break | Stmt::Stop));
        let running = if body.iter().any(leaves) { self.copy(mask) } else { mask };
        let outer = std::mem::replace(&mut self.innermost_loop, self.masks.len());
        self.copies *= fighters;
        self.masks.push(running);
        for fighter in from.among.all() {
            self.known.push((into, fighter));
            self.scoped(|this| {
                let has_them = this.has(from, into, running);
                this.unless_empty(has_them, |this| this.block(body, has_them));
            });
            self.known.pop();
        }
        self.masks.pop();
        (self.copies, self.innermost_loop) = (copies, outer);
        self.mark_all(from, false, mask);
        Some(2)
    }
}
