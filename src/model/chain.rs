//! A fight as a Markov chain over its states.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::meter::Meter;
use super::state::State;
use super::transitions::Spread;
use super::unsolved::Unsolved;
use crate::diagnostic::{grouped, listed};
use crate::program::liveness::Live;
use crate::program::{Fault, Program, ROUND, RuleSet, Slot};

#[derive(Default)]
pub struct Node {
    /// Who is out, the meters aside. If anyone is, the fight is over.
    pub out: [bool; 2],
    /// The side that acts first, where one does throughout.
    pub first: usize,
    pub fault: Option<Fault>,
    pub(super) edges: Range<u32>,
    /// How many beats are played, at the fewest, before it is reached.
    pub(super) depth: u32,
    pub(super) spread: Option<Arc<Spread>>,
}

impl Node {
    pub fn is_final(&self) -> bool {
        self.out != [false; 2]
    }

    /// The rules that can fire in a fight that plays on from here.
    pub fn fires(&self) -> Option<&RuleSet> {
        self.spread.as_ref().map(|spread| &spread.fired)
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub chance: f64,
    pub to: u32,
    /// Added to each side's distance from being out. Distances start at 0, before the first node,
    /// and a side with no meter stays at 1.
    pub change: [i32; 2],
}

/// The least and the most that some edges change one distance by.
#[derive(Clone, Copy)]
pub struct Reach {
    pub least: i64,
    pub most: i64,
}

/// Node 0 is the start.
pub struct Chain {
    pub nodes: Vec<Node>,
    pub meters: [Option<Meter>; 2],
    pub(super) edges: Vec<Edge>,
    /// For each node, the place of its shape and then the values of that shape's slots.
    pub(super) states: IndexSet<State, FxBuildHasher>,
    /// The slots that make a state: one set for each block, and then one for each way to be out.
    pub(super) shapes: Vec<Live>,
}

impl Chain {
    pub fn edges(&self, node: usize) -> &[Edge] {
        let Range { start, end } = self.nodes[node].edges;
        &self.edges[start as usize..end as usize]
    }

    /// Of a node's edges, for each side.
    pub fn reach(&self, node: usize) -> [Reach; 2] {
        [0, 1].map(|side| {
            let changes = self.edges(node).iter().map(|edge| i64::from(edge.change[side]));
            Reach { least: changes.clone().min().unwrap_or(0), most: changes.max().unwrap_or(0) }
        })
    }

    /// The slots that make a node's state, with their values.
    pub(super) fn state(&self, node: usize) -> impl Iterator<Item = (Slot, i64)> {
        let mut values = self.states[node].values();
        let slots: &[Slot] = values.next().map_or(&[], |shape| &self.shapes[shape as usize]);
        slots.iter().copied().zip(values)
    }

    /// Writes a node's state into `slots`.
    pub fn load(&self, node: usize, slots: &mut [i64]) {
        self.state(node).for_each(|(slot, value)| slots[slot] = value);
    }

    /// Names the state that takes the most values.
    pub fn too_large(&self, program: &Program) -> Unsolved {
        let seen: FxHashSet<(Slot, i64)> = (0..self.nodes.len()).flat_map(|node| self.state(node)).collect();
        let mut sizes = vec![0; program.slots];
        seen.iter().for_each(|(slot, _)| sizes[*slot] += 1);
        for (meter, Reach { most, .. }) in self.meters.iter().zip(self.reach(0)) {
            meter.iter().for_each(|meter| sizes[meter.slot] = most.max(0) as u64);
        }
        let name = |slot: usize| if slot == ROUND { Some("round".to_owned()) } else { program.state_name(slot) };
        let mut named: Vec<(u64, String)> =
            sizes.iter().enumerate().filter_map(|(slot, &size)| Some((size, name(slot)?))).collect();
        named.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
        let mut told = FxHashSet::default();
        named.retain(|(_, name)| told.insert(name.clone()));
        let largest = named.first().map_or(0, |(size, _)| *size);
        let words: Vec<String> = (named.iter().filter(|(size, _)| *size >= largest.min(2)))
            .map(|(size, name)| {
                if largest > 1 { format!("`{name}` ({} values or more)", grouped(*size)) } else { format!("`{name}`") }
            })
            .collect();
        Unsolved::TooLarge(format!("the state {}", listed(&words, 4)))
    }
}
