//! Groups of fighters, and the state of whichever fighter a lane has picked.

use super::builder::Builder;
use crate::dice::Comparison;
use crate::engine::columns::code::{By, Col, Logic, Members, Op};
use crate::program::{
    Arithmetic, Fighters, Filling, Group, GroupOp, PerFighter, Preference, Put, Ranks, Site, Slot, Somebody,
};

impl Builder<'_> {
    fn known(&self, slot: Slot) -> Option<usize> {
        self.known.iter().find(|(known, _)| *known == slot).map(|(_, fighter)| *fighter)
    }

    pub fn slot(&mut self, slot: Slot) -> Col {
        self.known(slot).map_or(self.current(slot), |fighter| self.constant(fighter as i64))
    }

    /// The group of just the fighter whom the slot names. It has room for everyone, so that all its uses can share it.
    fn only(&mut self, who: Slot, needed: Fighters) -> Col {
        let (who, fighters) = (self.current(who), needed.end.max(self.program.line_ups.everyone().end));
        self.fresh(|into| Op::Only { into, who, fighters })
    }

    /// As a group: a number whose digits are all 1.
    fn everyone(&mut self) -> Col {
        self.constant(-1)
    }

    fn members(&self, group: Group) -> Members {
        Members { group: self.current(group.first), among: group.among }
    }

    pub fn of_fighter(&mut self, values: PerFighter, who: Slot) -> Col {
        if let Some(fighter) = self.known(who) {
            return values.slot(fighter);
        }
        let whose = self.only(who, values.fighters);
        self.fresh(|into| Op::Gather { into, values, whose })
    }

    pub fn put(&mut self, &Put { values, who, change, ref value }: &Put, mask: Col) {
        let mut value = self.value(value, mask);
        match (self.known(who), change) {
            (Some(fighter), Some((operator, site))) => self.change(values.slot(fighter), operator, value, mask, site),
            (Some(fighter), None) => self.assign(values.slot(fighter), value, mask),
            (None, _) => {
                if let Some((operator, site)) = change {
                    let old = self.of_fighter(values, who);
                    value = self.arithmetic(operator, [old, value], mask, site);
                }
                let whose = self.only(who, values.fighters);
                self.ops.push(Op::Scatter { values, whose, value, mask });
            }
        }
    }

    pub fn count(&mut self, group: Group) -> Col {
        let of = self.members(group);
        self.fresh(|into| Op::Count { into, of })
    }

    pub fn has_anyone(&mut self, group: Group, mask: Col) -> Col {
        let (of, with) = (self.members(group), self.everyone());
        self.fresh(|into| Op::Overlap { into, of, with, mask })
    }

    pub fn has(&mut self, group: Group, who: Slot, mask: Col) -> Col {
        if let Some(fighter) = self.known(who) {
            return self.has_anyone(group.only(fighter), mask);
        }
        let (of, with) = (self.members(group), self.only(who, group.among));
        self.fresh(|into| Op::Overlap { into, of, with, mask })
    }

    pub fn group_op(&mut self, group_op: &GroupOp, mask: Col) {
        match *group_op {
            GroupOp::Fill(group, Filling::MembersOf(other)) => self.set(group.first, self.current(other.first), mask),
            GroupOp::Fill(group, with) => {
                let nobody = self.constant(0);
                self.set(group.first, nobody, mask);
                if matches!(with, Filling::All) {
                    self.mark_all(group, true, mask);
                }
            }
            GroupOp::Mark { group, who, is_in } => self.mark(group, who, is_in, mask),
            GroupOp::Pick { into, from, by, removes } => {
                let picked = self.pick(from, by, mask);
                self.set(into, picked, mask);
                // Made here, it serves every branch that follows. It is dropped if none needs it.
                self.only(into, from.among);
                if removes {
                    self.mark(from, Somebody::In(into), false, mask);
                }
            }
            GroupOp::Order { into, by, .. } => {
                let ranks = self.ranks(by);
                self.ops.push(Op::Order { into, ranks, mask });
            }
            GroupOp::Forget(_) => {}
        }
    }

    fn mark(&mut self, group: Group, who: Somebody, is_in: bool, mask: Col) {
        match who {
            Somebody::Known(fighter) => self.mark_all(group.only(fighter), is_in, mask),
            Somebody::In(who) if let Some(fighter) = self.known(who) => self.mark_all(group.only(fighter), is_in, mask),
            Somebody::In(who) => {
                let whom = self.only(who, group.among);
                self.mark_those(group, whom, is_in, mask);
            }
        }
    }

    fn mark_those(&mut self, group: Group, whom: Col, is_in: bool, mask: Col) {
        let (whom, how) = (Members { group: whom, among: group.among }, if is_in { Logic::Or } else { Logic::Without });
        self.ops.push(Op::Mark { into: self.current(group.first), whom, how, mask });
    }

    pub fn mark_all(&mut self, group: Group, is_in: bool, mask: Col) {
        let everyone = self.everyone();
        self.mark_those(group, everyone, is_in, mask);
    }

    /// Takes out of `group` all who are not in `other`.
    pub fn keep_only(&mut self, group: Group, other: Group, mask: Col) {
        let whom = self.members(Group { among: group.among, ..other });
        self.ops.push(Op::Mark { into: self.current(group.first), whom, how: Logic::And, mask });
    }

    fn pick(&mut self, from: Group, by: Preference, mask: Col) -> Col {
        let by = match by {
            Preference::Earliest => By::Earliest,
            Preference::Highest(ranks) => By::Rank { ranks: self.ranks(ranks), is_reversed: ranks.is_reversed },
            Preference::Random => {
                let bound = self.count(from);
                By::Place(self.below(bound, mask))
            }
        };
        let of = self.members(from);
        self.fresh(|into| Op::Pick { into, of, by })
    }

    /// As whole numbers in the right order: the bits of negative floats run backward.
    fn ranks(&mut self, Ranks { values, are_fractions, .. }: Ranks) -> PerFighter {
        if !are_fractions {
            return values;
        }
        let first = self.lasting(values.fighters.count());
        let [all, least, minus_one] = [1, i64::MIN, -1].map(|number| self.constant(number));
        for (into, rank) in (first..).zip(values.slots()) {
            let when = self.compare_with(rank, Comparison::Less, 0, all);
            let magnitude = self.arithmetic(Arithmetic::Subtract, [rank, least], when, Site(0));
            let turned = self.arithmetic(Arithmetic::Subtract, [minus_one, magnitude], when, Site(0));
            self.ops.push(Op::Select { into, when, parts: [turned, rank] });
        }
        PerFighter { first, ..values }
    }
}
