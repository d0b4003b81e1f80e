//! Telling the faces that pass from those that fail.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: i64, right: i64) -> bool {
        // One bit for each of less, equal and greater: no branch to mispredict in a loop over dice.
        let passing: u8 = match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::AtMost => 0b011,
            Self::Greater => 0b100,
            Self::Unequal => 0b101,
            Self::AtLeast => 0b110,
        };
        passing >> (left.cmp(&right) as i8 - Ordering::Less as i8) & 1 == 1
    }

    /// The same comparison, read from right to left.
    pub fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            same => same,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// A comparison that each die passes or fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test<N>(pub Comparison, pub N);

impl Test<i64> {
    #[inline]
    pub fn passes(self, face: i64) -> bool {
        self.0.holds(face, self.1)
    }
}

/// The faces on which a die is rerolled, or explodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Trigger<N> {
    Test(Test<N>),
    Set(Arc<[i64]>),
}

impl<N> Trigger<N> {
    pub fn try_map<'a, M, E>(&'a self, f: impl FnOnce(&'a N) -> Result<M, E>) -> Result<Trigger<M>, E> {
        Ok(match self {
            Self::Test(Test(comparison, face)) => Trigger::Test(Test(*comparison, f(face)?)),
            Self::Set(faces) => Trigger::Set(Arc::clone(faces)),
        })
    }
}

impl Trigger<i64> {
    #[inline]
    pub fn passes(&self, face: i64) -> bool {
        match self {
            Self::Test(test) => test.passes(face),
            Self::Set(faces) => faces.contains(&face),
        }
    }

    /// Its answer can only change next to these.
    pub fn bounds(&self) -> &[i64] {
        match self {
            Self::Test(Test(_, face)) => std::slice::from_ref(face),
            Self::Set(faces) => faces,
        }
    }
}

impl fmt::Display for Trigger<i64> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Test(Test(Comparison::Equal, face)) => write!(f, "{face}"),
            Self::Test(Test(comparison, face)) => write!(f, "{}{face}", comparison.symbol()),
            Self::Set(faces) => f.write_str(&braced(faces)),
        }
    }
}

pub(super) fn braced(items: &[impl ToString]) -> String {
    format!("{{{}}}", items.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
}
