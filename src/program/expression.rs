//! Expressions over a flat array of whole numbers. They are pure: dice are statements.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::fighters::{Group, PerFighter, Somebody};
use super::slot::Slot;
use crate::board::{Board, Relation};
use crate::dice::{Comparison, Reading};

/// A place where an error can happen, as an index into the program's `sites`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site(pub usize);

/// Programs that differ only in where they were written behave alike.
impl Hash for Site {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    DivideUp,
    Min,
    Max,
    Distance,
    /// The greatest common divisor, or 1 if both are 0.
    Gcd,
    /// The bits of the nearest float to their quotient: how a question answers with a fraction.
    Ratio,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(i64),
    Slot(Slot),
    /// The slot of the fighter whose number the second holds.
    Of(PerFighter, Slot),
    Count(Group),
    /// Whether the fighter whose number the slot holds is in the group.
    Has(Group, Slot),
    Arithmetic(Arithmetic, Box<[Expr; 2]>, Site),
    Compare(Comparison, Box<[Expr; 2]>),
    /// The value beside the first condition that holds. The last always does.
    Choose(Box<[[Expr; 2]]>),
    Clamp(Box<[Expr; 3]>, Site),
    Index(Arc<[Expr]>, Box<Expr>, Site),
    /// A reading that was not known when the dice in this slot were rolled.
    Read(Slot, Box<Reading<Expr>>),
    /// Of some bodies, each as its `x`, `y` and space.
    Relation(Relation, Arc<Board>, Box<[Expr]>),
    /// A number of tokens, which must fit in a bag.
    Tokens(Box<Expr>, Site),
    /// A mistake that counts only if a duel gets here. The program keeps its message.
    Refusal(Site),
}

impl Somebody {
    pub fn number(self) -> Expr {
        match self {
            Self::Known(fighter) => Expr::Number(fighter as i64),
            Self::In(slot) => Expr::Slot(slot),
        }
    }
}

impl Expr {
    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let (many, one): (&[Expr], Option<&Expr>) = match self {
            Self::Number(_) | Self::Slot(_) | Self::Of(..) | Self::Count(_) | Self::Has(..) | Self::Refusal(_) => {
                (&[], None)
            }
            Self::Arithmetic(_, parts, _) | Self::Compare(_, parts) => (&parts[..], None),
            Self::Choose(arms) => (arms.as_flattened(), None),
            Self::Relation(_, _, parts) => (parts, None),
            Self::Clamp(parts, _) => (&parts[..], None),
            Self::Index(list, index, _) => (list, Some(index)),
            Self::Read(_, reading) => (&[], reading.number()),
            Self::Tokens(count, _) => (&[], Some(count)),
        };
        many.iter().chain(one)
    }

    pub fn each_slot(&self, visit: &mut impl FnMut(Slot)) {
        match self {
            Self::Slot(slot) | Self::Read(slot, _) => visit(*slot),
            Self::Of(values, who) => values.slots().chain([*who]).for_each(&mut *visit),
            Self::Has(group, who) => group.slots().chain([*who]).for_each(&mut *visit),
            Self::Count(group) => group.slots().for_each(&mut *visit),
            _ => {}
        }
        self.parts().for_each(|part| part.each_slot(visit));
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.reads_any(&[slot])
    }

    /// The slots are in order.
    pub fn reads_any(&self, slots: &[Slot]) -> bool {
        let mut found = false;
        self.each_slot(&mut |read| found |= slots.binary_search(&read).is_ok());
        found
    }

    /// As `slot <comparison> number`, if it has that form either way round.
    pub fn threshold(&self) -> Option<(Slot, Comparison, i64)> {
        let Self::Compare(comparison, parts) = self else { return None };
        match **parts {
            [Self::Slot(slot), Self::Number(number)] => Some((slot, *comparison, number)),
            [Self::Number(number), Self::Slot(slot)] => Some((slot, comparison.flipped(), number)),
            _ => None,
        }
    }
}
