//! The forms of the language, each as its text and what the manual says that it means.

use std::fmt;
use std::rc::Rc;

use crate::generate::Generator;
use crate::state::Play;

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    Stop,
    Break,
}

#[derive(Clone)]
pub struct Form<T> {
    text: String,
    meaning: Rc<dyn Fn(&mut Play) -> T>,
}

pub fn form<T>(text: impl Into<String>, meaning: impl Fn(&mut Play) -> T + 'static) -> Form<T> {
    Form { text: text.into(), meaning: Rc::new(meaning) }
}

/// A statement after which the next one runs.
pub fn deed(text: impl Into<String>, meaning: impl Fn(&mut Play) + 'static) -> Form<Flow> {
    form(text, move |play| {
        meaning(play);
        Flow::Next
    })
}

impl<T> Form<T> {
    pub fn of(&self, play: &mut Play) -> T {
        (self.meaning)(play)
    }

    pub fn reads(&self, words: &str) -> bool {
        self.text.contains(words)
    }
}

impl<T> fmt::Display for Form<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn highest_first(mut dice: Vec<i64>) -> Vec<i64> {
    dice.sort_by_key(|die| -die);
    dice
}

/// A die, and each further one that it explodes into.
fn exploding(play: &mut Play, faces: i64, on: &[i64]) -> Vec<i64> {
    let mut dice = vec![play.throws.die(faces)];
    while on.contains(&dice[dice.len() - 1]) && !play.throws.is_faint() {
        dice.push(play.throws.die(faces));
    }
    dice
}

/// The pips of one token from `me`'s deck, or 0 if there is none.
pub fn token(play: &mut Play, is_kept_out: bool) -> i64 {
    let [low, high] = play.me().deck;
    if low + high == 0 {
        return 0;
    }
    let is_high = play.throws.die(low + high) > low;
    play.me().deck[usize::from(is_high)] -= i64::from(is_kept_out);
    2 * i64::from(is_high)
}

pub fn fist(play: &mut Play) -> Vec<i64> {
    let (count, faces) = play.me().by_row([(1, 3), (2, 2)]);
    play.throws.dice(count, faces)
}

pub fn wound(play: &mut Play, harm: i64) {
    play.call("wound", harm, |play| {
        let dealt = play.argument.clamp(0, 2);
        play.foe().hp -= dealt;
        play.me().last = dealt;
        0
    });
}

fn passing(dice: &[i64], test: impl Fn(i64) -> bool) -> i64 {
    dice.iter().filter(|die| test(**die)).count() as i64
}

impl Generator {
    /// Its meaning is the kept dice.
    pub fn roll(&mut self) -> Form<Vec<i64>> {
        match self.below(34) {
            0 => form("3d2kh2", |play| highest_first(play.throws.dice(3, 2))[..2].to_vec()),
            1 => form("2d3dh1", |play| highest_first(play.throws.dice(2, 3))[1..].to_vec()),
            2 => form("d4!", |play| exploding(play, 4, &[4])),
            3 => form("d4!!", |play| vec![exploding(play, 4, &[4]).iter().sum()]),
            4 => form("d3ro1", |play| match play.throws.die(3) {
                1 => play.throws.dice(1, 3),
                face => vec![face],
            }),
            5 => form("dF", |play| vec![play.throws.die(3) - 2]),
            6 => form("d{0,0,2}", |play| vec![[0, 0, 2][play.throws.die(3) as usize - 1]]),
            7 => form("(me.rage)d2", |play| {
                let count = play.me().rage;
                play.throws.dice(count, 2)
            }),
            8 => form("me.fist", fist),
            9 => form("2d2", |play| play.throws.dice(2, 2)),
            10 => form("{d2, d3, d2}kh2", |play| {
                highest_first([2, 3, 2].map(|faces| play.throws.die(faces)).to_vec())[..2].to_vec()
            }),
            11 => form("{2d2 + d3}dh1", |play| {
                highest_first([2, 2, 3].map(|faces| play.throws.die(faces)).to_vec())[1..].to_vec()
            }),
            16 => form("{total(2d2), d3}kh1", |play| {
                vec![play.throws.dice(2, 2).iter().sum::<i64>().max(play.throws.die(3))]
            }),
            12 => form("d3ro{1,3}", |play| if play.throws.die(3) == 2 { vec![2] } else { play.throws.dice(1, 3) }),
            13 => form("d3!o", |play| match play.throws.die(3) {
                3 => vec![3, play.throws.die(3)],
                face => vec![face],
            }),
            14 => form("d4!{2}", |play| exploding(play, 4, &[2])),
            15 => form("arms[me.arm].damage[foe.size]", |play| {
                let by_foe = play.me().by_row([[(1, 2), (1, 4)], [(2, 2), (1, 6)]]);
                let (count, faces) = play.foe().by_row(by_foe);
                play.throws.dice(count, faces)
            }),
            other => {
                let faces = 2 + other as i64 % 2;
                form(format!("d{faces}"), move |play| play.throws.dice(1, faces))
            }
        }
    }

