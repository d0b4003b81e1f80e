//! Which pairings a study fights.

use super::targets::ResolvedTarget;
use crate::diagnostic::Result;
use crate::ordering::Order;
use crate::rules::Game;
use crate::scenario::Pairing;

/// Up to here a whole matrix is quick to fight and easy to read.
const FEW_PAIRINGS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
pub enum PairingScope {
    All,
    /// Those that the targets pick, or all if they pick none.
    Targets,
}

impl PairingScope {
    pub fn usual(game: &Game) -> Self {
        if game.pairings.len() <= FEW_PAIRINGS { Self::All } else { Self::Targets }
    }

    /// In order.
    pub fn pairings(self, game: &Game) -> Result<Vec<Pairing>> {
        let targets = if self == Self::Targets { ResolvedTarget::all(game)? } else { Vec::new() };
        let mut picked: Vec<Pairing> = targets.into_iter().flat_map(|target| target.pairings).collect();
        picked.order();
        picked.dedup();
        Ok(if picked.is_empty() { game.pairings.clone() } else { picked })
    }
}
