//! A number for each lane, as one plane for each binary digit. It has only as many as its numbers now need.

use fearless_simd::Simd;

use super::plane::{Bits, Plane};

#[derive(Clone, Copy)]
pub struct Width {
    pub digits: usize,
    /// If so, the last digit is the sign of two's complement.
    pub is_signed: bool,
}

impl Width {
    pub const TRUTH: Self = Self::unsigned(1);

    pub const fn unsigned(digits: usize) -> Self {
        Self { digits, is_signed: false }
    }

    #[inline(always)]
    pub fn of(number: i64) -> Self {
        let digits = (i64::BITS - (number ^ number >> 63).leading_zeros()) as usize + usize::from(number < 0);
        Self { digits: digits.max(1), is_signed: number < 0 }
    }

    #[inline(always)]
    fn with_sign(self) -> usize {
        self.digits + usize::from(!self.is_signed)
    }

    /// The narrowest that holds the numbers of both.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        let is_signed = self.is_signed | other.is_signed;
        Self { digits: self.with_sign().max(other.with_sign()) - usize::from(!is_signed), is_signed }
    }

    /// If all the digits past these are 0.
    #[inline(always)]
    pub fn cut_to(self, digits: usize) -> Self {
        if digits < self.digits { Self::unsigned(digits) } else { self }
    }

    /// For the lesser of a number of each.
    #[inline(always)]
    pub fn of_least(self, other: Self) -> Self {
        if self.is_signed | other.is_signed { self.or(other) } else { Self::unsigned(self.digits.min(other.digits)) }
    }

    #[inline(always)]
    pub fn of_greatest(self, other: Self) -> Self {
        let both = self.or(other);
        if self.is_signed == other.is_signed { both } else { Self::unsigned(both.digits - 1) }
    }

    #[inline(always)]
    pub fn overflows(self) -> bool {
        self.with_sign() > i64::BITS as usize
    }
}

/// What a column holds.
#[derive(Clone, Copy)]
pub struct Numbers<'c> {
    /// There are none if every lane holds `constant`, which is otherwise 0.
    planes: &'c [Plane],
    constant: i64,
    pub width: Width,
}

impl<'c> Numbers<'c> {
    #[inline(always)]
    pub fn constant(constant: i64) -> Self {
        Self { planes: &[], constant, width: Width::of(constant) }
    }

    #[inline(always)]
    pub fn new(planes: &'c [Plane], width: Width) -> Self {
        Self { planes, constant: 0, width }
    }

    #[inline(always)]
    pub fn unsigned(planes: &'c [Plane]) -> Self {
        Self::new(planes, Width::unsigned(planes.len()))
    }

    #[inline(always)]
    pub fn known(self) -> Option<i64> {
        self.planes.is_empty().then_some(self.constant)
    }

    /// At any place, however far past the width.
    #[inline(always)]
    pub fn digit(self, place: usize) -> &'c Plane {
        match (self.planes.get(place), self.planes.last()) {
            (Some(plane), _) => plane,
            (_, Some(sign)) if self.width.is_signed => sign,
            _ => Plane::all(self.constant >> place.min(63) & 1 == 1),
        }
    }

    /// The digit, if it is plainly the same in every lane.
    #[inline(always)]
    pub fn known_digit(self, place: usize) -> Option<bool> {
        let is_known = self.planes.is_empty() || (place >= self.planes.len() && !self.width.is_signed);
        is_known.then_some(self.constant >> place.min(63) & 1 == 1)
    }

    /// So many times, rounding down.
    #[inline(always)]
    pub fn halved(self, times: usize) -> Self {
        let dropped = times.min(self.planes.len().saturating_sub(self.width.is_signed.into()));
        match &self.planes[dropped..] {
            [] => Self::constant(self.constant >> times),
            planes => Self::new(planes, Width { digits: planes.len(), ..self.width }),
        }
    }

    /// The lanes whose numbers are negative.
    #[inline(always)]
    pub fn sign(self) -> &'c Plane {
        self.planes.last().filter(|_| self.width.is_signed).unwrap_or(Plane::all(self.constant < 0))
    }

    #[inline(always)]
    pub fn at(self, lane: usize) -> i64 {
        let Some((last, lower)) = self.planes.split_last() else { return self.constant };
        let highest = i64::from(last.has(lane));
        let highest = if self.width.is_signed { -highest } else { highest };
        lower.iter().rev().fold(highest, |number, plane| number << 1 | i64::from(plane.has(lane)))
    }
}

/// Boxed, since swapping a pointer is much quicker than swapping what has just been written.
#[derive(Clone, Default)]
pub struct Column(Box<Contents>);

#[derive(Clone)]
struct Contents {
    /// Only the first `in_use` hold anything, and the others save allocating again.
    /// But even a constant has its lowest digit in the very first, so that a mask is quick to find.
    planes: Vec<Plane>,
    in_use: usize,
    constant: i64,
    width: Width,
}