    /// Any piece of the duel's state.
    pub fn state(&mut self) -> Form<i64> {
        if self.has_groups && self.below(4) == 0 {
            return self.of_groups();
        }
        if self.has_events && self.below(3) == 0 {
            return self.of_events();
        }
        match self.below(10) {
            0 => form("me.hp", |play| play.me().hp),
            1 => form("foe.hp", |play| play.foe().hp),
            2 => form("me.rage", |play| play.me().rage),
            3 => form("foe.last", |play| play.foe().last),
            4 => form("me.blows", |play| play.me().blows),
            5 => form("field.mood", |play| play.state.mood),
            6 => form("round", |play| play.state.round),
            7 => form("(round == 2)", |play| i64::from(play.state.round == 2)),
            8 => form("count(me.deck)", |play| play.me().deck.iter().sum()),
            _ => form("foe.size", |play| play.foe().size),
        }
    }

    /// A question about the turn's held roll.
    fn reading(&mut self) -> Form<i64> {
        match self.below(6) {
            0 => form("roll", |play| play.roll.iter().sum()),
            1 => form("roll[1]", |play| play.roll.first().copied().unwrap_or(0)),
            2 => form("roll[-1]", |play| play.roll.last().copied().unwrap_or(0)),
            3 => form("count(roll >= 2)", |play| passing(&play.roll, |die| die >= 2)),
            4 => form("count(roll > me.rage)", |play| {
                let rage = play.me().rage;
                passing(&play.roll, |die| die > rage)
            }),
            _ => form("matches(roll)", |play| {
                play.roll.iter().map(|&face| passing(&play.roll, |die| die == face)).max().unwrap_or(0)
            }),
        }
    }

    /// A number that words, tables or another fighter's params give.
    fn lookup(&mut self) -> Form<i64> {
        match self.below(10) {
            5 => form("(foe.hide.thick + me.moves[1].bonus)", |play| {
                play.foe().by_row([1, 2]) + play.me().by_row([2, 0])
            }),
            6 => form("(foe.hide.spines ?? 3)", |play| if play.foe().size == 1 { 3 } else { play.throws.die(2) }),
            7 => form("count(x in me.moves where has(x.harm))", |play| play.me().by_row([2, 1])),
            8 => form("round(2 * average(me.fist))", |play| play.me().by_row([4, 6])),
            9 => form("sum(x.bonus for x in foe.moves)", |play| play.foe().by_row([6, 0])),
            0 => form("roll(me.deck, 2).pips", |play| token(play, false) + token(play, false)),
            1 => form("foe.edge", |play| play.foe().rage + 2 * play.me().size),
            2 => form("arms[foe.arm].crit", |play| play.foe().by_row([3, 1])),
            3 => form("(me.kind == \"undead\")", |play| play.me().by_row([0, 1])),
            _ => form("(foe.kind in [\"ooze\", \"Undead\"])", |play| play.foe().by_row([0, 1])),
        }
    }

