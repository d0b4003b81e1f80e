//! A report's search for the main cause: the edits that `explain` makes, less those of guesses.

use super::reruns::Reruns;
use crate::balance::edit::{Edit, edits};
use crate::balance::effect::Effect;
use crate::balance::imbalance::Imbalance;
use crate::diagnostic::Result;
use crate::engine::Progress;
use crate::rules::Game;
use crate::scenario::Pairing;

#[derive(Default)]
pub struct Cause {
    /// Before any edit.
    pub imbalance: f64,
    /// The best of those tried, if any helps.
    pub main: Option<Effect>,
    /// Whether every edit was tried.
    pub is_complete: bool,
}

impl Cause {
    pub(super) fn suspects(game: &Game, pairings: &[Pairing]) -> Vec<Edit> {
        edits(game, pairings).into_iter().filter(|edit| !edit.moves_a_guess(&game.scenario)).collect()
    }

    pub(super) fn seek(reruns: &mut Reruns, suspects: &[Edit], progress: &Progress) -> Result<Self> {
        let (before, mut effects, mut is_complete) = (reruns.fight(None)?, Vec::new(), true);
        for edit in suspects {
            is_complete = reruns.has_allowance();
            if !is_complete {
                break;
            }
            if !reruns.is_stalled_by(edit, &before) {
                effects.extend(Effect::of(edit, &before, reruns.fight(Some(edit))));
            }
            progress.advance(1);
        }
        Effect::rank(&mut effects);
        let main = Effect::main_cause(&effects, before.scenario()).cloned();
        Ok(Self { imbalance: Imbalance::of(&before).value, main, is_complete })
    }
}
