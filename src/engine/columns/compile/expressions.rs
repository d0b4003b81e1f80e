//! Expressions. Each is worked out under a mask, so that only a fight that reaches it can error.

use super::builder::Builder;
use crate::board::{Diagonal, Relation};
use crate::dice::Comparison;
use crate::engine::columns::code::{Col, Op};
use crate::limits;
use crate::program::{Arithmetic, ErrorCause, Expr, Site};

/// A longer list of constants is looked up only at the places that some lane asks for.
const SHORT_LIST: usize = 12;

impl Builder<'_> {
    /// Lanes outside the mask may get any value.
    pub fn value(&mut self, expr: &Expr, mask: Col) -> Col {
        match expr {
            Expr::Number(number) => self.constant(*number),
            Expr::Slot(slot) => self.slot(*slot),
            Expr::Of(values, who) => self.of_fighter(*values, *who),
            Expr::Count(group) => self.count(*group),
            Expr::Has(..) | Expr::Compare(..) => self.holds(expr, mask),
            Expr::Arithmetic(operator, parts, site) => {
                let parts = parts.each_ref().map(|part| self.value(part, mask));
                self.arithmetic(*operator, parts, mask, *site)
            }
            Expr::Choose(arms) => {
                let mut chosen = None;
                self.each_arm(arms, mask, |this, value, when| {
                    let value = this.value(value, when);
                    let select = |other: Col| this.fresh(|into| Op::Select { into, when, parts: [value, other] });
                    chosen = Some(chosen.map_or(value, select));
                });
                chosen.unwrap_or(mask)
            }
            Expr::Clamp(parts, site) => {
                let [value, low, high] = parts.each_ref().map(|part| self.value(part, mask));
                let is_backward = self.compare(Comparison::Greater, [low, high], mask);
                self.fail(is_backward, ErrorCause::BackwardClamp, [low, high], *site);
                let raised = self.arithmetic(Arithmetic::Max, [value, low], mask, *site);
                self.arithmetic(Arithmetic::Min, [raised, high], mask, *site)
            }
            Expr::Index(list, index, site) => self.item(list, index, mask, *site),
            Expr::Read(holder, reading) => {
                let Ok(reading) = reading.try_map(|number| Ok::<_, std::convert::Infallible>(self.value(number, mask)));
                self.fresh(|into| Op::Read { into, holder: *holder, reading, mask })
            }
            Expr::Relation(relation, board, parts) => {
                let parts: Box<[Col]> = parts.iter().map(|part| self.value(part, mask)).collect();
                match *relation {
                    Relation::Distance => self.distance(board.diagonal, &parts, mask),
                    relation => self.fresh(|into| Op::Relation { into, relation, board: board.clone(), parts, mask }),
                }
            }
            Expr::Tokens(count, site) => {
                let count = self.value(count, mask);
                let is_bad = self.outside(count, [0, limits::TOKENS], mask);
                self.fail(is_bad, |count, _| ErrorCause::Tokens(count), [count; 2], *site);
                count
            }
            Expr::Refusal(site) => {
                self.fail(mask, |_, _| ErrorCause::Refused, [mask; 2], *site);
                mask
            }
        }
    }

    /// The lanes of the mask in which it is not 0.
    pub fn holds(&mut self, condition: &Expr, mask: Col) -> Col {
        match condition {
            Expr::Compare(comparison, parts) => self.comparison(*comparison, parts, mask),
            Expr::Has(group, who) => self.has(*group, *who, mask),
            Expr::Count(group) => self.has_anyone(*group, mask),
            Expr::Choose(arms) => {
                let mut lanes = self.constant(0);
                self.each_arm(arms, mask, |this, value, taken| {
                    let more = this.holds(value, taken);
                    lanes = this.either(lanes, more);
                });
                lanes
            }
            _ => {
                let parts = [self.value(condition, mask), self.constant(0)];
                self.compare(Comparison::Unequal, parts, mask)
            }
        }
    }

    /// `visit` is given the value of each arm that some lane may take, and those lanes.
    fn each_arm(&mut self, arms: &[[Expr; 2]], mut untried: Col, mut visit: impl FnMut(&mut Self, &Expr, Col)) {
        for [condition, value] in arms {
            if self.is_empty(untried) {
                return;
            }
            let taken;
            [taken, untried] = match (condition, value) {
                // This is how `and` is written, and it seldom needs the lanes that take the arm.
                (Expr::Compare(comparison, parts), Expr::Number(0)) => {
                    let passing = self.comparison(comparison.negated(), parts, untried);
                    [self.rest(untried, passing), passing]
                }
                _ => self.divided(condition, untried),
            };
            if !self.is_empty(taken) {
                visit(self, value, taken);
            }
        }
    }

    fn comparison(&mut self, comparison: Comparison, parts: &[Expr; 2], mask: Col) -> Col {
        if let [Expr::Count(group), Expr::Number(0)] = *parts
            && comparison.holds(0, 0) != comparison.holds(1, 0)
        {
            let has_anyone = self.has_anyone(group, mask);
            return if comparison.holds(0, 0) { self.rest(mask, has_anyone) } else { has_anyone };
        }
        let parts = parts.each_ref().map(|part| self.value(part, mask));
        self.compare(comparison, parts, mask)
    }

    /// The lanes of the mask in which it holds, and the others.
    pub fn divided(&mut self, condition: &Expr, mask: Col) -> [Col; 2] {
        let holding = self.holds(condition, mask);
        [holding, self.rest(mask, holding)]
    }

    pub fn compare(&mut self, comparison: Comparison, [left, right]: [Col; 2], mask: Col) -> Col {
        if let Some((left, right)) = self.number(left).zip(self.number(right)) {
            return if comparison.holds(left, right) { mask } else { self.constant(0) };
        }
        if self.number(left).is_some() {
            return self.compare(comparison.flipped(), [right, left], mask);
        }
        self.fresh(|into| Op::Test { comparison, into, parts: [left, right], mask })
    }

    pub fn compare_with(&mut self, value: Col, comparison: Comparison, number: i64, mask: Col) -> Col {
        let number = self.constant(number);
        self.compare(comparison, [value, number], mask)
    }

    pub fn outside(&mut self, value: Col, [least, most]: [i64; 2], mask: Col) -> Col {
        let is_below = self.compare_with(value, Comparison::Less, least, mask);
        let is_above = self.compare_with(value, Comparison::Greater, most, mask);
        self.either(is_below, is_above)
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, parts: [Col; 2], mask: Col, site: Site) -> Col {
        let commutes = matches!(operator, Arithmetic::Add | Arithmetic::Multiply | Arithmetic::Min | Arithmetic::Max);
        match parts.map(|part| self.number(part)) {
            [Some(left), Some(right)] if let Ok(result) = operator.apply(left, right) => self.constant(result),
            [Some(_), None] if commutes => self.arithmetic(operator, [parts[1], parts[0]], mask, site),
            _ => self.fresh(|into| Op::Arithmetic { operator, into, parts, mask, site }),
        }
    }

    pub fn fail(&mut self, mask: Col, cause: fn(i64, i64) -> ErrorCause, parts: [Col; 2], site: Site) {
        if !self.is_empty(mask) {
            self.ops.push(Op::Fail { mask, cause, parts, site });
        }
    }

    /// [`Diagonal::distance`], as operations on whole columns. None of them can overflow.
    fn distance(&mut self, diagonal: Diagonal, parts: &[Col], mask: Col) -> Col {
        use Arithmetic::{Add, Divide, Max, Min, Subtract};
        let [zero, one, two] = [0, 1, 2].map(|number| self.constant(number));
        let mut work_out = |operator: Arithmetic, left: Col, right: Col| {
            if right == zero && operator == Subtract {
                left
            } else {
                self.arithmetic(operator, [left, right], mask, Site(0))
            }
        };
        let extents = [parts[2], parts[5]].map(|space| work_out(Subtract, space, one));
        let [across, down] = [0, 1].map(|axis| {
            let (ahead, behind) =
                (work_out(Subtract, parts[3 + axis], parts[axis]), work_out(Subtract, parts[axis], parts[3 + axis]));
            let (ahead, behind) = (work_out(Subtract, ahead, extents[0]), work_out(Subtract, behind, extents[1]));
            let gap = work_out(Max, ahead, behind);
            work_out(Max, gap, zero)
        });
        match diagonal {
            Diagonal::STRAIGHT => work_out(Max, across, down),
            Diagonal(4) => work_out(Add, across, down),
            _ => {
                let (larger, smaller) = (work_out(Max, across, down), work_out(Min, across, down));
                let half = work_out(Divide, smaller, two);
                work_out(Add, larger, half)
            }
        }
    }

    fn item(&mut self, list: &[Expr], index: &Expr, mask: Col, site: Site) -> Col {
        let (index, length) = (self.value(index, mask), self.constant(list.len() as i64));
        let is_outside = self.outside(index, [1, list.len() as i64], mask);
        self.fail(is_outside, |index, length| ErrorCause::OutsideList(index, length as usize), [index, length], site);
        if list.len() > SHORT_LIST
            && let Some(list) = list.iter().map(Expr::number).collect()
        {
            return self.fresh(|into| Op::Item { into, list, index, mask });
        }
        let chosen = self.copy(mask);
        for (place, item) in (1..).zip(list) {
            let taken = self.compare_with(index, Comparison::Equal, place, mask);
            self.unless_empty(taken, |this| {
                let value = this.value(item, taken);
                this.assign(chosen, value, taken);
            });
        }
        chosen
    }
}
