//! Expressions, from the loosest operator to the tightest.

use super::ast::{Collection, Expression, Name, Syntax};
use super::cursor::Parser;
use super::vocabulary::{RESERVED, has};
use super::words::{QUOTES, in_word, starts_dice};
use crate::diagnostic::Result;
use crate::limits;
use crate::program::Arithmetic;

/// The names of two words, such as `fallen allies`.
fn groups() -> impl Iterator<Item = [&'static str; 2]> {
    ["all", "fallen", "waiting"]
        .into_iter()
        .flat_map(|which| ["allies", "foes", "everyone"].map(|whose| [which, whose]))
}

type Level<'t> = fn(&mut Parser<'t>) -> Result<Expression>;

impl<'t> Parser<'t> {
    pub fn expression(&mut self) -> Result<Expression> {
        self.joined("or", Syntax::Or, |parser| parser.joined("and", Syntax::And, Self::negation))
    }

    /// Moves to where an operand starts, which may be on the next line.
    fn start(&mut self) -> usize {
        self.skip(true);
        self.at
    }

    fn joined(&mut self, keyword: &str, kind: fn(Vec<Expression>) -> Syntax, operand: Level<'t>) -> Result<Expression> {
        let start = self.start();
        let first = operand(self)?;
        if !self.take_keyword(keyword) {
            return Ok(first);
        }
        let mut operands = vec![first, operand(self)?];
        while self.take_keyword(keyword) {
            operands.push(operand(self)?);
        }
        self.node(kind(operands), start)
    }

    fn negation(&mut self) -> Result<Expression> {
        let start = self.start();
        if self.take_keyword("not") {
            let operand = self.nested(self.lines_matter, Self::negation)?;
            return self.node(Syntax::Not(Box::new(operand)), start);
        }
        let left = self.sum()?;
        if self.take_word_on_line(&["not", "in"]) {
            let within = self.within(left, start)?;
            return self.node(Syntax::Not(Box::new(within)), start);
        }
        if self.take_word_on_line(&["in"]) {
            return self.within(left, start);
        }
        let dice = self.latest_dice.take().filter(|dice| dice.range.end == self.at);
        self.skip(false);
        let Some(comparison) = self.comparison() else { return Ok(left) };
        let (symbol_end, right) = (self.at, self.sum()?);
        dice.inspect(|dice| self.lint_total(dice, start, (comparison, symbol_end), &right));
        let mut links = vec![(comparison, right)];
        self.skip(false);
        while let Some(comparison) = self.comparison() {
            links.push((comparison, self.sum()?));
            self.skip(false);
        }
        match <[_; 1]>::try_from(links) {
            Ok([(comparison, right)]) => self.node(Syntax::Compare(comparison, Box::new([left, right])), start),
            Err(links) => self.node(Syntax::Chain(Box::new(left), links), start),
        }
    }

    /// Takes these words if they follow on this line, and are not a name being assigned to.
    pub fn take_word_on_line(&mut self, words: &[&str]) -> bool {
        let taken = words.iter().try_fold(self.ahead(!self.lines_matter), |rest, word| {
            rest.trim_start_matches(' ').strip_prefix(word).filter(|rest| !rest.starts_with(in_word))
        });
        let is_assigned =
            |rest: &&str| ["=", "+=", "-=", "*=", "/="].iter().any(|symbol| rest.trim_start().starts_with(symbol));
        taken.filter(|rest| !is_assigned(rest)).inspect(|rest| self.move_to(rest)).is_some()
    }

    fn within(&mut self, subject: Expression, start: usize) -> Result<Expression> {
        let collection = self.collection()?;
        self.node(Syntax::In(Box::new(subject), Box::new(collection)), start)
    }

    pub fn collection(&mut self) -> Result<Collection> {
        let first = self.sum()?;
        if !self.take("..") {
            return Ok(Collection::List(first));
        }
        if self.take_adjacent("=") {
            return Err(self
                .part(self.at - 3..self.at)
                .error("a range is written `..`")
                .hint("it includes both ends, as in `19..20`"));
        }
        Ok(Collection::Range([first, self.sum()?]))
    }

    fn sum(&mut self) -> Result<Expression> {
        self.chain(&[('+', Arithmetic::Add), ('-', Arithmetic::Subtract)], |parser| {
            parser.chain(
                &[('*', Arithmetic::Multiply), ('/', Arithmetic::Divide), ('%', Arithmetic::Remainder)],
                Self::signed,
            )
        })
    }

    fn chain(&mut self, operators: &[(char, Arithmetic)], operand: Level<'t>) -> Result<Expression> {
        let start = self.start();
        let first = operand(self)?;
        let mut others = Vec::new();
        loop {
            let ahead = self.ahead(!self.lines_matter);
            let found = operators.iter().find_map(|&(symbol, operator)| Some((operator, ahead.strip_prefix(symbol)?)));
            let Some((operator, rest)) = found.filter(|(_, rest)| !rest.starts_with('=')) else { break };
            self.move_to(rest);
            others.push((operator, operand(self)?));
        }
        if others.is_empty() { Ok(first) } else { self.node(Syntax::Arithmetic(Box::new(first), others), start) }
    }

