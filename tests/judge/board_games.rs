//! Small games on a board, each form as its text beside its meaning, and the following of every way that one can go.

use std::cell::Cell;
use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Body, Mover, Position, least, square};
use crate::naive::{Answer, Moments};
use crate::throws::Throws;

const MOST_WAYS: u32 = 4_000;
const ROUNDS: i64 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fighter {
    side: usize,
    size: i64,
    body: Body,
    hp: i64,
    /// What its forms have added up.
    tally: i64,
    stands: bool,
}

struct Play<'g> {
    game: &'g Game,
    all: Vec<Fighter>,
    throws: &'g mut Throws,
}

/// Its meaning is given `me` and `foe`.
type Form<T> = (&'static str, fn(&mut Play, usize, usize) -> T);
/// Of `me` and `other`.
type Contact = (&'static str, fn(&Fighter, &Fighter) -> bool);

const PASSES: [Contact; 4] = [
    ("", |me, other| me.side == other.side),
    ("passes = 'false'", |_, _| false),
    ("passes = 'other in allies or other.size != me.size'", |me, other| me.side == other.side || me.size != other.size),
    ("passes = 'other.hp < me.hp'", |me, other| other.hp < me.hp),
];

const SHARES: [Contact; 4] = [
    ("", |_, _| false),
    ("", |_, _| false),
    ("shares = 'me.size == 1'", |me, _| me.size == 1),
    ("shares = 'other in allies or other.hp < 2'", |me, other| me.side == other.side || other.hp < 2),
];

const WALKS: [Form<()>; 6] = [
    ("me.tally += approach(me, foe, 2, 1)", |play, me, foe| play.all[me].tally += play.approach(me, foe, 2, 1)),
    ("approach(me, foe, 3, me.size - 1)", |play, me, foe| _ = play.approach(me, foe, 3, play.all[me].size - 1)),
    ("approach(me, foe, 1, 2)", |play, me, foe| _ = play.approach(me, foe, 1, 2)),
    ("walk 2 by sees(me, foe), distance(me, foe)", |play, me, foe| {
        let (board, target) = (&play.game.board, play.all[foe].body);
        play.walk_by(me, 2, |body| 100 * i64::from(board.sees(body, target)) + board.distance(body, target))
    }),
    ("walk 3 by -abs(distance(me, foe) - 1.25)", |play, me, foe| {
        let (board, target) = (&play.game.board, play.all[foe].body);
        play.walk_by(me, 3, |body| -(4 * board.distance(body, target) - 5).abs())
    }),
    ("if not has_way(me, foe, 1) { resize(me, 1) }; approach(me, foe, 4, 1)", |play, me, foe| {
        let alone = Mover { others: Vec::new(), ..play.mover(me) };
        if !alone.to_go(play.all[foe].body, 1).contains_key(&alone.body.at) {
            play.resize(me, 1);
        }
        play.approach(me, foe, 4, 1);
    }),
];

const DEEDS: [Form<()>; 8] = [
    ("if distance(me, foe) <= 1 { foe.hp -= d2 - 1 }", |play, me, foe| {
        if play.distance(me, foe) <= 1 {
            play.all[foe].hp -= play.throws.die(2) - 1
        }
    }),
    ("me.tally += push(foe, me, 2)", |play, me, foe| play.all[me].tally += play.push(foe, me, 2)),
    ("push(foe, me, -1); foe.hp -= sees(me, foe)", |play, me, foe| {
        play.push(foe, me, -1);
        play.all[foe].hp -= i64::from(play.game.board.sees(play.all[me].body, play.all[foe].body))
    }),
    ("me.tally += resize(me, 3 - me.space)", |play, me, _| {
        play.all[me].tally += i64::from(play.resize(me, 3 - play.all[me].body.space))
    }),
    ("for x in everyone { me.tally += in_cone(x, me, foe, 2) + 2 * in_line(x, me, foe, 3) }", |play, me, foe| {
        let (board, [from, toward]) = (&play.game.board, [me, foe].map(|at| play.all[at].body));
        let caught = |x: &Fighter| {
            i64::from(board.in_cone(x.body, from, toward, 2)) + 2 * i64::from(board.in_line(x.body, from, toward, 3))
        };
        play.all[me].tally += play.all.iter().filter(|x| x.stands).map(caught).sum::<i64>()
    }),
    ("me.tally += count(spot in squares where flanks(me, spot, foe))", |play, me, foe| {
        let (board, [own, target]) = (&play.game.board, [me, foe].map(|at| play.all[at].body));
        play.all[me].tally += play.floor().filter(|&spot| board.flanks(own, spot, target)).count() as i64
    }),
    ("me.tally += from_centre(me, foe) + count(spot in squares where in_line(spot, me, foe, 4))", |play, me, foe| {
        // The middle of a body of one square or of four is all of it.
        let (board, [own, target]) = (&play.game.board, [me, foe].map(|at| play.all[at].body));
        play.all[me].tally +=
            play.distance(me, foe) + play.floor().filter(|&spot| board.in_line(spot, own, target, 4)).count() as i64
    }),
    (
        "for spot in squares where sees(me, spot) by -distance(spot, foe), distance(spot, me) take 1 { for x in allies { me.tally += distance(x, spot) } }",
        |play, me, foe| {
            let (board, [own, target]) = (&play.game.board, [me, foe].map(|at| play.all[at].body));
            let seen: Vec<Body> = play.floor().filter(|&spot| board.sees(own, spot)).collect();
            let spot =
                least(seen, |spot| (board.distance(spot, target), -board.distance(spot, own)), play.throws).unwrap();
            play.all[me].tally += play
                .standing(play.all[me].side)
                .into_iter()
                .map(|x| board.distance(play.all[x].body, spot))
                .sum::<i64>()
        },
    ),
];

/// Its `when` and `do`. Its meaning is given `distance_after` too, and says whether it fired and whether it stopped.
type StepRule = (&'static str, &'static str, fn(&mut Play, usize, usize, i64) -> [bool; 2]);

const STEP_RULES: [StepRule; 4] = [
    ("distance(me, foe) <= 1 and distance_after > 1", "foe.hp -= 1", |play, me, foe, after| {
        let fires = play.distance(me, foe) <= 1 && after > 1;
        play.all[foe].hp -= i64::from(fires);
        [fires, false]
    }),
    ("distance_after <= 1", "if d2 == 1 { stop }; me.tally += 1", |play, me, _, after| {
        let stops = after <= 1 && play.throws.die(2) == 1;
        play.all[me].tally += i64::from(after <= 1 && !stops);
        [after <= 1, stops]
    }),
    ("distance_after <= 1", "push(foe, me, 1)", |play, me, foe, after| {
        [after <= 1 && play.push(foe, me, 1) >= 0, false]
    }),
    ("true", "me.tally += distance_after; foe.hp -= distance_after == 2", |play, me, foe, after| {
        play.all[me].tally += after;
        play.all[foe].hp -= i64::from(after == 2);
        [true, false]
    }),
];

const MEASURES: [Form<i64>; 4] = [
    ("distance(me, foe)", |play, me, foe| play.distance(me, foe)),
    ("sum(x.tally for x in all allies)", |play, _, _| play.all.iter().filter(|x| x.side == 0).map(|x| x.tally).sum()),
    ("sum(x.tally + x.hp for x in all foes)", |play, _, _| {
        play.all.iter().filter(|x| x.side == 1).map(|x| x.tally + x.hp).sum()
    }),
    ("sum(distance(x, me) * x.space for x in everyone)", |play, me, _| {
        (0..play.all.len()).filter(|&x| play.all[x].stands).map(|x| play.distance(x, me) * play.all[x].body.space).sum()
    }),
];

impl<'g> Play<'g> {
    fn distance(&self, one: usize, other: usize) -> i64 {
        self.game.board.distance(self.all[one].body, self.all[other].body)
    }

    fn floor(&self) -> impl Iterator<Item = Body> + use<'g> {
        let board = &self.game.board;
        board.positions().into_iter().map(square).filter(|&spot| board.fits(spot))
    }

    fn standing(&self, side: usize) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| self.all[at].stands && self.all[at].side == side).collect()
    }

    fn mover(&self, me: usize) -> Mover<'g> {
        let (game, own) = (self.game, &self.all[me]);
        let others = self.all.iter().enumerate().filter(|(at, other)| *at != me && other.stands);
        let others =
            others.map(|(_, other)| (other.body, game.passes.1(own, other), game.shares.1(own, other))).collect();
        Mover { board: &game.board, body: own.body, others, crowd: game.crowd }
    }

    /// `None` if somebody has no room.
    fn place(&mut self) -> Option<()> {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&at| -self.all[at].size);
        for me in order {
            let (mover, letter) = (self.mover(me), ['a', 'b'][self.all[me].side]);
            let covered = |at: Position| mover.board.covers(mover.there(at), letter) as i64;
            let free = mover.board.positions().into_iter().filter(|&at| mover.has_room(at) && covered(at) > 0);
            (self.all[me].body.at, self.all[me].stands) = (least(free, |at| -covered(at), self.throws)?, true);
        }
        Some(())
    }

    fn approach(&mut self, me: usize, foe: usize, speed: i64, reach: i64) -> i64 {
        let end = self.mover(me).approach(self.all[foe].body, speed, reach, self.throws);
        self.walk(me, end)
    }

    fn walk_by(&mut self, me: usize, speed: i64, score: impl Fn(Body) -> i64) {
        let mover = self.mover(me);
        let (end, _) =
            least(mover.affordable(speed), |(at, cost)| (-score(mover.there(at)), cost), self.throws).unwrap();
        self.walk(me, end);
    }

    /// Gives the movement spent.
    fn walk(&mut self, me: usize, end: Position) -> i64 {
        let mover = self.mover(me);
        let (mut last_stop, mut cost, mut spent) = (mover.body.at, 0, 0);
        'walk: for (next, step) in mover.path(end, self.throws) {
            for enemy in self.standing(1 - self.all[me].side) {
                let Some((_, _, rule)) = self.game.step_rule else { break };
                let (before, after) =
                    (self.all[me].body.at, mover.board.distance(self.all[enemy].body, mover.there(next)));
                let [has_fired, has_stopped] = rule(self, enemy, me, after);
                let was_pushed = self.all[me].body.at != before;
                last_stop = if was_pushed { self.all[me].body.at } else { last_stop };
                if has_stopped || was_pushed || (has_fired && self.all[me].hp <= 0) {
                    break 'walk;
                }
            }
            (self.all[me].body.at, cost) = (next, cost + step);
            if mover.may_stop(next) {
                (last_stop, spent) = (next, cost / 2);
            }
        }
        self.all[me].body.at = last_stop;
        if self.all[me].hp <= 0 { 0 } else { spent }
    }

    fn push(&mut self, pushed: usize, from: usize, steps: i64) -> i64 {
        let (at, made) = self.mover(pushed).push(self.all[from].body, steps);
        self.all[pushed].body.at = at;
        made
    }

    fn resize(&mut self, me: usize, space: i64) -> bool {
        let old = self.all[me].body;
        let mover = Mover { body: Body { space, ..old }, ..self.mover(me) };
        let holds = |outer: Body, inner: Body| inner.squares().iter().all(|part| outer.squares().contains(part));
        let all = mover.board.positions().into_iter().map(|at| mover.there(at));
        let allowed = all.filter(|&new| holds(old, new) || (holds(new, old) && mover.has_room(new.at)));
        least(allowed, |new| new.apart(old), self.throws).map(|new| self.all[me].body = new).is_some()
    }

    fn turn(&mut self, me: usize) {
        let foe = self.standing(1 - self.all[me].side).into_iter().min_by_key(|&foe| self.distance(me, foe)).unwrap();
        let [walk, deed] = self.game.turns[self.all[me].side];
        walk.1(self, me, foe);
        if self.all[me].hp > 0 {
            deed.1(self, me, foe);
        }
        self.all.iter_mut().for_each(|fighter| fighter.stands &= fighter.hp > 0);
    }
}

