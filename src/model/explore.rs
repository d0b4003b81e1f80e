//! Exploring, breadth first, every node that a fight can reach.

use std::sync::Arc;

use smallvec::SmallVec;

use super::chain::{Chain, Edge, Node};
use super::fight_model::FightModel;
use super::meter::Outs;
use super::state::States;
use super::unsolved::Unsolved;
use crate::dice::OverBudget;
use crate::program::{BlockId, Expr, FIRST, Fight, Memory, Next, ROUND, RuntimeError, Slot, Ticks};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meters {
    Used,
    /// Health is part of each node: slower, but it suits any numbers.
    Unused,
}

/// Past this many nodes, it is the state that is too large, whichever roll broke the budget.
const FEW_NODES: usize = 100;

enum Obstacle {
    RuntimeError(RuntimeError),
    /// With what the routine itself blames, if it does.
    TooLarge(Option<Unsolved>),
}

impl From<OverBudget> for Obstacle {
    fn from(_: OverBudget) -> Self {
        Self::TooLarge(None)
    }
}

/// `most_nodes` says that there is another way, so that the search should give up in haste.
pub fn explore(model: &mut FightModel<'_>, meters: Meters, most_nodes: Option<usize>) -> Result<Chain, Unsolved> {
    let outs = Outs::new(model, meters == Meters::Used);

    let chain = Chain {
        nodes: vec![Node::default()],
        meters: outs.meters,
        edges: Vec::new(),
        ticks: Ticks::of(model.fight),
        states: States::new(&model.liveness, |slot| !outs.is_meter(slot)),
    };
    let (program, longest) = (model.program, chain.ticks.count());
    let last_round = last_distinct_round(model);
    let mut explorer =
        Explorer { model, outs, memory: Memory::new(program.slots), last_round, chain, steps: 0, waiting: 1 };
    let mut at = 0;
    while let Some(node) = explorer.chain.nodes.get(at) {
        if most_nodes.is_some_and(|most| explorer.chain.nodes.len() > most) {
            return Err(explorer.too_large());
        }
        if !node.is_final() && u64::from(node.depth) < longest {
            explorer.waiting -= 1;
            match explorer.expand(at) {
                Ok(()) => {}
                Err(Obstacle::RuntimeError(error)) => explorer.chain.nodes[at].error = Some(error),
                Err(Obstacle::TooLarge(Some(blamed))) if at < FEW_NODES => return Err(blamed),
                Err(Obstacle::TooLarge(_)) => return Err(explorer.too_large()),
            }
        }
        at += 1;
        if at > FEW_NODES / 10 && !explorer.can_finish(at, most_nodes.is_some()) {
            return Err(explorer.too_large());
        }
    }
    Ok(explorer.chain)
}

struct Explorer<'a, 'p> {
    model: &'a mut FightModel<'p>,
    outs: Outs<'p>,
    memory: Memory,
    last_round: i64,
    chain: Chain,
    /// Spent on the edges of all nodes but the start.
    steps: usize,
    /// The nodes that have been found, and will need edges.
    waiting: usize,
}

impl Explorer<'_, '_> {
    /// Meters add no nodes, so where the nodes are many they are not to blame.
    fn too_large(&self) -> Unsolved {
        match self.chain.nodes.len() {
            ..FEW_NODES => self.chain.too_large(self.model.program),
            _ => Unsolved::TooLarge(self.chain.states.largest(self.model.program, std::iter::empty())),
        }
    }

    /// Whether the budget would cover the nodes already found, if each cost half as much as those before it.
    /// While they are still multiplying, a hasty search counts on several times as many.
    fn can_finish(&mut self, expanded: usize, is_hasty: bool) -> bool {
        let coming = if is_hasty && 2 * self.waiting > expanded { 8 * self.waiting } else { self.waiting };
        self.model.transitions.budget().covers(self.steps / expanded / 2 * coming)
    }

