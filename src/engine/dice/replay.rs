//! One seeded duel, as a list of all that happened in it.

use super::interpreter::{Capped, Interpreter, NANOSECONDS_PER_STEP};
use super::recorder::{Event, Recorder};
use crate::engine::chunks::Sampling;
use crate::engine::solution::DuelOutcome;
use crate::engine::work::Work;
use crate::program::{Ending, Guide, Program, ROUND, RuntimeError};

pub struct Replay {
    pub events: Vec<Event>,
    /// Whether the duel went on past the last event kept.
    pub is_cut_short: bool,
    pub ending: Ending,
    pub rounds: i64,
    /// How many duels were fought to find this one.
    pub tries: u64,
}

/// How many events a replay may keep, and how long it may search.
#[derive(Clone, Copy)]
pub struct ReplayLimits {
    pub events: usize,
    pub work: Work,
}

impl ReplayLimits {
    /// For the duel in a pairing's panel.
    pub const PANEL: Self = Self { events: 20_000, work: Work::millis(10) };
}

/// Which duel is looked for. With neither, it is the first.
#[derive(Clone, Copy, Default)]
pub struct ReplayFilter {
    pub ending: Option<Ending>,
    /// Of the first few with that ending, the nearest to this length.
    pub rounds: Option<i64>,
}

const CANDIDATES: usize = 24;

impl ReplayFilter {
    /// A duel that ends in the commonest way, and is about as long as the mean.
    pub fn typical_of(duel: &DuelOutcome) -> Self {
        let ending = Ending::ALL.into_iter().max_by(|one, other| duel.share(*one).total_cmp(&duel.share(*other)));
        Self { ending, rounds: Some(duel.rounds.mean.round() as i64) }
    }
}

impl Replay {
    /// The duel that is sought, or how many were fought in vain.
    pub fn play(
        program: &Program,
        guide: Option<&dyn Guide>,
        sampling: Sampling<'_>,
        filter: ReplayFilter,
        limits: ReplayLimits,
    ) -> Result<Result<Self, u64>, RuntimeError> {
        let (fight, sampling) = (program.fight.as_ref().expect("a scenario with a duel"), sampling.apart("replay"));
        let given_up = |error: Option<RuntimeError>, tries: u64| error.map_or(Ok(Err(tries)), Err);
        let mut pilot =
            Capped(Interpreter::new(program, sampling.generator(0), ()), limits.work.0 / NANOSECONDS_PER_STEP);
        pilot.0.guide = guide;
        // Each with how far its length is from that sought.
        let mut candidates: Vec<(u64, u64)> = Vec::new();
        for tries in (0..).take_while(|_| filter.ending.is_some()) {
            pilot.0.rng = sampling.generator(tries);
            match fight.play(&mut pilot) {
                Ok(ending) if Some(ending) != filter.ending => continue,
                Ok(_) => candidates
                    .push((filter.rounds.map_or(0, |rounds| rounds.abs_diff(pilot.0.memory.slots[ROUND])), tries)),
                Err(None) if !candidates.is_empty() => break,
                Err(error) => return given_up(error, tries),
            }
            if candidates.len() == CANDIDATES || candidates.last().is_some_and(|(distance, _)| *distance == 0) {
                break;
            }
        }
        let tries = candidates.into_iter().min().map_or(0, |(_, tries)| tries);
        let recorder = Recorder::new(program, limits.events);
        let mut narrator = Capped(
            Interpreter::new(program, sampling.generator(tries), recorder),
            limits.work.0 / NANOSECONDS_PER_STEP,
        );
        narrator.0.guide = guide;
        let ending = match fight.play(&mut narrator) {
            Ok(ending) => ending,
            Err(error) => return given_up(error, tries),
        };
        let (is_cut_short, events) = (narrator.0.observer.is_full(), narrator.0.observer.finish());
        Ok(Ok(Self { events, is_cut_short, ending, rounds: narrator.0.memory.slots[ROUND], tries: tries + 1 }))
    }
}
