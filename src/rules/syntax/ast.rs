//! The parsed form of a script. Chains are flat lists, so only real nesting makes a tree deep.

use crate::diagnostic::{Error, Span};
use crate::dice::{Comparison, Pool};
use crate::fraction::Fraction;
use crate::program::Arithmetic;

pub struct Script {
    pub body: Vec<Statement>,
    pub span: Span,
    /// Dice and numbers that could be read two ways.
    pub lints: Vec<Error>,
    pub terms: usize,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub enum Statement {
    Let { name: Name, value: Expression },
    Assign { target: Expression, operator: Option<Arithmetic>, value: Expression, span: Span },
    Repeat { count: Expression, body: Vec<Statement> },
    For { name: Name, over: Collection, clauses: Box<Clauses>, body: Vec<Statement> },
    While { condition: Expression, body: Vec<Statement> },
    Walk { speed: Expression, keys: Vec<Expression>, span: Span },
    Stop(Span),
    Say(Expression),
    Bare(Expression),
}

/// What narrows and sorts a loop over fighters.
#[derive(Default)]
pub struct Clauses {
    pub condition: Option<Expression>,
    /// The keys after `by`. Each breaks the ties of those before it.
    pub keys: Vec<Expression>,
    pub most: Option<Expression>,
    /// Whether it is a `choose`, whose side picks one.
    pub is_choice: bool,
}

/// What follows `in`.
pub enum Collection {
    Range([Expression; 2]),
    List(Expression),
}

pub struct Expression {
    pub syntax: Syntax,
    pub span: Span,
}

pub enum Syntax {
    Number(i64),
    Fraction(Fraction),
    Truth(bool),
    Text(String),
    Name(String),
    Member(Box<Expression>, Box<Name>),
    Index(Box<[Expression; 2]>),
    Call(Box<Name>, Vec<Expression>),
    List(Vec<Expression>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    Arithmetic(Box<Expression>, Vec<(Arithmetic, Expression)>),
    Compare(Comparison, Box<[Expression; 2]>),
    /// `a <= b <= c`, with two comparisons or more.
    Chain(Box<Expression>, Vec<(Comparison, Expression)>),
    In(Box<Expression>, Box<Collection>),
    /// `cell ?? value`.
    Otherwise(Box<[Expression; 2]>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Dice(Box<Pool<Expression>>),
    /// The members of a pool, and what it keeps or drops.
    Mixed(Vec<Expression>, Box<Pool<Expression>>),
    /// An arm with no condition is the `else`.
    If(Vec<(Option<Expression>, Vec<Statement>)>),
}

impl Expression {
    pub fn literal(&self) -> Option<i64> {
        if let Syntax::Number(number) = self.syntax { Some(number) } else { None }
    }
}
