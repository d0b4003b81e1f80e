//! A scenario's scripts with every name settled. A side is 0 for `a` and 1 for `b`.

use std::sync::Arc;

use super::types::Type;
use crate::diagnostic::{Error, Span};
use crate::dice::{Comparison, Pool};
use crate::program::{Arithmetic, Owner};
use crate::rules::syntax::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FormulaId(pub usize);

pub struct Term {
    pub form: Form,
    pub of_type: Type,
    pub span: Span,
}

pub enum Form {
    /// True and false are 1 and 0.
    Number(i64),
    Round,
    Place(Place),
    Formula(FormulaId),
    /// One formula for each row of a side's roster.
    Column {
        side: usize,
        cells: Arc<[FormulaId]>,
    },
    Bag {
        side: usize,
        bag: usize,
    },
    List(Vec<Term>),
    Index(Box<[Term; 2]>),
    Arithmetic(Box<Term>, Vec<(Arithmetic, Term)>),
    Clamp(Box<[Term; 3]>),
    Compare(Comparison, Box<[Term; 2]>),
    Not(Box<Term>),
    /// `or` ends at the first operand that is true, and `and` at the first that is false.
    Logic {
        ends_on: bool,
        operands: Vec<Term>,
    },
    /// An arm with no condition is the `else`.
    If(Vec<(Option<Term>, Body)>),
    Dice(Box<Pool<Term>>),
    Count(Box<Term>),
    /// One of the two is a roll, and the other the face that its dice are compared with.
    CountPassing(Comparison, Box<[Term; 2]>),
    Matches(Box<Term>),
    /// A bag and a number of tokens.
    Draw(Box<[Term; 2]>),
    HandSum(Box<Term>, Box<Name>),
    Refill(Box<Term>),
}

/// What can be assigned to.
#[derive(Clone, Copy)]
pub enum Place {
    Local(LocalId),
    State(StateId),
}

#[derive(Default)]
pub struct Body {
    pub acts: Vec<Act>,
    pub value: Option<Box<Term>>,
}

pub enum Act {
    Let(LocalId, Term),
    Assign { place: Place, operator: Option<Arithmetic>, value: Term, span: Span },
    Repeat { count: Term, body: Body },
    Stop,
    Do(Term),
}

pub struct Local {
    pub name: String,
    /// At the point that the resolver has reached: adding to true or false makes it a number.
    pub of_type: Type,
    pub is_reassigned: bool,
}

/// An entry of `[fighter]` for one side, or of `[field]`.
pub struct State {
    pub owner: Owner,
    pub name: String,
    pub start: Term,
    /// If no script assigns to it, a constant start can be folded.
    pub is_assigned: bool,
}

pub struct ResolvedRule {
    /// Its place among the scenario's rules.
    pub index: usize,
    pub when: Option<Term>,
    pub body: Body,
}

pub struct ResolvedMeasure {
    pub body: Body,
    pub is_chance: bool,
}

/// What is given for each side is resolved with that side as `me`.
pub struct ResolvedDuel {
    pub out: [Term; 2],
    pub initiative: Option<[Term; 2]>,
    pub round: Vec<ResolvedRule>,
    pub turns: [Vec<ResolvedRule>; 2],
}

#[derive(Default)]
pub struct Rules {
    pub formulas: Vec<Term>,
    pub locals: Vec<Local>,
    /// Each comes after those that its start reads, and the field's come last.
    pub states: Vec<State>,
    /// By side, bag and kind of token: its count when full.
    pub bags: [Vec<Vec<Term>>; 2],
    pub setup: [Vec<ResolvedRule>; 2],
    pub duel: Option<ResolvedDuel>,
    pub measures: Vec<ResolvedMeasure>,
    /// For each target, its `pairs`.
    pub targets: Vec<Option<Term>>,
    pub warnings: Vec<Error>,
}
