//! What each side does in a sample of fights, rule by rule.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::interpreter::Observer;
use crate::dice::Pool;
use crate::program::{Draw, Memory, Owner, Program, ROUND, ReplayMarker, Slot, SlotKind, Stmt};

/// Sums over all the fights, which [`Breakdown::mean`] turns into means.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub times: u64,
    pub change: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Deed {
    Turn,
    /// A turn with no dice and no effect on an enemy.
    LostTurn,
    Fired(usize),
    Called(usize),
    /// A turn in which it changed this state of an enemy. The names are those of [`Breakdown::names`].
    Hit(usize),
    /// A rule, or with none a fading, changed this state of the side or of the field.
    Changed(Option<usize>, usize),
    /// A rule changed a value that an earlier rule had named, as armour does to `damage`.
    Adjusted(usize, usize),
    /// What the side's fighters had of this state, together, when the first round began.
    Began(usize),
}

#[derive(Default)]
pub struct Breakdown {
    pub fights: u64,
    pub names: Vec<String>,
    /// By side, which the field and the rules of a whole round lack.
    pub totals: IndexMap<(Option<usize>, Deed), Total, FxBuildHasher>,
}

impl Breakdown {
    /// How often in one fight, and by how much.
    pub fn mean(&self, side: Option<usize>, deed: Deed) -> [f64; 2] {
        let Total { times, change } = self.totals.get(&(side, deed)).copied().unwrap_or_default();
        [times as f64, change].map(|sum| sum / self.fights as f64)
    }
}

/// The totals while they are counted, each by a key that is quick to hash.
#[derive(Default)]
struct Totals(FxHashMap<u64, ((Option<usize>, Deed), Total)>);

impl Totals {
    #[inline(always)]
    fn add(&mut self, side: Option<usize>, deed: Deed, change: f64) {
        let (kind, first, second) = match deed {
            Deed::Turn => (0, 0, 0),
            Deed::LostTurn => (1, 0, 0),
            Deed::Fired(rule) => (2, rule, 0),
            Deed::Called(called) => (3, called, 0),
            Deed::Hit(state) => (4, 0, state),
            Deed::Changed(rule, state) => (5, rule.map_or(0, |rule| rule + 1), state),
            Deed::Adjusted(rule, name) => (6, rule, name),
            Deed::Began(state) => (7, 0, state),
        };
        let key = (second as u64) << 32 | (first as u64) << 5 | kind << 2 | side.map_or(2, |side| side as u64);
        let (_, total) = self.0.entry(key).or_insert(((side, deed), Total::default()));
        *total = Total { times: total.times + 1, change: total.change + change };
    }
}

struct Turn {
    side: usize,
    has_rolled: bool,
}

pub(super) struct Counter<'p> {
    program: &'p Program,
    breakdown: Breakdown,
    totals: Totals,
    /// By slot: whose it is, and the place of its name.
    named: Vec<Option<(Owner, usize)>>,
    /// For the slot of each local: the rule that first set it.
    declared_in: Vec<Option<usize>>,
    /// Whether state is being given its starting values.
    is_starting: bool,
    round: i64,
    turn: Option<Turn>,
    /// The enemies' states that it has changed, each with the sum of the changes.
    hits: Vec<(usize, f64)>,
    /// The rule that is running and its side, and then each move or reaction within it.
    running: Vec<(usize, Option<usize>)>,
}

