//! The forms that speak of line-ups: groups, and loops over them.

use crate::choices::taken;
use crate::forms::{Flow, Form, fist, form, passes, token, wound};
use crate::generate::Generator;
use crate::state::{Play, Status};

/// A part of a loop, whose meaning is given the loop's fighter.
type Part<T> = (&'static str, fn(&mut Play, usize) -> T);

/// Its `foe` is whichever of `me` and `foe` is its enemy.
fn as_member<T>(play: &mut Play, x: usize, act: impl FnOnce(&mut Play) -> T) -> T {
    let is_ally = play.state.fighters[x].side == play.me().side;
    play.as_cast([x, play.cast[usize::from(is_ally)]], act)
}

const CONDITIONS: [Part<bool>; 5] = [
    ("", |_, _| true),
    ("where x != me", |play, x| x != play.cast[0]),
    ("where x.hp < 3", |play, x| play.state.fighters[x].hp < 3),
    ("where d2 == 1", |play, _| play.throws.die(2) == 1),
    ("where x not in foes", |play, x| {
        !play.state.fighters[x].stands() || play.state.fighters[x].side == play.me().side
    }),
];

const RANKS: [Part<f64>; 8] = [
    ("", |_, _| 0.0),
    ("by -x.hp", |play, x| -play.state.fighters[x].hp as f64),
    ("by x.place", |play, x| play.state.fighters[x].place as f64),
    ("by -x.bulk * x.hp", |play, x| -play.state.fighters[x].by_row([0.75, 1.5]) * play.state.fighters[x].hp as f64),
    ("by d2", |play, _| play.throws.die(2) as f64),
    ("by x.size, -x.place", |play, x| (10 * play.state.fighters[x].size - play.state.fighters[x].place) as f64),
    ("by random", |_, _| 0.0),
    ("by x.size, random", |play, x| play.state.fighters[x].size as f64),
];

const LIMITS: [Part<i64>; 4] =
    [("", |_, _| 9), ("take 1", |_, _| 1), ("take 2", |_, _| 2), ("take me.rage", |play, _| play.me().rage)];

const BODIES: [Part<Flow>; 8] = [
    ("wound(me, x, 1)", |play, x| {
        play.as_cast([play.cast[0], x], |play| wound(play, 1));
        Flow::Next
    }),
    ("x.hp += 1; me.last = x.place", |play, x| {
        play.state.fighters[x].hp += 1;
        play.me().last = play.state.fighters[x].place;
        Flow::Next
    }),
    ("x.hp -= x.fist / 3", |play, x| {
        play.state.fighters[x].hp -= as_member(play, x, fist).iter().sum::<i64>() / 3;
        Flow::Next
    }),
    ("me.last = draw(x.deck, 1).pips", |play, x| {
        play.me().last = as_member(play, x, |play| token(play, true));
        Flow::Next
    }),
    ("refill(x.deck)", |play, x| {
        as_member(play, x, |play| play.refill());
        Flow::Next
    }),
    ("field.mood = x.edge % 3 - 1", |play, x| {
        play.state.mood = as_member(play, x, |play| play.me().rage + 2 * play.foe().size) % 3 - 1;
        Flow::Next
    }),
    ("x.dazed = x == foe; if x.last > 0 { break }", |play, x| {
        play.state.fighters[x].dazed = x == play.cast[1];
        if play.state.fighters[x].last > 0 { Flow::Break } else { Flow::Next }
    }),
    ("x.hp -= 1; if d2 == 1 { stop }", |play, x| {
        play.state.fighters[x].hp -= 1;
        if play.throws.die(2) == 1 { Flow::Stop } else { Flow::Next }
    }),
];

impl Generator {
    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32)]
    }

    pub fn group(&mut self) -> Form<Vec<usize>> {
        let names = ["allies", "foes", "foes", "everyone", "all allies", "all foes", "fallen allies", "waiting allies"];
        let name = self.one_of(&names[..6 + usize::from(self.has_events) + usize::from(self.has_arrivals)]);
        form(name, move |play| {
            let side = play.me().side;
            let is_of_side = |own: usize| name == "everyone" || name.ends_with("allies") == (own == side);
            play.state.those(|fighter| {
                is_of_side(fighter.side)
                    && match name.split_once(' ') {
                        Some(("all", _)) => fighter.has_arrived(),
                        Some(("fallen", _)) => fighter.status == Status::Fallen,
                        Some(_) => fighter.status == Status::Waiting,
                        None => fighter.stands(),
                    }
            })
        })
    }

    pub fn of_groups(&mut self) -> Form<i64> {
        match self.below(if self.has_events { 7 } else { 4 }) {
            4.. => self.aggregate(),
            0 => form("me.place", |play| play.me().place),
            1 => form("foe.place", |play| play.foe().place),
            _ => {
                let group = self.group();
                form(format!("count({group})"), move |play| group.of(play).len() as i64)
            }
        }
    }

    pub fn group_loop(&mut self) -> Form<Flow> {
        let (group, condition, rank) = (self.group(), self.one_of(&CONDITIONS), self.one_of(&RANKS));
        let (limit, body) = (self.one_of(&LIMITS), self.one_of(&BODIES));
        form(format!("for x in {group} {} {} {} {{ {} }}", condition.0, rank.0, limit.0, body.0), move |play| {
            let mut members = group.of(play);
            members.retain(|&x| condition.1(play, x));
            let mut ranked: Vec<(usize, f64)> = members.into_iter().map(|x| (x, rank.1(play, x))).collect();
            ranked.sort_by(|one, other| other.1.partial_cmp(&one.1).unwrap());
            passes(limit.1(play, 0).min(ranked.len() as i64), |_| {
                let tied = if rank.0.ends_with("random") {
                    ranked.iter().filter(|other| other.1 == ranked[0].1).count()
                } else {
                    1
                };
                let (x, _) = ranked.remove(play.throws.die(tied as i64) as usize - 1);
                body.1(play, x)
            })
        })
    }

    pub fn choose(&mut self) -> Form<Flow> {
        let (group, condition, rank) = (self.group(), self.one_of(&CONDITIONS), self.one_of(&RANKS[..4]));
        let (ways, body) = (self.play, self.one_of(&BODIES));
        form(format!("choose x in {group} {} {} {{ {} }}", condition.0, rank.0, body.0), move |play| {
            let mut members = group.of(play);
            members.retain(|&x| condition.1(play, x));
            let ranks: Vec<f64> = members.iter().map(|&x| rank.1(play, x)).collect();
            let Some(habit) = ranks.iter().position(|rank| ranks.iter().all(|other| other <= rank)) else {
                return Flow::Next;
            };
            let x = members[taken(play, ways, members.len(), habit)];
            passes(1, |_| body.1(play, x))
        })
    }

    /// `None` is at random.
    pub fn focus(&mut self) -> Option<Form<i64>> {
        match self.below(5) {
            0 => None,
            1 => Some(form("-foe.hp", |play| -play.foe().hp)),
            2 => Some(form("foe.size + d2", |play| play.foe().size + play.throws.die(2))),
            3 => Some(form("foe.place * me.rage", |play| play.foe().place * play.me().rage)),
            _ => Some(form("0", |_| 0)),
        }
    }

    pub fn line_ups(&mut self) -> [Vec<i64>; 2] {
        let numbers = self.one_of(&[[1, 1], [1, 2], [2, 1], [1, 2], [2, 1], [1, 3], [2, 2]]);
        numbers.map(|number| (0..number).map(|_| 1 + self.below(2) as i64).collect())
    }
}
