//! Scripts, blocks and statements.

use super::ast::{Clauses, Collection, Expression, Name, Script, Statement, Syntax};
use super::cursor::Parser;
use super::foreign::translated;
use super::words::{in_word, is_free_name};
use crate::diagnostic::{Result, Text};
use crate::program::Arithmetic;
use crate::scenario::starts_choose;

pub fn parse_script(text: &Text) -> Result<Script> {
    parse(text, true, "a statement", |parser| parser.statements())
}

/// One expression, as the only statement of a script.
pub fn parse_formula(text: &Text) -> Result<Script> {
    parse(text, false, "the end of the formula", |parser| {
        if parser.ahead(true).is_empty() {
            return Err(text.span.error("this value is empty").hint("write a number, such as 0, or a formula"));
        }
        Ok(vec![Statement::Bare(parser.expression()?)])
    })
}

/// A `%` that could be either is a remainder, unless the script then fails or has fractions anyway.
fn parse(
    text: &Text,
    lines_matter: bool,
    wanted: &str,
    body: impl Fn(&mut Parser<'_>) -> Result<Vec<Statement>>,
) -> Result<Script> {
    let attempt = |prefers_percents: bool| {
        let mut parser = Parser::new(text, lines_matter);
        parser.percents.are_preferred = prefers_percents;
        let body = body(&mut parser);
        (std::mem::take(&mut parser.percents), parser.finish(body, wanted))
    };
    match attempt(false) {
        (percents, script) if percents.was_ambiguous && (percents.has_fractions || script.is_err()) => attempt(true).1,
        (_, script) => script,
    }
}

const ASSIGNMENTS: [(&str, Option<Arithmetic>); 5] = [
    ("=", None),
    ("+=", Some(Arithmetic::Add)),
    ("-=", Some(Arithmetic::Subtract)),
    ("*=", Some(Arithmetic::Multiply)),
    ("/=", Some(Arithmetic::Divide)),
];

impl Parser<'_> {
    fn finish(mut self, body: Result<Vec<Statement>>, wanted: &str) -> Result<Script> {
        let error = match body {
            Ok(body) if self.ahead(true).is_empty() => return Ok(Script { body, ..self.script }),
            Ok(_) => self.unexpected(wanted),
            Err(error) => error,
        };
        let line = &self.text.value[self.text.value[..self.at].rfind('\n').map_or(0, |at| at + 1)..];
        Err(translated(error, line.split(['\n', '#']).next().unwrap_or("")))
    }

    fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            self.skip(true);
            if self.take(";") {
                continue;
            }
            if self.rest().is_empty() || self.rest().starts_with('}') {
                return Ok(statements);
            }
            statements.push(self.statement()?);
            let next = self.ahead(false);
            let after_block = self.text.value[..self.at].trim_end().ends_with('}')
                && self.ahead(false).starts_with(char::is_alphabetic);
            if !(next.is_empty() || next.starts_with(['\n', ';', '}']) || after_block) {
                return Err(self.unexpected("the end of the statement"));
            }
        }
    }

    pub fn block(&mut self) -> Result<Vec<Statement>> {
        self.skip(true);
        self.expect("{")?;
        let body = self.nested(true, Self::statements)?;
        self.expect("}")?;
        Ok(body)
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.at;
        if self.take_keyword("let") {
            return self.declaration();
        }
        if self.take_keyword("repeat") {
            return Ok(Statement::Repeat { count: self.nested(true, Self::expression)?, body: self.block()? });
        }
        if self.take_loop_word("for") {
            return self.for_loop();
        }
        if starts_choose(self.rest()) && self.take_keyword("choose") {
            return self.choice();
        }
        if self.take_loop_word("while") {
            return Ok(Statement::While { condition: self.nested(true, Self::expression)?, body: self.block()? });
        }
        if self.starts_walk() && self.take_keyword("walk") {
            return self.walk(start);
        }
        let is_saying = self
            .rest()
            .strip_prefix("say")
            .is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with(['"', '\'']));
        if is_saying && self.take_keyword("say") {
            return self.expression().map(Statement::Say);
        }
        if self.take_keyword("stop") {
            return Ok(Statement::Stop(self.since(start)));
        }
        let target = self.expression()?;
        let Some((_, operator)) = ASSIGNMENTS.into_iter().find(|(symbol, _)| self.take(symbol)) else {
            return Ok(Statement::Bare(target));
        };
        let value = self.expression()?;
        if !matches!(target.syntax, Syntax::Name(_) | Syntax::Member(..) | Syntax::Index(_)) {
            return Err(target
                .span
                .error("this cannot be assigned to")
                .hint("assign to a local or to state such as `me.hp`; to compare, type `==`"));
        }
        Ok(Statement::Assign { target, operator, value, span: self.since(start) })
    }

    /// `for` and `while` are also free names. They start a loop only before what no name is followed by.
    fn take_loop_word(&mut self, keyword: &str) -> bool {
        let Some(rest) = self.rest().strip_prefix(keyword).filter(|rest| !rest.starts_with(in_word)) else {
            return false;
        };
        let next = rest.trim_start_matches([' ', '\t']);
        let word = &next[..next.find(|c| !in_word(c)).unwrap_or(next.len())];
        let is_negative = next.starts_with('-')
            && next.split(['\n', ';', '}']).next().is_some_and(|head| head.contains('{') && !head.contains("if "))
            && !next.starts_with("-=");
        let starts_loop = next.starts_with(['(', '{']) || is_negative || !["", "and", "or", "in"].contains(&word);
        starts_loop.then(|| self.move_to(rest)).is_some()
    }

    /// `walk` is a free name too, and may be a move's.
    fn starts_walk(&self) -> bool {
        let Some(rest) = self.rest().strip_prefix("walk").filter(|rest| !rest.starts_with(in_word)) else {
            return false;
        };
        let rest = rest.split(['\n', ';', '{', '}', '#']).next().unwrap_or("").trim();
        let mut words = rest.split(|letter| !in_word(letter));
        if rest.starts_with('(') {
            words.any(|word| word == "by")
        } else {
            !matches!(words.next(), None | Some("" | "and" | "or" | "in"))
        }
    }

    fn walk(&mut self, start: usize) -> Result<Statement> {
        let speed = self.nested(false, Self::expression)?;
        if !self.take_keyword("by") {
            return Err(self
                .unexpected("`by`")
                .hint("say what makes a position good, as in `walk me.speed by distance(me, foe)`"));
        }
        Ok(Statement::Walk { speed, keys: self.keys()?, span: self.since(start) })
    }

    fn keys(&mut self) -> Result<Vec<Expression>> {
        let mut keys = Vec::new();
        while keys.is_empty() || self.take(",") {
            keys.push(self.nested(false, Self::expression)?);
        }
        Ok(keys)
    }

    fn for_loop(&mut self) -> Result<Statement> {
        let (name, over) = self.loop_head()?;
        Ok(Statement::For { name, over, clauses: Box::new(self.clauses()?), body: self.block()? })
    }

    fn choice(&mut self) -> Result<Statement> {
        let ((name, over), clauses) = (self.loop_head()?, self.clauses()?);
        if let Some(most) = &clauses.most {
            return Err(most
                .span
                .error("`choose` picks one, so it has no `take`")
                .hint("put it in a `repeat` to pick several times"));
        }
        Ok(Statement::For {
            name,
            over,
            clauses: Box::new(Clauses { is_choice: true, ..clauses }),
            body: self.block()?,
        })
    }

    /// `x in foes`.
    pub fn loop_head(&mut self) -> Result<(Name, Collection)> {
        let name = self.new_name()?;
        if !self.take_word_on_line(&["in"]) {
            return Err(self.unexpected("`in`").hint("write `for i in 1..3 { … }` or `for x in [0, -5] { … }`"));
        }
        Ok((name, self.nested(true, Self::collection)?))
    }

    /// `where`, `by` and `take`, in any order.
    pub fn clauses(&mut self) -> Result<Clauses> {
        let mut clauses = Clauses::default();
        loop {
            if clauses.condition.is_none() && self.take_keyword("where") {
                clauses.condition = Some(self.nested(false, Self::expression)?);
            } else if clauses.most.is_none() && self.take_keyword("take") {
                clauses.most = Some(self.nested(false, Self::expression)?);
            } else if clauses.keys.is_empty() && self.take_keyword("by") {
                clauses.keys = self.keys()?;
            } else {
                return Ok(clauses);
            }
        }
    }

    fn declaration(&mut self) -> Result<Statement> {
        let name = self.new_name()?;
        self.expect("=")?;
        Ok(Statement::Let { name, value: self.expression()? })
    }

    fn new_name(&mut self) -> Result<Name> {
        self.skip(false);
        let word = self.word();
        let name = self.name()?;
        if !is_free_name(word) {
            return Err(name
                .span
                .error(format!("`{word}` already means something"))
                .hint("choose another name; to change state, leave out `let`"));
        }
        Ok(name)
    }
}