    fn signed(&mut self) -> Result<Expression> {
        let start = self.start();
        if self.take("-") {
            let operand = self.nested(self.lines_matter, Self::signed)?;
            return self.node(Syntax::Negate(Box::new(operand)), start);
        }
        // Rulebooks write bonuses as `+2`.
        self.take("+");
        self.skip(false);
        if self.take_adjacent("{") {
            let members = self.items("}")?;
            return self.mixed(members, start);
        }
        let count = if starts_dice(self.rest()) { self.node(Syntax::Number(1), start)? } else { self.suffixed()? };
        let value = self.dice(count, start)?;
        let Some(rest) = self.ahead(!self.lines_matter).strip_prefix("??") else { return Ok(value) };
        self.move_to(rest);
        let fallback = self.nested(self.lines_matter, Self::signed)?;
        let whole = self.node(Syntax::Otherwise(Box::new([value, fallback])), start)?;
        if self.ahead(!self.lines_matter).starts_with(['+', '-', '*', '/', '%']) {
            let hint = "add brackets, as in `(me.bonus ?? 0) + 1` or `me.damage ?? (d6 + 1)`";
            return Err(whole
                .span
                .error("what follows this could belong to the whole, or only to the value after `??`")
                .hint(hint));
        }
        Ok(whole)
    }

    fn suffixed(&mut self) -> Result<Expression> {
        let start = self.at;
        let mut node = self.primary()?;
        for _ in 0..=limits::NESTING {
            let kind = if !self.rest().starts_with("..") && self.take_adjacent(".") {
                Syntax::Member(Box::new(node), Box::new(self.name()?))
            } else if self.take_adjacent("[") {
                Syntax::Index(Box::new([node, self.enclosed("]")?]))
            } else {
                return Ok(node);
            };
            node = self.node(kind, start)?;
        }
        Err(self.too_deep())
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.at;
        let kind = if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        } else if let Some(quote) = self.rest().chars().next().filter(|c| QUOTES.contains(c)) {
            self.text_literal(quote)?
        } else if self.take_adjacent("(") {
            return self.enclosed(")");
        } else if self.take_adjacent("[") {
            Syntax::List(self.items("]")?)
        } else if self.take_keyword("if") {
            self.arms()?
        } else if let Ok(truth) = self.word().to_ascii_lowercase().parse() {
            self.at += self.word().len();
            Syntax::Truth(truth)
        } else if self.word().is_empty() || has(RESERVED, self.word()) {
            return Err(self.unexpected("a value"));
        } else if let Some(words) = groups().find(|words| self.take_word_on_line(words)) {
            Syntax::Name(words.join(" "))
        } else {
            let name = self.name()?;
            if self.take("(") { self.call(name)? } else { Syntax::Name(name.text) }
        };
        self.node(kind, start)
    }

    fn call(&mut self, name: Name) -> Result<Syntax> {
        let start = self.at;
        let arguments = match self.nested(false, |parser| parser.arguments(&name))? {
            Ok(arguments) => arguments,
            Err(aggregate) => return Ok(aggregate),
        };
        self.percents.has_fractions |= ["floor", "ceil", "round", "chance"].contains(&name.text.as_str());
        if name.text == "count" {
            self.withdraw_total_lint(start);
        }
        Ok(Syntax::Call(Box::new(name), arguments))
    }

    /// An expression, and the bracket that closes it.
    pub fn enclosed(&mut self, close: &str) -> Result<Expression> {
        self.nested(false, |parser| {
            let inner = parser.expression()?;
            parser.expect(close)?;
            Ok(inner)
        })
    }

    fn items(&mut self, close: &str) -> Result<Vec<Expression>> {
        self.nested(false, |parser| {
            if parser.take(close) {
                Ok(Vec::new())
            } else {
                parser.expression().and_then(|first| parser.items_after(first, close))
            }
        })
    }

    fn items_after(&mut self, first: Expression, close: &str) -> Result<Vec<Expression>> {
        let mut items = vec![first];
        while self.take(",") && !self.ahead(true).starts_with(close) {
            items.push(self.expression()?);
        }
        self.expect(close).map(|()| items)
    }

    /// Or what the whole call stands for, if it goes over a group.
    fn arguments(&mut self, function: &Name) -> Result<Result<Vec<Expression>, Syntax>> {
        if self.take(")") {
            return Ok(Ok(Vec::new()));
        }
        let first = self.expression()?;
        if self.starts_aggregate() {
            self.aggregate(function, first).map(Err)
        } else {
            self.items_after(first, ")").map(Ok)
        }
    }

    fn arms(&mut self) -> Result<Syntax> {
        let mut arms = Vec::new();
        loop {
            arms.push((Some(self.nested(false, Self::expression)?), self.block()?));
            if !self.take_keyword("else") {
                return Ok(Syntax::If(arms));
            }
            if !self.take_keyword("if") {
                arms.push((None, self.block()?));
                return Ok(Syntax::If(arms));
            }
        }
    }
}
