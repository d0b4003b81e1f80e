//! Exploring, breadth first, every node that a duel can reach.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::DuelPhases;
use super::meter::{Meter, Outs};
use crate::diagnostic::{grouped, listed};
use crate::dice::{OverBudget, Values};
use crate::engine::chunks::Unsolved;
use crate::engine::order::{Part, PhaseId};
use crate::engine::outcome::RuleSet;
use crate::engine::phases::{Live, Table};
use crate::rules::{Expr, FIRST, Fault, Memory, Program, ROUND};

pub struct Node {
    /// Who is out, the meters aside. If anyone is, the duel is over.
    pub out: [bool; 2],
    pub first: usize,
    pub fault: Option<Fault>,
    edges: Range<u32>,
    /// How many phases are played, at the fewest, before it is reached.
    depth: u32,
    table: Option<Arc<Table>>,
}

impl Node {
    pub fn is_final(&self) -> bool {
        self.out != [false; 2]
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

/// Node 0 is the start.
pub struct Chain {
    pub nodes: Vec<Node>,
    pub meters: [Option<Meter>; 2],
    edges: Vec<Edge>,
    /// For each node, its shape and then the values of that shape's slots.
    states: IndexSet<Values, FxBuildHasher>,
    /// The slots that make a state: one set for each order and part, and four for the ways to end.
    shapes: Vec<Live>,
}

enum Failure {
    Unsolved(Unsolved),
    Fault(Fault),
    OverBudget,
}

impl From<OverBudget> for Failure {
    fn from(_: OverBudget) -> Self {
        Self::OverBudget
    }
}

impl Chain {
    /// Without meters, health is part of each node: slower, but it suits any numbers.
    pub fn new(prepared: &mut DuelPhases<'_>, seeks_meters: bool, most_nodes: usize) -> Result<Self, Unsolved> {
        let outs = Outs::new(prepared, seeks_meters);
        let mut at_end = prepared.carried.at_end.clone();
        at_end.insert(FIRST);
        let shapes = prepared
            .carried
            .before
            .iter()
            .flatten()
            .chain([&at_end; 4])
            .map(|live| live.only(|slot| !outs.is_meter(slot)));
        let start = Node { out: [false; 2], first: 0, fault: None, edges: 0..0, depth: 0, table: None };
        let chain = Self {
            nodes: vec![start],
            meters: outs.meters,
            edges: Vec::new(),
            states: IndexSet::from_iter([Values::new()]),
            shapes: shapes.collect(),
        };
        let parts = Part::all(prepared.duel);
        let deepest = prepared.duel.max_rounds * parts.len() as u32;
        let (memory, last_round) = (Memory::new(prepared.phases.program.slots), last_distinct_round(prepared));
        let mut explorer = Explorer { prepared, outs, parts, memory, last_round, chain };
        let mut node = 0;
        while let Some(next) = explorer.chain.nodes.get(node) {
            if !next.is_final() && next.depth <= deepest {
                match if explorer.chain.nodes.len() > most_nodes {
                    Err(Failure::OverBudget)
                } else {
                    explorer.expand(node)
                } {
                    Ok(()) => {}
                    Err(Failure::Fault(fault)) => explorer.chain.nodes[node].fault = Some(fault),
                    Err(Failure::Unsolved(unsolved)) if node < 100 => return Err(unsolved),
                    Err(_) => return Err(explorer.chain.too_large(explorer.prepared.phases.program)),
                }
            }
            node += 1;
        }
        Ok(explorer.chain)
    }

    pub fn edges(&self, node: usize) -> &[Edge] {
        let Range { start, end } = self.nodes[node].edges;
        &self.edges[start as usize..end as usize]
    }

    /// The least and the most that a node's edges change each distance by.
    pub fn reach(&self, node: usize) -> [[i64; 2]; 2] {
        [0, 1].map(|side| {
            let changes = self.edges(node).iter().map(|edge| i64::from(edge.change[side]));
            [changes.clone().min().unwrap_or(0), changes.max().unwrap_or(0)]
        })
    }

    /// Writes a node's state into `slots`.
    pub fn load(&self, node: usize, slots: &mut [i64]) {
        if let Some((shape, values)) = self.states[node].split_first() {
            self.shapes[*shape as usize].iter().zip(values).for_each(|(&slot, &value)| slots[slot] = value);
        }
    }

    /// The rules that can fire within so many phases after the start.
    pub fn fired(&self, phases: u32) -> RuleSet {
        let mut fired = RuleSet::default();
        self.nodes
            .iter()
            .filter(|node| node.depth <= phases)
            .filter_map(|node| node.table.as_ref())
            .for_each(|table| fired.merge(&table.fired));
        fired
    }

    /// Names the state that takes the most values.
    pub fn too_large(&self, program: &Program) -> Unsolved {
        let mut seen: FxHashSet<(usize, i64)> = FxHashSet::default();
        for (shape, values) in self.states.iter().filter_map(|state| state.split_first()) {
            seen.extend(self.shapes[*shape as usize].iter().copied().zip(values.iter().copied()));
        }
        let mut sizes = vec![0; program.slots];
        seen.iter().for_each(|(slot, _)| sizes[*slot] += 1);
        for (meter, [_, most]) in self.meters.iter().zip(self.reach(0)) {
            meter.iter().for_each(|meter| sizes[meter.slot] = most.max(0) as u64);
        }
        let name = |slot: usize| if slot == ROUND { Some("round".to_owned()) } else { program.state_name(slot) };
        let mut named: Vec<(u64, String)> =
            sizes.iter().enumerate().filter_map(|(slot, &size)| Some((size, name(slot)?))).collect();
        named.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
        let largest = named.first().map_or(0, |(size, _)| *size);
        let words: Vec<String> = (named.iter().filter(|(size, _)| *size >= largest.min(2)))
            .map(|(size, name)| {
                if largest > 1 { format!("`{name}` ({} values or more)", grouped(*size)) } else { format!("`{name}`") }
            })
            .collect();
        Unsolved::TooLarge(format!("the state {}", listed(&words, 4)))
    }
}

struct Explorer<'a, 'p> {
    prepared: &'a mut DuelPhases<'p>,
    outs: Outs<'p>,
    parts: &'static [Part],
    memory: Memory,
    last_round: Option<i64>,
    chain: Chain,
}

impl Explorer<'_, '_> {
    fn expand(&mut self, node: usize) -> Result<(), Failure> {
        self.chain.load(node, &mut self.memory.slots);
        let Node { first, depth, .. } = self.chain.nodes[node];
        let part = self.chain.states[node].first().map(|shape| *shape as usize % self.parts.len());
        let slots = &mut self.memory.slots;
        slots[FIRST] = first as i64;
        if let (Some(0), Some(last)) = (part, self.last_round) {
            slots[ROUND] = last.min(slots[ROUND] + 1);
        }
        let id = part.map_or(PhaseId::Start, |part| self.parts[part].phase(first));
        let phase = Arc::clone(self.prepared.phases.phase(id).expect("a prepared phase"));
        let table = self.prepared.phases.table(id, phase.key_of(slots)).map_err(|unsolved| match unsolved {
            Unsolved::Fault(fault) => Failure::Fault(fault),
            other => Failure::Unsolved(other),
        })?;
        let budget = self.prepared.phases.budget();
        budget.spend(table.rows.len() * (2 + self.chain.states[node].len() / 4))?;
        budget.keep(table.rows.len())?;

        // With its slot at 0, a meter reads as the change that an outcome makes.
        self.outs.meters.iter().flatten().for_each(|meter| slots[meter.slot] = 0);
        let before: Values = phase.added.iter().map(|&slot| slots[slot]).collect();
        let start = self.chain.edges.len() as u32;
        for (row, chance) in &table.rows {
            let slots = &mut self.memory.slots;
            phase.added.iter().zip(&before).for_each(|(&slot, &value)| slots[slot] = value);
            phase.apply(row, slots).ok_or(Failure::OverBudget)?;
            let change = self.outs.meters.map(|meter| match (meter, part) {
                (Some(meter), None) => meter.distance(slots[meter.slot]),
                (Some(meter), Some(_)) => meter.change(slots[meter.slot]),
                (None, _) => Some(part.is_none().into()),
            });
            let [Some(a), Some(b)] = change else { return Err(Failure::OverBudget) };
            let to = self.next_node(part, depth + 1)?;
            self.chain.edges.push(Edge { chance: *chance, to, change: [a, b] });
        }
        self.chain.nodes[node].edges = start..self.chain.edges.len() as u32;
        self.chain.nodes[node].table = Some(table);
        Ok(())
    }

    /// The node of the state in memory, once `played` is over.
    fn next_node(&mut self, played: Option<usize>, depth: u32) -> Result<u32, Failure> {
        let duel = self.prepared.duel;
        let mut out = [false; 2];
        if played.is_none_or(|part| self.parts[part].tests_out(duel)) {
            for (out, terms) in out.iter_mut().zip(&self.outs.others) {
                for term in terms {
                    *out = *out || self.memory.holds(term).map_err(Failure::Fault)?;
                }
            }
        }
        let part = played.map_or(0, |part| (part + 1) % self.parts.len());
        let first = if part == 0 && duel.reroll_initiative {
            duel.fixed_first.unwrap_or(0)
        } else {
            self.memory.slots[FIRST] as usize
        };
        // A duel that ends in setup never rolls initiative, and then either order will do.
        let first = duel.fixed_first.unwrap_or(first);
        let shape = match out {
            [false, false] => first * self.parts.len() + part,
            [a, b] => 2 * self.parts.len() + usize::from(a) + 2 * usize::from(b),
        };
        let state: Values = [shape as i64]
            .into_iter()
            .chain(self.chain.shapes[shape].iter().map(|&slot| self.memory.slots[slot]))
            .collect();
        let words = state.len() + 14;
        let (node, is_new) = self.chain.states.insert_full(state);
        if is_new {
            self.chain.nodes.push(Node { out, first, fault: None, edges: 0..0, depth, table: None });
            self.prepared.phases.budget().keep(words)?;
        }
        Ok(node as u32)
    }
}

/// The round after which all rounds are alike, or `None` if no phase carries the round's number.
fn last_distinct_round(prepared: &DuelPhases<'_>) -> Option<i64> {
    fn visit(expr: &Expr, last: &mut i64) {
        match (expr, expr.threshold()) {
            (_, Some((ROUND, _, number))) => *last = number.saturating_add(1).max(*last),
            (Expr::Slot(ROUND), _) => *last = i64::MAX,
            _ => expr.parts().for_each(|part| visit(part, last)),
        }
    }
    let (program, mut last) = (prepared.phases.program, 1);
    prepared.duel.out.iter().for_each(|out| visit(out, &mut last));
    for body in prepared.duel.turns.iter().chain(&prepared.duel.opening) {
        program.visit(body, &mut |expr| visit(expr, &mut last));
    }
    prepared.carried.before.iter().flatten().any(|live| live.has(ROUND)).then_some(last)
}
