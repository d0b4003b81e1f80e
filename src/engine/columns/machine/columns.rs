//! All the columns, and the language's arithmetic on them.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::arithmetic::{less, unequal};
use super::by_lane::{ByLane, Unpacked};
use super::column::{Column, Numbers};
use super::plane::{Bits, Plane};
use crate::engine::columns::code::Col;
use crate::program::{Arithmetic, RuntimeError, Site};

/// A sum of numbers with fewer digits cannot overflow, so its parts need not be kept for the error.
const SMALL: usize = 62;

pub struct Columns {
    pub all: Vec<Column>,
    /// A result is written here and swapped into place, so that it may replace one of its own parts.
    pub result: Column,
    /// Any operation may write over these.
    pub room: [Column; 2],
    unpacked: Unpacked,
}

impl Columns {
    pub fn new(count: usize) -> Self {
        let (all, unpacked) = (vec![Column::default(); count], Unpacked::new(count));
        Self { all, result: Column::default(), room: Default::default(), unpacked }
    }

    /// For going through these lanes one at a time.
    #[inline(always)]
    pub fn by_lane(&mut self, lanes: &Plane) -> ByLane<'_> {
        ByLane::new(&mut self.all, &mut self.unpacked, lanes)
    }

    #[inline(always)]
    pub fn numbers(&self, column: Col) -> Numbers<'_> {
        self.all[column].numbers()
    }

    #[inline(always)]
    pub fn mask(&self, column: Col) -> &Plane {
        self.all[column].mask()
    }

    #[inline(always)]
    pub fn set_mask<S: Simd>(&mut self, column: Col, lanes: Bits<S>) {
        self.all[column].set_mask(lanes);
    }

    #[inline(always)]
    pub fn keep_result(&mut self, into: Col) {
        std::mem::swap(&mut self.all[into], &mut self.result);
    }

    /// Takes from `waiting` its first lane, with all the others that have the same numbers in these columns.
    #[simd]
    #[inline(never)]
    pub fn take_alike<S: Simd>(&self, simd: S, waiting: &mut Plane, parts: &[Col]) -> Option<(usize, Plane)> {
        let (first, mut differs) = (waiting.first_lane()?, Bits::none(simd));
        for numbers in parts.iter().map(|&part| self.numbers(part)).filter(|numbers| numbers.known().is_none()) {
            differs = differs | unequal(simd, numbers, Numbers::constant(numbers.at(first)));
        }
        let alike = (waiting.load(simd) & !differs).to_plane();
        waiting.store(waiting.load(simd) & differs);
        Some((first, alike))
    }

    /// For what planes cannot do. `each` is given one lane, and answers for all that have the same `parts`.
    #[inline(always)]
    pub fn by_value<S: Simd>(
        &mut self,
        simd: S,
        [into, mask]: [Col; 2],
        parts: &[Col],
        each: impl Fn(&Self, usize) -> Result<i64, RuntimeError>,
    ) -> Result<(), RuntimeError> {
        let mut waiting = *self.mask(mask);
        self.result.copy(self.all[parts[0]].numbers());
        while let Some((first, alike)) = self.take_alike(simd, &mut waiting, parts) {
            let number = each(self, first)?;
            self.result.assign(simd, &alike, Numbers::constant(number));
        }
        self.result.trim(simd);
        self.keep_result(into);
        Ok(())
    }

    #[inline(always)]
    pub fn arithmetic<S: Simd>(
        &mut self,
        simd: S,
        operator: Arithmetic,
        [into, left, right, mask]: [Col; 4],
        site: Site,
    ) -> Result<(), RuntimeError> {
        let (subtracts, is_sum) =
            (operator == Arithmetic::Subtract, matches!(operator, Arithmetic::Add | Arithmetic::Subtract));
        let is_small = self.numbers(left).width.digits.max(self.numbers(right).width.digits) < SMALL;
        if is_sum && is_small && into == left && into != right && into != mask {
            std::mem::swap(&mut self.all[into], &mut self.result);
            self.result.add(simd, self.all[right].numbers(), self.all[mask].mask(), subtracts);
            self.keep_result(into);
            return Ok(());
        }
        let Self { all, result, room, .. } = self;
        let (a, b, lanes) = (all[left].numbers(), all[right].numbers(), all[mask].mask());
        let mut is_done = true;
        match operator {
            Arithmetic::Add | Arithmetic::Subtract => result.sum(simd, [a, b], lanes, subtracts),
            Arithmetic::Multiply => result.multiply(simd, a, b),
            Arithmetic::Min => result.select(simd, &less(simd, b, a).to_plane(), [b, a], a.width.of_least(b.width)),
            Arithmetic::Max => result.select(simd, &less(simd, a, b).to_plane(), [b, a], a.width.of_greatest(b.width)),
            Arithmetic::Divide
                if let Some(by @ 1..) = b.known()
                    && by.count_ones() == 1 =>
            {
                result.copy(a.halved(by.ilog2() as usize))
            }
            Arithmetic::Divide | Arithmetic::DivideUp | Arithmetic::Remainder => {
                is_done = self.divide(simd, operator, [left, right, mask]);
            }
            Arithmetic::Distance => {
                let ([higher, lower], is_less) = (room, &less(simd, a, b).to_plane());
                higher.select(simd, is_less, [b, a], a.width.of_greatest(b.width));
                lower.select(simd, is_less, [a, b], a.width.of_least(b.width));
                result.sum(simd, [higher.numbers(), lower.numbers()], lanes, true);
            }
            Arithmetic::Gcd | Arithmetic::Ratio => is_done = false,
        }
        if is_done && !self.result.numbers().width.overflows() {
            self.keep_result(into);
            return Ok(());
        }
        self.arithmetic_by_value(simd, operator, [into, left, right, mask], site)
    }

    /// It also finds the errors.
    #[simd]
    #[inline(never)]
    fn arithmetic_by_value<S: Simd>(
        &mut self,
        simd: S,
        operator: Arithmetic,
        columns: [Col; 4],
        site: Site,
    ) -> Result<(), RuntimeError> {
        let [into, left, right, mask] = columns;
        self.by_value(simd, [into, mask], &[left, right], |this, lane| {
            operator.apply(this.numbers(left).at(lane), this.numbers(right).at(lane)).map_err(|cause| cause.at(site))
        })
    }

    /// Leaves the result, unless a divisor in the mask is not above 0.
    #[simd]
    #[inline(never)]
    fn divide<S: Simd>(&mut self, simd: S, operator: Arithmetic, columns: [Col; 3]) -> bool {
        let Self { all, result, room: [one, other], .. } = self;
        let ([number, by, mask], everywhere) = (columns.map(|column| all[column].numbers()), Plane::all(true));
        if !(less(simd, by, Numbers::constant(1)) & mask.digit(0).load(simd)).is_empty() {
            return false;
        }
        match operator {
            Arithmetic::Divide => result.divide(simd, number, by, one),
            Arithmetic::DivideUp => {
                one.sum(simd, [Numbers::constant(0), number], everywhere, true);
                other.divide(simd, one.numbers(), by, result);
                result.sum(simd, [Numbers::constant(0), other.numbers()], everywhere, true);
            }
            _ => {
                one.divide(simd, number, by, other);
                other.multiply(simd, one.numbers(), by);
                result.sum(simd, [number, other.numbers()], everywhere, true);
            }
        }
        true
    }
}
