//! The loop over operations, and those that work out numbers.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::board::OnBoard;
use super::chance::Chance;
use super::columns::{Columns, LaneError, narrowed, select};
use super::lane::Lane;
use crate::engine::columns::code::{Bitwise, Code, Col, Op, Test};
use crate::limits;
use crate::program::{Arithmetic, Program, RuleSet, Site};
use crate::vectors;

pub struct Machine<N> {
    pub columns: Columns<N>,
    pub fired: RuleSet,
    chance: Chance,
    on_board: Option<OnBoard>,
}

impl<N: Lane> Machine<N> {
    pub fn new(program: &Program, code: &Code<'_>, mut rng: Pcg64Mcg) -> Result<Self, LaneError> {
        let numbers = code.constants.iter().map(|(_, number)| number).chain(&code.extremes);
        numbers.copied().try_for_each(|number| narrowed::<N>(number).map(drop))?;
        let mut columns = Columns::new(code.columns);
        for &(column, number) in &code.constants {
            columns.fix(column, narrowed(number)?);
        }
        let on_board = program.bodies.as_ref().map(|bodies| OnBoard::new(bodies, Pcg64Mcg::from_rng(&mut rng)));
        Ok(Self { columns, on_board, fired: RuleSet::default(), chance: Chance::new(program.rolls.len(), rng) })
    }

