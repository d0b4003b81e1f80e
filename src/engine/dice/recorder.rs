//! Writing down all that happens in one duel.

use rustc_hash::FxHashMap;

use super::interpreter::Observer;
use super::roll_trace::{NeededRange, Traces};
use crate::board::Body;
use crate::dice::{Mark, Pool};
use crate::program::{
    Among, Decision, Draw, Expr, FIRST, Memory, Movement, Owner, Program, ROUND, ReplayMarker, Slot, SlotKind, Stmt,
};

pub enum Event {
    Round(i64),
    /// With the fighter that it is about.
    ReplayMarker(ReplayMarker, Option<usize>),
    Order(Vec<usize>),
    Fired,
    Stopped,
    Rolled {
        pool: Pool<i64>,
        kept: Vec<i64>,
        marked: Vec<(Mark, i64)>,
    },
    /// How many tokens of each kind.
    Drew {
        fighter: usize,
        bag: usize,
        hand: Vec<i64>,
    },
    Changed {
        slot: Slot,
        owner: Owner,
        name: String,
        kind: SlotKind,
        /// For a fraction, what `after` is divided by.
        over: Option<i64>,
        before: i64,
        after: i64,
    },
    /// What the total of the roll at this place among the events had to be.
    Needed(usize, NeededRange),
    Chanced {
        odds: [i64; 2],
        came_up: bool,
    },
    /// Stands in place of dice, or of a value made from them, that nothing used.
    Unused,
    ActsFirst(usize),
    Decided(Decided),
    /// With its body before and after.
    Moved {
        fighter: usize,
        movement: Movement,
        bodies: [Body; 2],
    },
    /// The fighter wants to be this near to its target.
    Reach(usize, i64),
    /// The squares in which a loop would catch a fighter.
    Area(Vec<Body>),
    Said(String),
}

pub struct Decided {
    pub holder: usize,
    pub chooser: usize,
    pub among: Among,
    pub allowed: Vec<usize>,
    /// Among squares: that of each option.
    pub squares: Vec<i64>,
    pub taken: usize,
    /// With its round, if the fight was solved.
    pub position: Option<(usize, u32)>,
    /// Side `a`'s, after each allowed option, if they are known.
    pub scores: Vec<f64>,
}

pub struct Recorder<'p> {
    traces: Traces,
    /// The events that tell of a local, with the rolls behind its value.
    locals: Vec<(usize, Vec<usize>)>,
    program: &'p Program,
    events: Vec<Event>,
    marked: Vec<(Mark, i64)>,
    round: i64,
    /// Of the earlier fights of a series.
    past_rounds: i64,
    /// The value last stored. A fraction stores its bottom just before its top.
    latest: i64,
    /// In events, where a large roll counts as many.
    room: usize,
    /// By fighter: where it was before the walk or the push that is under way.
    bodies: FxHashMap<usize, Body>,
}

impl<'p> Recorder<'p> {
    pub fn new(program: &'p Program, room: usize) -> Self {
        Self {
            traces: Traces::default(),
            locals: Vec::new(),
            program,
            events: Vec::new(),
            marked: Vec::new(),
            round: 0,
            past_rounds: 0,
            latest: 0,
            bodies: FxHashMap::default(),
            room,
        }
    }

    pub fn is_full(&self) -> bool {
        self.room == 0
    }

    pub fn finish(mut self) -> Vec<Event> {
        let is_unused = |roll: &usize| !self.traces.is_used(*roll);
        for (at, event) in self.events.iter_mut().enumerate() {
            if matches!(event, Event::Rolled { .. }) && is_unused(&at) {
                *event = Event::Unused;
            }
        }
        for (at, _) in self.locals.iter().filter(|(_, rolls)| rolls.iter().any(is_unused)) {
            self.events[*at] = Event::Unused;
        }
        self.events
    }

    fn moved(&mut self, fighter: usize, movement: Movement, memory: &Memory) {
        let Some(bodies) = &self.program.bodies else { return };
        let after = bodies.of(fighter, |slot| memory.slots[slot]);
        let before = self.bodies.get(&fighter).copied();
        if movement != Movement::Stepped {
            self.bodies.insert(fighter, after);
        }
        if before != Some(after) || matches!(movement, Movement::Stepped | Movement::Walked) {
            self.record(0, || Event::Moved { fighter, movement, bodies: [before.unwrap_or(after), after] });
        }
    }

