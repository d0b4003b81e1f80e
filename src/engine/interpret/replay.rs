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
    pub const PANEL: Self = Self { events: 5_000, work: 1_000_000 };
}

impl Replay {
    /// The first duel that ends as `wanted`, or how many were fought in vain.
    pub fn play(
        program: &Program,
        guide: Option<&dyn Guide>,
        sampling: Sampling<'_>,
        wanted: Option<Ending>,
        allowance: Allowance,
    ) -> Result<Result<Self, u64>, Fault> {
        let (fight, sampling) = (program.fight.as_ref().expect("a scenario with a duel"), sampling.apart("replay"));
        let given_up = |fault: Option<Fault>, tries: u64| fault.map_or(Ok(Err(tries)), Err);
        let mut tries = 0;
        let mut scout = Capped(Interpreter::new(program, sampling.generator(0), ()), allowance.work);
        scout.0.guide = guide;
        while wanted.is_some() {
            match fight.play(&mut scout) {
                Ok(ending) if Some(ending) == wanted => break,
                Ok(_) => tries += 1,
                Err(fault) => return given_up(fault, tries),
            }
            scout.0.rng = sampling.generator(tries);
        }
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