    /// Gives a node its edges. Each outcome starts from the node's own state, and its meters from 0.
    fn expand(&mut self, node: usize) -> Result<(), Obstacle> {
        let block = BlockId(self.chain.states.block(node));
        let routine = self.model.fight.routine(block);
        let footprint = Arc::clone(self.model.transitions.footprint(routine));
        self.chain.states.load(node, &mut self.memory.slots);
        let key = footprint.key_of(&self.memory.slots);
        let spread = self.model.transitions.spread(routine, key).map_err(|unsolved| match unsolved {
            Unsolved::RuntimeError(error) => Obstacle::RuntimeError(error),
            other => Obstacle::TooLarge(Some(other)),
        })?;
        let budget = self.model.transitions.budget();
        let steps = spread.rows.len() * (2 + self.chain.states.words(node));
        self.steps += if node > 0 { steps } else { 0 };
        budget.spend(steps)?;
        budget.keep(spread.rows.len())?;

        self.outs.meters.iter().flatten().for_each(|meter| self.memory.slots[meter.slot] = 0);
        let added = footprint.added.iter().chain(&[ROUND]).map(|&slot| (slot, self.memory.slots[slot]));
        // A turn order changes slots that the routine does not.
        let own = self.chain.states.values(node).filter(|_| self.model.fight.turn_order.is_some());
        let before: SmallVec<[(Slot, i64); 32]> = added.chain(own).collect();
        let (first_edge, depth) = (self.chain.edges.len() as u32, self.chain.nodes[node].depth + 1);
        for (outcome, chance) in &spread.rows {
            before.iter().for_each(|&(slot, value)| self.memory.slots[slot] = value);
            footprint.apply(outcome, &mut self.memory.slots).ok_or(OverBudget)?;
            let change = [self.change(0, block)?, self.change(1, block)?];
            let to = self.node_after(block, depth)?;
            self.chain.edges.push(Edge { chance: *chance, to, change });
        }
        self.chain.merge_edges_from(first_edge as usize);
        self.chain.nodes[node].edges = first_edge..self.chain.edges.len() as u32;
        self.chain.nodes[node].spread = Some(spread);
        Ok(())
    }

    /// What the outcome in memory adds to a side's distance from being out.
    fn change(&self, side: usize, played: BlockId) -> Result<i32, OverBudget> {
        let change = match (self.outs.meters[side], played) {
            (Some(meter), Fight::START) => meter.distance(self.memory.slots[meter.slot]),
            (Some(meter), _) => meter.change(self.memory.slots[meter.slot]),
            (None, _) => Some((played == Fight::START).into()),
        };
        change.ok_or(OverBudget)
    }

    /// The node of the state in memory, once `played` is over.
    fn node_after(&mut self, played: BlockId, depth: u32) -> Result<u32, Obstacle> {
        let fight = self.model.fight;
        let is_out = |memory: &Memory, side: usize| {
            self.outs.others[side].iter().try_fold(false, |is_out, term| Ok(is_out || memory.holds(term)?))
        };
        // The engines count the rounds, so time never runs out here.
        let next_round = |round: i64| Some(self.last_round.min(round + 1));
        let onward = fight.leave(played, &mut self.memory, is_out, next_round).map_err(Obstacle::RuntimeError)?;
        fight.turn_order.iter().for_each(|turn_order| turn_order.tidy(&mut self.memory.slots));
        let out = if let Next::Over(out) = onward { out } else { [false; 2] };
        let (node, is_new) = self.chain.states.add(onward, &self.memory.slots);
        if is_new {
            let first = if fight.keeps_order { self.memory.slots[FIRST] as usize } else { 0 };
            self.waiting += usize::from(out == [false; 2] && u64::from(depth) < self.chain.ticks.count());
            self.chain.nodes.push(Node { out, first, depth, ..Node::default() });
            self.model.transitions.budget().keep(self.chain.states.words(node) + 14)?;
        }
        Ok(node as u32)
    }
}

/// The round after which no rule can tell one round from another.
pub(super) fn last_distinct_round(model: &FightModel<'_>) -> i64 {
    fn visit(expr: &Expr, last: &mut i64) {
        match (expr, expr.threshold()) {
            (_, Some((ROUND, _, number))) => *last = number.saturating_add(1).max(*last),
            (Expr::Slot(ROUND), _) => *last = i64::MAX,
            _ => expr.parts().for_each(|part| visit(part, last)),
        }
    }
    let (program, mut last) = (model.program, 1);
    model.fight.out.iter().for_each(|out| visit(out, &mut last));
    for routine in model.fight.routines().into_iter().chain(program.goal.map(|goal| program.measures[goal].routine)) {
        program.visit(&program.routines[routine.0].body, &mut |expr| visit(expr, &mut last));
    }
    last
}
