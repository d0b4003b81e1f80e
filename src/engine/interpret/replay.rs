//! One seeded duel, as a list of all that happened in it.

use super::interpreter::{Capped, Interpreter, Observer};
use crate::diagnostic::Result;
use crate::dice::{Mark, Pool};
use crate::engine::chunks::Sampling;
use crate::engine::progress::Progress;
use crate::program::{Cue, Draw, Ending, FIRST, Fault, Memory, Owner, Program, ROUND, Slot, Stmt};
use crate::rules::Game;
use crate::scenario::Pairing;

pub enum Event {
    Round(i64),
    Cue(Cue),
    Fired,
    Stopped,
    Rolled {
        pool: Pool<i64>,
        kept: Vec<i64>,
        marked: Vec<(Mark, i64)>,
    },
    /// How many tokens of each kind.
    Drew {
        side: usize,
        bag: usize,
        hand: Vec<i64>,
    },
    Changed {
        owner: Owner,
        name: String,
        is_truth: bool,
        before: i64,
        after: i64,
    },
    ActsFirst(usize),
}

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
        let recorder =
            Recorder { program: &program, events: Vec::new(), marked: Vec::new(), round: 0, room: allowance.events };
        let mut teller = Capped(Interpreter::new(&program, sampling.generator(tries), recorder), allowance.work);
        let ending = match fight.play(&mut teller) {
            Ok(ending) => ending,
            Err(fault) => return given_up(fault, tries),
        };
        let Recorder { events, room, .. } = teller.0.observer;
        Ok(Ok(Self { events, is_cut_short: room == 0, ending, rounds: teller.0.memory.slots[ROUND], tries: tries + 1 }))
    }
}

struct Recorder<'p> {
    program: &'p Program,
    events: Vec<Event>,
    marked: Vec<(Mark, i64)>,
    round: i64,
    /// In events, where a large roll counts as many.
    room: usize,
}

impl Recorder<'_> {
    fn record(&mut self, size: usize, event: impl FnOnce() -> Event) {
        self.room = self.room.saturating_sub(1 + size / 10);
        if self.room > 0 {
            self.events.push(event());
        }
    }
}

impl Observer for Recorder<'_> {
    fn routine(&mut self, memory: &Memory) {
        let round = memory.slots[ROUND];
        if std::mem::replace(&mut self.round, round) != round {
            self.record(0, || Event::Round(round));
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Cue(cue) => self.record(0, || Event::Cue(*cue)),
            Stmt::Fired(_) => self.record(0, || Event::Fired),
            Stmt::Stop => self.record(0, || Event::Stopped),
            _ => {}
        }
    }

    fn marked(&mut self, mark: Mark, face: i64) {
        if self.marked.len() < 10 * self.room {
            self.marked.push((mark, face));
        }
    }

    fn rolled(&mut self, pool: &Pool<i64>, kept: &[i64]) {
        let marked = std::mem::take(&mut self.marked);
        self.record(kept.len() + marked.len(), || Event::Rolled { pool: pool.clone(), kept: kept.to_vec(), marked });
    }

    fn drew(&mut self, draw: &Draw, hand: &[i64]) {
        self.record(hand.len(), || Event::Drew { side: draw.side, bag: draw.bag, hand: hand.to_vec() });
    }

    fn changed(&mut self, slot: Slot, before: i64, after: i64) {
        if slot == FIRST {
            self.record(0, || Event::ActsFirst(after as usize));
        } else if let Some(label) = self.program.labels.get(&slot) {
            self.record(0, || Event::Changed {
                owner: label.owner,
                name: label.name.clone(),
                is_truth: label.is_truth,
                before,
                after,
            });
        }
    }
}
