//! One seeded duel, as a list of all that happened in it.

use super::interpreter::{Capped, Interpreter};
use super::recorder::{Event, Recorder};
use crate::engine::chunks::Sampling;
use crate::program::{Ending, Fault, Guide, Program, ROUND};

pub struct Replay {
    pub events: Vec<Event>,
    /// Whether the duel went on past the last event kept.
    pub is_cut_short: bool,
    pub ending: Ending,
    pub rounds: i64,
    /// How many duels were fought to find this one.
    pub tries: u64,
}

/// How much a replay may keep, and how much work it may take, at about five nanoseconds a unit.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub events: usize,
    pub work: u64,
}

impl Allowance {
    /// For the duel in a pairing's panel.
    pub const PANEL: Self = Self { events: 20_000, work: 2_000_000 };
}

/// Which duel is looked for. With neither, it is the first.
#[derive(Clone, Copy, Default)]
pub struct Sought {
    pub ending: Option<Ending>,
    /// Of the first few with that ending, the nearest to this length.
    pub rounds: Option<i64>,
}

const CANDIDATES: usize = 24;

impl Replay {
    /// The duel that is sought, or how many were fought in vain.
    pub fn play(
        program: &Program,
        guide: Option<&dyn Guide>,
        sampling: Sampling<'_>,
        sought: Sought,
        allowance: Allowance,
    ) -> Result<Result<Self, u64>, Fault> {
        let (fight, sampling) = (program.fight.as_ref().expect("a scenario with a duel"), sampling.apart("replay"));
        let given_up = |fault: Option<Fault>, tries: u64| fault.map_or(Ok(Err(tries)), Err);
        let mut scout = Capped(Interpreter::new(program, sampling.generator(0), ()), allowance.work);
        scout.0.guide = guide;
        // Each with how far its length is from that sought.
        let mut candidates: Vec<(u64, u64)> = Vec::new();
        for tries in (0..).take_while(|_| sought.ending.is_some()) {
            scout.0.rng = sampling.generator(tries);
            match fight.play(&mut scout) {
                Ok(ending) if Some(ending) != sought.ending => continue,
                Ok(_) => candidates
                    .push((sought.rounds.map_or(0, |rounds| rounds.abs_diff(scout.0.memory.slots[ROUND])), tries)),
                Err(None) if !candidates.is_empty() => break,
                Err(fault) => return given_up(fault, tries),
            }
            if candidates.len() == CANDIDATES || candidates.last().is_some_and(|(distance, _)| *distance == 0) {
                break;
            }
        }
        let tries = candidates.into_iter().min().map_or(0, |(_, tries)| tries);
        let recorder = Recorder::new(program, allowance.events);
        let mut teller = Capped(Interpreter::new(program, sampling.generator(tries), recorder), allowance.work);
        teller.0.guide = guide;
        let ending = match fight.play(&mut teller) {
            Ok(ending) => ending,
            Err(fault) => return given_up(fault, tries),
        };
        let (is_cut_short, events) = (teller.0.observer.is_full(), teller.0.observer.finish());
        Ok(Ok(Self { events, is_cut_short, ending, rounds: teller.0.memory.slots[ROUND], tries: tries + 1 }))
    }
}
