//! Operations that look across the fighters of a melee. A group is a column whose digits are its fighters.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::arithmetic::{less, step, unequal};
use super::chance::Chance;
use super::column::{Column, Numbers, Width};
use super::columns::Columns;
use super::plane::{Bits, Plane};
use crate::engine::columns::code::{By, Col, Logic, Members};
use crate::program::PerFighter;

/// Sets the column to 0, with room to count up to this.
#[inline(always)]
fn counter(column: &mut Column, most: usize) -> &mut [Plane] {
    let planes = column.rewrite(Width::of(most as i64));
    planes.fill(*Plane::all(false));
    planes
}

/// Of the numbers of all these columns.
#[inline(always)]
fn width(columns: &[Column]) -> Width {
    columns.iter().fold(Width::TRUTH, |width, column| width.or(column.numbers().width))
}

impl Columns {
    /// The lanes in which the two groups share one of these fighters.
    #[inline(always)]
    pub fn overlap<S: Simd>(&self, simd: S, of: Members, with: Col) -> Bits<S> {
        let (group, with, mut lanes) = (self.numbers(of.group), self.numbers(with), Bits::none(simd));
        for fighter in of.among.all() {
            lanes = lanes | (group.digit(fighter).load(simd) & with.digit(fighter).load(simd));
        }
        lanes
    }

    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, into: Col, whom: Members, how: Logic, mask: Col) {
        std::mem::swap(&mut self.all[into], &mut self.result);
        let planes = self.result.widen(Width::unsigned(whom.among.end));
        let (marked, mask) = (self.all[whom.group].numbers(), self.all[mask].mask());
        for fighter in whom.among.all() {
            let (plane, marked) = (&mut planes[fighter], marked.digit(fighter));
            match how {
                Logic::And => plane.store(plane.load(simd) & (marked.load(simd) | !mask.load(simd))),
                Logic::Or => plane.store(plane.load(simd) | (marked.load(simd) & mask.load(simd))),
                Logic::Without => plane.store(plane.load(simd) & !(marked.load(simd) & mask.load(simd))),
            }
        }
        self.keep_result(into);
    }

    #[simd]
    #[inline(never)]
    pub fn count<S: Simd>(&mut self, simd: S, into: Col, of: Members) {
        let (group, count) = (self.all[of.group].numbers(), counter(&mut self.result, of.among.count()));
        for (counted, fighter) in (1..).zip(of.among.all()) {
            step(simd, &mut count[..Width::of(counted).digits], group.digit(fighter).load(simd), false);
        }
        self.keep_result(into);
    }

    #[simd]
    #[inline(never)]
    pub fn only<S: Simd>(&mut self, simd: S, into: Col, who: Col, fighters: usize) {
        let (who, planes) = (self.all[who].numbers(), self.result.rewrite(Width::unsigned(fighters)));
        let (digits, mut higher) = (who.width.or(Width::of(fighters as i64)).digits, Bits::none(simd));
        for (fighter, plane) in planes.iter_mut().enumerate() {
            let number = Numbers::constant(fighter as i64);
            // Four fighters in a row share all but two digits.
            if fighter % 4 == 0 {
                higher = who.sign().load(simd);
                for place in 2..digits {
                    higher = higher | (who.digit(place).load(simd) ^ number.digit(place).load(simd));
                }
            }
            let first = who.digit(0).load(simd) ^ number.digit(0).load(simd);
            plane.store(!(higher | first | (who.digit(1).load(simd) ^ number.digit(1).load(simd))));
        }
        self.keep_result(into);
    }

    #[simd]
    #[inline(never)]
    pub fn gather<S: Simd>(&mut self, simd: S, into: Col, values: PerFighter, whose: Col) {
        let (columns, whose) = (&self.all[values.slots()], self.all[whose].numbers());
        for (place, plane) in self.result.rewrite(width(columns)).iter_mut().enumerate() {
            let mut digit = Bits::none(simd);
            for (fighter, column) in values.fighters.all().zip(columns) {
                digit = digit | (column.numbers().digit(place).load(simd) & whose.digit(fighter).load(simd));
            }
            plane.store(digit);
        }
        self.keep_result(into);
    }

    #[simd]
    #[inline(never)]
    pub fn scatter<S: Simd>(&mut self, simd: S, values: PerFighter, [whose, value, mask]: [Col; 3]) {
        // The value may be one of those that change.
        let Self { all, room: [copy, _], .. } = self;
        copy.copy(all[value].numbers());
        let value = copy.numbers();
        for (fighter, slot) in values.fighters.all().zip(values.slots()) {
            let lanes = all[whose].numbers().digit(fighter).load(simd) & all[mask].mask().load(simd);
            if !lanes.is_empty() {
                all[slot].assign(simd, &lanes.to_plane(), value);
            }
        }
    }

    /// Narrows the members down to those that are preferred, and takes the earliest.
    #[simd]
    #[inline(never)]
    pub fn pick<S: Simd>(&mut self, simd: S, into: Col, of: Members, by: By) {
        let Self { all, result, room: [candidates, before], .. } = self;
        let candidates = candidates.rewrite(Width::unsigned(of.among.count()));
        for (candidate, fighter) in candidates.iter_mut().zip(of.among.all()) {
            candidate.store(all[of.group].numbers().digit(fighter).load(simd));
        }
        match by {
            By::Earliest => {}
            By::Rank { ranks, is_reversed } => {
                keep_highest(simd, candidates, &all[ranks.narrowed(of.among).slots()], is_reversed);
            }
            By::Place(place) => {
                before.copy(all[place].numbers());
                let before = before.widen(Width::TRUTH);
                for candidate in &mut *candidates {
                    candidate.store(step(simd, before, candidate.load(simd), true));
                }
            }
        }
        let (number, mut found) = (counter(result, of.among.end - 1), Bits::none(simd));
        for (candidate, fighter) in candidates.iter().zip(of.among.all()) {
            let is_earliest = candidate.load(simd) & !found;
            found = found | is_earliest;
            for place in ones(fighter) {
                number[place].store(number[place].load(simd) | is_earliest);
            }
        }
        self.keep_result(into);
    }

    /// Puts each fighter in among those before it, at a random place among those that it ties with.
    #[simd]
    #[inline(never)]
    pub fn order<S: Simd>(&mut self, simd: S, into: PerFighter, ranks: PerFighter, mask: Col, chance: &mut Chance) {
        let Self { all, room: [lower, tied], .. } = self;
        let (ranks, mask) = (&all[ranks.narrowed(into.fighters).slots()], *all[mask].mask());
        let mut places: Vec<Column> = Vec::with_capacity(ranks.len());
        for (count, own) in ranks.iter().enumerate() {
            let (own, one) = (own.numbers(), Numbers::constant(1));
            let unlike = || {
                ranks[..count]
                    .iter()
                    .map(Column::numbers)
                    .filter(|other| own.known().is_none() || own.known() != other.known())
            };
            lower.fill(0);
            tied.fill((1 + count - unlike().count()) as i64);
            for other in unlike() {
                lower.add(simd, one, &less(simd, other, own).to_plane(), false);
                tied.add(simd, one, &(!unequal(simd, other, own)).to_plane(), false);
            }
            let mut place = Column::default();
            chance.below(simd, &mut place, tied.numbers(), &mask);
            place.add(simd, lower.numbers(), &mask, false);
            for other in &mut places {
                let moves_up = !less(simd, other.numbers(), place.numbers());
                step(simd, other.widen(Width::of(count as i64)), moves_up, false);
            }
            places.push(place);
        }
        for (slot, place) in into.slots().zip(places) {
            self.all[slot].assign(simd, &mask, place.numbers());
        }
    }
}

/// The places of a number's digits that are 1.
#[inline(always)]
fn ones(mut number: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = number.trailing_zeros() as usize;
        number &= number.checked_sub(1)?;
        Some(place)
    })
}

/// From the highest digit down, those with a 0 drop out wherever another has a 1.
#[inline(always)]
fn keep_highest<S: Simd>(simd: S, candidates: &mut [Plane], ranks: &[Column], is_reversed: bool) {
    let width = width(ranks);
    for place in (0..width.digits).rev() {
        let wants_zero = is_reversed != (width.is_signed && place + 1 == width.digits);
        let mut anyone = Bits::none(simd);
        for (candidate, rank) in candidates.iter().zip(ranks) {
            let (candidate, digit) = (candidate.load(simd), rank.numbers().digit(place).load(simd));
            anyone = anyone | if wants_zero { candidate & !digit } else { candidate & digit };
        }
        for (candidate, rank) in candidates.iter_mut().zip(ranks) {
            let digit = rank.numbers().digit(place).load(simd);
            candidate.store(candidate.load(simd) & !if wants_zero { anyone & digit } else { anyone & !digit });
        }
    }
}
