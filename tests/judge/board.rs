//! A board as the manual tells it, square by square. Costs are in half squares.

use std::collections::BTreeMap;

use crate::throws::Throws;

pub type Position = [i64; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Body {
    pub at: Position,
    pub space: i64,
}

impl Body {
    pub fn squares(self) -> Vec<Position> {
        (0..self.space).flat_map(|x| (0..self.space).map(move |y| [self.at[0] + x, self.at[1] + y])).collect()
    }

    pub fn centre(self) -> [f64; 2] {
        self.at.map(|start| start as f64 + self.space as f64 / 2.0)
    }

    /// The square of the straight line between the centres, times four.
    pub fn apart(self, other: Self) -> i64 {
        [0, 1].map(|axis| (2.0 * (self.centre()[axis] - other.centre()[axis])).powi(2) as i64).iter().sum()
    }

    /// From 0, in degrees.
    fn bearing(self, other: Self) -> Option<f64> {
        let [x, y] = [0, 1].map(|axis| other.centre()[axis] - self.centre()[axis]);
        (self.apart(other) > 0).then(|| y.atan2(x).to_degrees())
    }
}

pub fn square(at: Position) -> Body {
    Body { at, space: 1 }
}

/// The part of the line through two points, from 0 at the first to 1 at the second, that is inside a body grown by a margin.
fn inside(from: [f64; 2], to: [f64; 2], body: Body, margin: f64) -> [f64; 2] {
    let ends = [0, 1].map(|axis| {
        let edges = [body.at[axis] as f64 - margin, (body.at[axis] + body.space) as f64 + margin];
        let [one, other] = edges.map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        [one.min(other), one.max(other)]
    });
    [ends[0][0].max(ends[1][0]), ends[0][1].min(ends[1][1])]
}

/// Any of those with the least key.
pub fn least<T: Copy, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> K,
    throws: &mut Throws,
) -> Option<T> {
    let items: Vec<T> = items.into_iter().collect();
    let lowest = items.iter().map(|&item| key(item)).min()?;
    let tied: Vec<T> = items.into_iter().filter(|&item| key(item) == lowest).collect();
    Some(tied[throws.die(tied.len() as i64) as usize - 1])
}

pub struct Board {
    pub rows: Vec<Vec<char>>,
    pub diagonal: f64,
}

impl Board {
    pub fn positions(&self) -> Vec<Position> {
        (0..self.rows.len() as i64).flat_map(|y| (0..self.rows[0].len() as i64).map(move |x| [x, y])).collect()
    }

    pub fn covers(&self, body: Body, letter: char) -> usize {
        let at = |[x, y]: Position| *self.rows.get(y as usize).and_then(|row| row.get(x as usize)).unwrap_or(&'#');
        body.squares().into_iter().filter(|&position| at(position) == letter).count()
    }

    pub fn fits(&self, body: Body) -> bool {
        self.covers(body, '#') == 0
    }

    pub fn distance(&self, one: Body, other: Body) -> i64 {
        let gap = |axis: usize| {
            one.squares()
                .into_iter()
                .flat_map(|from| other.squares().into_iter().map(move |to| (from[axis] - to[axis]).abs()))
                .min()
                .unwrap()
        };
        let (larger, smaller) = (gap(0).max(gap(1)), gap(0).min(gap(1)));
        (larger as f64 + (self.diagonal - 1.0) * smaller as f64) as i64
    }

    pub fn sees(&self, one: Body, other: Body) -> bool {
        let is_clear = |from: Position, to: Position| {
            from == to
                || self.positions().into_iter().filter(|&wall| !self.fits(square(wall))).all(|wall| {
                    let [enters, leaves] = inside(square(from).centre(), square(to).centre(), square(wall), -1e-6);
                    enters.max(0.0) >= leaves.min(1.0)
                })
        };
        one.squares().into_iter().any(|from| other.squares().into_iter().any(|to| is_clear(from, to)))
    }

    pub fn in_cone(&self, body: Body, from: Body, toward: Body, length: i64) -> bool {
        body.squares().into_iter().map(square).any(|part| {
            let turn = from.bearing(part).zip(from.bearing(toward)).map(|(one, other)| (one - other).abs());
            self.distance(from, part) <= length && turn.is_some_and(|turn| turn.min(360.0 - turn) < 45.001)
        })
    }

    pub fn in_line(&self, body: Body, from: Body, toward: Body, length: i64) -> bool {
        body.squares().into_iter().map(square).any(|part| {
            // Running along an edge counts, and touching a corner does not.
            let [enters, leaves] = inside(from.centre(), toward.centre(), part, 1e-9);
            self.distance(from, part) <= length && from.apart(toward) > 0 && enters > -1e-6 && leaves - enters > 1e-6
        })
    }

