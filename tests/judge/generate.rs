//! Small games that overwrite state, refill bags, stop in every way and read it all at the end.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::choices::ACT;
use crate::fight::{Game, Rule, RuleOption};
use crate::forms::{Flow, Form, deed, form, highest_first, wound};
use crate::state::Status;

pub struct Generator {
    rng: Pcg64Mcg,
    /// Whether the turn's locals are in sight.
    pub is_in_turn: bool,
    pub has_groups: bool,
    pub has_events: bool,
    pub has_arrivals: bool,
    pub has_series: bool,
    has_choices: bool,
    pub play: [&'static str; 2],
}

const FIXED: &str = "
only = 'me.size < 3'
[params]
one = 1
bonus = 'd2 - 1'
edge = 'me.rage + 2 * foe.size'
[table.arms]
club = { crit = 3, damage = ['d2', 'd4'] }
claw = { crit = 1, damage = ['2d2', 'd6'] }
[move.swing]
takes = ['power']
do = 'min(power, 2) * d2 + power - foe.rage'
[move.wound]
takes = ['harm']
do = 'let dealt = clamp(harm, 0, 2); foe.hp -= dealt; me.last = dealt'
[sizes]
A = { size = 1, fist = 'd3', arm = 'club', kind = 'Beast', bulk = '3/4', hide = { thick = 1 }, moves = [{ bonus = 2, harm = 'd2' }, { bonus = 1, harm = 'd4' }, { bonus = 3 }] }
[opponents.C]
size = 3
fist = 'd2'
arm = 'club'
kind = 'ooze'
bulk = 1
[opponents.B]
size = 2
fist = '2d2'
arm = 'Claw'
kind = 'UNDEAD'
bulk = 1.5
hide = { thick = 2, spines = 'd2' }
moves = [{ bonus = 0, harm = 'd3' }]
[field]
mood = 0
[bag.deck]
low = { count = 2 }
high = { count = 'me.size', pips = 2 }
[fighter]
rage = 0
last = 0
blows = 0
dazed = false
slots = [1, 'me.size']
mark = 'nobody'
";

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Pcg64Mcg::seed_from_u64(seed),
            is_in_turn: false,
            has_groups: seed % 5 < 2,
            has_events: seed % 2 == 1,
            has_arrivals: seed % 2 == 1 && seed % 5 < 2 && seed % 7 < 3,
            has_series: seed % 8 == 1,
            has_choices: seed.is_multiple_of(3),
            play: ["best"; 2],
        }
    }

    pub fn below(&mut self, bound: u32) -> usize {
        self.rng.random_range(0..bound) as usize
    }

    fn health(&mut self) -> Form<i64> {
        match self.below(6) {
            0 => form("d3 - 1", |play| play.throws.die(3) - 1),
            1 => form("1", |_| 1),
            2 => form("2 + me.size", |play| 2 + play.me().size),
            _ => form("3", |_| 3),
        }
    }

    fn out(&mut self) -> Form<bool> {
        match self.below(10) {
            0 => form("me.hp <= 0 or foe.blows >= 2", |play| play.me().hp <= 0 || play.foe().blows >= 2),
            1 => form("me.hp <= 0 or d3 == 1", |play| play.me().hp <= 0 || play.throws.die(3) == 1),
            2 => form("me.hp + me.rage <= 0", |play| play.me().hp + play.me().rage <= 0),
            3 => form("me.hp < 1 or round > me.size", |play| play.me().hp < 1 || play.state.round > play.me().size),
            4 => form("me.dazed or me.hp <= 0", |play| play.me().dazed || play.me().hp <= 0),
            5 if self.has_groups => form("me.hp <= count(all allies) - count(allies)", |play| {
                let side = play.me().side;
                play.me().hp
                    <= play.state.those(|fighter| fighter.side == side && fighter.status == Status::Fallen).len() as i64
            }),
            6 | 7 if self.has_events => {
                form("me.hp <= 0 or me.dread >= 2", |play| play.me().hp <= 0 || play.me().dread >= 2)
            }
            _ => form("me.hp <= 0", |play| play.me().hp <= 0),
        }
    }

    fn initiative(&mut self) -> Form<i64> {
        match self.below(6) {
            0 => form("me.size", |play| play.me().size),
            1 => form("-me.side", |play| -(play.me().side as i64)),
            2 => form("d2 + me.size", |play| play.throws.die(2) + play.me().size),
            3 => form("me.hp", |play| play.me().hp),
            4 => form("d2", |play| play.throws.die(2)),
            _ => form("0", |_| 0),
        }
    }

    pub fn round_script(&mut self) -> Form<Flow> {
        match self.below(5) {
            0 => deed("field.mood = d3 - 2", |play| play.state.mood = play.throws.die(3) - 2),
            1 => deed("a.last = 0; b.last = d2", |play| {
                (play.me().last, play.foe().last) = (0, play.throws.die(2));
            }),
            2 => deed("refill(a.deck)", |play| play.refill()),
            3 => deed("let both = d2 - 1; a.hp -= both; b.hp -= both", |play| {
                let both = play.throws.die(2) - 1;
                play.me().hp -= both;
                play.foe().hp -= both;
            }),
            _ => form("if d2 == 1 { stop }", |play| if play.throws.die(2) == 1 { Flow::Stop } else { Flow::Next }),
        }
    }

    pub fn with_options(&mut self, rule: Rule) -> Rule {
        let count = if self.has_choices { [0, 2, 2, 3][self.below(4)] } else { 0 };
        let options = (0..count).map(|_| {
            let [when, habit] =
                [self.state(), self.state()].map(|state| form(format!("{state} > 0"), move |play| state.of(play) > 0));
            RuleOption {
                when: if self.below(2) == 0 { when } else { form("true", |_| true) },
                habit: if self.below(4) == 0 { form("d2 == 1", |play| play.throws.die(2) == 1) } else { habit },
                script: self.statement(0),
            }
        });
        Rule { options: options.collect(), foe_chooses: self.below(3) == 0, ..rule }
    }

    fn rules(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        if self.below(3) == 0 {
            let script = self.statement(0);
            rules.push(self.with_options(rule("Setup", "setup", script)));
        }
        for name in &["Dawn", "Dusk"][..self.below(4).saturating_sub(1)] {
            rules.push(rule(name, "round", self.round_script()));
        }
        let roll = self.roll();
        let script = deed(format!("let roll = {roll}; let extra = 0"), move |play| {
            (play.roll, play.extra) = (highest_first(roll.of(play)), 0);
        });
        rules.push(rule("Roll", "turn", script));
        self.is_in_turn = true;
        for name in &["One", "Two", "Three"][..1 + self.below(if self.has_events { 2 } else { 3 })] {
            let when = (self.below(3) == 0).then(|| self.condition());
            let script = self.statement(u32::from(!self.has_choices));
            rules.push(self.with_options(Rule { when, ..rule(name, "turn", script) }));
        }
        if self.has_choices && self.below(3) > 0 {
            rules.pop();
            rules.push(rule("Choice", "turn", self.choice()));
        }
        self.is_in_turn = false;
        let script = deed("foe.hp -= min(roll, 2) + extra", |play| {
            play.foe().hp -= play.roll.iter().sum::<i64>().min(2) + play.extra;
        });
        let by_move =
            deed("wound(me, foe, roll + extra)", |play| wound(play, play.roll.iter().sum::<i64>() + play.extra));
        rules.push(rule("Hit", "turn", if self.has_events { by_move } else { script }));
        rules.extend(if self.has_events { self.event_rules() } else { Vec::new() });
        rules
    }

    fn measures(&mut self) -> Vec<(Form<f64>, bool, Option<Form<bool>>)> {
        let everything = "me.last + 4 * foe.last + 16 * field.mood + me.rage - foe.blows + foe.dazed + count(foe.deck)";
        let everything = form(everything, |play| {
            let (a, b, mood) = (*play.me(), *play.foe(), play.state.mood);
            a.last + 4 * b.last + 16 * mood + a.rage - b.blows + i64::from(b.dazed) + b.deck[0] + b.deck[1]
        });
        let mut measures = vec![(self.number(1), false), (self.state(), true), (self.number(0), true)];
        // A measure that reads it all keeps it all live, which would hide an error in the others.
        measures.extend((self.below(2) == 0).then_some((everything, true)));
        let as_float = |measure: Form<i64>| form(measure.to_string(), move |play| measure.of(play) as f64);
        measures.extend(self.has_events.then(|| (self.of_events(), true)));
        let mut when = |at_end: bool| (at_end && self.has_events && self.below(3) == 0).then(|| self.counted_if());
        measures.into_iter().map(|(measure, at_end)| (as_float(measure), at_end, when(at_end))).collect()
    }

    pub fn game(&mut self) -> Game {
        self.play = [(); 2].map(|()| ["best", "best", "habit", "random"][self.below(4)]);
        let mut game = Game {
            text: String::new(),
            line_ups: if self.has_groups { self.line_ups() } else { [vec![1], vec![2]] },
            later_fights: Vec::from_iter(self.has_series.then(|| vec![1 + self.below(2) as i64])),
            arrives: self.has_arrivals.then(|| self.arrives()),
            fades: self.one_of(&["", "turn_start", "turn_end", "round_end", "source_start", "source_end"]),
            focus: self.focus(),
            play: self.play,
            goal: (self.has_choices && self.below(3) == 0).then(|| {
                form("me.hp - 2 * foe.hp - round", |play| play.me().hp - 2 * play.foe().hp - play.state.round)
            }),
            hp: self.health(),
            out: self.out(),
            initiative: self.initiative(),
            rerolls: self.below(3) == 0,
            simultaneous: self.below(4) == 0,
            max_rounds: 1 + self.below(if self.has_groups || self.has_choices || self.has_series { 2 } else { 4 })
                as i64,
            rules: self.rules(),
            measures: self.measures(),
            at_timeout: (self.below(3) == 0).then(|| self.state()),
            tests_each_rule: self.below(4) == 0,
        };
        // How often `out` is tested between rules is not for a scenario to rely on.
        game.tests_each_rule &= !["d3", "count"].iter().any(|part| game.out.to_string().contains(part));
        game.simultaneous &= !game.tests_each_rule;
        game.text = text_of(&game);
        game
    }
}

