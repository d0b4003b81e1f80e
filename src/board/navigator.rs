//! Where one fighter can go, among the others as they stand.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::bits::{self, Bits};
use super::body::Body;
use super::footprint::{Board, Footprint};
use super::goals::Goals;
use super::search::{Search, Terms};

/// What the mover may do with the squares of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Contact {
    Blocks,
    Passes,
    Shares,
}

impl Contact {
    pub const ALL: [Self; 3] = [Self::Blocks, Self::Passes, Self::Shares];
}

/// Why an approach ended out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shortfall {
    /// There is a way, and it is too long for one walk.
    TooFar = 1,
    /// Fighters fill every goal, or every way to one.
    Blocked,
    /// The walls leave this body no way.
    WalledOff,
}

impl Shortfall {
    pub const ALL: [Self; 3] = [Self::TooFar, Self::Blocked, Self::WalledOff];
}

/// A position on a walk, with what it costs to get there in half squares.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub position: [i32; 2],
    pub cost: i32,
    pub may_stop: bool,
}

const STEPS: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// No two squares of a map are this far apart, and no cheapest walk is this long.
const FAR: i64 = 1_000_000;

/// The least of some things, picked evenly among those that tie.
struct Least<K, T> {
    best: Option<(K, T)>,
    ties: u32,
}

impl<K: Ord, T> Least<K, T> {
    fn new() -> Self {
        Self { best: None, ties: 0 }
    }

    #[inline]
    fn offer(&mut self, key: K, item: T, rng: &mut Pcg64Mcg) {
        match self.best.as_ref().map(|(best, _)| key.cmp(best)) {
            Some(std::cmp::Ordering::Greater) => return,
            Some(std::cmp::Ordering::Equal) => self.ties += 1,
            _ => self.ties = 1,
        }
        if self.ties == 1 || rng.random_range(0..self.ties) == 0 {
            self.best = Some((key, item));
        }
    }

    fn item(self) -> Option<T> {
        self.best.map(|(_, item)| item)
    }
}

/// It is told of a mover, of each other fighter and of the limit on sharing, in that order. Its answers are then about that mover.
pub struct Navigator {
    board: Arc<Board>,
    mover: Body,
    /// The positions that the mover may enter, and those where it may stop.
    open: Bits,
    stops: Bits,
    /// For each square, how many stand in it with whom the mover may share.
    crowding: Vec<i64>,
    sharers: Vec<Body>,
    wanted: Bits,
    forward: Search,
    backward: Search,
    goals: Goals,
}

impl Navigator {
    pub fn new(board: Arc<Board>) -> Self {
        let (grid, empty) = (board.grid, vec![0; board.grid.words]);
        Self {
            mover: Body::default(),
            open: empty.clone(),
            stops: empty.clone(),
            crowding: vec![0; board.map.squares().count()],
            sharers: Vec::new(),
            wanted: empty,
            forward: Search::new(grid),
            backward: Search::new(grid),
            goals: Goals::default(),
            board,
        }
    }

    /// The words and squares that it has gone through since this was last asked.
    pub fn take_work(&mut self) -> u64 {
        [&mut self.forward.work, &mut self.backward.work, &mut self.goals.work].into_iter().map(std::mem::take).sum()
    }

    #[inline]
    pub fn start_with(&mut self, mover: Body) {
        let fits = &self.board.footprint(mover.space).fits;
        self.mover = mover;
        self.sharers.clear();
        self.open.copy_from_slice(fits);
        self.stops.copy_from_slice(fits);
    }

    #[inline]
    pub fn add_other(&mut self, other: Body, contact: Contact) {
        let closed = match contact {
            _ if !other.is_placed() => return,
            Contact::Blocks => &mut self.open[..],
            Contact::Passes => &mut self.stops[..],
            Contact::Shares => return self.sharers.push(other),
        };
        self.board.grid.overlapping(other, self.mover.space, |at, bits| closed[at] &= !bits);
    }

    /// `crowd` is the most fighters that may be in one square.
    #[inline]
    pub fn limit_sharing(&mut self, crowd: i64) {
        let (grid, map, mover, stops) = (self.board.grid, &self.board.map, self.mover, &mut self.stops[..]);
        stops.iter_mut().zip(&self.open).for_each(|(stops, open)| *stops &= *open);
        if self.sharers.len() as i64 + 1 > crowd {
            let squares = self.sharers.iter().flat_map(|sharer| sharer.squares());
            for square in squares.clone() {
                self.crowding[map.place_of(square)] += 1;
                if self.crowding[map.place_of(square)] == crowd {
                    grid.overlapping(square, mover.space, |at, bits| stops[at] &= !bits);
                }
            }
            squares.for_each(|square| self.crowding[map.place_of(square)] = 0);
        }
    }