pub struct Game {
    board: Board,
    /// By size.
    line_ups: [Vec<i64>; 2],
    passes: Contact,
    shares: Contact,
    crowd: usize,
    turns: [[Form<()>; 2]; 2],
    step_rule: Option<StepRule>,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let (width, height) = (rng.random_range(5..8), rng.random_range(3..5));
        let line_ups = [(); 2].map(|()| [&[1][..], &[2], &[1, 1], &[1, 2]].choose(rng).unwrap().to_vec());
        let letters: Vec<char> = ["......#", "....~~#", "...##", "."].choose(rng).unwrap().chars().collect();
        let mut letter = |x: usize, y: usize| match (x, y) {
            (0, 0..3) => 'a',
            _ if x == width - 1 && y + 3 >= height => 'b',
            _ if (x == 1 && y < 2) || (x == width - 2 && y + 2 >= height) => '.',
            _ => *letters.choose(rng).unwrap(),
        };
        let rows = (0..height).map(|y| (0..width).map(|x| letter(x, y)).collect()).collect();
        Self {
            board: Board { rows, diagonal: *[1.0, 1.5, 2.0].choose(rng).unwrap() },
            line_ups,
            passes: *PASSES.choose(rng).unwrap(),
            shares: *SHARES.choose(rng).unwrap(),
            crowd: rng.random_range(2..5),
            turns: [(); 2].map(|()| [*WALKS.choose(rng).unwrap(), *DEEDS.choose(rng).unwrap()]),
            step_rule: STEP_RULES.get(rng.random_range(0..6)).copied(),
        }
    }

    /// The bits of `symmetry` flip the map's rows, flip its columns, and exchange the two.
    pub fn text(&self, symmetry: u64) -> String {
        let mut rows = self.board.rows.clone();
        if symmetry & 1 != 0 {
            rows.reverse();
        }
        if symmetry & 2 != 0 {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        if symmetry & 4 != 0 {
            rows = (0..rows[0].len()).map(|x| rows.iter().map(|row| row[x]).collect()).collect();
        }
        let map: String = rows.iter().map(|row| String::from_iter(row) + "\n").collect();
        let ([a, b], Self { passes, shares, crowd, board, .. }) = (&self.line_ups, self);
        let mut text = format!(
            "sizes = '1..2'\n[teams]\nA = {a:?}\n[rivals]\nB = {b:?}\n[fighter]\nhp = 2\ntally = 0\n\
             [board]\nspace = 'me.size'\ndiagonal = {}\n{}\n{}\ncrowd = {crowd}\nmaps.only = '''\n{map}'''\n\
             [duel]\nout = 'me.hp <= 0'\ninitiative = '-10 * me.side - me.place'\nfocus = '-distance(me, foe)'\ntest_out = 'turn'\nmax_rounds = {ROUNDS}\n",
            board.diagonal, passes.0, shares.0
        );
        for (side, [walk, deed]) in (1..).zip(self.turns) {
            text +=
                &format!("[[rule]]\nname = 'Turn {side}'\nwhen = 'me.side == {side}'\ndo = '{}; {}'\n", walk.0, deed.0);
        }
        text.extend(self.step_rule.map(|(when, script, _)| {
            format!("[[rule]]\nname = 'Step'\non = 'step'\nwhen = '{when}'\ndo = '{script}'\n")
        }));
        text.extend(
            (0..)
                .zip(MEASURES)
                .map(|(at, (value, _))| format!("[[measure]]\nname = 'M{at}'\non = 'end'\nvalue = '{value}'\n")),
        );
        text
    }

    pub fn solve(&self) -> Option<Answer> {
        let sizes = (0..2).flat_map(|side| self.line_ups[side].iter().map(move |&size| (side, size)));
        let all: Vec<Fighter> = sizes
            .map(|(side, size)| Fighter {
                side,
                size,
                body: Body { at: [0, 0], space: size },
                hp: 2,
                tally: 0,
                stands: false,
            })
            .collect();
        let (fighters, ways) = (all.len(), Cell::new(0));
        // Each state with the round that it has reached.
        let advance = |worlds: BTreeMap<(Vec<Fighter>, i64), f64>, piece: &dyn Fn(&mut Play, i64) -> Option<i64>| {
            let mut next = BTreeMap::new();
            for ((all, round), before) in worlds {
                Throws::each(|throws| {
                    let mut play = Play { game: self, all: all.clone(), throws };
                    let round = piece(&mut play, round);
                    ways.set(if round.is_some() { ways.get() + 1 } else { MOST_WAYS });
                    *next.entry((play.all, round.unwrap_or(0))).or_default() += before * play.throws.chance;
                    ways.get() < MOST_WAYS
                });
                (ways.get() < MOST_WAYS).then_some(())?;
            }
            Some(next)
        };
        let mut worlds = advance([((all, 0), 1.0)].into(), &|play, round| play.place().map(|()| round))?;
        for (round, me) in (1..=ROUNDS).flat_map(|round| (0..fighters).map(move |me| (round, me))) {
            worlds = advance(worlds, &|play, reached| {
                let goes_on = (0..2).all(|side| !play.standing(side).is_empty());
                if goes_on && play.all[me].stands {
                    play.turn(me);
                }
                Some(if goes_on { round } else { reached })
            })?;
        }
        let mut answer = Answer { measures: vec![Moments::default(); MEASURES.len()], ..Answer::default() };
        for ((all, round), chance) in worlds {
            let mut play = Play { game: self, all, throws: &mut Throws::default() };
            let out = [0, 1].map(|side| play.standing(side).is_empty());
            for (column, of) in
                [("win", [false, true]), ("loss", [true, false]), ("draw", [true; 2]), ("timeout", [false; 2])]
            {
                answer.results.entry(column).or_default().add(f64::from(out == of), chance);
            }
            answer.results.entry("mean_rounds").or_default().add(round as f64, chance);
            for (moments, (_, measure)) in answer.measures.iter_mut().zip(MEASURES) {
                moments.add(measure(&mut play, 0, self.line_ups[0].len()) as f64, chance);
            }
        }
        Some(answer)
    }
}
