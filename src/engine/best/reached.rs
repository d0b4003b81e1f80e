//! The positions and moves that play can come to, packed together. They are a small part of all, and are gone through every round.

use std::ops::Range;

use crate::model::Positions;

pub struct Node {
    pub position: u32,
    pub ways: Range<u32>,
    /// If so, it has a way for each of its moves, and the round decides among them.
    pub varies: bool,
}

/// A move that is made.
pub struct Way<'s> {
    pub of: u32,
    pub first_cell: u32,
    pub chances: &'s [f64],
    pub uses: f64,
}

pub struct Reached<'s> {
    /// Each comes before all that it leads to within its round.
    pub nodes: Vec<Node>,
    pub ways: Vec<Way<'s>>,
    /// By outcome: twice the node that it leads to, and one more if that is in the next round.
    pub cells: Vec<u32>,
    pub start: usize,
}

impl<'s> Reached<'s> {
    /// `moves` are all that a position may make, and `varies` says whether the round decides among them.
    pub fn new(
        positions: &'s Positions<'_>,
        moves: &dyn Fn(usize) -> Range<u32>,
        varies: &dyn Fn(usize) -> bool,
    ) -> Self {
        let order = positions.reached_by(moves);
        let mut numbers = vec![0; positions.all.len()];
        order.iter().rev().zip(0..).for_each(|(&at, number)| numbers[at] = number);
        let (mut ways, mut cells) = (Vec::new(), Vec::new());
        let node = |&at: &usize| {
            let first = ways.len() as u32;
            for of in moves(at) {
                ways.push(Way { of, first_cell: cells.len() as u32, chances: positions.chances_of(of), uses: 0.0 });
                cells.extend(positions.outcomes(of).map(|(target, _)| 2 * numbers[target / 2] + target as u32 % 2));
            }
            Node { position: at as u32, ways: first..ways.len() as u32, varies: varies(at) }
        };
        let nodes = order.iter().rev().map(node).collect();
        Self { nodes, ways, cells, start: numbers[positions.start] as usize }
    }
}