    pub fn number(&mut self, depth: u32) -> Form<i64> {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 8 } else { 19 }) {
            0 => {
                let number = self.below(3) as i64;
                form(number.to_string(), move |_| number)
            }
            1 | 2 => {
                let roll = self.roll();
                form(roll.to_string(), move |play| roll.of(play).iter().sum())
            }
            3 if self.is_in_turn => self.reading(),
            4 => form("draw(me.deck, 1).pips", |play| token(play, true)),
            3 | 5 => self.state(),
            6 => form("bonus", |play| play.throws.die(2) - 1),
            7 => self.lookup(),
            13 if self.below(2) == 0 => {
                let (divided, at) = (self.number(inner), self.below(3));
                form(format!("{}(({divided} + 1) / 2 + 1 / 3)", ["floor", "ceil", "round"][at]), move |play| {
                    let sixths = 3 * divided.of(play) + 5;
                    (sixths + [0, 5, 3][at]).div_euclid(6)
                })
            }
            13 => {
                let (scaled, at) = (self.number(inner), self.below(3));
                form(format!("{}({scaled} * me.bulk / 2)", ["floor", "ceil", "round"][at]), move |play| {
                    let exact = scaled.of(play) as f64 * play.me().by_row([0.75, 1.5]) / 2.0;
                    [exact.floor(), exact.ceil(), (exact + 0.5).floor()][at] as i64
                })
            }
            14 => {
                let (power, is_returned) = (self.number(inner), self.below(2) == 0);
                form(format!("swing({}, {power})", if is_returned { "foe, me" } else { "me, foe" }), move |play| {
                    let power = power.of(play);
                    play.swapped_if(is_returned, |play| {
                        play.call("swing", power, |play| {
                            play.argument.min(2) * play.throws.die(2) + play.argument - play.foe().rage
                        })
                    })
                })
            }
            8 | 12 => {
                let (left, right, at) = (self.number(inner), self.number(inner), self.below(3));
                let text = format!("({left} {} {right})", ["+", "-", "*"][at]);
                form(text, move |play| {
                    let (left, right) = (left.of(play), right.of(play));
                    [left + right, left - right, left * right][at]
                })
            }
            17 | 18 => {
                let (left, at) = (self.number(0), self.below(4));
                form(format!("({left} + 2 * d2 {} d3 + 1)", ["<", ">=", "==", "-"][at]), move |play| {
                    let (left, die) = (left.of(play) + 2 * play.throws.die(2), play.throws.die(3));
                    [(left <= die).into(), (left > die).into(), (left == die + 1).into(), left - die + 1][at]
                })
            }
            9 => {
                let halved = self.number(inner);
                form(format!("({halved} / 2)"), move |play| halved.of(play).div_euclid(2))
            }
            10 => {
                let (left, right) = (self.number(inner), self.number(inner));
                form(format!("max({left}, {right})"), move |play| left.of(play).max(right.of(play)))
            }
            _ => {
                let (test, yes, no) = (self.condition(), self.number(inner), self.number(inner));
                let text = format!("(if {test} {{ {yes} }} else {{ {no} }})");
                form(text, move |play| if test.of(play) { yes.of(play) } else { no.of(play) })
            }
        }
    }

    pub fn condition(&mut self) -> Form<bool> {
        let (left, right, at) = (self.number(0), self.number(0), self.below(3));
        // Before a bare number, several dice could be read one by one.
        let total = if right.to_string().parse::<i64>().is_ok() { format!("total({left})") } else { left.to_string() };
        let text = format!("{total} {} {right}", [">=", "<", "=="][at]);
        let test = form(text, move |play| {
            let order = left.of(play).cmp(&right.of(play));
            [order.is_ge(), order.is_lt(), order.is_eq()][at]
        });
        match self.below(12) {
            0 => form(format!("not {test}"), move |play| !test.of(play)),
            1 => form(format!("me.dazed or {test}"), move |play| play.me().dazed || test.of(play)),
            2 => form(format!("{test} and d2 == 1"), move |play| test.of(play) && play.throws.die(2) == 1),
            3 => form("me.side == 2", |play| play.me().side == 1),
            4 => form("chance(25%)", |play| play.throws.die(4) == 1),
            5 => {
                let middle = self.number(0);
                form(format!("1 <= {middle} < 3"), move |play| (1..3).contains(&middle.of(play)))
            }
            6 => {
                let tried = self.number(0);
                form(format!("{tried} in me.rage..2"), move |play| {
                    let tried = tried.of(play);
                    (play.me().rage..=2).contains(&tried)
                })
            }
            7 => form("me.hp * me.bulk > 1.5", |play| play.me().hp as f64 * play.me().by_row([0.75, 1.5]) > 1.5),
            _ => test,
        }
    }

    /// A statement that gives `target` a number of few values.
    fn assignment(&mut self, target: &str, [low, high]: [i64; 2], assign: fn(&mut Play, i64)) -> Form<Flow> {
        let value = self.number(1);
        deed(format!("{target} clamp({value}, {low}, {high})"), move |play| {
            let value = value.of(play).clamp(low, high);
            assign(play, value);
        })
    }

    fn record_loop(&mut self) -> Form<Flow> {
        let by_rage = self.below(2) == 0;
        let rank = if by_rage { "x.bonus * me.rage + average(x.harm)" } else { "average(x.harm)" };
        deed(format!("for x in me.moves where has(x.harm) by {rank} take 1 {{ foe.hp -= x.harm / 2 }}"), move |play| {
            // A's first move has 2 * rage + 1.5, and its second rage + 2.5.
            let of_a = if by_rage && play.me().rage >= 1 { 2 } else { 4 };
            let faces = play.me().by_row([of_a, 3]);
            play.foe().hp -= play.throws.die(faces) / 2;
        })
    }

    pub fn statement(&mut self, depth: u32) -> Form<Flow> {
        if self.has_groups && self.below(3) == 0 {
            return self.group_loop();
        }
        if self.has_events && self.below(3) == 0 {
            return self.event();
        }
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 11 } else { 21 }) {
            0 => self.assignment("foe.hp -=", [0, 3], |play, value| play.foe().hp -= value),
            1 => self.assignment("me.hp +=", [-1, 1], |play, value| play.me().hp += value),
            2 => self.assignment("me.rage =", [0, 2], |play, value| play.me().rage = value),
            3 => self.assignment("me.last =", [0, 3], |play, value| play.me().last = value),
            4 => self.assignment("foe.last =", [1, 2], |play, value| play.foe().last = value),
            5 => self.assignment("field.mood =", [-1, 1], |play, value| play.state.mood = value),
            6 if self.is_in_turn => self.assignment("extra +=", [0, 2], |play, value| play.extra += value),
            7 if self.below(2) == 0 => self.record_loop(),
            6 | 7 => deed("refill(me.deck)", |play| play.refill()),
            8 => deed("me.blows += 1", |play| play.me().blows += 1),
            9 => {
                let test = self.condition();
                deed(format!("foe.dazed = {test}"), move |play| play.foe().dazed = test.of(play))
            }
            10 => {
                let test = self.condition();
                form(format!("if {test} {{ stop }}"), move |play| if test.of(play) { Flow::Stop } else { Flow::Next })
            }
            11 => {
                let (times, body) = (self.number(0), self.statement(inner));
                form(format!("repeat min({times}, 2) {{ {body} }}"), move |play| {
                    passes(times.of(play).min(2), |_| body.of(play))
                })
            }
            15 => {
                let (test, body) = (self.condition(), self.statement(inner));
                form(format!("for i in 1..me.rage + 1 {{ if {test} {{ break }}; me.last = i; {body} }}"), move |play| {
                    passes(play.me().rage + 1, |pass| {
                        if test.of(play) {
                            return Flow::Break;
                        }
                        play.me().last = pass;
                        body.of(play)
                    })
                })
            }
            16 => {
                let body = self.statement(inner);
                form(format!("for x in [2, 0] {{ foe.last = x; {body} }}"), move |play| {
                    passes(2, |pass| {
                        play.foe().last = 4 - 2 * pass;
                        body.of(play)
                    })
                })
            }
            20 => {
                let script = "let x = 2d2; let y = 2d3; me.last = count(x >= y[1]); foe.last = count(y > x[-1])";
                deed(format!("if true {{ {script} }}"), |play| {
                    let [x, y] = [2, 3].map(|faces| highest_first(play.throws.dice(2, faces)));
                    (play.me().last, play.foe().last) = (passing(&x, |die| die >= y[0]), passing(&y, |die| die > x[1]));
                })
            }
            17 => deed("while me.rage < 2 and d2 == 1 { me.rage += 1 }", |play| {
                while play.me().rage < 2 && play.throws.die(2) == 1 {
                    play.me().rage += 1
                }
            }),
            18 => deed("while d4 == 4 { foe.dazed = not foe.dazed }", |play| {
                while play.throws.die(4) == 4 && !play.throws.is_faint() {
                    play.foe().dazed ^= true
                }
            }),
            19 => {
                let (harm, is_returned) = (self.number(0), self.below(2) == 0);
                deed(format!("wound({}, {harm})", if is_returned { "foe, me" } else { "me, foe" }), move |play| {
                    let harm = harm.of(play);
                    play.swapped_if(is_returned, |play| wound(play, harm));
                })
            }
            12 => {
                let (test, yes, no) = (self.condition(), self.statement(inner), self.statement(inner));
                let text = format!("if {test} {{ {yes} }} else {{ {no} }}");
                form(text, move |play| if test.of(play) { yes.of(play) } else { no.of(play) })
            }
            _ => {
                let (first, second) = (self.statement(inner), self.statement(inner));
                form(format!("{first}; {second}"), move |play| match first.of(play) {
                    Flow::Next => second.of(play),
                    left => left,
                })
            }
        }
    }
}

/// Runs a loop's body for 1 to `times`.
pub fn passes(times: i64, body: impl FnMut(i64) -> Flow) -> Flow {
    (1..=times).map(body).find(|flow| *flow != Flow::Next).filter(|flow| *flow == Flow::Stop).unwrap_or(Flow::Next)
}
