//! What a term stands for while it is being lowered.

use std::sync::Arc;

use crate::diagnostic::{Error, Span};
use crate::program::{Expr, Fighters, Somebody};
use crate::rules::resolve::Kind;

/// A number as its top and its bottom, which is above 0. A whole number's is 1.
pub type Amount = [Expr; 2];

pub const ONE: Expr = Expr::Number(1);

#[derive(Clone, Copy)]
pub struct Fighter {
    pub who: Somebody,
    /// Those that it may be.
    pub among: Fighters,
    pub may_have_fallen: bool,
}

impl Fighter {
    pub fn first_of(fighters: Fighters) -> Self {
        Self { who: Somebody::Known(fighters.start), among: Fighters::one(fighters.start), may_have_fallen: true }
    }

    pub fn known(fighter: usize) -> Self {
        Self::first_of(Fighters::one(fighter))
    }

    /// Once it is known to be one of these.
    pub fn narrowed(self, among: Fighters) -> Self {
        Self { who: if among.count() == 1 { Somebody::Known(among.start) } else { self.who }, among, ..self }
    }
}

#[derive(Clone)]
pub enum Val {
    /// Or true or false, as 1 or 0.
    Number(Expr),
    Fraction(Box<Amount>),
    /// With the bottoms of its items, if any is a fraction.
    List {
        tops: Arc<[Expr]>,
        bottoms: Option<Arc<[Expr]>>,
    },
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
        owner: Fighter,
        bag: usize,
    },
    Nothing,
}

impl From<Amount> for Val {
    fn from(amount: Amount) -> Self {
        match amount {
            [whole, Expr::Number(1)] => Self::Number(whole),
            fraction => Self::Fraction(Box::new(fraction)),
        }
    }
}

impl Val {
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(number) => number.number().is_some(),
            Self::Fraction(parts) => parts.iter().all(|part| part.number().is_some()),
            Self::List { tops, bottoms } => {
                tops.iter().chain(bottoms.iter().flat_map(|bottoms| &bottoms[..])).all(|part| part.number().is_some())
            }
            _ => false,
        }
    }

    /// For what resolving could not tell: which arm of an `if` a pairing takes.
    pub fn mismatch(&self, wanted: &str, span: &Span) -> Error {
        let kind = match self {
            Self::Number(_) => Kind::Number,
            Self::Fraction(_) => Kind::Fraction,
            Self::List { .. } => Kind::List,
            Self::Roll { .. } => Kind::Roll,
            Self::Hand { .. } => Kind::Hand,
            Self::Bag { .. } => Kind::Bag,
            Self::Nothing => Kind::Nothing,
        };
        kind.mismatch(wanted, span)
    }
}
