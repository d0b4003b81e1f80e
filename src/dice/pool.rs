//! What a roll is made of. `N` is a number as written, as checked, or as finally known.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::limits;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Faces<N> {
    UpTo(N),
    Listed(Arc<[i64]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reroll<N> {
    pub once: bool,
    pub on: Test<N>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step<N> {
    /// With no test, a die explodes on its highest face.
    Explode {
        into_same_die: bool,
        on: Option<Test<N>>,
    },
    Keep(End, N),
    Drop(End, N),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool<N> {
    pub count: N,
    pub faces: Faces<N>,
    pub reroll: Option<Reroll<N>>,
    /// In the order written. At most one explodes.
    pub steps: Vec<Step<N>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadDice {
    TooMany(i64),
    NoFaces(i64),
    TooManyFaces(i64),
    EndlessReroll,
    EndlessExplosion,
    Runaway,
}

impl<N> Pool<N> {
    pub fn try_map<'a, M, E>(&'a self, mut f: impl FnMut(&'a N) -> Result<M, E>) -> Result<Pool<M>, E> {
        let count = f(&self.count)?;
        let faces = match &self.faces {
            Faces::UpTo(sides) => Faces::UpTo(f(sides)?),
            Faces::Listed(faces) => Faces::Listed(Arc::clone(faces)),
        };
        let reroll = match &self.reroll {
            Some(Reroll { once, on }) => Some(Reroll { once: *once, on: Test(on.0, f(&on.1)?) }),
            None => None,
        };
        let steps = self.steps.iter().map(|step| {
            Ok(match step {
                Step::Explode { into_same_die, on } => Step::Explode {
                    into_same_die: *into_same_die,
                    on: on.as_ref().map(|on| Ok(Test(on.0, f(&on.1)?))).transpose()?,
                },
                Step::Keep(end, count) => Step::Keep(*end, f(count)?),
                Step::Drop(end, count) => Step::Drop(*end, f(count)?),
            })
        });
        Ok(Pool { count, faces, reroll, steps: steps.collect::<Result<_, E>>()? })
    }

    /// Every number of the roll, in the order that [`Self::try_map`] meets them.
    pub fn numbers(&self) -> Vec<&N> {
        let mut numbers = Vec::new();
        let _ = self.try_map(|number| {
            numbers.push(number);
            Ok::<(), ()>(())
        });
        numbers
    }
}

impl Faces<i64> {
    pub fn count(&self) -> usize {
        match self {
            Self::UpTo(sides) => *sides as usize,
            Self::Listed(faces) => faces.len(),
        }
    }

    #[inline]
    pub fn at(&self, index: usize) -> i64 {
        match self {
            Self::UpTo(_) => index as i64 + 1,
            Self::Listed(faces) => faces[index],
        }
    }

    /// The faces on which an explosion happens.
    pub fn exploding(&self, stated: Option<Test<i64>>) -> Test<i64> {
        stated.unwrap_or_else(|| match self {
            Self::UpTo(sides) => Test(Comparison::Equal, *sides),
            Self::Listed(faces) => Test(Comparison::Equal, faces.iter().copied().max().unwrap_or(0)),
        })
    }

    /// Whether some face fails all of the tests.
    fn any_fails(&self, tests: &[Test<i64>]) -> bool {
        let fails = |face: i64| !tests.iter().any(|test| test.passes(face));
        match self {
            Self::Listed(faces) => faces.iter().any(|&face| fails(face)),
            // An answer can only change next to a number that is tested.
            Self::UpTo(sides) => tests
                .iter()
                .flat_map(|test| [-1, 0, 1].map(|step| test.1.saturating_add(step).clamp(1, *sides)))
                .any(fails),
        }
    }
}

impl Step<i64> {
    /// Narrows `kept`, a range of ranks counted from the highest die. Explosions leave it alone.
    #[inline(always)]
    pub fn narrow(&self, kept: Range<usize>) -> Range<usize> {
        let within = |count: &i64| (*count).clamp(0, kept.len() as i64) as usize;
        match self {
            Self::Keep(End::Highest, count) => kept.start..kept.start + within(count),
            Self::Keep(End::Lowest, count) => kept.end - within(count)..kept.end,
            Self::Drop(End::Highest, count) => kept.start + within(count)..kept.end,
            Self::Drop(End::Lowest, count) => kept.start..kept.end - within(count),
            Self::Explode { .. } => kept,
        }
    }
}

impl Pool<i64> {
    /// Everything that rolls or solves a pool relies on this having passed.
    pub fn check(&self) -> Result<(), BadDice> {
        match (self.count, &self.faces) {
            (..=0, _) => return Ok(()),
            (count, _) if count > limits::DICE => return Err(BadDice::TooMany(count)),
            (_, Faces::UpTo(sides @ ..=0)) => return Err(BadDice::NoFaces(*sides)),
            (_, faces) if faces.count() as i64 > limits::FACES => {
                return Err(BadDice::TooManyFaces(faces.count() as i64));
            }
            _ => {}
        }
        let never_shown = self.reroll.as_ref().filter(|reroll| !reroll.once).map(|reroll| reroll.on);
        if never_shown.is_some_and(|test| !self.faces.any_fails(&[test])) {
            return Err(BadDice::EndlessReroll);
        }
        for step in &self.steps {
            if let Step::Explode { on, .. } = step {
                let exploding = self.faces.exploding(*on);
                if !self.faces.any_fails(&[exploding, never_shown.unwrap_or(exploding)]) {
                    return Err(BadDice::EndlessExplosion);
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Pool<i64> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let test = |Test(comparison, face): Test<i64>| match comparison {
            Comparison::Equal => face.to_string(),
            _ => format!("{}{face}", comparison.symbol()),
        };
        match &self.faces {
            Faces::UpTo(sides) => write!(f, "{}d{sides}", self.count)?,
            Faces::Listed(faces) if **faces == [-1, 0, 1] => write!(f, "{}dF", self.count)?,
            Faces::Listed(faces) => {
                let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
                write!(f, "{}d{{{}}}", self.count, faces.join(","))?;
            }
        }
        if let Some(Reroll { once, on }) = &self.reroll {
            write!(f, "{}{}", if *once { "ro" } else { "rr" }, test(*on))?;
        }
        let letter = |end: &End| if *end == End::Highest { 'h' } else { 'l' };
        self.steps.iter().try_for_each(|step| match step {
            Step::Explode { into_same_die, on } => {
                write!(f, "{}{}", if *into_same_die { "!!" } else { "!" }, on.map(test).unwrap_or_default())
            }
            Step::Keep(end, count) => write!(f, "k{}{count}", letter(end)),
            Step::Drop(end, count) => write!(f, "d{}{count}", letter(end)),
        })
    }
}