    #[inline(never)]
    pub fn run(&mut self, ops: &[Op<'_>]) -> Result<(), LaneError> {
        vectors::widened(
            #[inline(always)]
            || self.run_as_it_is(ops),
        )
    }

    #[inline(always)]
    fn run_as_it_is(&mut self, ops: &[Op<'_>]) -> Result<(), LaneError> {
        let Self { columns, chance, fired, on_board } = self;
        let (mut at, mut work) = (0, 0);
        while let Some(op) = ops.get(at) {
            at += 1;

            match *op {
                Op::Copy { into, from } => columns.map(into, [from; 3], |number, _, _| number),
                Op::Arithmetic { operator, into, parts, mask, site } => {
                    columns.arithmetic(operator, into, parts, mask, site)?
                }
                Op::Divide { operator, into, number, by } => columns.divide(operator, into, number, narrowed(by)?),
                Op::Test { test, into, parts, mask } => columns.test(test, into, parts, mask),
                Op::Select { into, when, parts: [a, b] } => {
                    columns.map(into, [when, a, b], |when, a, b| select(when != N::ZERO, a, b))
                }
                Op::Bitwise { how, into, parts } => columns.bitwise(how, into, parts),
                Op::Mark { into, bits, is_in: true, mask } => {
                    columns.map(into, [into, bits, mask], |a, b, mask| a | masked(b, mask))
                }
                Op::Mark { into, bits, is_in: false, mask } => {
                    columns.map(into, [into, bits, mask], |a, b, mask| a & !masked(b, mask))
                }
                Op::Item { into, ref list, index, mask } => {
                    columns.one_by_one(into, mask, |columns, lane| Ok(list[columns.at(index, lane) as usize - 1]))?;
                }
                Op::Bit { into, who, word } => columns.bit(into, who, word),
                Op::Gather { .. }
                | Op::Scatter { .. }
                | Op::Passing { .. }
                | Op::Highest { .. }
                | Op::Member { .. } => columns.across_fighters(op)?,
                Op::Order { into, ranks, mask, room } => columns.order(into, ranks, mask, room, chance),
                Op::Dice { into, count, sides } => chance.dice(&mut columns[into], count, sides),
                Op::Below { into, bound, mask } => chance.below(columns, into, bound, mask),
                Op::Roll(ref roll) => work += chance.roll(columns, roll)?,
                Op::Read { into, holder, ref reading, mask } => chance.read(columns, into, holder, reading, mask)?,
                Op::Decide { decision, mask } => chance.decide(columns, decision, mask)?,
                Op::Relation { into, relation, ref board, ref parts, mask } => {
                    columns.relate(into, relation, board, parts, mask)?
                }
                Op::Board { op, bodies, ref standing, mask } => {
                    on_board.as_mut().expect("a fight on a board").apply(columns, op, bodies, standing, mask)?
                }
                Op::Fail { mask, cause, parts: [a, b], site } => {
                    if let Some(lane) = columns.first_lane(mask) {
                        return Err(cause(columns.at(a, lane), columns.at(b, lane)).at(site).into());
                    }
                }
                Op::Fired { rule, mask } => {
                    if !fired.contains(rule) && columns.has_lanes(mask) {
                        fired.insert(rule);
                    }
                }
                Op::Skip { over, mask } => at += if columns.has_lanes(mask) { 0 } else { over },
                Op::Head { .. } | Op::End => {}
                Op::Again { back, steps } => {
                    (at, work) = (at - back - 1, work + steps);
                    if work > limits::STEPS {
                        return Err(LaneError::TooLong);
                    }
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn masked<N: Lane>(number: N, mask: N) -> N {
    number & N::ZERO.minus(mask)
}

impl<N: Lane> Columns<N> {
    /// A sum has overflowed if its sign differs from both its parts'. What fails here, and what registers
    /// cannot do, is worked out in 64 bits, which finds either an error or a need for wider lanes.
    #[inline(always)]
    pub fn arithmetic(
        &mut self,
        operator: Arithmetic,
        into: Col,
        [left, right]: [Col; 2],
        mask: Col,
        site: Site,
    ) -> Result<(), LaneError> {
        let from = [left, right, mask];
        let is_done = match operator {
            Arithmetic::Add => self.checked_map(into, from, |a, b, mask| {
                let b = masked(b, mask);
                (a.plus(b), (a ^ a.plus(b)) & (b ^ a.plus(b)))
            }),
            Arithmetic::Subtract => self.checked_map(into, from, |a, b, mask| {
                let b = masked(b, mask);
                (a.minus(b), (a ^ b) & (a ^ a.minus(b)))
            }),
            Arithmetic::Multiply => self.checked_map(into, from, |a, b, mask| {
                let (product, has_wrapped) = a.times(select(mask != N::ZERO, b, N::ONE));
                (product, N::ZERO.minus(has_wrapped.into()))
            }),
            Arithmetic::Min => {
                self.checked_map(into, from, |a, b, mask| (select(mask != N::ZERO, a.min(b), a), N::ZERO))
            }
            Arithmetic::Max => {
                self.checked_map(into, from, |a, b, mask| (select(mask != N::ZERO, a.max(b), a), N::ZERO))
            }
            _ => false,
        };
        if is_done { Ok(()) } else { self.arithmetic_one_by_one(operator, into, from, site) }
    }

    fn arithmetic_one_by_one(
        &mut self,
        operator: Arithmetic,
        into: Col,
        [left, right, mask]: [Col; 3],
        site: Site,
    ) -> Result<(), LaneError> {
        let (parts, lanes) = ([self[left], self[right]], self.lanes(mask));
        self[into] = parts[0];
        for lane in lanes {
            let result = operator.apply(parts[0][lane].into(), parts[1][lane].into());
            self[into][lane] = narrowed(result.map_err(|cause| cause.at(site))?)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn divide(&mut self, operator: Arithmetic, into: Col, number: Col, by: N) {
        let (from, quotient) = ([number; 3], by.as_divisor());
        let remainder = |number: N| number.minus(quotient(number).times(by).0);
        match operator {
            Arithmetic::Divide => self.map(into, from, |number, _, _| quotient(number)),
            Arithmetic::DivideUp => {
                self.map(into, from, |number, _, _| quotient(number).plus((remainder(number) != N::ZERO).into()))
            }
            _ => self.map(into, from, |number, _, _| remainder(number)),
        }
    }

    #[inline(always)]
    fn test(&mut self, test: Test, into: Col, [left, right]: [Col; 2], mask: Col) {
        let from = [left, right, mask];
        match test {
            Test::Less => self.map(into, from, |a, b, mask| select(a < b, mask, N::ZERO)),
            Test::AtMost => self.map(into, from, |a, b, mask| select(a <= b, mask, N::ZERO)),
            Test::Greater => self.map(into, from, |a, b, mask| select(a > b, mask, N::ZERO)),
            Test::AtLeast => self.map(into, from, |a, b, mask| select(a >= b, mask, N::ZERO)),
            Test::Equal => self.map(into, from, |a, b, mask| select(a == b, mask, N::ZERO)),
            Test::Unequal => self.map(into, from, |a, b, mask| select(a != b, mask, N::ZERO)),
            Test::Overlap => self.map(into, from, |a, b, mask| select(a & b != N::ZERO, mask, N::ZERO)),
        }
    }

    #[inline(always)]
    fn bitwise(&mut self, how: Bitwise, into: Col, [left, right]: [Col; 2]) {
        let from = [left, right, right];
        match how {
            Bitwise::And => self.map(into, from, |a, b, _| a & b),
            Bitwise::Or => self.map(into, from, |a, b, _| a | b),
            Bitwise::Xor => self.map(into, from, |a, b, _| a ^ b),
            Bitwise::Without => self.map(into, from, |a, b, _| a & !b),
            Bitwise::Ones => self.map(into, from, |a, b, _| b.plus(a.ones())),
            Bitwise::Lowest => self.map(into, from, |a, b, _| b.plus((a.minus(N::ONE) & !a).ones())),
        }
    }
}