    /// Tries the fighter, shrunk to one square, on each square in turn.
    fn area(&mut self, fighter: usize, is_caught: &Expr, memory: &Memory) {
        let (Some(bodies), mut memory) = (&self.program.bodies, memory.clone()) else { return };
        let squares = bodies.board.map.floor().filter(|square| {
            bodies
                .parts
                .iter()
                .zip([square.x, square.y, 1])
                .for_each(|(part, value)| memory.slots[part.slot(fighter)] = value.into());
            memory.holds(is_caught).unwrap_or(false)
        });
        let squares: Vec<Body> = squares.collect();
        self.record(squares.len(), || Event::Area(squares));
    }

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
            let round = round - self.past_rounds;
            self.record(0, || Event::Round(round));
        }
    }

    fn statement(&mut self, statement: &Stmt, memory: &Memory) {
        if !self.is_full() {
            self.traces.follow(self.program, statement, memory, self.events.len());
        }
        match statement {
            Stmt::ReplayMarker(ReplayMarker::Order(order), _) => {
                let fighters = memory.slots[order.slots()].iter().filter_map(|&fighter| fighter.try_into().ok());
                self.record(order.fighters.count(), || Event::Order(fighters.collect()));
            }
            Stmt::ReplayMarker(ReplayMarker::Moved(movement), Some(who)) => {
                self.moved(who.now(&memory.slots), *movement, memory)
            }
            Stmt::ReplayMarker(ReplayMarker::Reach(slot), Some(who)) => {
                self.record(0, || Event::Reach(who.now(&memory.slots), memory.slots[*slot]))
            }
            Stmt::Area(who, is_caught) if !self.is_full() => self.area(who.now(&memory.slots), is_caught, memory),
            Stmt::ReplayMarker(replay_marker, who) => {
                if let ReplayMarker::FightBegins(_) = replay_marker {
                    self.past_rounds = self.round;
                }
                self.record(0, || Event::ReplayMarker(*replay_marker, who.map(|who| who.now(&memory.slots))))
            }
            Stmt::Comparing(comparisons) if let Some((roll, need)) = self.traces.need(comparisons, memory) => {
                self.record(0, || Event::Needed(roll, need))
            }
            // That stop was only the pause before the decision.
            Stmt::Resume(_) => drop(self.events.pop_if(|event| matches!(event, Event::Stopped))),
            Stmt::Fired(_) => self.record(0, || Event::Fired),
            Stmt::Stop => self.record(0, || Event::Stopped),
            Stmt::Say(text) => self.record(text.len() / 10, || Event::Said(text.to_string())),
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

    fn drew(&mut self, draw: &Draw, hand: &[i64], memory: &Memory) {
        let fighter = draw.owner.now(&memory.slots);
        self.record(hand.len(), || Event::Drew { fighter, bag: draw.bag, hand: hand.to_vec() });
    }

    fn chanced(&mut self, odds: [i64; 2], came_up: bool) {
        self.record(0, || Event::Chanced { odds, came_up });
    }

    fn decided(&mut self, decision: &Decision, Memory { slots, .. }: &Memory, position: Option<usize>) {
        let decided = Decided {
            holder: decision.holder,
            chooser: decision.chooser.now(slots),
            among: decision.among,
            allowed: decision.open(slots).to_vec(),
            squares: if let Among::Squares(first) = decision.among {
                slots[first..][..decision.open(slots).len()].to_vec()
            } else {
                Vec::new()
            },
            taken: slots[decision.into] as usize,
            position: position.map(|position| (position, slots[ROUND] as u32)),
            scores: Vec::new(),
        };
        self.record(0, || Event::Decided(decided));
    }

    fn changed(&mut self, slot: Slot, before: i64, after: i64) {
        if slot == FIRST {
            self.record(0, || Event::ActsFirst(after as usize));
        } else if let Some(label) = self.program.labels.get(&slot) {
            if label.owner == Owner::Rule && self.room > 1 {
                self.locals.push((self.events.len(), self.traces.rolls_behind(slot)));
            }
            let over = (label.kind == SlotKind::Fraction).then_some(self.latest);
            self.record(0, || Event::Changed {
                slot,
                owner: label.owner,
                over,
                name: label.name.clone(),
                kind: label.kind,
                before,
                after,
            });
        }
        self.latest = after;
    }
}
