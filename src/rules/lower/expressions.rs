//! Operators and functions.

use std::slice;

use super::lowering::{Lowering, compared, folded, negated};
use super::value::{CONDITION, Val};
use crate::diagnostic::{Result, Span, suggest};
use crate::dice::Reading;
use crate::program::{Arithmetic, Expr};
use crate::rules::syntax::{Kind, Name, Node};

/// A long chain is stored every so many operators, which keeps expression trees shallow.
const CHAIN_LENGTH: usize = 8;

/// Each function's name and how it is used. `…` stands for any number of further arguments.
const FUNCTIONS: [(&str, &str); 9] = [
    ("min", "x, …"),
    ("max", "x, …"),
    ("abs", "x"),
    ("clamp", "x, low, high"),
    ("div_up", "x, y"),
    ("count", "roll >= 5"),
    ("matches", "roll"),
    ("draw", "me.bag, tokens"),
    ("refill", "me.bag"),
];

impl<'g> Lowering<'g> {
    pub fn number(&mut self, node: &'g Node) -> Result<Expr> {
        let value = self.value(node)?;
        self.as_number(value, &node.span)
    }

    pub fn as_number(&mut self, value: Val, span: &Span) -> Result<Expr> {
        match value {
            Val::Number(expr) | Val::Truth(expr) => Ok(expr),
            Val::Roll { rolls, .. } => Ok(self.read(&rolls, Reading::Total)),
            other => Err(other.mismatch("a number", span)),
        }
    }

    pub fn condition(&mut self, node: &'g Node) -> Result<Expr> {
        as_condition(self.value(node)?, &node.span)
    }

    pub fn value(&mut self, node: &'g Node) -> Result<Val> {
        let span = &node.span;
        self.deeper(span, |this| match &node.kind {
            Kind::Number(number) => Ok(Val::Number(Expr::Number(*number))),
            Kind::Truth(truth) => Ok(Val::Truth(Expr::Number((*truth).into()))),
            Kind::Name(name) => this.name(name, span),
            Kind::Member(owner, member) => this.member(owner, member),
            Kind::Index(parts) => this.index(parts, span),
            Kind::Call(name, arguments) => this.call(name, arguments, span),
            Kind::List(items) => {
                let items = items.iter().map(|item| this.number(item).map(|item| this.fixed(item)));
                Ok(Val::List(items.collect::<Result<_>>()?))
            }
            Kind::Negate(operand) => this.chain(Expr::Number(0), [(Arithmetic::Subtract, &**operand)], span),
            Kind::Not(operand) => Ok(Val::Truth(negated(this.condition(operand)?))),
            Kind::Arithmetic(first, others) => {
                let first = this.number(first)?;
                this.chain(first, others.iter().map(|(operator, operand)| (*operator, operand)), span)
            }
            Kind::Compare(comparison, parts) => {
                let [left, right] = this.numbers(parts.each_ref())?;
                Ok(Val::Truth(compared(*comparison, left, right)))
            }
            Kind::And(operands) => this.logic(operands, false, span),
            Kind::Or(operands) => this.logic(operands, true, span),
            Kind::Dice(pool) => this.roll(pool, span),
            Kind::If(arms) => this.conditional(arms, true, span),
        })
    }

    fn numbers<const N: usize>(&mut self, nodes: [&'g Node; N]) -> Result<[Expr; N]> {
        let mut numbers = [const { Expr::Number(0) }; N];
        for (at, node) in nodes.into_iter().enumerate() {
            numbers[at] = self.after(&mut numbers[..at], |this| this.number(node))?;
        }
        Ok(numbers)
    }

    fn chain(
        &mut self,
        mut so_far: Expr,
        others: impl IntoIterator<Item = (Arithmetic, &'g Node)>,
        span: &Span,
    ) -> Result<Val> {
        for (at, (operator, operand)) in others.into_iter().enumerate() {
            if at % CHAIN_LENGTH == CHAIN_LENGTH - 1 {
                so_far = self.fixed(so_far);
            }
            let operand = self.after(slice::from_mut(&mut so_far), |this| this.number(operand))?;
            so_far = self.arithmetic(operator, so_far, operand, span);
        }
        Ok(Val::Number(so_far))
    }

    fn index(&mut self, [subject, index]: &'g [Node; 2], span: &Span) -> Result<Val> {
        let (value, index) = (self.value(subject)?, self.number(index)?);
        Ok(Val::Number(match value {
            Val::List(items) => {
                let item =
                    index.number().and_then(|index| items.get(usize::try_from(index).ok()?.checked_sub(1)?)).cloned();
                item.unwrap_or_else(|| Expr::Index(items, Box::new(index), self.site(span)))
            }
            Val::Roll { rolls, .. } => self.read(&rolls, Reading::Ranked(index)),
            other => return Err(other.mismatch("a list or a roll", &subject.span)),
        }))
    }

    fn call(&mut self, name: &Name, arguments: &'g [Node], span: &Span) -> Result<Val> {
        let number = match (name.text.as_str(), arguments) {
            (extreme @ ("min" | "max"), [first, others @ ..]) => {
                let value = self.value(first)?;
                if others.is_empty() && matches!(value, Val::Roll { .. }) {
                    return Err(span
                        .error(format!("`{extreme}` of one roll would be its total"))
                        .hint("the highest die is `roll[1]` and the lowest `roll[-1]`"));
                }
                let operator = if extreme == "min" { Arithmetic::Min } else { Arithmetic::Max };
                let first = self.as_number(value, &first.span)?;
                return self.chain(first, others.iter().map(|operand| (operator, operand)), span);
            }
            ("abs", [x]) => {
                let x = self.number(x)?;
                self.arithmetic(Arithmetic::Distance, x, Expr::Number(0), span)
            }
            ("div_up", [x, y]) => {
                let [x, y] = self.numbers([x, y])?;
                self.arithmetic(Arithmetic::DivideUp, x, y, span)
            }
            ("clamp", [x, low, high]) => folded(Expr::Clamp(Box::new(self.numbers([x, low, high])?), self.site(span))),
            ("count", [subject]) => self.count(subject)?,
            ("matches", [roll]) => match self.value(roll)? {
                Val::Roll { rolls, .. } => self.read(&rolls, Reading::Matches),
                other => return Err(other.mismatch("a roll", &roll.span)),
            },
            ("draw", [bag, wanted]) => return self.draw(bag, wanted),
            ("refill", [bag]) => return self.refill(bag),
            (called, _) => {
                return Err(match FUNCTIONS.iter().find(|(known, _)| *known == called) {
                    Some((_, usage)) => span
                        .error(format!("`{called}` has the wrong number of arguments"))
                        .hint(format!("write `{called}({usage})`")),
                    None if called == "floor" || called == "ceil" => name
                        .span
                        .error(format!("unknown function `{called}`"))
                        .hint("`x / y` rounds down, and `div_up(x, y)` up"),
                    None => name
                        .span
                        .error(format!("unknown function `{called}`"))
                        .hint(suggest(called, FUNCTIONS.map(|(known, _)| known))),
                });
            }
        };
        Ok(Val::Number(number))
    }
}

pub fn as_condition(value: Val, span: &Span) -> Result<Expr> {
    match value {
        Val::Truth(expr) => Ok(expr),
        other => Err(other.mismatch(CONDITION, span)),
    }
}
