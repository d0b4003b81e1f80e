//! All the state of a fight, kept at all times, and one way through a piece of it.

use crate::best::Policy;
use crate::fight::Rule;
use crate::forms::Flow;
use crate::throws::Throws;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Standing,
    Fallen,
    Waiting,
    /// It was in an earlier fight of the series.
    Gone,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fighter {
    pub side: usize,
    pub place: i64,
    /// 1 for the row A, and 2 for B.
    pub size: i64,
    pub hp: i64,
    pub rage: i64,
    pub last: i64,
    pub blows: i64,
    pub dazed: bool,
    /// Tokens of 0 pips, and of 2.
    pub deck: [i64; 2],
    /// The condition, and who last set it.
    pub dread: i64,
    pub dread_from: Option<usize>,
    pub slots: [i64; 2],
    pub mark: Option<usize>,
    pub status: Status,
    pub arrives: i64,
    /// Of one who is out: what `out` read of its state when it was last tested.
    pub tested_with: [i64; 4],
}

impl Fighter {
    /// The first for the row A, and the second for B.
    pub fn by_row<T: Copy>(&self, values: [T; 2]) -> T {
        values[self.size as usize - 1]
    }

    pub fn stands(&self) -> bool {
        self.status == Status::Standing
    }

    pub fn has_arrived(&self) -> bool {
        matches!(self.status, Status::Standing | Status::Fallen)
    }
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// Side a first.
    pub fighters: Vec<Fighter>,
    pub mood: i64,
    pub round: i64,
    pub fight: i64,
    /// Of the earlier fights.
    pub past_rounds: i64,
    pub order: Vec<usize>,
    pub ending: Option<&'static str>,
}

impl State {
    pub fn those(&self, test: impl Fn(&Fighter) -> bool) -> Vec<usize> {
        (0..self.fighters.len())
            .filter(|&at| self.fighters[at].status != Status::Gone && test(&self.fighters[at]))
            .collect()
    }

    pub fn standing(&self, side: usize) -> Vec<usize> {
        self.those(|fighter| fighter.side == side && fighter.stands())
    }

    pub fn first(&self, side: usize) -> usize {
        self.those(|fighter| fighter.side == side)[0]
    }

    pub fn has_lost(&self, side: usize) -> bool {
        self.those(|fighter| {
            fighter.side == side && (fighter.stands() || (fighter.status == Status::Waiting && fighter.arrives > 0))
        })
        .is_empty()
    }

    pub fn is_decided(&self) -> bool {
        self.has_lost(0) || self.has_lost(1)
    }
}

pub struct Play<'t> {
    pub state: State,
    pub throws: &'t mut Throws,
    /// `me` and `foe`.
    pub cast: [usize; 2],
    /// The turn's two locals. The dice are highest first.
    pub roll: Vec<i64>,
    pub extra: i64,
    /// Of the innermost move.
    pub argument: i64,
    pub result: i64,
    pub fired: Vec<&'static str>,
    /// While `fall` rules run: the fighters after each change, since a value that is changed and changed back has changed.
    pub history: Vec<Vec<Fighter>>,
    rules: &'t [Rule],
    running: Vec<&'static str>,
    /// Once best play is known: it, and the place of this piece and the state before it.
    guide: Option<(&'t Policy, usize, &'t State)>,
}

impl<'t> Play<'t> {
    pub fn new(
        state: &'t State,
        rules: &'t [Rule],
        throws: &'t mut Throws,
        guide: Option<(&'t Policy, usize)>,
    ) -> Self {
        let cast = if state.fighters.is_empty() { [0; 2] } else { [0, state.first(1)] };
        let guide = guide.map(|(policy, piece)| (policy, piece, state));
        Self {
            state: state.clone(),
            throws,
            cast,
            roll: Vec::new(),
            extra: 0,
            argument: 0,
            result: 0,
            fired: Vec::new(),
            history: Vec::new(),
            rules,
            running: Vec::new(),
            guide,
        }
    }

    /// The place of best play's option, or while that is being worked out, of each in turn.
    pub fn best(&mut self, options: usize, side: usize) -> usize {
        let known = self.guide.map(|(policy, piece, before)| policy[&(piece, before.clone(), self.throws.so_far())]);
        self.throws.fork(known.map_or([0, options as i64 - 1], |place| [place; 2]), Some(side)) as usize
    }

    pub fn note_changes(&mut self) {
        if self.history.last().is_some_and(|last| *last != self.state.fighters) {
            self.history.push(self.state.fighters.clone());
        }
    }

    pub fn me(&mut self) -> &mut Fighter {
        self.note_changes();
        &mut self.state.fighters[self.cast[0]]
    }

    pub fn foe(&mut self) -> &mut Fighter {
        self.note_changes();
        &mut self.state.fighters[self.cast[1]]
    }

    pub fn as_cast<T>(&mut self, cast: [usize; 2], act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cast, cast);
        let value = act(self);
        self.cast = outer;
        value
    }

    /// With the first of the other side as `foe`.
    pub fn as_fighter<T>(&mut self, me: usize, act: impl FnOnce(&mut Self) -> T) -> T {
        self.as_cast([me, self.state.first(1 - self.state.fighters[me].side)], act)
    }

    pub fn swapped_if<T>(&mut self, is_swapped: bool, act: impl FnOnce(&mut Self) -> T) -> T {
        self.as_cast(if is_swapped { [self.cast[1], self.cast[0]] } else { self.cast }, act)
    }

    pub fn refill(&mut self) {
        self.me().deck = [2, self.me().size];
    }

    /// A move, with the rules around it.
    pub fn call(&mut self, name: &str, argument: i64, body: impl FnOnce(&mut Self) -> i64) -> i64 {
        let outer = (self.argument, self.result);
        (self.argument, self.result) = (argument, 0);
        if self.react(&format!("before {name}")) != Flow::Stop {
            self.result = body(self);
            self.react(&format!("after {name}"));
        }
        let value = self.result;
        (self.argument, self.result) = outer;
        value
    }

    fn react(&mut self, on: &str) -> Flow {
        for rule in self.rules.iter().filter(|rule| rule.on == on) {
            if self.running.contains(&rule.name) {
                continue;
            }
            self.running.push(rule.name);
            let fires = rule.when.as_ref().is_none_or(|when| when.of(self));
            self.fired.extend(fires.then_some(rule.name));
            let flow = if fires { rule.script.of(self) } else { Flow::Next };
            self.running.pop();
            if flow == Flow::Stop {
                return flow;
            }
        }
        Flow::Next
    }
}