impl<'p> Counter<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (mut named, mut names) = (vec![None; program.slots], indexmap::IndexSet::new());
        // A bag's tokens leave it by draws, which no observer is told of slot by slot.
        for (slot, label) in program.named_numbers().into_iter().filter(|(_, label)| !label.name.contains('.')) {
            let is_counted = label.owner != Owner::Rule || label.kind == SlotKind::Number;
            named[slot] = is_counted.then(|| (label.owner, names.insert_full(label.name.clone()).0));
        }
        Self {
            program,
            breakdown: Breakdown { names: names.into_iter().collect(), ..Breakdown::default() },
            totals: Totals::default(),
            named,
            declared_in: vec![None; program.slots],
            is_starting: true,
            round: 0,
            turn: None,
            hits: Vec::new(),
            running: Vec::new(),
        }
    }

    pub fn end_fight(&mut self) {
        self.end_turn();
        self.running.clear();
        (self.is_starting, self.round) = (true, 0);
        self.breakdown.fights += 1;
    }

    pub fn finish(mut self) -> Breakdown {
        self.breakdown.totals.extend(self.totals.0.into_values());
        self.breakdown.totals.sort_unstable_keys();
        self.breakdown
    }

    fn end_turn(&mut self) {
        let Some(Turn { side, has_rolled }) = self.turn.take() else { return };
        self.totals.add(Some(side), Deed::Turn, 0.0);
        if !has_rolled && self.hits.is_empty() {
            self.totals.add(Some(side), Deed::LostTurn, 0.0);
        }
        self.hits.drain(..).for_each(|(state, change)| self.totals.add(Some(side), Deed::Hit(state), change));
    }

    fn note_chance(&mut self) {
        self.turn.iter_mut().for_each(|turn| turn.has_rolled = true);
    }

    fn note_start(&mut self, memory: &Memory) {
        for (slot, named) in self.named.iter().enumerate() {
            if let Some((Owner::Fighter(fighter), state)) = *named {
                let side = self.program.line_ups.side_of(fighter);
                self.totals.add(Some(side), Deed::Began(state), memory.slots[slot] as f64);
            }
        }
    }

    fn marker(&mut self, marker: ReplayMarker, side: Option<usize>) {
        let within = self.running.last().copied();
        match marker {
            ReplayMarker::Turn => {
                self.end_turn();
                self.running.clear();
                self.turn = side.map(|side| Turn { side, has_rolled: false });
            }
            ReplayMarker::Rule(rule) => {
                self.running.clear();
                self.running.push((rule, side));
                self.is_starting = false;
            }
            ReplayMarker::Reaction(rule) => self.running.push((rule, side)),
            ReplayMarker::Move(called) if within.is_some() => {
                self.totals.add(side, Deed::Called(called), 0.0);
                self.running.extend(within);
            }
            ReplayMarker::MoveEnds => drop(self.running.pop()),
            ReplayMarker::Fading => self.running.clear(),
            ReplayMarker::FightBegins(_) => {
                self.end_turn();
                self.running.clear();
                self.is_starting = true;
            }
            _ => {}
        }
    }
}

impl Observer for Counter<'_> {
    fn routine(&mut self, memory: &Memory) {
        let round = memory.slots[ROUND];
        if std::mem::replace(&mut self.round, round) < round {
            self.end_turn();
            if round == 1 {
                self.note_start(memory);
            }
        }
    }

    #[inline]
    fn statement(&mut self, statement: &Stmt, memory: &Memory) {
        match statement {
            Stmt::ReplayMarker(marker, who) => {
                let fighter = who.map(|who| who.now(&memory.slots));
                let is_fighter = |fighter: &usize| *fighter < self.program.line_ups.everyone().count();
                self.marker(*marker, fighter.filter(is_fighter).map(|fighter| self.program.line_ups.side_of(fighter)))
            }
            Stmt::Fired(rule) if let Some(&(_, side)) = self.running.last() => {
                self.totals.add(side.or(self.turn.as_ref().map(|turn| turn.side)), Deed::Fired(*rule), 0.0)
            }
            _ => {}
        }
    }

    fn rolled(&mut self, _: &Pool<i64>, _: &[i64]) {
        self.note_chance();
    }

    fn drew(&mut self, _: &Draw, _: &[i64], _: &Memory) {
        self.note_chance();
    }

    fn chanced(&mut self, _: [i64; 2], _: bool) {
        self.note_chance();
    }

    fn changed(&mut self, slot: Slot, before: i64, after: i64) {
        let Some(&Some((owner, name))) = self.named.get(slot).filter(|_| !self.is_starting) else { return };
        let (running, change) = (self.running.last().copied(), after as f64 - before as f64);
        let side = match owner {
            Owner::Fighter(fighter) => Some(self.program.line_ups.side_of(fighter)),
            Owner::Field => None,
            Owner::Rule => {
                let Some((rule, side)) = running else { return };
                if *self.declared_in[slot].get_or_insert(rule) != rule && before != after {
                    let side = side.or(self.turn.as_ref().map(|turn| turn.side));
                    self.totals.add(side, Deed::Adjusted(rule, name), change);
                }
                return;
            }
        };
        if before == after {
            return;
        }
        self.totals.add(side, Deed::Changed(running.map(|(rule, _)| rule), name), change);
        if self.turn.as_ref().is_some_and(|turn| running.is_some() && side == Some(1 - turn.side)) {
            match self.hits.iter_mut().find(|(state, _)| *state == name) {
                Some((_, sum)) => *sum += change,
                None => self.hits.push((name, change)),
            }
        }
    }
}
