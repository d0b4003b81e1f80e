//! Operations that look across the fighters of a melee.

use super::chance::Chance;
use super::columns::{BLOCK, Columns, LANES, LaneError, narrowed, select};
use super::lane::Lane;
use crate::engine::columns::code::{Col, FEW_FIGHTERS, Op, PER_WORD, Test, Words};
use crate::program::{Arithmetic, Fighters, PerFighter, Site};
use crate::vectors;

/// Visiting lanes one at a time costs about a pass over a column for every so many, and [`FINDING`] passes to find them.
const LANES_PER_PASS: usize = LANES / 32;
const FINDING: usize = 5;

#[inline(always)]
fn block<N: Lane>(column: &[N; LANES], at: usize) -> [N; BLOCK] {
    column.as_chunks().0[at]
}

#[inline(always)]
fn number<N: Lane>(fighter: usize) -> N {
    N::wrapped(fighter as i16)
}

impl Words {
    /// Each word's column, with those of its fighters whom the set sees.
    #[inline(always)]
    fn each(&self) -> impl DoubleEndedIterator<Item = (Col, Fighters)> {
        let Fighters { start, end } = self.among;
        let seen =
            move |word: usize| Fighters { start: start.max(word * PER_WORD), end: end.min((word + 1) * PER_WORD) };
        self.columns.iter().enumerate().map(move |(at, &column)| (column, seen(start / PER_WORD + at)))
    }
}

impl<N: Lane> Columns<N> {
    #[inline(always)]
    pub fn bit(&mut self, into: Col, who: Col, word: usize) {
        let first: N = number(word * PER_WORD);
        self.map(into, [who; 3], |who, _, _| {
            let place = who.minus(first);
            select((place >= N::ZERO) & (place < number(PER_WORD)), place.bit(), N::ZERO)
        });
    }

    #[inline(never)]
    pub fn across_fighters(&mut self, op: &Op<'_>) -> Result<(), LaneError> {
        vectors::widened(
            #[inline(always)]
            || {
                match *op {
                    Op::Gather { into, values, who } => self.gather(into, values, who),
                    Op::Scatter { values, who, value, change, mask } => {
                        self.scatter(values, [who, value, mask], change)?
                    }
                    Op::Passing { into, values, test, number } => self.passing(into, values, test, narrowed(number)?),
                    Op::Highest { into, ref of, ranks, is_reversed } => self.highest(into, of, ranks, is_reversed),
                    Op::Member { into, ref of, before } => self.member(into, of, before),
                    _ => unreachable!("the other operations have their own loops"),
                }
                Ok(())
            },
        )
    }

    /// A lane that names none of the fighters gets the value of one of them.
    #[inline(always)]
    fn gather(&mut self, into: Col, values: PerFighter, who: Col) {
        let fighters = values.fighters;
        if fighters.count() > FEW_FIGHTERS {
            for lane in 0..LANES {
                let fighter = (self.at(who, lane) as usize).clamp(fighters.start, fighters.end - 1);
                self[into][lane] = self[values.slot(fighter)][lane];
            }
            return;
        }
        for at in 0..LANES / BLOCK {
            let (who, mut found) = (block(&self[who], at), block(&self[values.slot(fighters.start)], at));
            for (fighter, column) in fighters.all().zip(self.blocks(values.slots(), at)).skip(1) {
                for lane in 0..BLOCK {
                    found[lane] = select(who[lane] == number(fighter), column[lane], found[lane]);
                }
            }
            self[into].as_chunks_mut().0[at] = found;
        }
    }

