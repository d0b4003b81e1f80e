//! The parsed form of a script. Chains are flat lists, so only real nesting makes a tree deep.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::{Error, Span};
use crate::dice::{Comparison, Pool};
use crate::program::Arithmetic;

pub struct Script {
    pub body: Vec<Statement>,
    pub span: Span,
    /// Locals that it assigns to without declaring them.
    pub assigned_locals: Vec<String>,
    /// State that it assigns to, whoever owns it.
    pub assigned_state: Vec<String>,
    pub warnings: Vec<Error>,
    pub terms: usize,
}

pub struct Name {
    pub text: String,
    pub span: Span,
}

pub enum Statement {
    /// `reassigned` is set by whichever later statement assigns to it, perhaps in another rule.
    Let {
        name: Name,
        value: Node,
        reassigned: Arc<AtomicBool>,
    },
    Assign {
        target: Node,
        operator: Option<Arithmetic>,
        value: Node,
        span: Span,
    },
    Repeat {
        count: Node,
        body: Vec<Statement>,
    },
    Stop(Span),
    Bare(Node),
}

pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

pub enum Kind {
    Number(i64),
    Truth(bool),
    Name(String),
    Member(Box<Node>, Box<Name>),
    Index(Box<[Node; 2]>),
    Call(Box<Name>, Vec<Node>),
    List(Vec<Node>),
    Negate(Box<Node>),
    Not(Box<Node>),
    Arithmetic(Box<Node>, Vec<(Arithmetic, Node)>),
    Compare(Comparison, Box<[Node; 2]>),
    And(Vec<Node>),
    Or(Vec<Node>),
    Dice(Box<Pool<Node>>),
    /// An arm with no condition is the `else`.
    If(Vec<(Option<Node>, Vec<Statement>)>),
}
