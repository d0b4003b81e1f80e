//! Cheapest walks, by Dial's algorithm on sets: all the positions of one cost are settled together, a word at a time.
//!
//! Costs are in half squares.

use std::ops::Range;

use super::bits::{self, Bits, Grid, WORD};
use super::footprint::{Board, Footprint};

/// More than the dearest step costs.
const RING: usize = 16;

/// What to search.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub board: &'a Board,
    pub footprint: &'a Footprint,
    /// The positions that a walk may enter.
    pub open: &'a [u64],
    /// Whether the walks end at the first positions, and do not begin there.
    pub is_backward: bool,
    pub most_cost: i32,
}

/// The positions of one cost: the words of a set from `start` on.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub cost: i32,
    pub start: usize,
    pub words: &'a [u64],
}

impl Level<'_> {
    #[inline]
    pub fn meets(self, set: &[u64]) -> bool {
        bits::meet(self.words, &set[self.start..])
    }

    #[inline]
    pub fn each_in(self, set: &[u64], visit: impl FnMut(usize)) {
        bits::each_shared(self.start, self.words, set, visit);
    }
}

pub struct Search {
    grid: Grid,
    /// For each cost still to come, around a ring: the positions that a step has led to, and the words that hold them.
    pending: Vec<u64>,
    spans: [Range<usize>; RING],
    pub seen: Bits,
    frontier: Bits,
    /// The words of every level, and for each its cost, its first word and its part of those.
    history: Vec<u64>,
    levels: Vec<(i32, usize, Range<usize>)>,
    /// How many words it has ever gone through.
    pub work: u64,
}

impl Search {
    pub fn new(grid: Grid) -> Self {
        let empty = vec![0; grid.words];
        Self {
            grid,
            pending: empty.repeat(RING),
            spans: Default::default(),
            seen: empty.clone(),
            frontier: empty,
            history: Vec::new(),
            levels: Vec::new(),
            work: 0,
        }
    }

    pub fn start_at(&mut self, bit: usize) -> &mut Self {
        bits::insert(&mut self.pending, bit);
        self.spans[0] = bit / WORD..bit / WORD + 1;
        self
    }

    pub fn start_in(&mut self, set: &[u64]) -> &mut Self {
        self.pending[..set.len()].copy_from_slice(set);
        self.spans[0] = self.grid.inner();
        self
    }

