//! Comparing and working out numbers, digit by digit for all the lanes at once. No result overflows: it is made wider.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::column::{Column, Numbers, Width};
use super::plane::{Bits, Plane};
use crate::dice::Comparison;

/// The lanes in which it holds.
#[inline(always)]
pub fn compare<S: Simd>(simd: S, comparison: Comparison, left: Numbers<'_>, right: Numbers<'_>) -> Bits<S> {
    use Comparison::*;
    let (left, right) = if matches!(comparison, Greater | AtMost) { (right, left) } else { (left, right) };
    let lanes =
        if matches!(comparison, Equal | Unequal) { unequal(simd, left, right) } else { less(simd, left, right) };
    if matches!(comparison, Less | Greater | Unequal) { lanes } else { !lanes }
}

#[inline(always)]
pub fn less<S: Simd>(simd: S, left: Numbers<'_>, right: Numbers<'_>) -> Bits<S> {
    if let Some(limit) = right.known() {
        return !at_least(simd, left, limit);
    }
    if let Some(least) = left.known().and_then(|left| left.checked_add(1)) {
        return at_least(simd, right, least);
    }
    let (width, mut is_less) = (left.width.or(right.width), Bits::none(simd));
    for place in 0..width.digits {
        let (own, other) = (left.digit(place), right.digit(place));
        // The highest digit that differs decides, and a sign counts the other way.
        let (own, other) = if width.is_signed && place + 1 == width.digits { (other, own) } else { (own, other) };
        let other = other.load(simd);
        is_less = (own.load(simd) ^ other).select(other, is_less);
    }
    is_less
}

#[inline(always)]
fn at_least<S: Simd>(simd: S, numbers: Numbers<'_>, least: i64) -> Bits<S> {
    if least > 0 && Width::of(least).digits > numbers.width.digits {
        return Bits::none(simd);
    }
    let (width, mut reaches) = (numbers.width.or(Width::of(least)), !Bits::none(simd));
    let digits = width.digits - usize::from(width.is_signed);
    for place in least.trailing_zeros() as usize..digits {
        let digit = numbers.digit(place);
        reaches = if least >> place & 1 == 1 { reaches & digit.load(simd) } else { reaches | digit.load(simd) };
    }
    match width.is_signed {
        false => reaches,
        true if least < 0 => reaches | !numbers.sign().load(simd),
        true => reaches & !numbers.sign().load(simd),
    }
}

#[inline(always)]
pub fn unequal<S: Simd>(simd: S, left: Numbers<'_>, right: Numbers<'_>) -> Bits<S> {
    let mut differs = Bits::none(simd);
    for place in 0..left.width.or(right.width).digits {
        let digit = left.digit(place);
        differs = match right.known_digit(place) {
            Some(false) => differs | digit.load(simd),
            Some(true) => differs | !digit.load(simd),
            None => differs | (digit.load(simd) ^ right.digit(place).load(simd)),
        };
    }
    differs
}

#[inline(always)]
fn add_digits<S: Simd, const SUBTRACTS: bool>(digit: u64x8<S>, amount: u64x8<S>, carry: &mut u64x8<S>) -> u64x8<S> {
    let (differs, carried) = (digit ^ amount, *carry);
    let unlike = (amount ^ carried) & differs;
    *carry = unlike ^ if SUBTRACTS { carried } else { amount };
    differs ^ carried
}

/// Adds to some digits, or subtracts from them, in the lanes of the mask. Returns the carry or the borrow that is left.
#[inline(always)]
fn accumulate<S: Simd, const SUBTRACTS: bool>(
    simd: S,
    planes: &mut [Plane],
    amount: Numbers<'_>,
    mask: &Plane,
) -> Bits<S> {
    let mut carry = Bits::none(simd);
    let lowest = amount.known().map_or(0, |amount| amount.trailing_zeros() as usize);
    let (lower, higher) =
        planes.split_at_mut(planes.len().min(if amount.width.is_signed { usize::MAX } else { amount.width.digits }));
    for (place, plane) in lower.iter_mut().enumerate().skip(lowest) {
        let digit = amount.digit(place);
        // One part at a time, since all of them would not fit in the registers.
        for (part, carry) in carry.0.iter_mut().enumerate() {
            let amount = digit.part(simd, part) & mask.part(simd, part);
            add_digits::<S, SUBTRACTS>(plane.part(simd, part), amount, carry).store_array(&mut plane.0[part]);
        }
    }
    step(simd, higher, carry, SUBTRACTS)
}

