//! Any duel: for each node in play, the joint chances of the two distances.

use std::ops::Range;

use super::ledger::{Interruption, Ledger, NEGLIGIBLE, Patch, QUARTERS, part};
use crate::dice::{Budget, OverBudget, add_scaled};
use crate::model::{Chain, Reach};
use crate::program::{Beat, Beats};

const NOWHERE: usize = usize::MAX;

/// One rectangle of distances for each node, all of one size. With no meters, each is one number.
#[derive(Default)]
struct Grids {
    nodes: Vec<usize>,
    lowest: [i64; 2],
    size: [usize; 2],
    chances: Vec<f64>,
}

pub fn push(chain: &Chain, beats: &Beats, ledger: &mut Ledger, budget: &mut Budget) -> Result<(), Interruption> {
    let reach: Vec<_> = (0..chain.nodes.len()).map(|node| chain.reach(node)).collect();
    let mut places = vec![NOWHERE; chain.nodes.len()];
    let mut grids = Grids { nodes: vec![0], lowest: [0; 2], size: [1; 2], chances: vec![1.0] };
    let mut spare = Grids::default();
    for Beat { round, tests_out } in beats.all() {
        grids.nodes.iter().try_for_each(|&node| ledger.play(chain, node))?;
        grids.spread(chain, &reach, &mut places, &mut spare, budget)?;
        if !tests_out {
            std::mem::swap(&mut grids, &mut spare);
            continue;
        }
        for (place, &node) in spare.nodes.iter().enumerate() {
            for spent in &QUARTERS[..3 + usize::from(chain.nodes[node].is_final())] {
                let window = spare.window(place, *spent);
                if !window.is_empty() {
                    ledger.record(chain, node, round, *spent, &window, budget)?;
                }
            }
        }
        spare.keep_standing(chain, &mut grids);
        if grids.chances.iter().sum::<f64>() < NEGLIGIBLE {
            return Ok(());
        }
    }
    for (place, &node) in grids.nodes.iter().enumerate() {
        ledger.record(chain, node, beats.max_rounds, [false; 2], &grids.window(place, [false; 2]), budget)?;
    }
    Ok(())
}

impl Grids {
    fn area(&self) -> usize {
        self.size[0] * self.size[1]
    }

    fn restart(&mut self, lowest: [i64; 2], size: [usize; 2]) {
        self.nodes.clear();
        self.chances.clear();
        (self.lowest, self.size) = (lowest, size);
    }

    /// Plays one beat.
    fn spread(
        &self,
        chain: &Chain,
        reach: &[[Reach; 2]],
        places: &mut [usize],
        next: &mut Self,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let least = [0, 1].map(|side| self.nodes.iter().map(|&node| reach[node][side].least).min().unwrap_or(0));
        let most = [0, 1].map(|side| self.nodes.iter().map(|&node| reach[node][side].most).max().unwrap_or(0));
        next.restart(
            [0, 1].map(|side| self.lowest[side] + least[side]),
            [0, 1].map(|side| self.size[side] + (most[side] - least[side]) as usize),
        );
        let edges: usize = self.nodes.iter().map(|&node| chain.edges(node).len()).sum();
        budget.spend_products(edges * self.size[0] * (self.size[1] + 12) + 64)?;
        let area = next.area();
        for (&node, grid) in self.nodes.iter().zip(self.chances.chunks_exact(self.area())) {
            for edge in chain.edges(node) {
                let place = &mut places[edge.to as usize];
                if *place == NOWHERE {
                    *place = next.nodes.len();
                    next.nodes.push(edge.to as usize);
                    budget.hold(2 * next.nodes.len().saturating_mul(area))?;
                    next.chances.resize(next.nodes.len() * area, 0.0);
                }
                let [down, across] = [0, 1].map(|side| (i64::from(edge.change[side]) - least[side]) as usize);
                let mut at = *place * area + down * next.size[1] + across;
                if let [only] = grid {
                    next.chances[at] += only * edge.chance;
                    continue;
                }
                for row in grid.chunks_exact(self.size[1]) {
                    add_scaled(&mut next.chances[at..], row, edge.chance);
                    at += next.size[1];
                }
            }
        }
        next.nodes.iter().for_each(|&node| places[node] = NOWHERE);
        budget.spend_products(next.nodes.len() * (4 * area + 32))
    }

    fn window(&self, place: usize, spent: [bool; 2]) -> Window<'_> {
        Window { grids: self, place, ranges: [0, 1].map(|side| part(self.lowest[side], self.size[side], spent[side])) }
    }

    /// Copies the duels that go on, leaving out the nodes that none of them is in.
    fn keep_standing(&self, chain: &Chain, standing: &mut Self) {
        let ranges = self.window(0, [false; 2]).ranges;
        standing.restart(
            [0, 1].map(|side| self.lowest[side] + ranges[side].start as i64),
            [0, 1].map(|side| ranges[side].len()),
        );
        for (place, &node) in self.nodes.iter().enumerate().filter(|(_, node)| !chain.nodes[**node].is_final()) {
            let window = self.window(place, [false; 2]);
            if window.rows().any(|row| row.iter().any(|&chance| chance > 0.0)) {
                standing.nodes.push(node);
                window.rows().for_each(|row| standing.chances.extend_from_slice(row));
            }
        }
    }
}

struct Window<'a> {
    grids: &'a Grids,
    place: usize,
    ranges: [Range<usize>; 2],
}

impl Window<'_> {
    fn is_empty(&self) -> bool {
        self.ranges.iter().any(Range::is_empty)
    }

    fn rows(&self) -> impl Iterator<Item = &[f64]> {
        let start = self.place * self.grids.area();
        self.ranges[0]
            .clone()
            .map(move |row| &self.grids.chances[start + row * self.grids.size[1]..][self.ranges[1].clone()])
    }
}

impl Patch for Window<'_> {
    fn each(&self, needed: [bool; 2], visit: &mut dyn FnMut([i64; 2], f64)) {
        let [first_a, first_b] = [0, 1].map(|side| self.grids.lowest[side] + self.ranges[side].start as i64);
        for (a, row) in (first_a..).zip(self.rows()) {
            if needed[1] {
                (first_b..).zip(row).for_each(|(b, &chance)| visit([a, b], chance));
            } else {
                visit([a, 0], row.iter().sum());
            }
        }
    }
}
