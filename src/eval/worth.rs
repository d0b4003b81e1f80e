//! How many of `b` one `a` is worth.
//!
//! Each step of the search changes one side by one fighter, and a step up is one that favours `b`.

use std::cell::Cell;
use std::sync::Arc;

use super::crossing::{Crossing, CrossingSearch, INTERVAL, Reading};
use super::outcome::{Outcome, Worth, WorthKind};
use super::query::Query;
use crate::diagnostic::{Error, Result};
use crate::engine::DuelOutcome;
use crate::limits;
use crate::program::Ending;
use crate::rules::{Game, PairingOverride};
use crate::scenario::Pairing;

/// However large the fight, the crossing gets this many duels if they were asked for.
const FEWEST_DUELS: u64 = 2_000;

#[derive(Clone, Copy)]
pub struct WorthSearch {
    pub pairing: Pairing,
    /// The fighters in one of each side's row or team.
    pub units: [usize; 2],
    /// The fighters on each side at step 0.
    start: [usize; 2],
    /// The side that changes. If it is down to one fighter, the other grows instead.
    varied: usize,
    has_board: bool,
}

/// The score's lead over a half. A few imagined duels keep a sample that is all wins from looking certain.
fn lead(duel: &DuelOutcome) -> Reading {
    let ([win, loss], duels) = ([Ending::Win, Ending::Loss].map(|ending| duel.share(ending)), duel.duels() as f64);
    let variance = (win + loss - (win - loss).powi(2)).max(0.0) / 4.0;
    Reading {
        value: duel.score() - 0.5,
        error: if duels == 0.0 { 0.0 } else { ((variance + 2.0 / duels) / duels).sqrt() },
    }
}

impl WorthSearch {
    /// From one against one.
    pub fn of_one(game: &Game, pairing: Pairing) -> Result<Self> {
        let units = game.one_of_each(pairing)?.sides.map(|side| side.count());
        Ok(Self { pairing, units, start: units, varied: 1, has_board: game.scenario.board.is_some() })
    }

    /// From armies of so many rows or teams. The larger changes, since its steps are finer.
    pub fn between(self, copies: [usize; 2]) -> Self {
        let start = [0, 1].map(|side| (copies[side] * self.units[side]).min(limits::FIGHTERS));
        Self { start, varied: usize::from(start[1] >= start[0]), ..self }
    }

    /// Between two steps, a side has part of a fighter.
    fn fighters(&self, step: f64) -> [f64; 2] {
        let mut fighters = self.start.map(|count| count as f64);
        let varied = fighters[self.varied] + if self.varied == 1 { step } else { -step };
        fighters[self.varied] = varied.max(1.0);
        fighters[1 - self.varied] += (1.0 - varied).max(0.0);
        fighters
    }

    fn worth_at(&self, step: f64) -> f64 {
        let [a, b] = self.fighters(step);
        (b / self.units[1] as f64) / (a / self.units[0] as f64)
    }

    pub(super) fn run(
        &self,
        query: Query,
        trial: &dyn Fn(Query, PairingOverride) -> Result<Arc<Outcome>>,
    ) -> Result<Worth> {
        let [own, other] = [self.varied, 1 - self.varied].map(|side| self.start[side] as i64);
        let [more, fewer] = [limits::FIGHTERS as i64 - own, own - 1 + limits::FIGHTERS as i64 - other];
        let [mut first, mut last] = if self.varied == 1 { [-fewer, more] } else { [-more, fewer] };
        let fighters = |step: i64| self.fighters(step as f64).map(|count| count as usize);
        // A larger fight gets fewer duels, so that each costs about what the first would.
        let full_query = |step: i64| {
            let share = (self.start[0] + self.start[1]) as f64 / fighters(step).iter().sum::<usize>() as f64;
            query.with_duels(((query.duels as f64 * share.min(1.0)) as u64).max(FEWEST_DUELS.min(query.duels)))
        };
        let fight = |step: i64, look: Query| {
            let outcome = trial(look, PairingOverride { fighters: Some(fighters(step)), banned: None });
            outcome.map(|outcome| outcome.duel.clone().expect("worth is asked only of a duel"))
        };
        // A board has room for only so many, so the search ends short of any step that does not fit.
        let crowded = Cell::new(None);
        let read = |step: i64, look: Query| match fight(step, look) {
            Err(error) if error.is_too_large() && self.has_board && step != 0 => {
                crowded.set(Some(step));
                Err(Error::new("the board is full"))
            }
            duel => duel.map(|duel| lead(&duel)),
        };
        let [found, low, high] = loop {
            let crossings =
                CrossingSearch { steps: first..=last, stride: None, full_query: &full_query, read: &read }.crossings();
            match crowded.take() {
                Some(step) => *(if step < 0 { &mut first } else { &mut last }) = step * 3 / 4,
                None => break crossings?,
            }
        };
        let deciding = match found {
            Crossing::BelowAll => [first; 2],
            Crossing::At(step, _) => [step, step + 1],
            Crossing::AboveAll => [last; 2],
        };
        for step in deciding {
            if fight(step, CrossingSearch::first_look(full_query(step)))?.share(Ending::Timeout) > 0.5 {
                return Ok(Worth::ENDLESS);
            }
        }
        let [least, most] = [first, last].map(|step| self.worth_at(step as f64));
        let worth = |crossing: Crossing, [least, most]: [f64; 2]| match crossing {
            Crossing::BelowAll => least,
            Crossing::At(step, share) => self.worth_at(step as f64 + share),
            Crossing::AboveAll => most,
        };
        let value = worth(found, [least, most]);
        let mut interval = [worth(low, [0.0, most]).min(value), worth(high, [least, f64::INFINITY]).max(value)];
        if !matches!(found, Crossing::At(..)) {
            return Ok(Worth { value, interval, error: 0.0, kind: WorthKind::PastTheLimit });
        }
        let error = (value - interval[0]).max(interval[1].min(2.0 * value) - value) / INTERVAL;
        // Part of a team means nothing finer than its whole fighters, so the interval reaches those on either side.
        if self.units != [1, 1] {
            let [before, after] = deciding.map(|step| self.worth_at(step as f64));
            interval = [interval[0].min(before), interval[1].max(after)];
        }
        Ok(Worth { value, interval, error, kind: WorthKind::Found })
    }
}