    /// Of the latest run, cheapest first.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = Level<'_>> {
        self.levels.iter().map(|(cost, start, part)| Level {
            cost: *cost,
            start: *start,
            words: &self.history[part.clone()],
        })
    }

    pub fn has_cost(&self, bit: usize, cost: i32) -> bool {
        self.levels.binary_search_by_key(&cost, |level| level.0).is_ok_and(|at| {
            let (_, start, part) = &self.levels[at];
            (*start..start + part.len()).contains(&(bit / WORD))
                && bits::has(&self.history[part.clone()], bit - start * WORD)
        })
    }

    /// Spreads from the start, and says whether it stopped at a level that `is_found`.
    #[inline]
    pub fn run(&mut self, terms: Terms<'_>, mut is_found: impl FnMut(Level<'_>) -> bool) -> bool {
        self.seen.fill(0);
        self.history.clear();
        self.levels.clear();
        let (mut cost, mut dearest, mut has_found) = (0, 0, false);
        while cost <= dearest {
            let span = std::mem::take(&mut self.spans[cost as usize % RING]);
            if has_found || cost > terms.most_cost {
                self.pending[cost as usize % RING * self.grid.words..][span].fill(0);
            } else if let Some(span) = self.settle(cost, span, terms.open) {
                has_found = is_found(Level { cost, start: span.start, words: &self.frontier[span.clone()] });
                if !has_found && cost + 2 <= terms.most_cost {
                    dearest = cost + self.spread(cost, span.clone(), terms);
                }
                self.frontier[span].fill(0);
            }
            // Only diagonals of a square and a half lead to odd costs.
            cost += 2 - terms.board.diagonal.0 % 2;
        }
        has_found
    }

    /// Moves the new positions of this cost into the frontier, and gives the words that hold them.
    #[inline]
    fn settle(&mut self, cost: i32, span: Range<usize>, open: &[u64]) -> Option<Range<usize>> {
        let pending = &mut self.pending[cost as usize % RING * self.grid.words..][span.clone()];
        let (mut start, mut end) = (usize::MAX, 0);
        for ((at, pending), (open, seen)) in
            span.clone().zip(pending).zip(open[span.clone()].iter().zip(&mut self.seen[span]))
        {
            let new = std::mem::take(pending) & open & !*seen;
            *seen |= new;
            self.frontier[at] = new;
            (start, end) = if new == 0 { (start, end) } else { (start.min(at), at + 1) };
        }
        let (words, known) = (self.frontier.get(start..end)?, self.history.len());
        self.history.extend(words.iter().copied());
        self.levels.push((cost, start, known..self.history.len()));
        Some(start..end)
    }

    /// Takes every step from the frontier, and gives the cost of the dearest.
    #[inline]
    fn spread(&mut self, cost: i32, span: Range<usize>, terms: Terms<'_>) -> i32 {
        let diagonal = terms.board.diagonal.0;
        let Some(by_terrain) = &terms.footprint.by_terrain else {
            self.step([cost + 2, cost + diagonal], span, terms.footprint, |_| u64::MAX, |_| u64::MAX);
            return diagonal;
        };
        for (times, entered) in (1..).zip(by_terrain) {
            // A step pays for the position that it enters, which in a backward search is the frontier's.
            let only_if = |applies: bool| move |at: usize| if applies { entered[at] } else { u64::MAX };
            let costs = [cost + 2 * times, cost + diagonal * times];
            self.step(costs, span.clone(), terms.footprint, only_if(terms.is_backward), only_if(!terms.is_backward));
        }
        2 * diagonal
    }

    /// Adds the straight neighbours to the first cost and the diagonal ones to the second.
    #[inline]
    fn step(
        &mut self,
        costs: [i32; 2],
        span: Range<usize>,
        footprint: &Footprint,
        from: impl Fn(usize) -> u64,
        to: impl Fn(usize) -> u64,
    ) {
        let (rows, shift, inner) = (self.grid.stride / WORD, self.grid.stride % WORD, self.grid.inner());
        let span = (span.start - rows - 1).max(inner.start)..(span.end + rows + 1).min(inner.end);
        let (frontier, fits, pending) = (&self.frontier[..], &footprint.fits[..], &mut self.pending[..]);
        let [straight, diagonal] = [costs[0] as usize % RING, costs[1] as usize % RING];
        // Each is the frontier as it is, moved down a row and moved up one. A word's neighbours are known one word later.
        let (mut before, mut here) = ([0; 3], [0; 3]);
        for next in span.start..span.end + 1 {
            let after = if next < span.end {
                let [lower, upper] = [next - rows - 1, next + rows];
                let down =
                    joined(frontier[lower] & from(lower), frontier[lower + 1] & from(lower + 1)) << shift >> WORD;
                let up = joined(frontier[upper] & from(upper), frontier[upper + 1] & from(upper + 1)) >> shift;
                [frontier[next] & from(next), down as u64 & fits[next], up as u64 & fits[next]]
            } else {
                [0; 3]
            };
            if next > span.start {
                let at = next - 1;
                let [level, down, up] = [
                    beside(before[0], here[0], after[0]),
                    beside(before[1], here[1], after[1]),
                    beside(before[2], here[2], after[2]),
                ];
                pending[straight * self.grid.words + at] |= (level | here[1] | here[2]) & to(at);
                pending[diagonal * self.grid.words + at] |=
                    (down & footprint.below_fit[at] | up & footprint.above_fit[at]) & to(at);
            }
            (before, here) = (here, after);
        }
        self.work += 2 + span.len() as u64;
        for known in [straight, diagonal] {
            let known = &mut self.spans[known];
            *known = if Range::is_empty(known) {
                span.clone()
            } else {
                known.start.min(span.start)..known.end.max(span.end)
            };
        }
    }
}

#[inline(always)]
fn joined(low: u64, high: u64) -> u128 {
    u128::from(high) << WORD | u128::from(low)
}

/// The bits on either side of those of a word, which lies between two others.
#[inline(always)]
fn beside(before: u64, word: u64, after: u64) -> u64 {
    word << 1 | before >> (WORD - 1) | word >> 1 | after << (WORD - 1)
}
