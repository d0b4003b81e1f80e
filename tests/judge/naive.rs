//! A duel as the manual tells it, with the whole state kept at all times.

use std::collections::BTreeMap;

use crate::forms::{Flow, Form};
use crate::throws::Throws;

/// A game with more ways to go than this is not judged.
const MOST_WAYS: u32 = 400_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fighter {
    pub size: i64,
    pub hp: i64,
    pub rage: i64,
    pub last: i64,
    pub blows: i64,
    pub dazed: bool,
    /// Tokens of 0 pips, and of 2.
    pub deck: [i64; 2],
    pub is_out: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub fighters: [Fighter; 2],
    pub mood: i64,
    pub round: i64,
    first: usize,
}

impl State {
    fn is_over(&self) -> bool {
        self.fighters.iter().any(|fighter| fighter.is_out)
    }
}

/// One way through one piece of a duel.
pub struct Play<'t> {
    pub state: State,
    pub throws: &'t mut Throws,
    pub side: usize,
    /// The turn's two locals. The dice are highest first.
    pub roll: Vec<i64>,
    pub extra: i64,
    pub fired: Vec<&'static str>,
}

impl Play<'_> {
    pub fn me(&mut self) -> &mut Fighter {
        &mut self.state.fighters[self.side]
    }

    pub fn foe(&mut self) -> &mut Fighter {
        &mut self.state.fighters[1 - self.side]
    }

    pub fn as_side<T>(&mut self, side: usize, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.side, side);
        let value = act(self);
        self.side = outer;
        value
    }

    pub fn refill(&mut self) {
        self.me().deck = [2, self.me().size];
    }
}

pub struct Rule {
    pub name: &'static str,
    pub on: &'static str,
    pub when: Option<Form<bool>>,
    pub script: Form<Flow>,
}

pub struct Game {
    pub text: String,
    pub hp: Form<i64>,
    pub out: Form<bool>,
    pub initiative: Form<i64>,
    pub rerolls: bool,
    pub simultaneous: bool,
    pub max_rounds: i64,
    pub at_timeout: Option<Form<i64>>,
    pub tests_each_rule: bool,
    pub rules: Vec<Rule>,
    /// Each with whether it is asked at the end.
    pub measures: Vec<(Form<f64>, bool)>,
}

impl Game {
    fn phase(&self, on: &str, side: usize, play: &mut Play) {
        play.side = side;
        for rule in self.rules.iter().filter(|rule| rule.on == on) {
            if rule.when.as_ref().is_none_or(|when| when.of(play)) {
                play.fired.push(rule.name);
                if rule.script.of(play) == Flow::Stop {
                    return;
                }
                if self.tests_each_rule && on != "setup" {
                    self.test_out(play);
                }
                if play.state.is_over() {
                    return;
                }
            }
        }
    }

    fn set_up(&self, play: &mut Play) {
        for side in 0..2 {
            play.side = side;
            play.me().size = side as i64 + 1;
            play.me().hp = self.hp.of(play);
            play.refill();
        }
        (0..2).for_each(|side| self.phase("setup", side, play));
    }

    fn test_out(&self, play: &mut Play) {
        for side in 0..2 {
            play.state.fighters[side].is_out = play.as_side(side, |play| self.out.of(play));
        }
    }

    fn settle_order(&self, play: &mut Play) {
        let [a, b] = [0, 1].map(|side| play.as_side(side, |play| self.initiative.of(play)));
        play.state.first = if a == b { play.throws.die(2) as usize - 1 } else { usize::from(b > a) };
    }
}

/// The first two moments of a number, and the greatest size that it reaches.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub mean: f64,
    pub square: f64,
    pub reach: f64,
}

impl Moments {
    fn add(&mut self, value: f64, chance: f64) {
        self.mean += chance * value;
        self.square += chance * value * value;
        self.reach = self.reach.max(value.abs());
    }
}