impl Default for Contents {
    fn default() -> Self {
        Self { planes: vec![*Plane::all(false)], in_use: 0, constant: 0, width: Width::TRUTH }
    }
}

impl Column {
    #[inline(always)]
    pub fn numbers(&self) -> Numbers<'_> {
        Numbers { planes: &self.0.planes[..self.0.in_use], constant: self.0.constant, width: self.0.width }
    }

    /// Of a column that holds only 0 and 1.
    #[inline(always)]
    pub fn mask(&self) -> &Plane {
        &self.0.planes[0]
    }

    #[inline(always)]
    pub fn set_mask<S: Simd>(&mut self, lanes: Bits<S>) {
        (self.0.in_use, self.0.constant, self.0.width) = (1, 0, Width::TRUTH);
        self.0.planes[0].store(lanes);
    }

    #[inline(always)]
    pub fn fill(&mut self, constant: i64) {
        (self.0.in_use, self.0.constant, self.0.width) = (0, constant, Width::of(constant));
        self.0.planes[0] = *Plane::all(constant & 1 == 1);
    }

    /// Gives it this width, and returns its planes to be written. Those that it had are as they were.
    #[inline(always)]
    pub fn rewrite(&mut self, width: Width) -> &mut [Plane] {
        if self.0.planes.len() < width.digits {
            self.allocate(width.digits);
        }
        (self.0.in_use, self.0.constant, self.0.width) = (width.digits, 0, width);
        &mut self.0.planes[..width.digits]
    }

    #[cold]
    fn allocate(&mut self, planes: usize) {
        self.0.planes.resize(planes, *Plane::all(false));
    }

    /// Keeps its numbers, makes room for others of this width, and returns its planes.
    #[inline(always)]
    pub fn widen(&mut self, width: Width) -> &mut [Plane] {
        let (old, in_use, constant) = (self.0.width, self.0.in_use, self.0.constant);
        let planes = self.rewrite(old.or(width));
        for place in in_use..planes.len() {
            match old.is_signed && in_use > 0 {
                true => planes.copy_within(place - 1..place, place),
                false => planes[place] = *Numbers::constant(constant).digit(place),
            }
        }
        planes
    }

    pub fn set(&mut self, lane: usize, number: i64) {
        for (place, plane) in self.widen(Width::of(number)).iter_mut().enumerate() {
            plane.set(lane, number >> place.min(63) & 1 == 1);
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, from: Numbers<'_>) {
        if let Some(constant) = from.known() {
            return self.fill(constant);
        }
        for (plane, from) in self.rewrite(from.width).iter_mut().zip(from.planes) {
            *plane = *from;
        }
    }

    /// The first where `when` is set, and the second elsewhere. `width` is enough for that.
    #[inline(always)]
    pub fn select<S: Simd>(&mut self, simd: S, when: &Plane, [first, second]: [Numbers<'_>; 2], width: Width) {
        let (planes, when) = (self.rewrite(width), when.load(simd));
        for (place, plane) in planes.iter_mut().enumerate() {
            let (one, other) = (first.digit(place), second.digit(place));
            match (first.known_digit(place), second.known_digit(place)) {
                (Some(false), _) => plane.store(other.load(simd) & !when),
                (Some(true), _) => plane.store(other.load(simd) | when),
                _ => plane.store(when.select(one.load(simd), other.load(simd))),
            }
        }
    }

    /// Changes just these lanes.
    #[inline(always)]
    pub fn assign<S: Simd>(&mut self, simd: S, lanes: &Plane, value: Numbers<'_>) {
        let (planes, lanes) = (self.widen(value.width), lanes.load(simd));
        for (place, plane) in planes.iter_mut().enumerate() {
            match value.known_digit(place) {
                Some(false) => plane.store(plane.load(simd) & !lanes),
                Some(true) => plane.store(plane.load(simd) | lanes),
                None => plane.store(lanes.select(value.digit(place).load(simd), plane.load(simd))),
            }
        }
    }

    /// Drops the digits that no lane needs.
    #[inline(always)]
    pub fn trim<S: Simd>(&mut self, simd: S) {
        let (mut planes, mut is_signed) = (&self.0.planes[..self.0.in_use], self.0.width.is_signed);
        while is_signed
            && let [.., below, last] = planes
            && (below.load(simd) ^ last.load(simd)).is_empty()
        {
            planes = &planes[..planes.len() - 1];
        }
        while let [lower @ .., last] = planes
            && !lower.is_empty()
            && last.load(simd).is_empty()
        {
            (planes, is_signed) = (lower, false);
        }
        (self.0.in_use, self.0.width) = (planes.len(), Width { digits: planes.len(), is_signed });
    }
}
