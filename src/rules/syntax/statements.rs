//! Scripts, blocks and statements.

use super::ast::{Script, Statement, Syntax};
use super::cursor::{Parser, is_free_name};
use super::foreign::translated;
use crate::diagnostic::{Result, Text};
use crate::program::Arithmetic;

pub fn parse_script(text: &Text) -> Result<Script> {
    let mut parser = Parser::new(text, true);
    let body = parser.statements();
    parser.finish(body, "a statement")
}

/// One expression, as the only statement of a script.
pub fn parse_formula(text: &Text) -> Result<Script> {
    let mut parser = Parser::new(text, false);
    if parser.ahead(true).is_empty() {
        return Err(text.span.error("this value is empty").hint("write a number, such as 0, or a formula"));
    }
    let body = parser.expression().map(|expression| vec![Statement::Bare(expression)]);
    parser.finish(body, "the end of the formula")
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
        if self.take_keyword("stop") {
            return Ok(Statement::Stop(self.since(start)));
        }
        let target = self.expression()?;
        let Some((_, operator)) = ASSIGNMENTS.into_iter().find(|(symbol, _)| self.take(symbol)) else {
            return Ok(Statement::Bare(target));
        };
        let value = self.expression()?;
        if !matches!(target.syntax, Syntax::Name(_) | Syntax::Member(..)) {
            return Err(target
                .span
                .error("this cannot be assigned to")
                .hint("assign to a local or to state such as `me.hp`; to compare, type `==`"));
        }
        Ok(Statement::Assign { target, operator, value, span: self.since(start) })
    }

    fn declaration(&mut self) -> Result<Statement> {
        self.skip(false);
        let word = self.word();
        let name = self.name()?;
        if !is_free_name(word) {
            return Err(name
                .span
                .error(format!("`{word}` already means something"))
                .hint("choose another name; to change state, leave out `let`"));
        }
        self.expect("=")?;
        Ok(Statement::Let { name, value: self.expression()? })
    }
}
