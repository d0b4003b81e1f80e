//! What a term stands for while it is being lowered.

use std::sync::Arc;

use crate::diagnostic::{Error, Span};
use crate::program::Expr;
use crate::rules::resolve::Kind;

#[derive(Clone)]
pub enum Val {
    /// Or true or false, as 1 or 0.
    Number(Expr),
    List(Arc<[Expr]>),
    /// One of these rolls, whichever a branch made. It is `fresh` until a `let` holds it.
    Roll {
        rolls: Vec<usize>,
        fresh: bool,
    },
    Hand {
        draws: Vec<usize>,
        fresh: bool,
    },
    Bag {
        side: usize,
        bag: usize,
    },
    Nothing,
}

impl Val {
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(number) => number.number().is_some(),
            Self::List(items) => items.iter().all(|item| item.number().is_some()),
            _ => false,
        }
    }

    /// For what resolving could not tell: which arm of an `if` a pairing takes.
    pub fn mismatch(&self, wanted: &str, span: &Span) -> Error {
        let kind = match self {
            Self::Number(_) => Kind::Number,
            Self::List(_) => Kind::List,
            Self::Roll { .. } => Kind::Roll,
            Self::Hand { .. } => Kind::Hand,
            Self::Bag { .. } => Kind::Bag,
            Self::Nothing => Kind::Nothing,
        };
        kind.mismatch(wanted, span)
    }
}
