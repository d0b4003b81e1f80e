//! A fight as the manual tells it, with the whole state kept at all times.

use std::collections::BTreeMap;

use crate::best::{Lookahead, Policy};
use crate::forms::{Flow, Form};
use crate::throws::Throws;

/// A game with more ways to go than this is not judged.
const MOST_WAYS: u32 = 200_000;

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
    pub is_out: bool,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// Side a first.
    pub fighters: Vec<Fighter>,
    pub mood: i64,
    pub round: i64,
    order: Vec<usize>,
}

impl State {
    pub fn those(&self, test: impl Fn(&Fighter) -> bool) -> Vec<usize> {
        (0..self.fighters.len()).filter(|&at| test(&self.fighters[at])).collect()
    }

    pub fn standing(&self, side: usize) -> Vec<usize> {
        self.those(|fighter| fighter.side == side && !fighter.is_out)
    }

    pub fn first(&self, side: usize) -> usize {
        self.those(|fighter| fighter.side == side)[0]
    }

    pub fn is_over(&self) -> bool {
        !self.fighters.is_empty() && (0..2).any(|side| self.standing(side).is_empty())
    }
}

/// One way through one piece of a fight.
pub struct Play<'t> {
    pub state: State,
    pub throws: &'t mut Throws,
    /// `me` and `foe`.
    pub cast: [usize; 2],
    /// The turn's two locals. The dice are highest first.
    pub roll: Vec<i64>,
    pub extra: i64,
    pub fired: Vec<&'static str>,
    /// Once best play is known: it, and the place of this piece and the state before it.
    guide: Option<(&'t Policy, usize, &'t State)>,
}

