//! The forms of events: conditions, lists and fighters as state, reactions, and the rules of the further phases.

use crate::fight::Rule;
use crate::forms::{Flow, Form, deed, form, wound};
use crate::generate::{Generator, rule};
use crate::state::{Fighter, Play, Status};

fn frighten(play: &mut Play, bearer: usize, dread: i64) {
    let fighter = &mut play.state.fighters[bearer];
    (fighter.dread, fighter.dread_from) = (dread, Some(play.cast[0]));
}

fn first_ally<'p>(play: &'p mut Play, status: Status) -> Option<&'p mut Fighter> {
    let side = play.me().side;
    play.state.fighters.iter_mut().find(|fighter| fighter.side == side && fighter.status == status)
}

fn stop_if(is_stopped: bool) -> Flow {
    if is_stopped { Flow::Stop } else { Flow::Next }
}

impl Generator {
    pub fn aggregate(&mut self) -> Form<i64> {
        let (group, at) = (self.group(), self.below(4));
        let head = ["count(x", "sum(x.hp for x", "min(x.hp for x", "max(x.hp for x"][at];
        form(format!("{head} in {group} where x.last < 2)"), move |play| {
            let members = group.of(play).into_iter().map(|x| play.state.fighters[x]);
            let all = members.filter(|x| x.last < 2).map(|x| x.hp);
            [Some(all.clone().count() as i64), Some(all.clone().sum()), all.clone().min(), all.max()][at].unwrap_or(0)
        })
    }

    pub fn of_events(&mut self) -> Form<i64> {
        match self.below(7) {
            0 => form("me.slots[1 + (me.rage > 0)]", |play| {
                let me = *play.me();
                me.slots[usize::from(me.rage > 0)]
            }),
            1 => form("(me.mark == foe)", |play| i64::from(Some(play.cast[1]) == play.me().mark)),
            2 => form("(if me.mark == nobody { 0 } else { me.mark.hp + me.mark.size })", |play| {
                play.me().mark.map_or(0, |mark| play.state.fighters[mark].hp + play.state.fighters[mark].size)
            }),
            3 if self.has_series => form("fight", |play| play.state.fight),
            3 | 4 => form("foe.dread", |play| play.foe().dread),
            _ => form("me.dread", |play| play.me().dread),
        }
    }

    pub fn event(&mut self) -> Form<Flow> {
        match self.below(10) {
            0 => deed("me.slots[1 + (me.last > 0)] -= 1", |play| {
                let me = play.me();
                me.slots[usize::from(me.last > 0)] -= 1
            }),
            1 => deed("me.slots = [me.slots[2], me.slots[1]]", |play| play.me().slots.reverse()),
            2 => deed("me.mark = foe; foe.mark = nobody", |play| {
                play.me().mark = Some(play.cast[1]);
                play.foe().mark = None
            }),
            3 => deed("if me.mark != nobody { me.mark.hp += 1; wound(me.mark, me, 1) }", |play| {
                let Some(mark) = play.me().mark else { return };
                play.state.fighters[mark].hp += 1;
                play.as_cast([mark, play.cast[0]], |play| wound(play, 1));
            }),
            4 | 5 if self.has_arrivals => deed("for x in waiting allies take 1 { summon(x) }", |play| {
                first_ally(play, Status::Waiting).into_iter().for_each(|x| x.status = Status::Standing)
            }),
            4..=6 if self.has_groups => deed("for x in fallen allies take 1 { x.hp = d2 - 1 }", |play| {
                if first_ally(play, Status::Fallen).is_some() {
                    first_ally(play, Status::Fallen).unwrap().hp = play.throws.die(2) - 1;
                }
            }),
            7 => deed("me.dread = 1", |play| frighten(play, play.cast[0], 1)),
            _ => deed("foe.dread = 2", |play| frighten(play, play.cast[1], 2)),
        }
    }

    fn reaction(&mut self, name: &'static str) -> Rule {
        let (on, script) = match self.below(7) {
            0 => (
                "before wound",
                form("harm -= 1; if harm <= 0 { stop }", |play| {
                    play.argument -= 1;
                    stop_if(play.argument <= 0)
                }),
            ),
            1 => (
                "before swing",
                form("power += 1; if power > 2 { stop }", |play| {
                    play.argument += 1;
                    stop_if(play.argument > 2)
                }),
            ),
            2 => (
                "after swing",
                form("if power == 0 { stop }; result += 1", |play| {
                    play.result += i64::from(play.argument != 0);
                    stop_if(play.argument == 0)
                }),
            ),
            3 => ("before wound", self.statement(0)),
            4 => ("after wound", self.statement(0)),
            _ => (
                "after wound",
                deed("wound(foe, me, harm - 1)", |play| play.swapped_if(true, |play| wound(play, play.argument - 1))),
            ),
        };
        Rule {
            when: (self.below(3) == 0).then(|| form("me.size == 1", |play| play.me().size == 1)),
            ..rule(name, on, script)
        }
    }

    fn fall_script(&mut self) -> Form<Flow> {
        match self.below(4) {
            0 => deed("if d2 == 1 { me.hp = 1 }", |play| {
                if play.throws.die(2) == 1 {
                    play.me().hp = 1
                }
            }),
            1 => deed("wound(me, foe, 2)", |play| wound(play, 2)),
            _ => self.statement(0),
        }
    }

    pub fn event_rules(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for name in ["Echo", "Fox", "Golf"] {
            rules.push(match self.below(8) {
                0 => {
                    let script = self.statement(0);
                    self.with_options(rule(name, "turn_start", script))
                }
                1 => {
                    let script = self.statement(0);
                    self.with_options(rule(name, "turn_end", script))
                }
                2 => rule(name, "round_end", self.round_script()),
                3 | 4 => rule(name, "fall", self.fall_script()),
                _ => self.reaction(name),
            });
        }
        if self.has_series {
            let script = self.statement(0);
            rules.push(rule("Breath", "rest", deed("me.hp += fight", |play| play.me().hp += play.state.fight)));
            rules.push(self.with_options(rule("Camp", "rest", script)));
        }
        rules
    }

    pub fn arrives(&mut self) -> Form<i64> {
        match self.below(4) {
            0 => form("me.place", |play| play.me().place),
            1 => form("me.side", |play| play.me().side as i64 + 1),
            2 => form("1 + (me.place == 1) * (d2 - 1)", |play| {
                1 + i64::from(play.me().place == 1) * (play.throws.die(2) - 1)
            }),
            _ => form("me.place % 2", |play| play.me().place % 2),
        }
    }

    pub fn counted_if(&mut self) -> Form<bool> {
        match self.below(3) {
            0 => form("won", |play| play.state.ending == Some("win")),
            1 => form("not lost", |play| play.state.ending != Some("loss")),
            _ => form("me.hp > 1", |play| play.me().hp > 1),
        }
    }
}