    #[inline(always)]
    fn scatter(
        &mut self,
        values: PerFighter,
        [who, value, mask]: [Col; 3],
        change: Option<(Arithmetic, Site)>,
    ) -> Result<(), LaneError> {
        let fighters = values.fighters;
        if fighters.count() > FINDING && FINDING + self.count(mask, N::ONE) / LANES_PER_PASS < fighters.count() {
            return self.scatter_one_by_one(values, [who, value, mask], change);
        }
        let (mut targets, mut new) = (self[who], self[value]);
        targets.iter_mut().zip(&self[mask]).for_each(|(who, mask)| *who = *who | mask.minus(N::ONE));
        if let Some((operator, site)) = change {
            let old = self.room();
            self.gather(old, values, who);
            self.arithmetic(operator, old, [old, value], mask, site)?;
            new = self[old];
        }
        for fighter in fighters.all() {
            let column = &mut self[values.slot(fighter)];
            for lane in 0..LANES {
                column[lane] = select(targets[lane] == number(fighter), new[lane], column[lane]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn scatter_one_by_one(
        &mut self,
        values: PerFighter,
        [who, value, mask]: [Col; 3],
        change: Option<(Arithmetic, Site)>,
    ) -> Result<(), LaneError> {
        for lane in self.lanes(mask) {
            let (column, value) = (values.slot(self.at(who, lane) as usize), self.at(value, lane));
            let place = &mut self[column][lane];
            *place = narrowed(match change {
                None => value,
                Some((operator, site)) => operator.apply((*place).into(), value).map_err(|cause| cause.at(site))?,
            })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn passing(&mut self, into: Col, values: PerFighter, test: Test, number: N) {
        match test {
            Test::Less => self.bits_of(
                into,
                values,
                #[inline(always)]
                |value| value < number,
            ),
            Test::Greater => self.bits_of(
                into,
                values,
                #[inline(always)]
                |value| value > number,
            ),
            _ => self.bits_of(
                into,
                values,
                #[inline(always)]
                |value| value == number,
            ),
        }
    }

    #[inline(always)]
    fn bits_of(&mut self, into: Col, values: PerFighter, passes: impl Fn(N) -> bool) {
        for at in 0..LANES / BLOCK {
            let mut bits = [N::ZERO; BLOCK];
            for (place, values) in (values.fighters.start % PER_WORD..).zip(self.blocks(values.slots(), at)) {
                let bit = number::<N>(1 << place);
                for lane in 0..BLOCK {
                    bits[lane] = bits[lane] | select(passes(values[lane]), bit, N::ZERO);
                }
            }
            self[into].as_chunks_mut().0[at] = bits;
        }
    }

    #[inline(always)]
    fn highest(&mut self, into: Col, of: &Words, ranks: PerFighter, is_reversed: bool) {
        let flip = N::ZERO.minus(is_reversed.into());
        for at in 0..LANES / BLOCK {
            let (mut best, mut highest) = ([number(of.among.start); BLOCK], [N::LEAST; BLOCK]);
            for (word, fighters) in of.each().rev() {
                let (word, first) = (block(&self[word], at), fighters.start / PER_WORD * PER_WORD);
                for (fighter, rank) in fighters.all().zip(self.blocks(ranks.narrowed(fighters).slots(), at)).rev() {
                    let bit = number::<N>(1 << (fighter - first));
                    for lane in 0..BLOCK {
                        let leads = (word[lane] & bit != N::ZERO) & (rank[lane] ^ flip >= highest[lane]);
                        best[lane] = select(leads, number(fighter), best[lane]);
                        highest[lane] = select(leads, rank[lane] ^ flip, highest[lane]);
                    }
                }
            }
            self[into].as_chunks_mut().0[at] = best;
        }
    }

    #[inline(always)]
    fn member(&mut self, into: Col, of: &Words, before: Col) {
        for at in 0..LANES / BLOCK {
            let (mut member, mut before) = ([number(of.among.start); BLOCK], block(&self[before], at));
            for (word, fighters) in of.each() {
                let word = block(&self[word], at);
                for (place, fighter) in (fighters.start % PER_WORD..).zip(fighters.all()) {
                    let bit = number::<N>(1 << place);
                    for lane in 0..BLOCK {
                        // The last to be reached with nobody left to pass is the member.
                        member[lane] = select(before[lane] == N::ZERO, number(fighter), member[lane]);
                        before[lane] = before[lane].minus((word[lane] & bit != N::ZERO).into());
                    }
                }
            }
            self[into].as_chunks_mut().0[at] = member;
        }
    }

    /// Puts each fighter in among those before it, at a random place among those that it ties with.
    #[inline(always)]
    pub fn order(&mut self, into: PerFighter, ranks: PerFighter, mask: Col, places: PerFighter, chance: &mut Chance) {
        let (fighters, ties) = (into.fighters, self.room());
        for fighter in fighters.all() {
            for at in 0..LANES / BLOCK {
                let (own, mut lower, mut tied) =
                    (block(&self[ranks.slot(fighter)], at), [N::ZERO; BLOCK], [N::ONE; BLOCK]);
                for other in self.blocks(ranks.first..ranks.slot(fighter), at) {
                    for lane in 0..BLOCK {
                        lower[lane] = lower[lane].plus((other[lane] < own[lane]).into());
                        tied[lane] = tied[lane].plus((other[lane] == own[lane]).into());
                    }
                }
                self[ties].as_chunks_mut().0[at] = tied;
                self[places.slot(fighter)].as_chunks_mut().0[at] = lower;
            }
            chance.below(self, ties, ties, mask);
            self.map(places.slot(fighter), [places.slot(fighter), ties, ties], |lower, tied, _| lower.plus(tied));
        }
        // Each moves up for every later one that is put in below it.
        for fighter in fighters.all() {
            let own = places.slot(fighter);
            for at in 0..LANES / BLOCK {
                let mut place = block(&self[own], at);
                for later in self.blocks(own + 1..places.slots().end, at) {
                    for lane in 0..BLOCK {
                        place[lane] = place[lane].plus((place[lane] >= later[lane]).into());
                    }
                }
                self[own].as_chunks_mut().0[at] = place;
            }
            self.map(into.slot(fighter), [mask, own, into.slot(fighter)], |mask, place, old| {
                select(mask != N::ZERO, place, old)
            });
        }
    }
}