    /// A position that covers the most of the side's start. If it `overflows`, a full start gives the nearest one.
    pub fn place(&mut self, side: usize, overflows: bool, rng: &mut Pcg64Mcg) -> Option<[i32; 2]> {
        let (board, footprint) = (&*self.board, self.board.footprint(self.mover.space));
        let starts = &footprint.starts[side];
        let (first, words) = match starts.iter().find(|start| bits::meet(start, &self.stops)) {
            Some(start) => (0, &start[..]),
            None if overflows => {
                let terms = Terms { board, footprint, open: &footprint.fits, is_backward: false, most_cost: i32::MAX };
                self.forward.start_in(starts.first()?).run(terms, |level| level.meets(&self.stops)).then_some(())?;
                self.forward.levels().next_back().map(|level| (level.start, level.words))?
            }
            None => return None,
        };
        let free: u32 = words.iter().zip(&self.stops[first..]).map(|(word, stops)| (word & stops).count_ones()).sum();
        let (mut before, mut picked) = (rng.random_range(0..free), 0);
        bits::each_shared(first, words, &self.stops, |bit| {
            picked = if before == 0 { bit } else { picked };
            before = before.wrapping_sub(1);
        });
        Some(board.grid.position(picked))
    }

    /// A mover may always stay where it is. Gives its bit, and the most that it can spend.
    fn begin_walk(&mut self, speed: i64) -> (usize, i32) {
        let start = self.board.grid.bit(self.mover.position());
        bits::insert(&mut self.open, start);
        bits::insert(&mut self.stops, start);
        (start, 2 * speed.clamp(0, FAR) as i32 + 1)
    }

    /// Every position where a walk may end.
    pub fn reachable(&mut self, speed: i64, into: &mut Vec<Spot>) {
        let (start, most_cost) = self.begin_walk(speed);
        let (board, footprint) = (&*self.board, self.board.footprint(self.mover.space));
        self.forward.start_at(start).run(
            Terms { board, footprint, open: &self.open, is_backward: false, most_cost },
            |level| {
                level.each_in(&self.stops, |bit| {
                    into.push(Spot { position: board.grid.position(bit), cost: level.cost, may_stop: true })
                });
                false
            },
        );
    }

    pub fn approach(&mut self, target: Body, speed: i64, reach: i64, rng: &mut Pcg64Mcg) -> (Spot, Option<Shortfall>) {
        let ((start, most_cost), reach) = (self.begin_walk(speed), reach.clamp(-1, FAR) as i32);
        let (board, mover, footprint) = (&*self.board, self.mover, self.board.footprint(self.mover.space));
        let goals = self.goals.of(board, mover.space, target, reach);
        self.wanted
            .iter_mut()
            .zip(goals.iter().zip(&self.stops))
            .for_each(|(wanted, (goal, stop))| *wanted = goal & stop);
        let terms = Terms { board, footprint, open: &self.open, is_backward: false, most_cost };
        let mut shortfall = None;
        if !self.forward.start_at(start).run(terms, |level| level.meets(&self.wanted)) {
            // The ends of a walk that are nearest to a goal are the first that a search back from the goals meets.
            self.backward.start_in(&self.wanted);
            self.wanted
                .iter_mut()
                .zip(self.forward.seen.iter().zip(&self.stops))
                .for_each(|(wanted, (seen, stop))| *wanted = seen & stop);
            shortfall = Some(
                if self
                    .backward
                    .run(Terms { is_backward: true, most_cost: i32::MAX, ..terms }, |level| level.meets(&self.wanted))
                {
                    self.wanted.iter_mut().zip(&self.backward.seen).for_each(|(wanted, seen)| *wanted &= seen);
                    Shortfall::TooFar
                } else if self.goals.has_way(board, &mut self.backward, mover, target, reach) {
                    Shortfall::Blocked
                } else {
                    Shortfall::WalledOff
                },
            );
        }
        let mut least = Least::new();
        for level in self.forward.levels() {
            level.each_in(&self.wanted, |bit| {
                let there = mover.at(board.grid.position(bit));
                let key = (board.diagonal.distance(there, target).max(reach), level.cost, there.separation(target));
                least.offer(key, Spot { position: there.position(), cost: level.cost, may_stop: true }, rng);
            });
        }
        (least.item().expect("a mover may stay where it is"), shortfall)
    }