pub fn rule(name: &'static str, on: &'static str, script: Form<Flow>) -> Rule {
    Rule { name, on, when: None, script, options: Vec::new(), foe_chooses: false }
}

fn text_of(game: &Game) -> String {
    let Game { hp, out, initiative, rerolls, simultaneous, max_rounds, .. } = game;
    let mut text = format!("{FIXED}hp = '{hp}'\n[duel]\nout = '{out}'\ninitiative = '{initiative}'\n");
    text += &format!(
        "reroll_initiative = {rerolls}\nsimultaneous = {simultaneous}\nmax_rounds = 'one + {max_rounds} - 1'\n"
    );
    text += &format!("test_out = '{}'\n", if game.tests_each_rule { "rule" } else { "turn" });
    text.extend(game.at_timeout.as_ref().map(|points| format!("at_timeout = '{points}'\n")));
    text += &format!("focus = '{}'\n", game.focus.as_ref().map_or("random".to_owned(), Form::to_string));
    text += &format!("play = {:?}\n", game.play);
    text.extend(game.arrives.as_ref().map(|round| format!("arrives = '{round}'\n")));
    text.extend(game.goal.iter().map(|_| "goal = 'Goal'\n"));
    text.extend(game.rules.iter().any(|rule| rule.script.reads("act(")).then_some(ACT));
    text += "[condition.dread]\n";
    text.extend((!game.fades.is_empty()).then(|| format!("fades = '{}'\n", game.fades)));
    let rows = |sizes: &[i64]| sizes.iter().map(|&size| ["A", "B"][size as usize - 1]).collect::<Vec<_>>();
    if game.line_ups != [[1], [2]] || !game.later_fights.is_empty() {
        text += &format!(
            "[teams]\nOurs = {:?}\n[rivals]\nTheirs = {:?}\n",
            rows(&game.line_ups[0]),
            rows(&game.line_ups[1])
        );
    }
    text.extend(
        game.later_fights.iter().map(|next| format!("Next = {:?}\n[series]\nDay = ['Theirs', 'Next']\n", rows(next))),
    );
    for Rule { name, on, when, script, options, foe_chooses } in &game.rules {
        text += &format!("[[rule]]\nname = '{name}'\non = '{on}'\ndo = '{script}'\n");
        text.extend(when.as_ref().map(|when| format!("when = '{when}'\n")));
        text.extend((*foe_chooses && !options.is_empty()).then_some("chooser = 'foe'\n"));
        for (at, RuleOption { when, habit, script }) in options.iter().enumerate() {
            text += &format!("[[rule.option]]\nname = 'O{at}'\nwhen = '{when}'\nhabit = '{habit}'\ndo = '{script}'\n");
        }
    }
    for (at, (measure, at_end, when)) in game.measures.iter().enumerate() {
        let on = if *at_end { "end" } else { "setup" };
        text += &format!("[[measure]]\nname = 'M{at}'\non = '{on}'\nvalue = '{measure}'\n");
        text.extend(when.as_ref().map(|when| format!("when = '{when}'\n")));
    }
    text.extend(game.goal.iter().map(|goal| format!("[[measure]]\nname = 'Goal'\non = 'end'\nvalue = '{goal}'\n")));
    text
}
