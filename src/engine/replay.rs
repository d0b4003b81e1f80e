//! One seeded duel, as a list of all that happened in it.

use super::chunks::Sampling;
use super::dice::{Interpreter, Observer};
use super::order::{self, Ending, PhaseId};
use super::solver::Progress;
use crate::diagnostic::Result;
use crate::dice::{Mark, Pool};
use crate::rules::{Draw, FIRST, Game, Memory, Owner, Program, ROUND, Slot, Stmt};

pub enum Event {
    Round(i64),
    Turn(usize),
    /// A rule, or with `None` initiative, is tried for a side or for both.
    Trying(Option<usize>, Option<usize>),
    TestingOut,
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

/// A search for a duel gives up after this much work, which takes a few seconds.
const SEARCH_WORK: u64 = 600_000_000;

impl Replay {
    /// The first duel from this seed that ends as `wanted`, or how many were tried in vain.
    pub fn find(
        game: &Game,
        pairing: usize,
        seed: u64,
        wanted: Option<Ending>,
        most_events: usize,
    ) -> Result<Result<Self, u64>> {
        let program = game.replay_program(pairing)?;
        let duel = program.duel.as_ref().expect("a scenario with a duel");
        let ([a, b], progress) = (game.scenario.pairing(pairing), Progress::default());
        let sampling = Sampling::new(1, seed, [&a.name, &b.name], &progress).apart("replay");
        let fault = |fault: crate::rules::Fault| game.in_pairing(fault.error(&program), pairing);
        let mut tries = 0;
        if wanted.is_some() {
            let mut scout = Interpreter::new(&program, sampling.generator(0), ());
            while Some(order::play(duel, &mut scout).map_err(fault)?) != wanted {
                tries += 1;
                if scout.past_work + 20 * tries > SEARCH_WORK {
                    return Ok(Err(tries));
                }
                scout.rng = sampling.generator(tries);
            }
        }
        let recorder =
            Recorder { program: &program, events: Vec::new(), marked: Vec::new(), round: 0, room: most_events };
        let mut interpreter = Interpreter::new(&program, sampling.generator(tries), recorder);
        let ending = order::play(duel, &mut interpreter).map_err(fault)?;
        let Recorder { events, room, .. } = interpreter.observer;
        Ok(Ok(Self {
            events,
            is_cut_short: room == 0,
            ending,
            rounds: interpreter.memory.slots[ROUND],
            tries: tries + 1,
        }))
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
    fn phase(&mut self, phase: PhaseId, memory: &Memory) {
        let round = memory.slots[ROUND];
        if std::mem::replace(&mut self.round, round) != round {
            self.record(0, || Event::Round(round));
        }
        if let PhaseId::Turn(side) = phase {
            self.record(0, || Event::Turn(side));
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Trying(rule, side) => self.record(0, || Event::Trying(*rule, *side)),
            Stmt::TestingOut => self.record(0, || Event::TestingOut),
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
