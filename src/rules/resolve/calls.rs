//! The built-in functions.

use super::doubts::Effect;
use super::resolver::Resolver;
use super::tree::{Form, Term};
use super::types::Kind;
use crate::diagnostic::{Error, Result, Span, suggest};
use crate::program::Arithmetic;
use crate::rules::syntax::{Expression, Name, Syntax};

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

impl Resolver<'_> {
    pub fn call(&mut self, name: &Name, arguments: &[Expression], span: &Span) -> Result<Term> {
        let (form, kind) = match (name.text.as_str(), arguments) {
            ("min", [first, others @ ..]) => return self.extreme(Arithmetic::Min, name, first, others, span),
            ("max", [first, others @ ..]) => return self.extreme(Arithmetic::Max, name, first, others, span),
            ("abs", [x]) => (
                Form::Arithmetic(Box::new(self.number(x)?), vec![(Arithmetic::Distance, Term::whole(0, span))]),
                Kind::Number,
            ),
            ("div_up", [x, y]) => {
                let x = self.number(x)?;
                return self.chain(x, [(Arithmetic::DivideUp, y)], span);
            }
            ("clamp", [x, low, high]) => {
                (Form::Clamp(Box::new([self.number(x)?, self.number(low)?, self.number(high)?])), Kind::Number)
            }
            ("count", [subject]) => (self.count(subject)?, Kind::Number),
            ("matches", [roll]) => {
                (Form::Matches(Box::new(self.term(roll)?.among(&[Kind::Roll], "a roll")?)), Kind::Number)
            }
            ("draw", [bag, wanted]) => {
                self.effects.push(Effect::Rolls);
                (Form::Draw(Box::new([self.bag(bag)?, self.number(wanted)?])), Kind::Hand)
            }
            ("refill", [bag]) => {
                self.allow_change(&bag.span)?;
                (Form::Refill(Box::new(self.bag(bag)?)), Kind::Nothing)
            }
            _ => return Err(self.bad_call(name, span)),
        };
        Ok(Term::new(form, kind, span))
    }

    fn extreme(
        &mut self,
        operator: Arithmetic,
        name: &Name,
        first: &Expression,
        others: &[Expression],
        span: &Span,
    ) -> Result<Term> {
        let first = self.number(first)?;
        if others.is_empty() && first.of_type.may_be(Kind::Roll) && !matches!(first.form, Form::If(_)) {
            return Err(span
                .error(format!("`{}` of one roll would be its total", name.text))
                .hint("the highest die is `roll[1]` and the lowest `roll[-1]`"));
        }
        self.chain(first, others.iter().map(|operand| (operator, operand)), span)
    }

    fn count(&mut self, subject: &Expression) -> Result<Form> {
        let Syntax::Compare(comparison, parts) = &subject.syntax else {
            let counted = self
                .term(subject)?
                .among(&[Kind::Roll, Kind::List, Kind::Hand, Kind::Bag], "a roll, a hand or a bag")?;
            return Ok(Form::Count(Box::new(counted)));
        };
        let (left, right) = (self.number(&parts[0])?, self.number(&parts[1])?);
        let left = if right.of_type.may_be(Kind::Roll) { left } else { left.among(&[Kind::Roll], "a roll")? };
        Ok(Form::CountPassing(*comparison, Box::new([left, right])))
    }

    fn bag(&mut self, expression: &Expression) -> Result<Term> {
        let bag = self.term(expression)?.among(&[Kind::Bag], "a bag");
        bag.map_err(|error| error.hint("name one of the [bag.NAME] tables, as in `me.deck`"))
    }

    fn bad_call(&self, name: &Name, span: &Span) -> Error {
        let called = name.text.as_str();
        if let Some((_, usage)) = FUNCTIONS.iter().find(|(known, _)| *known == called) {
            return span
                .error(format!("`{called}` has the wrong number of arguments"))
                .hint(format!("write `{called}({usage})`"));
        }
        let hint = match called {
            "floor" | "ceil" => "`x / y` rounds down, and `div_up(x, y)` up".to_owned(),
            _ => suggest(called, FUNCTIONS.map(|(known, _)| known)),
        };
        name.span.error(format!("unknown function `{called}`")).hint(hint)
    }
}
