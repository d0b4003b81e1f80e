//! `count(x in foes where …)` and `sum(… for x in foes)`, with `min` and `max`. Each is parsed as the loop that it stands for.

use super::ast::{Clauses, Collection, Expression, Name, Statement, Syntax};
use super::cursor::Parser;
use super::words::in_word;
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::Arithmetic;

const FORMS: &str = "write `count(x in foes where x.hp < 3)`, or `sum(x.hp for x in foes)` with `sum`, `min` or `max`";

/// The loop's own locals. No script can name them, and no replay tells them.
const RESULT: &str = " result";
const VALUE: &str = " value";
const IS_FIRST: &str = " is first";

impl Parser<'_> {
    /// After a call's first argument.
    pub fn starts_aggregate(&self) -> bool {
        let next = self.ahead(true);
        ["for", "where"].iter().any(|word| next.strip_prefix(word).is_some_and(|rest| !rest.starts_with(in_word)))
    }

    pub fn aggregate(&mut self, function: &Name, first: Expression) -> Result<Syntax> {
        let (span, build) = (first.span.clone(), Builder(&function.span));
        let (value, (name, over)) = match (function.text.as_str(), self.take_keyword("for"), first.syntax) {
            ("sum" | "min" | "max", true, syntax) => (Expression { syntax, span }, self.loop_head()?),
            ("count", false, Syntax::In(subject, over)) if matches!(subject.syntax, Syntax::Name(_)) => (
                build.node(Syntax::Number(1)),
                (Name { text: subject.span.text().to_owned(), span: subject.span }, *over),
            ),
            _ => return Err(span.error(format!("`{}` cannot go over a group in this way", function.text)).hint(FORMS)),
        };
        let clauses = self.clauses()?;
        self.expect(")")?;
        let (mut statements, pass) = match function.text.as_str() {
            "min" => build.extreme(Comparison::Less, value),
            "max" => build.extreme(Comparison::Greater, value),
            _ => (Vec::new(), vec![build.assign(RESULT, Some(Arithmetic::Add), value)]),
        };
        statements.push(build.declare(RESULT, build.node(Syntax::Number(0))));
        statements.extend([build.each(name, over, clauses, pass), Statement::Bare(build.read(RESULT))]);
        Ok(Syntax::If(vec![(None, statements)]))
    }
}

/// All that it makes stands at the function's name.
struct Builder<'s>(&'s Span);

impl Builder<'_> {
    fn node(&self, syntax: Syntax) -> Expression {
        Expression { syntax, span: self.0.clone() }
    }

    fn read(&self, local: &str) -> Expression {
        self.node(Syntax::Name(local.to_owned()))
    }

    fn declare(&self, local: &str, value: Expression) -> Statement {
        Statement::Let { name: Name { text: local.to_owned(), span: self.0.clone() }, value }
    }

    fn assign(&self, local: &str, operator: Option<Arithmetic>, value: Expression) -> Statement {
        Statement::Assign { target: self.read(local), operator, value, span: self.0.clone() }
    }

    fn only_if(&self, condition: Expression, body: Vec<Statement>) -> Statement {
        Statement::Bare(self.node(Syntax::If(vec![(Some(condition), body)])))
    }

    /// What comes before the loop, and each pass of it.
    fn extreme(&self, beats: Comparison, value: Expression) -> (Vec<Statement>, Vec<Statement>) {
        let is_better = self.node(Syntax::Compare(beats, Box::new([self.read(VALUE), self.read(RESULT)])));
        let keep = vec![
            self.assign(RESULT, None, self.read(VALUE)),
            self.assign(IS_FIRST, None, self.node(Syntax::Truth(false))),
        ];
        let pass = vec![
            self.declare(VALUE, value),
            self.only_if(self.node(Syntax::Or(vec![self.read(IS_FIRST), is_better])), keep),
        ];
        (vec![self.declare(IS_FIRST, self.node(Syntax::Truth(true)))], pass)
    }

    /// A lone `where` becomes an `if`, which takes one pass over the group and serves a list or a range too.
    fn each(&self, name: Name, over: Collection, mut clauses: Clauses, pass: Vec<Statement>) -> Statement {
        let body = match clauses.condition.take_if(|_| clauses.most.is_none() && clauses.keys.is_empty()) {
            Some(condition) => vec![self.only_if(condition, pass)],
            None => pass,
        };
        Statement::For { name, over, clauses: Box::new(clauses), body }
    }
}
