//! The kinds of value, and what to say when one stands where another is wanted.

use crate::diagnostic::{Error, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Fraction,
    Truth,
    Text,
    Roll,
    List,
    Hand,
    Bag,
    Fighter,
    Square,
    Record,
    /// What a block of statements gives.
    Nothing,
}

impl Kind {
    const ALL: [Self; 12] = [
        Self::Text,
        Self::Fraction,
        Self::Number,
        Self::Truth,
        Self::Roll,
        Self::List,
        Self::Hand,
        Self::Bag,
        Self::Fighter,
        Self::Square,
        Self::Record,
        Self::Nothing,
    ];
    pub const WHOLE: &[Self] = &[Self::Number, Self::Truth, Self::Roll];
    pub const NUMERIC: &[Self] = &[Self::Number, Self::Fraction, Self::Truth, Self::Roll];

    pub fn mismatch(self, wanted: &str, span: &Span) -> Error {
        let (found, hint) = match self {
            Self::Number | Self::Fraction if wanted == CONDITION => {
                ("a number", "a number is never a condition: compare it, as in `x > 0`")
            }
            Self::Roll if wanted == CONDITION => ("a roll", "compare it, as in `d20 >= 10`"),
            Self::Number => ("a number", "a roll keeps its dice only until it is added to or assigned to"),
            Self::Fraction => (
                "a fraction",
                "state, counts of dice and indexes stay whole: round it with `floor(x)`, `ceil(x)` or `round(x)`",
            ),
            Self::Text => (
                "text",
                "text is only compared, as in `me.kind == \"undead\"`, or picks a table's row; dice and numbers take no quotes",
            ),
            Self::Truth => ("true or false", "check the brackets around the comparison"),
            Self::Roll => ("a roll", "read it with `count(roll >= 5)`, `roll[1]` or `matches(roll)`"),
            Self::List => ("a list", "pick one item, as in `list[1]`"),
            Self::Hand => ("a hand of tokens", "read it with `count(hand)`, or `hand.` and a value or a kind"),
            Self::Bag => ("a bag", "use `draw(me.bag, 1)` or `count(me.bag)`"),
            Self::Fighter => ("a fighter", "say which of its values, as in `x.size`"),
            Self::Square => ("a square", "measure from it, as in `distance(x, spot) <= 2`"),
            Self::Record => ("a record", "say which of its fields, as in `me.speed.walk`"),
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
pub struct Type {
    pub(super) kinds: u16,
    /// Of a list's items.
    pub(super) items: u16,
    /// If it may be a record, or a list of them: which set of records that is from, counted from 1.
    pub(super) records: u32,
}

/// In place of a set of records, where the arms of an `if` have different ones.
pub(super) const MIXED_RECORDS: u32 = u32::MAX;

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kinds: 1 << kind as u16, items: 0, records: 0 }
    }
}

impl Type {
    pub fn may_be(self, kind: Kind) -> bool {
        self.kinds & Self::from(kind).kinds != 0
    }

    pub fn is(self, kind: Kind) -> bool {
        self == kind.into()
    }

    pub fn or(self, other: Self) -> Self {
        let records = if self.records.min(other.records) == 0 || self.records == other.records {
            self.records.max(other.records)
        } else {
            MIXED_RECORDS
        };
        Self { kinds: self.kinds | other.kinds, items: self.items | other.items, records }
    }

    pub fn list_of(items: impl Iterator<Item = Self>) -> Self {
        let all = items.fold(Self::default(), Self::or);
        Self { items: all.kinds, records: all.records, ..Kind::List.into() }
    }

    /// Of one item picked from a list, or one die from a roll.
    pub fn item(self) -> Self {
        let items = Self { kinds: self.items, items: 0, ..self };
        if self.items == 0 { Kind::Number.into() } else { items.settled() }
    }

    /// The one type that serves for any of these kinds. One fraction makes them all fractions.
    pub fn settled(self) -> Self {
        match self.outside(Kind::NUMERIC) {
            _ if self.kinds.count_ones() <= 1 => self,
            Some(Kind::Text) => self,
            Some(_) => Self::default(),
            None => {
                [Kind::Fraction, Kind::Roll].into_iter().find(|&kind| self.may_be(kind)).unwrap_or(Kind::Number).into()
            }
        }
    }

    /// The first of its kinds that is not allowed.
    pub fn outside(self, allowed: &[Kind]) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| self.may_be(kind) && !allowed.contains(&kind))
    }

    /// Of an `if` whose arms have these types. A pairing may settle which arm it is, dice and all.
    pub fn of_either(mut arms: impl Iterator<Item = Self> + Clone) -> Self {
        let all = arms.clone().fold(Self::default(), Self::or);
        if arms.all(|arm| arm == all) { all } else { all.settled() }
    }

    /// Once it is stored in a slot, where a roll is only its total.
    pub fn stored(self) -> Self {
        let others = Self { kinds: self.kinds & !Self::from(Kind::Roll).kinds, ..self };
        if self.may_be(Kind::Roll) { others.or(Kind::Number.into()) } else { self }
    }
}
