//! The questions that a script can ask of a roll's kept dice.

use super::Test;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reading<N> {
    Total,
    Size,
    Passing(Test<N>),
    /// 1 is the highest die and -1 the lowest.
    Ranked(N),
    Matches,
}

impl<N> Reading<N> {
    #[inline(always)]
    pub fn try_map<M, E>(&self, f: impl FnOnce(&N) -> Result<M, E>) -> Result<Reading<M>, E> {
        Ok(match self {
            Self::Total => Reading::Total,
            Self::Size => Reading::Size,
            Self::Matches => Reading::Matches,
            Self::Passing(Test(comparison, face)) => Reading::Passing(Test(*comparison, f(face)?)),
            Self::Ranked(rank) => Reading::Ranked(f(rank)?),
        })
    }

    pub fn number(&self) -> Option<&N> {
        match self {
            Self::Passing(Test(_, number)) | Self::Ranked(number) => Some(number),
            _ => None,
        }
    }

    pub fn needs_order(&self) -> bool {
        matches!(self, Self::Ranked(_) | Self::Matches)
    }
}

impl Reading<i64> {
    /// `dice` run from highest to lowest, if [`Self::needs_order`].
    #[inline(always)]
    pub fn of(&self, dice: &[i64]) -> i64 {
        match self {
            Self::Total => dice.iter().sum(),
            Self::Size => dice.len() as i64,
            Self::Passing(test) => dice.iter().filter(|&&die| test.passes(die)).count() as i64,
            Self::Ranked(rank) => position(*rank, dice.len()).map_or(0, |at| dice[at]),
            Self::Matches => dice.chunk_by(i64::eq).map(<[i64]>::len).max().unwrap_or(0) as i64,
        }
    }
}

/// Where a rank lies among `size` dice, counted from the highest.
pub(super) fn position(rank: i64, size: usize) -> Option<usize> {
    let at = if rank > 0 { rank - 1 } else { size as i64 + rank };
    usize::try_from(at).ok().filter(|&at| at < size)
}