#[derive(Default)]
pub struct Answer {
    /// By the column of the results.
    pub results: BTreeMap<&'static str, Moments>,
    pub measures: Vec<Moments>,
    /// For each rule, a chance that it fires with at least.
    pub fired: BTreeMap<&'static str, f64>,
}

type Worlds = BTreeMap<State, f64>;

#[derive(Default)]
struct Solver {
    ways: u32,
    answer: Answer,
}

impl Solver {
    /// Plays `piece` in every way from every world, and gives `then` each result with its chance.
    fn each_way<T>(&mut self, worlds: &Worlds, piece: impl Fn(&mut Play) -> T, mut then: impl FnMut(State, T, f64)) {
        let mut fired: BTreeMap<&str, f64> = BTreeMap::new();
        for (&state, before) in worlds {
            Throws::each(|throws| {
                let mut play = Play { state, throws, side: 0, roll: Vec::new(), extra: 0, fired: Vec::new() };
                let value = piece(&mut play);
                let chance = before * play.throws.chance;
                play.fired.sort_unstable();
                play.fired.dedup();
                play.fired.iter().for_each(|rule| *fired.entry(rule).or_default() += chance);
                then(play.state, value, chance);
                self.ways += 1;
                self.ways < MOST_WAYS
            });
        }
        for (rule, chance) in fired {
            self.answer.fired.entry(rule).and_modify(|most| *most = most.max(chance)).or_insert(chance);
        }
    }

    /// Duels that are over stay as they are.
    fn advance(&mut self, worlds: &Worlds, piece: impl Fn(&mut Play)) -> Worlds {
        let mut next = Worlds::new();
        let unless_over = |play: &mut Play| (!play.state.is_over()).then(|| piece(play));
        self.each_way(worlds, unless_over, |state, _, chance| *next.entry(state).or_default() += chance);
        next
    }
}

pub fn solve(game: &Game) -> Option<Answer> {
    let mut solver = Solver::default();
    solver.answer.fired = game.rules.iter().map(|rule| (rule.name, 0.0)).collect();
    let fresh = solver.advance(&Worlds::from([(State::default(), 1.0)]), |play| game.set_up(play));
    let mut worlds = solver.advance(&fresh, |play| game.test_out(play));
    if !game.rerolls {
        worlds = solver.advance(&worlds, |play| game.settle_order(play));
    }
    for round in 1..=game.max_rounds {
        worlds = solver.advance(&worlds, |play| {
            play.state.round = round;
            if game.rerolls {
                game.settle_order(play);
            }
        });
        for (on, place) in [("round", 0), ("turn", 0), ("turn", 1)] {
            worlds = solver.advance(&worlds, |play| game.phase(on, (play.state.first + place) % 2, play));
            if !game.simultaneous || place == 1 {
                worlds = solver.advance(&worlds, |play| game.test_out(play));
            }
        }
    }

    let mut results: BTreeMap<&str, Moments> = BTreeMap::new();
    let ending = |play: &mut Play| match play.state.fighters.map(|fighter| fighter.is_out) {
        [false, true] => "win",
        [true, false] => "loss",
        [true, true] => "draw",
        [false, false] => game.at_timeout.as_ref().map_or("timeout", |points| {
            let [a, b] = [0, 1].map(|side| play.as_side(side, |play| points.of(play)));
            ["loss", "draw", "win"][(1 + (a - b).signum()) as usize]
        }),
    };
    solver.each_way(&worlds, ending, |state, ending, chance| {
        for column in ["win", "loss", "draw", "timeout"] {
            results.entry(column).or_default().add(f64::from(column == ending), chance);
        }
        results.entry("mean_rounds").or_default().add(state.round as f64, chance);
    });
    solver.answer.results = results;
    for (measure, at_end) in &game.measures {
        let (mut moments, asked_of) = (Moments::default(), if *at_end { &worlds } else { &fresh });
        solver.each_way(asked_of, |play| measure.of(play), |_, value, chance| moments.add(value, chance));
        solver.answer.measures.push(moments);
    }
    (solver.ways < MOST_WAYS).then_some(solver.answer)
}
