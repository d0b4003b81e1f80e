//! What an expression stands for while it is being lowered. The variant is its type.

use std::sync::Arc;

use crate::diagnostic::{Error, Span};
use crate::program::Expr;

#[derive(Clone)]
pub enum Val {
    Number(Expr),
    Truth(Expr),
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
    /// What a block of statements gives.
    Nothing,
}

impl Val {
    pub fn scalar(expr: Expr, is_truth: bool) -> Self {
        if is_truth { Self::Truth(expr) } else { Self::Number(expr) }
    }

    pub fn is_truth(&self) -> bool {
        matches!(self, Self::Truth(_))
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Number(Expr::Number(_)) | Self::Truth(Expr::Number(_)))
    }

    pub fn mismatch(&self, wanted: &str, span: &Span) -> Error {
        let (found, hint) = match self {
            Self::Number(_) if wanted == CONDITION => {
                ("a number", "a number is never a condition: compare it, as in `x > 0`")
            }
            Self::Roll { .. } if wanted == CONDITION => ("a roll", "compare it, as in `d20 >= 10`"),
            Self::Number(_) => ("a number", "a roll keeps its dice only until it is added to or assigned to"),
            Self::Truth(_) => ("true or false", "check the brackets around the comparison"),
            Self::Roll { .. } => ("a roll", "read it with `count(roll >= 5)`, `roll[1]` or `matches(roll)`"),
            Self::List(_) => ("a list", "pick one item, as in `list[1]`"),
            Self::Hand { .. } => ("a hand of tokens", "read it with `count(hand)`, or `hand.` and a value or a kind"),
            Self::Bag { .. } => ("a bag", "use `draw(me.bag, 1)` or `count(me.bag)`"),
            Self::Nothing => ("no value", "end with an expression, and give an `if` its `else`"),
        };
        span.error(format!("expected {wanted}, found {found}")).hint(hint)
    }
}

pub const CONDITION: &str = "a condition";
