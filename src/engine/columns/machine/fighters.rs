//! Operations that look across the fighters of a melee.

use super::chance::Chance;
use super::columns::{Columns, LANES, select};
use super::lane::Lane;
use crate::engine::columns::code::{Col, FEW_FIGHTERS, PER_WORD, Words};
use crate::program::PerFighter;

/// A pass over the fighters takes this many lanes at a time, so that what it has found stays in registers.
const BLOCK: usize = 64;

#[inline(always)]
fn block<N: Lane>(column: &[N; LANES], at: usize) -> [N; BLOCK] {
    column.as_chunks().0[at]
}

#[inline(always)]
fn number<N: Lane>(fighter: usize) -> N {
    (fighter as i16).into()
}

impl Words {
    /// The column that has the fighter, and its bit there.
    #[inline(always)]
    fn place<N: Lane>(self, fighter: usize) -> (Col, N) {
        (self.first + fighter / PER_WORD, number(1 << (fighter % PER_WORD)))
    }
}

impl<N: Lane> Columns<N> {
    #[inline(always)]
    pub fn bit(&mut self, into: Col, who: Col, word: usize, mask: Col) {
        let first: N = number(word * PER_WORD);
        self.map(into, [who, mask, mask], |who, mask, _| {
            let place = who.minus(first);
            select((mask != N::ZERO) & (place >= N::ZERO) & (place < number(PER_WORD)), place.bit(), N::ZERO)
        });
    }

    /// A lane that names none of the fighters gets the value of one of them.
    #[inline(always)]
    pub fn gather(&mut self, into: Col, values: PerFighter, who: Col) {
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
            for fighter in fighters.all().skip(1) {
                let column = block(&self[values.slot(fighter)], at);
                for lane in 0..BLOCK {
                    found[lane] = select(who[lane] == number(fighter), column[lane], found[lane]);
                }
            }
            self[into].as_chunks_mut().0[at] = found;
        }
    }

    #[inline(always)]
    pub fn scatter(&mut self, values: PerFighter, who: Col, value: Col, mask: Col) {
        if values.fighters.count() > FEW_FIGHTERS {
            for lane in self.lanes(mask) {
                let column = values.slot(self.at(who, lane) as usize);
                self[column][lane] = self[value][lane];
            }
            return;
        }
        let (mut targets, value) = (self[who], self[value]);
        targets.iter_mut().zip(&self[mask]).for_each(|(who, mask)| *who = *who | mask.minus(N::ONE));
        for fighter in values.fighters.all() {
            let column = &mut self[values.slot(fighter)];
            for lane in 0..LANES {
                column[lane] = select(targets[lane] == number(fighter), value[lane], column[lane]);
            }
        }
    }

    #[inline(always)]
    pub fn highest(&mut self, into: Col, of: Words, ranks: PerFighter) {
        for at in 0..LANES / BLOCK {
            let (mut best, mut highest) = ([number(of.among.start); BLOCK], [N::LEAST; BLOCK]);
            for fighter in of.among.all().rev() {
                let (word, bit) = of.place::<N>(fighter);
                let (word, rank) = (block(&self[word], at), block(&self[ranks.slot(fighter)], at));
                for lane in 0..BLOCK {
                    let leads = (word[lane] & bit != N::ZERO) & (rank[lane] >= highest[lane]);
                    best[lane] = select(leads, number(fighter), best[lane]);
                    highest[lane] = select(leads, rank[lane], highest[lane]);
                }
            }
            self[into].as_chunks_mut().0[at] = best;
        }
    }

    #[inline(always)]
    pub fn member(&mut self, into: Col, of: Words, before: Col) {
        for at in 0..LANES / BLOCK {
            let (mut member, mut before) = ([number(of.among.start); BLOCK], block(&self[before], at));
            for fighter in of.among.all() {
                let (word, bit) = of.place::<N>(fighter);
                let word = block(&self[word], at);
                for lane in 0..BLOCK {
                    // The last to be reached with nobody left to pass is the member.
                    member[lane] = select(before[lane] == N::ZERO, number(fighter), member[lane]);
                    before[lane] = before[lane].minus((word[lane] & bit != N::ZERO).into());
                }
            }
            self[into].as_chunks_mut().0[at] = member;
        }
    }

    /// Puts each fighter in among those before it, at a random place among those that it ties with.
    #[inline(always)]
    pub fn order(&mut self, into: PerFighter, ranks: PerFighter, mask: Col, room: [Col; 2], chance: &mut Chance) {
        let [ties, place] = room;
        for fighter in into.fighters.all() {
            let (earlier, own) = (into.fighters.start..fighter, &self[ranks.slot(fighter)]);
            let (mut lower, mut tied) = ([N::ZERO; LANES], [N::ONE; LANES]);
            for other in earlier.clone() {
                let other = &self[ranks.slot(other)];
                for lane in 0..LANES {
                    lower[lane] = lower[lane].plus((other[lane] < own[lane]).into());
                    tied[lane] = tied[lane].plus((other[lane] == own[lane]).into());
                }
            }
            self[ties] = tied;
            chance.below(self, place, ties, 0, mask);
            self[place].iter_mut().zip(lower).for_each(|(place, lower)| *place = place.plus(lower));
            for other in earlier.map(|other| into.slot(other)) {
                self.map(other, [other, place, mask], |other, place, mask| {
                    other.plus(select(other >= place, mask, N::ZERO))
                });
            }
            let own = into.slot(fighter);
            self.map(own, [mask, place, own], |mask, place, old| select(mask != N::ZERO, place, old));
        }
    }
}
