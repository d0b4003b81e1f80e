//! A fight as the manual tells it.

use crate::forms::{Flow, Form};
use crate::state::{Fighter, Play, Status};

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
    /// The rivals of any further fights of a series.
    pub later_fights: Vec<Vec<i64>>,
    pub arrives: Option<Form<i64>>,
    /// When the condition does.
    pub fades: &'static str,
    /// `None` is at random.
    pub focus: Option<Form<i64>>,
    pub play: [&'static str; 2],
    pub goal: Option<Form<i64>>,
    pub hp: Form<i64>,
    pub out: Form<bool>,
    pub initiative: Form<i64>,
    pub rerolls: bool,
    pub simultaneous: bool,
    pub max_rounds: i64,
    pub at_timeout: Option<Form<i64>>,
    pub tests_each_rule: bool,
    pub rules: Vec<Rule>,
    /// Each with whether it is asked at the end, and in which fights it counts.
    pub measures: Vec<(Form<f64>, bool, Option<Form<bool>>)>,
}

impl Game {
    fn has_rules(&self, on: &str) -> bool {
        self.rules.iter().any(|rule| rule.on == on)
    }

    fn phase(&self, on: &str, play: &mut Play) {
        let is_tested = self.tests_each_rule && !["setup", "rest", "fall"].contains(&on);
        for rule in self.rules.iter().filter(|rule| rule.on == on) {
            if rule.when.as_ref().is_none_or(|when| when.of(play)) {
                play.fired.push(rule.name);
                if rule.script.of(play) == Flow::Stop || self.choose(rule, play) == Flow::Stop {
                    return;
                }
                if is_tested && (!self.goes_on(true, play) || (on.starts_with("turn") && !play.me().stands())) {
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

    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces: Vec<Piece> = Vec::new();
        for rivals in [&self.line_ups[1]].into_iter().chain(&self.later_fights) {
            pieces.push(Box::new(move |play| self.set_up(rivals, play)));
            pieces.push(Box::new(|play| self.test_out(play)));
            let mut steps: Vec<Piece> =
                Vec::from_iter((!self.rerolls).then(|| Box::new(|play: &mut Play| self.settle_order(play)) as Piece));
            for round in 1..=self.max_rounds {
                steps.push(Box::new(move |play| self.begin_round(round, play)));
                steps.push(Box::new(|play| {
                    self.phase("round", play);
                    self.goes_on(true, play);
                }));
                let places = 0..self.line_ups[0].len() + rivals.len();
                steps.extend(places.map(|place| Box::new(move |play: &mut Play| self.place(place, play)) as Piece));
                steps.push(Box::new(|play| self.end_round(play)));
            }
            pieces.extend(steps.into_iter().map(|step| {
                Box::new(move |play: &mut Play| {
                    if !play.state.is_decided() {
                        step(play)
                    }
                }) as Piece
            }));
            pieces.push(Box::new(|play| self.conclude(play)));
        }
        pieces
    }

    fn conclude(&self, play: &mut Play) {
        let ending = match [0, 1].map(|side| play.state.has_lost(side)) {
            [false, true] => "win",
            [true, false] => "loss",
            [true, true] => "draw",
            [false, false] => self.at_timeout.as_ref().map_or("timeout", |points| {
                let [a, b] = [0, 1].map(|side| play.as_fighter(play.state.first(side), |play| points.of(play)));
                ["loss", "draw", "win"][(1 + (a - b).signum()) as usize]
            }),
        };
        play.state.ending = (ending != "win" || play.state.fight > self.later_fights.len() as i64).then_some(ending);
    }

    fn set_up(&self, rivals: &[i64], play: &mut Play) {
        let (is_first, known) = (play.state.fight == 0, play.state.fighters.len());
        for me in play.state.those(|fighter| fighter.side == 0) {
            play.as_fighter(me, |play| self.phase("rest", play));
        }
        for fighter in &mut play.state.fighters {
            (fighter.dread, fighter.dread_from) = (0, None);
            fighter.status = if fighter.side == 1 { Status::Gone } else { fighter.status };
        }
        let state = &mut play.state;
        (state.fight, state.past_rounds, state.round, state.mood) =
            (state.fight + 1, state.past_rounds + state.round, 0, 0);
        for (side, sizes) in [if is_first { &self.line_ups[0][..] } else { &[] }, rivals].into_iter().enumerate() {
            let fighters = sizes.iter().zip(1..).map(|(&size, place)| Fighter {
                side,
                place,
                size,
                slots: [1, size],
                ..Fighter::default()
            });
            state.fighters.extend(fighters);
        }
        let newcomers = known..state.fighters.len();
        for me in newcomers.clone() {
            play.as_fighter(me, |play| {
                play.me().arrives = self.arrives.as_ref().map_or(1, |round| round.of(play));
                play.me().status = if play.me().arrives == 1 { Status::Standing } else { Status::Waiting };
                play.me().hp = self.hp.of(play);
                play.refill();
            });
        }
        newcomers.for_each(|me| play.as_fighter(me, |play| self.phase("setup", play)));
    }

    /// The state of its own that `out` reads.
    fn watched(&self, fighter: &Fighter) -> [i64; 4] {
        let all = [
            ("me.hp", fighter.hp),
            ("me.rage", fighter.rage),
            ("me.dazed", fighter.dazed.into()),
            ("me.dread", fighter.dread),
        ];
        all.map(|(name, value)| if self.out.reads(name) { value } else { 0 })
    }

    fn is_out(&self, me: usize, play: &mut Play) -> bool {
        play.as_fighter(me, |play| self.out.of(play))
    }

    fn test_out(&self, play: &mut Play) {
        let (standing, mut called) = (play.state.those(Fighter::stands), Vec::new());
        let mut are_out: Vec<bool> = standing.iter().map(|&me| self.is_out(me, play)).collect();
        loop {
            let due: Vec<usize> = (0..standing.len()).filter(|at| are_out[*at] && !called.contains(at)).collect();
            if due.is_empty() || !self.has_rules("fall") {
                break;
            }
            play.history = vec![play.state.fighters.clone()];
            due.iter().for_each(|&at| play.as_fighter(standing[at], |play| self.phase("fall", play)));
            called.extend(due);
            play.note_changes();
            let history = std::mem::take(&mut play.history);
            for (is_out, &me) in are_out.iter_mut().zip(&standing) {
                if !self.out.reads("d3")
                    || history.iter().any(|then| self.watched(&then[me]) != self.watched(&history[0][me]))
                {
                    *is_out = self.is_out(me, play);
                }
            }
        }
        let mut rising = play
            .state
            .those(|fighter| fighter.status == Status::Fallen && self.watched(fighter) != fighter.tested_with);
        rising.retain(|&me| !self.is_out(me, play));
        rising.into_iter().for_each(|me| play.state.fighters[me].status = Status::Standing);
        standing
            .iter()
            .zip(are_out)
            .filter(|(_, is_out)| *is_out)
            .for_each(|(&me, _)| play.state.fighters[me].status = Status::Fallen);
        for fighter in &mut play.state.fighters {
            fighter.tested_with = if fighter.status == Status::Fallen { self.watched(fighter) } else { [0; 4] };
        }
    }

    /// After a test, if one is due.
    fn goes_on(&self, is_due: bool, play: &mut Play) -> bool {
        if is_due && !self.simultaneous && !play.state.is_decided() {
            self.test_out(play);
        }
        !play.state.is_decided()
    }

    fn settle_order(&self, play: &mut Play) {
        let everyone = play.state.those(|_| true).into_iter();
        let mut waiting: Vec<(usize, i64)> =
            everyone.map(|me| (me, play.as_fighter(me, |play| self.initiative.of(play)))).collect();
        play.state.order.clear();
        while let Some(highest) = waiting.iter().map(|(_, initiative)| *initiative).max() {
            let tied: Vec<usize> = (0..waiting.len()).filter(|&at| waiting[at].1 == highest).collect();
            let next = tied[play.throws.die(tied.len() as i64) as usize - 1];
            play.state.order.push(waiting.remove(next).0);
        }
    }

    fn begin_round(&self, round: i64, play: &mut Play) {
        play.state.round = round;
        for me in play.state.those(|fighter| fighter.status == Status::Waiting && fighter.arrives == round) {
            play.state.fighters[me].status = Status::Standing;
        }
        if self.goes_on(self.arrives.is_some(), play) && self.rerolls {
            self.settle_order(play);
        }
    }

    fn end_round(&self, play: &mut Play) {
        self.phase("round_end", play);
        if self.goes_on(self.tests_each_rule, play) {
            self.fade("round_end", play, |_, _| true);
            self.goes_on(self.has_rules("round_end") || self.out.reads("dread"), play);
        }
        if self.simultaneous {
            self.test_out(play);
        }
    }

    fn fade(&self, now: &str, play: &mut Play, is_chosen: impl Fn(usize, &Fighter) -> bool) {
        for (at, fighter) in play.state.fighters.iter_mut().enumerate().filter(|_| self.fades == now) {
            fighter.dread -= i64::from(fighter.dread > 0 && is_chosen(at, fighter));
        }
    }

    fn place(&self, place: usize, play: &mut Play) {
        let (me, sees_fades) = (play.state.order[place], self.out.reads("dread"));
        self.fade("source_start", play, |_, bearer| bearer.dread_from == Some(me));
        if self.goes_on(sees_fades, play) && play.state.fighters[me].stands() {
            play.as_fighter(me, |play| self.turn(play));
        }
        if !play.state.is_decided() {
            self.fade("source_end", play, |_, bearer| bearer.dread_from == Some(me));
            self.goes_on(sees_fades, play);
        }
    }

    fn turn(&self, play: &mut Play) {
        let (me, sees_fades) = (play.cast[0], self.out.reads("dread"));
        let goes_on = |is_due: bool, play: &mut Play| self.goes_on(is_due, play) && play.me().stands();
        self.fade("turn_start", play, |bearer, _| bearer == me);
        self.phase("turn_start", play);
        if !(play.me().stands() && goes_on(sees_fades || self.has_rules("turn_start"), play)) {
            return;
        }
        if let Some(foe) = self.focus(play) {
            play.cast[1] = foe;
            self.phase("turn", play);
        }
        if !goes_on(true, play) {
            return;
        }
        self.phase("turn_end", play);
        if goes_on(self.tests_each_rule, play) {
            self.fade("turn_end", play, |bearer, _| bearer == me);
            goes_on(sees_fades || self.has_rules("turn_end"), play);
        }
    }

    fn focus(&self, play: &mut Play) -> Option<usize> {
        let (me, side) = (play.cast[0], play.me().side);
        let enemies = play.state.standing(1 - side);
        match &self.focus {
            _ if enemies.len() <= 1 => enemies.first().copied(),
            Some(focus) => enemies.into_iter().min_by_key(|&foe| -play.as_cast([me, foe], |play| focus.of(play))),
            None => Some(enemies[play.throws.die(enemies.len() as i64) as usize - 1]),
        }
    }
}