    pub fn has_way(&mut self, mover: Body, target: Body, reach: i64) -> bool {
        self.goals.has_way(&self.board, &mut self.backward, mover, target, reach.clamp(-1, FAR) as i32)
    }

    /// `None` if the step is not allowed.
    #[inline]
    fn step(&self, footprint: &Footprint, from: Spot, [across, down]: [i32; 2]) -> Option<Spot> {
        let ([x, y], grid) = (from.position, self.board.grid);
        let (position, fits) =
            ([x + across, y + down], |position: [i32; 2]| bits::has(&footprint.fits, grid.bit(position)));
        let bit = grid.bit(position);
        let length = if across != 0 && down != 0 { self.board.diagonal.0 } else { 2 };
        let is_difficult = footprint.by_terrain.as_ref().is_some_and(|[_, difficult]| bits::has(difficult, bit));
        (bits::has(&self.open, bit) && fits([x + across, y]) && fits([x, y + down])).then(|| Spot {
            position,
            cost: from.cost + (length << u8::from(is_difficult)),
            may_stop: bits::has(&self.stops, bit),
        })
    }

    /// The steps of a cheapest walk, each as near to its end as can be.
    pub fn route(&mut self, end: Spot, into: &mut Vec<Spot>, rng: &mut Pcg64Mcg) {
        let (start, _) = self.begin_walk(0);
        let (board, footprint) = (&*self.board, self.board.footprint(self.mover.space));
        let first = Spot { position: self.mover.position(), ..Spot::default() };
        // Each step of the direct way is the nearest of all eight, so if that way is a cheapest one, no search is needed.
        let mut here = first;
        while here.position != end.position
            && let Some(next) =
                self.step(footprint, here, [0, 1].map(|axis| (end.position[axis] - here.position[axis]).signum()))
        {
            into.push(next);
            here = next;
        }
        if (here.position, here.cost) == (end.position, end.cost) {
            return;
        }
        let terms = Terms { board, footprint, open: &self.open, is_backward: true, most_cost: end.cost };
        self.backward.start_at(board.grid.bit(end.position)).run(terms, |_| false);
        debug_assert!(self.backward.has_cost(start, end.cost));
        into.clear();
        here = first;
        while here.position != end.position {
            let mut least = Least::new();
            for next in STEPS.into_iter().filter_map(|step| self.step(footprint, here, step)) {
                if self.backward.has_cost(board.grid.bit(next.position), end.cost - next.cost) {
                    least.offer(self.mover.at(next.position).separation(self.mover.at(end.position)), next, rng);
                }
            }
            here = least.item().expect("a cheapest walk goes on to its end");
            into.push(here);
        }
    }

    /// Where the mover stops, and after how many steps.
    pub fn push(&self, from: Body, steps: i64) -> ([i32; 2], i64) {
        let away = from.toward(self.mover).map(|part| part * steps.signum() as i32);
        // It moves along an axis unless the direction is within 22.5° of the other, and tan 22.5° is √2 − 1.
        let sum = away[0].abs() + away[1].abs();
        let step = [0, 1].map(|axis| if sum.pow(2) < 2 * away[1 - axis].pow(2) { 0 } else { away[axis].signum() });
        let (mut here, mut made) = (Spot { position: self.mover.position(), ..Spot::default() }, 0);
        while step != [0, 0]
            && from.is_placed()
            && made < steps.saturating_abs()
            && let Some(next) =
                self.step(self.board.footprint(self.mover.space), here, step).filter(|next| next.may_stop)
        {
            (here, made) = (next, made + 1);
        }
        (here.position, made)
    }

    /// A position for the mover, which was given at its new size, that holds its old body or lies within it.
    pub fn resize(&self, old: Body, rng: &mut Pcg64Mcg) -> Option<[i32; 2]> {
        if old.space == self.mover.space {
            return Some(old.position());
        }
        let (shrinkage, mut least) = (old.space - self.mover.space, Least::new());
        let corners = Body { x: old.x + shrinkage.min(0), y: old.y + shrinkage.min(0), space: shrinkage.abs() + 1 };
        for new in corners.squares().map(|corner| self.mover.at(corner.position())) {
            if self.board.map.fits(new)
                && (shrinkage > 0 || bits::has(&self.stops, self.board.grid.bit(new.position())))
            {
                least.offer(new.separation(old), new.position(), rng);
            }
        }
        least.item()
    }
}
