//! Following a game in every way that it can go.

use std::collections::BTreeMap;

use crate::best::{Lookahead, Policy};
use crate::fight::Game;
use crate::state::{Play, State};
use crate::throws::Throws;

/// A game with more ways to go than this is not judged.
const MOST_WAYS: u32 = 200_000;

/// The first two moments of a number, and the greatest size that it reaches.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub mean: f64,
    pub square: f64,
    pub reach: f64,
    /// The chance that it has a value at all.
    pub share: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64, chance: f64) {
        self.share += chance;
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

struct Solver<'g> {
    game: &'g Game,
    ways: u32,
    answer: Answer,
    policy: Policy,
    /// The place of the piece in hand.
    piece: usize,
}

impl Solver<'_> {
    /// Plays `piece` in every way from every world, and gives `then` each result with its chance.
    fn each_way<T>(&mut self, worlds: &Worlds, piece: impl Fn(&mut Play) -> T, mut then: impl FnMut(State, T, f64)) {
        let mut fired: BTreeMap<&str, f64> = BTreeMap::new();
        for (state, before) in worlds {
            Throws::each(|throws| {
                let mut play = Play::new(state, &self.game.rules, throws, Some((&self.policy, self.piece)));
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
            self.answer.fired.entry(rule).and_modify(|most| *most = most.max(chance));
        }
    }

    /// Duels that are over stay as they are.
    fn advance(&mut self, worlds: &Worlds, piece: impl Fn(&mut Play)) -> Worlds {
        let mut next = Worlds::new();
        let unless_over = |play: &mut Play| play.state.ending.is_none().then(|| piece(play));
        self.each_way(worlds, unless_over, |state, _, chance| *next.entry(state).or_default() += chance);
        next
    }
}

pub fn solve(game: &Game) -> Option<Answer> {
    let mut solver = Solver { game, ways: 0, answer: Answer::default(), policy: Policy::new(), piece: 0 };
    // A measure can swing too, and whether its rules then count as fired is not for a scenario to rely on.
    solver.answer.fired =
        game.rules.iter().filter(|rule| !rule.on.ends_with("swing")).map(|rule| (rule.name, 0.0)).collect();
    let (pieces, mut worlds) = (game.pieces(), Worlds::from([(State::default(), 1.0)]));
    if game.play.contains(&"best") && game.rules.iter().any(|rule| !rule.options.is_empty() || rule.name == "Choice") {
        let mut lookahead = Lookahead {
            game,
            pieces: &pieces,
            policy: Policy::new(),
            scores: BTreeMap::new(),
            ways_left: MOST_WAYS.into(),
        };
        lookahead.score(0, &State::default());
        solver.policy = Some(lookahead.policy).filter(|_| lookahead.ways_left > 0)?;
    }
    let mut fresh = None;
    for (place, piece) in pieces.iter().enumerate() {
        solver.piece = place;
        worlds = solver.advance(&worlds, piece);
        fresh.get_or_insert_with(|| worlds.clone());
    }
    let (fresh, mut results) = (fresh?, BTreeMap::<&str, Moments>::new());
    solver.each_way(
        &worlds,
        |play| play.state.ending,
        |state, ending, chance| {
            for column in ["win", "loss", "draw", "timeout"] {
                results.entry(column).or_default().add(f64::from(Some(column) == ending), chance);
            }
            results.entry("mean_rounds").or_default().add((state.past_rounds + state.round) as f64, chance);
        },
    );
    solver.answer.results = results;
    for (measure, at_end, when) in &game.measures {
        let (mut moments, asked_of) = (Moments::default(), if *at_end { &worlds } else { &fresh });
        let asked = |play: &mut Play| when.as_ref().is_none_or(|when| when.of(play)).then(|| measure.of(play));
        solver.each_way(asked_of, asked, |_, value, chance| {
            value.into_iter().for_each(|value| moments.add(value, chance))
        });
        solver.answer.measures.push(Moments {
            mean: moments.mean / moments.share,
            square: moments.square / moments.share,
            ..moments
        });
    }
    (solver.ways < MOST_WAYS).then_some(solver.answer)
}
