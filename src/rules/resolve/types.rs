//! The kinds of value, and what to say when one stands where another is wanted.

use crate::diagnostic::{Error, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Truth,
    Roll,
    List,
    Hand,
    Bag,
    /// What a block of statements gives.
    Nothing,
}

impl Kind {
    const ALL: [Self; 7] = [Self::Number, Self::Truth, Self::Roll, Self::List, Self::Hand, Self::Bag, Self::Nothing];
    pub const NUMERIC: &[Self] = &[Self::Number, Self::Truth, Self::Roll];

    pub fn mismatch(self, wanted: &str, span: &Span) -> Error {
        let (found, hint) = match self {
            Self::Number if wanted == CONDITION => {
                ("a number", "a number is never a condition: compare it, as in `x > 0`")
            }
            Self::Roll if wanted == CONDITION => ("a roll", "compare it, as in `d20 >= 10`"),
            Self::Number => ("a number", "a roll keeps its dice only until it is added to or assigned to"),
            Self::Truth => ("true or false", "check the brackets around the comparison"),
            Self::Roll => ("a roll", "read it with `count(roll >= 5)`, `roll[1]` or `matches(roll)`"),
            Self::List => ("a list", "pick one item, as in `list[1]`"),
            Self::Hand => ("a hand of tokens", "read it with `count(hand)`, or `hand.` and a value or a kind"),
            Self::Bag => ("a bag", "use `draw(me.bag, 1)` or `count(me.bag)`"),
            Self::Nothing => ("no value", "end with an expression, and give an `if` its `else`"),
        };
        span.error(format!("expected {wanted}, found {found}")).hint(hint)
    }
}

pub const CONDITION: &str = "a condition";

/// Every kind that a term has for some row of the rosters. All of them must suit its use.
///
/// With no kind it is left open: the pairing decides, and lowering checks it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Type(u16);

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self(1 << kind as u16)
    }
}

impl Type {
    pub fn may_be(self, kind: Kind) -> bool {
        self.0 & Self::from(kind).0 != 0
    }

    pub fn is(self, kind: Kind) -> bool {
        self == kind.into()
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The first of its kinds that is not allowed.
    pub fn outside(self, allowed: &[Kind]) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| self.may_be(kind) && !allowed.contains(&kind))
    }

    /// Of an `if` whose arms have these types. A pairing may settle which arm it is, dice and all.
    pub fn of_either(arms: impl Iterator<Item = Self> + Clone) -> Self {
        let all = arms.clone().fold(Self::default(), Self::or);
        match arms.clone().all(|arm| arm == all) {
            true => all,
            false if all.outside(Kind::NUMERIC).is_some() => Self::default(),
            false if all.may_be(Kind::Roll) => Kind::Roll.into(),
            false => Kind::Number.into(),
        }
    }

    /// Once it is stored in a slot, where a roll is only its total.
    pub fn stored(self) -> Self {
        let others = Self(self.0 & !Self::from(Kind::Roll).0);
        if self.may_be(Kind::Roll) { others.or(Kind::Number.into()) } else { self }
    }
}