impl<'t> Play<'t> {
    pub fn new(state: &'t State, throws: &'t mut Throws, guide: Option<(&'t Policy, usize)>) -> Self {
        let cast = if state.fighters.is_empty() { [0; 2] } else { [0, state.first(1)] };
        let guide = guide.map(|(policy, piece)| (policy, piece, state));
        Self { state: state.clone(), throws, cast, roll: Vec::new(), extra: 0, fired: Vec::new(), guide }
    }

    /// The place of best play's option, or while that is being worked out, of each in turn.
    fn best(&mut self, options: usize, side: usize) -> usize {
        let known = self.guide.map(|(policy, piece, before)| policy[&(piece, before.clone(), self.throws.so_far())]);
        self.throws.fork(known.map_or([0, options as i64 - 1], |place| [place; 2]), Some(side)) as usize
    }

    pub fn me(&mut self) -> &mut Fighter {
        &mut self.state.fighters[self.cast[0]]
    }

    pub fn foe(&mut self) -> &mut Fighter {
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
}

impl Fighter {
    /// The first for the row A, and the second for B.
    pub fn by_row<T: Copy>(&self, values: [T; 2]) -> T {
        values[self.size as usize - 1]
    }
}

pub struct Rule {
    pub name: &'static str,
    pub on: &'static str,
    pub when: Option<Form<bool>>,
    pub script: Form<Flow>,
    pub options: Vec<RuleOption>,
    pub foe_chooses: bool,
}

pub struct RuleOption {
    pub when: Form<bool>,
    pub habit: Form<bool>,
    pub script: Form<Flow>,
}

/// One step of a fight that is not yet over.
pub type Piece<'g> = Box<dyn Fn(&mut Play) + 'g>;

pub struct Game {
    pub text: String,
    /// Each side's fighters, by size.
    pub line_ups: [Vec<i64>; 2],
    /// `None` is at random.
    pub focus: Option<Form<i64>>,
    pub play: [&'static str; 2],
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
    fn phase(&self, on: &str, play: &mut Play) {
        for rule in self.rules.iter().filter(|rule| rule.on == on) {
            if rule.when.as_ref().is_none_or(|when| when.of(play)) {
                play.fired.push(rule.name);
                if rule.script.of(play) == Flow::Stop || self.choose(rule, play) == Flow::Stop {
                    return;
                }
                if self.tests_each_rule && on != "setup" {
                    self.test_out(play);
                }
                if play.state.is_over() || (on == "turn" && play.me().is_out) {
                    return;
                }
            }
        }
    }

    fn choose(&self, rule: &Rule, play: &mut Play) -> Flow {
        let allowed: Vec<&RuleOption> = rule.options.iter().filter(|option| option.when.of(play)).collect();
        let Some(last) = allowed.len().checked_sub(1) else { return Flow::Next };
        let side = if rule.foe_chooses { play.foe().side } else { play.me().side };
        let taken = match self.play[side] {
            "habit" => allowed.iter().position(|option| option.habit.of(play)).unwrap_or(last),
            "random" => play.throws.die(allowed.len() as i64) as usize - 1,
            _ => play.best(allowed.len(), side),
        };
        allowed[taken].script.of(play)
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces: Vec<Piece> = vec![Box::new(|play| self.set_up(play)), Box::new(|play| self.test_out(play))];
        let test_if = |is_due: bool| is_due.then(|| Box::new(|play: &mut Play| self.test_out(play)) as Piece);
        if !self.rerolls {
            pieces.push(Box::new(|play| self.settle_order(play)));
        }
        for round in 1..=self.max_rounds {
            pieces.push(Box::new(move |play| {
                play.state.round = round;
                if self.rerolls {
                    self.settle_order(play);
                }
            }));
            pieces.push(Box::new(|play| self.phase("round", play)));
            pieces.extend(test_if(!self.simultaneous));
            pieces.extend(
                (0..self.line_ups.concat().len())
                    .map(|place| Box::new(move |play: &mut Play| self.turn(place, play)) as Piece),
            );
            pieces.extend(test_if(self.simultaneous));
        }
        pieces
    }

    pub fn ending(&self, play: &mut Play) -> &'static str {
        match [0, 1].map(|side| play.state.standing(side).is_empty()) {
            [false, true] => "win",
            [true, false] => "loss",
            [true, true] => "draw",
            [false, false] => self.at_timeout.as_ref().map_or("timeout", |points| {
                let [a, b] = [0, 1].map(|side| play.as_fighter(play.state.first(side), |play| points.of(play)));
                ["loss", "draw", "win"][(1 + (a - b).signum()) as usize]
            }),
        }
    }

    fn set_up(&self, play: &mut Play) {
        for (side, sizes) in self.line_ups.iter().enumerate() {
            let fighters =
                sizes.iter().zip(1..).map(|(&size, place)| Fighter { side, place, size, ..Fighter::default() });
            play.state.fighters.extend(fighters);
        }
        let everyone = 0..play.state.fighters.len();
        for me in everyone.clone() {
            play.as_fighter(me, |play| {
                play.me().hp = self.hp.of(play);
                play.refill();
            });
        }
        everyone.for_each(|me| play.as_fighter(me, |play| self.phase("setup", play)));
    }

    fn test_out(&self, play: &mut Play) {
        let mut falling = play.state.those(|fighter| !fighter.is_out);
        falling.retain(|&me| play.as_fighter(me, |play| self.out.of(play)));
        falling.into_iter().for_each(|fallen| play.state.fighters[fallen].is_out = true);
    }

    fn settle_order(&self, play: &mut Play) {
        let standing = play.state.those(|fighter| !fighter.is_out).into_iter();
        let mut waiting: Vec<(usize, i64)> =
            standing.map(|me| (me, play.as_fighter(me, |play| self.initiative.of(play)))).collect();
        play.state.order.clear();
        while let Some(highest) = waiting.iter().map(|(_, initiative)| *initiative).max() {
            let tied: Vec<usize> = (0..waiting.len()).filter(|&at| waiting[at].1 == highest).collect();
            let next = tied[play.throws.die(tied.len() as i64) as usize - 1];
            play.state.order.push(waiting.remove(next).0);
        }
    }

    fn turn(&self, place: usize, play: &mut Play) {
        let Some(&me) = play.state.order.get(place).filter(|&&me| !play.state.fighters[me].is_out) else { return };
        let enemies = play.state.standing(1 - play.state.fighters[me].side);
        let foe = match &self.focus {
            _ if enemies.len() == 1 => enemies[0],
            Some(focus) => *enemies.iter().min_by_key(|&&foe| -play.as_cast([me, foe], |play| focus.of(play))).unwrap(),
            None => enemies[play.throws.die(enemies.len() as i64) as usize - 1],
        };
        play.as_cast([me, foe], |play| self.phase("turn", play));
        if !self.simultaneous && !play.state.is_over() {
            self.test_out(play);
        }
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
    policy: Policy,
    /// The place of the piece in hand.
    piece: usize,
}

impl Solver {
    /// Plays `piece` in every way from every world, and gives `then` each result with its chance.
    fn each_way<T>(&mut self, worlds: &Worlds, piece: impl Fn(&mut Play) -> T, mut then: impl FnMut(State, T, f64)) {
        let mut fired: BTreeMap<&str, f64> = BTreeMap::new();
        for (state, before) in worlds {
            Throws::each(|throws| {
                let mut play = Play::new(state, throws, Some((&self.policy, self.piece)));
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
    let (pieces, mut worlds) = (game.pieces(), Worlds::from([(State::default(), 1.0)]));
    if game.play.contains(&"best") && game.rules.iter().any(|rule| !rule.options.is_empty()) {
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
        |play| game.ending(play),
        |state, ending, chance| {
            for column in ["win", "loss", "draw", "timeout"] {
                results.entry(column).or_default().add(f64::from(column == ending), chance);
            }
            results.entry("mean_rounds").or_default().add(state.round as f64, chance);
        },
    );
    solver.answer.results = results;
    for (measure, at_end) in &game.measures {
        let (mut moments, asked_of) = (Moments::default(), if *at_end { &worlds } else { &fresh });
        solver.each_way(asked_of, |play| measure.of(play), |_, value, chance| moments.add(value, chance));
        solver.answer.measures.push(moments);
    }
    (solver.ways < MOST_WAYS).then_some(solver.answer)
}
