//! One seeded duel, as a list of all that happened in it.

use super::interpreter::{Capped, Interpreter};
use super::recorder::{Event, Recorder};
use crate::diagnostic::Result;
use crate::engine::chunks::Sampling;
use crate::engine::progress::Progress;
use crate::program::{Ending, Fault, LineUps, ROUND};
use crate::rules::Game;
use crate::scenario::Pairing;

pub struct Replay {
    pub line_ups: LineUps,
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

impl Replay {
    /// The first duel from this seed that ends as `wanted`, or how many were fought in vain.
    pub fn find(
        game: &Game,
        pairing: Pairing,
        seed: u64,
        wanted: Option<Ending>,
        allowance: Allowance,
    ) -> Result<Result<Self, u64>> {
        let program = game.replay_program(pairing)?;
        let fight = program.fight.as_ref().expect("a scenario with a duel");
        let ([a, b], progress) = (game.scenario.pairing(pairing), Progress::default());
        let sampling = Sampling::new(1, seed, [&a.name, &b.name], &progress).apart("replay");
        let given_up = |fault: Option<Fault>, tries: u64| {
            fault.map_or(Ok(Err(tries)), |fault| Err(game.in_pairing(program.error(&fault), pairing)))
        };
        let mut tries = 0;
        let mut scout = Capped(Interpreter::new(&program, sampling.generator(0), ()), allowance.work);
        while wanted.is_some() {
            match fight.play(&mut scout) {
                Ok(ending) if Some(ending) == wanted => break,
                Ok(_) => tries += 1,
                Err(fault) => return given_up(fault, tries),
            }
            scout.0.rng = sampling.generator(tries);
        }
        let recorder = Recorder::new(&program, allowance.events);
        let mut teller = Capped(Interpreter::new(&program, sampling.generator(tries), recorder), allowance.work);
        let ending = match fight.play(&mut teller) {
            Ok(ending) => ending,
            Err(fault) => return given_up(fault, tries),
        };
        let (is_cut_short, events) = (teller.0.observer.is_full(), teller.0.observer.finish());
        let (line_ups, rounds) = (program.line_ups.clone(), teller.0.memory.slots[ROUND]);
        Ok(Ok(Self { line_ups, events, is_cut_short, ending, rounds, tries: tries + 1 }))
    }
}