/// Adds or subtracts 1 in some lanes, and returns those that wrap round.
#[inline(always)]
pub fn step<S: Simd>(simd: S, planes: &mut [Plane], mut lanes: Bits<S>, subtracts: bool) -> Bits<S> {
    for plane in planes {
        for (part, lanes) in lanes.0.iter_mut().enumerate() {
            let old = plane.part(simd, part);
            let new = old ^ *lanes;
            new.store_array(&mut plane.0[part]);
            *lanes &= if subtracts { new } else { old };
        }
    }
    lanes
}

/// Long division, by numbers above 0. It leaves the remainders in `planes`, and gives each digit of the quotients to `found`.
#[inline(always)]
pub fn reduce<S: Simd>(simd: S, planes: &mut [Plane], by: Numbers<'_>, mut found: impl FnMut(usize, &Plane)) {
    let too_high = by.known().map_or(0, |_| by.width.digits - 1);
    for place in (0..planes.len().saturating_sub(too_high)).rev() {
        let end = planes.len().min(place + by.width.digits + 1);
        let fits = (!less(simd, Numbers::unsigned(&planes[place..end]), by)).to_plane();
        accumulate::<S, true>(simd, &mut planes[place..end], by, &fits);
        found(place, &fits);
    }
}

impl Column {
    /// Adds or subtracts the second in the lanes of the mask, and takes the first as it is elsewhere.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, [left, right]: [Numbers<'_>; 2], mask: &Plane, subtracts: bool) {
        self.copy(left);
        self.add(simd, right, mask, subtracts);
    }

    /// Adds or subtracts in the lanes of the mask. It takes another digit only if some lane needs it.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, amount: Numbers<'_>, mask: &Plane, subtracts: bool) {
        match subtracts {
            true => self.change::<S, true>(simd, amount, mask),
            false => self.change::<S, false>(simd, amount, mask),
        }
    }

    #[simd]
    #[inline(never)]
    fn change<S: Simd, const SUBTRACTS: bool>(&mut self, simd: S, amount: Numbers<'_>, mask: &Plane) {
        let width = self.numbers().width.or(amount.width);
        let (planes, sign) = self.widen(width).split_at_mut(width.digits - usize::from(width.is_signed));
        let mut overflows = accumulate::<S, SUBTRACTS>(simd, planes, amount, mask);
        if let [sign] = sign {
            for (part, carry) in overflows.0.iter_mut().enumerate() {
                let (old, amount) = (sign.part(simd, part), amount.sign().part(simd, part) & mask.part(simd, part));
                (old ^ amount ^ *carry).store_array(&mut sign.0[part]);
                *carry = (amount ^ *carry) & (old ^ if SUBTRACTS { amount } else { *carry });
            }
        }
        if !overflows.is_empty() {
            let next = overflows ^ self.numbers().sign().load(simd);
            self.rewrite(Width { digits: width.digits + 1, is_signed: width.is_signed | SUBTRACTS })[width.digits]
                .store(next);
        }
    }

    #[simd]
    #[inline(never)]
    pub fn multiply<S: Simd>(&mut self, simd: S, left: Numbers<'_>, right: Numbers<'_>) {
        let is_signed = left.width.is_signed | right.width.is_signed;
        let planes = self.rewrite(Width { digits: left.width.digits + right.width.digits, is_signed });
        planes.fill(*Plane::all(false));
        for place in (0..right.width.digits).filter(|place| right.known().is_none_or(|known| known >> place & 1 == 1)) {
            match right.width.is_signed && place + 1 == right.width.digits {
                true => accumulate::<S, true>(simd, &mut planes[place..], left, right.digit(place)),
                false => accumulate::<S, false>(simd, &mut planes[place..], left, right.digit(place)),
            };
        }
        self.trim(simd);
    }

    /// Rounds down, and writes over `room`. A lane whose divisor is not above 0 may get any number.
    #[simd]
    #[inline(never)]
    pub fn divide<S: Simd>(&mut self, simd: S, number: Numbers<'_>, by: Numbers<'_>, room: &mut Self) {
        let quotient = self.rewrite(number.width);
        // For a negative `n`, `⌊n / d⌋` is `!(!n / d)`.
        let rest = room.rewrite(Width::unsigned(number.width.digits - usize::from(number.width.is_signed)));
        for (place, plane) in rest.iter_mut().enumerate() {
            plane.store(number.digit(place).load(simd) ^ number.sign().load(simd));
        }
        quotient.fill(*number.sign());
        reduce(simd, rest, by, |place, digit| quotient[place].store(digit.load(simd) ^ number.sign().load(simd)));
        self.trim(simd);
    }
}