    pub fn flanks(&self, one: Body, other: Body, target: Body) -> bool {
        let crosses = |from: [f64; 2], to: [f64; 2], axis: usize| {
            [0, target.space].into_iter().all(|offset| {
                let share = ((target.at[axis] + offset) as f64 - from[axis]) / (to[axis] - from[axis]);
                let aside = from[1 - axis] + share * (to[1 - axis] - from[1 - axis]) - target.at[1 - axis] as f64;
                (0.0..=1.0).contains(&share) && (-1e-9..=target.space as f64 + 1e-9).contains(&aside)
            })
        };
        let lines = one.squares().into_iter().flat_map(|from| other.squares().into_iter().map(move |to| (from, to)));
        lines.into_iter().any(|(from, to)| (0..2).any(|axis| crosses(square(from).centre(), square(to).centre(), axis)))
    }
}

/// One fighter among the others.
pub struct Mover<'b> {
    pub board: &'b Board,
    pub body: Body,
    /// Each with whether the mover passes it, and whether it shares with it.
    pub others: Vec<(Body, bool, bool)>,
    pub crowd: usize,
}

impl Mover<'_> {
    pub fn there(&self, at: Position) -> Body {
        Body { at, ..self.body }
    }

    fn met(&self, body: Body) -> impl Iterator<Item = &(Body, bool, bool)> {
        self.others.iter().filter(move |other| self.board.distance(body, other.0) == 0)
    }

    pub fn has_room(&self, at: Position) -> bool {
        let body = self.there(at);
        self.board.fits(body)
            && self.met(body).all(|other| other.2)
            && body.squares().into_iter().all(|part| self.met(square(part)).count() < self.crowd)
    }

    pub fn may_stop(&self, at: Position) -> bool {
        at == self.body.at || self.has_room(at)
    }

    pub fn step(&self, from: Position, to: Position) -> Option<i64> {
        let [across, down] = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
        let is_allowed = across.max(down) == 1
            && [to, [from[0], to[1]], [to[0], from[1]]].into_iter().all(|at| self.board.fits(self.there(at)))
            && self.met(self.there(to)).all(|other| other.1 || other.2);
        let length = if across == down { (2.0 * self.board.diagonal) as i64 } else { 2 };
        is_allowed.then(|| length * (1 + i64::from(self.board.covers(self.there(to), '~') > 0)))
    }

    /// The cheapest walk to each position, or from each if it is backward.
    pub fn costs(&self, ends: Vec<Position>, is_backward: bool) -> BTreeMap<Position, i64> {
        let mut costs: BTreeMap<Position, i64> = ends.iter().map(|&at| (at, 0)).collect();
        let mut changed = ends;
        while let Some(known) = changed.pop() {
            for next in self.board.positions().into_iter().filter(|&next| self.board.fits(self.there(next))) {
                let step = if is_backward { self.step(next, known) } else { self.step(known, next) };
                if let Some(cost) =
                    step.map(|step| step + costs[&known]).filter(|cost| costs.get(&next).is_none_or(|old| cost < old))
                {
                    costs.insert(next, cost);
                    changed.push(next);
                }
            }
        }
        costs
    }

    pub fn affordable(&self, speed: i64) -> Vec<(Position, i64)> {
        self.costs(vec![self.body.at], false)
            .into_iter()
            .filter(|&(at, cost)| cost / 2 <= speed && self.may_stop(at))
            .collect()
    }

    pub fn to_go(&self, target: Body, reach: i64) -> BTreeMap<Position, i64> {
        let is_goal = |at: &Position| {
            self.may_stop(*at)
                && self.board.distance(self.there(*at), target) <= reach
                && self.board.sees(self.there(*at), target)
        };
        self.costs(self.board.positions().into_iter().filter(is_goal).collect(), true)
    }

    pub fn approach(&self, target: Body, speed: i64, reach: i64, throws: &mut Throws) -> Position {
        let to_go = self.to_go(target, reach);
        let key = |(at, cost): (Position, i64)| {
            (
                *to_go.get(&at).unwrap_or(&i64::MAX),
                self.board.distance(self.there(at), target).max(reach),
                cost,
                self.there(at).apart(target),
            )
        };
        least(self.affordable(speed), key, throws).unwrap().0
    }

    /// Each step, with its cost.
    pub fn path(&self, end: Position, throws: &mut Throws) -> Vec<(Position, i64)> {
        let (left, mut here, mut path) = (self.costs(vec![end], true), self.body.at, Vec::new());
        while here != end {
            let steps = left.iter().filter_map(|(&next, rest)| {
                self.step(here, next).filter(|cost| cost + rest == left[&here]).map(|cost| (next, cost))
            });
            path.push(least(steps, |(next, _)| square(next).apart(square(end)), throws).unwrap());
            here = path[path.len() - 1].0;
        }
        path
    }

    /// Where it stops, and after how many steps.
    pub fn push(&self, from: Body, steps: i64) -> (Position, i64) {
        let Some(bearing) = from.bearing(self.body) else { return (self.body.at, 0) };
        let (sine, cosine) = ((bearing / 45.0).round() * 45.0).to_radians().sin_cos();
        let mut here = self.body.at;
        for made in 0..steps.abs() {
            let next =
                [here[0] + cosine.round() as i64 * steps.signum(), here[1] + sine.round() as i64 * steps.signum()];
            if self.step(here, next).is_none() || !self.has_room(next) {
                return (here, made);
            }
            here = next;
        }
        (here, steps.abs())
    }
}
