//! Which slots a duel must carry from one phase to the next.
//!
//! A bag that is refilled before each draw, or a value that is set before it is read, is no part
//! of the duel's state. Leaving such slots out is what keeps the number of states small.

use super::liveness::{Live, Walk};
use crate::dice::{Budget, OverBudget};
use crate::engine::order::{Part, PhaseId};
use crate::rules::{DuelProgram, FIRST, Program, ROUND};

pub struct Carried {
    /// By the side that acts first, and by place in the round.
    pub before: [Vec<Live>; 2],
    /// What the measures of a finished duel read, the round aside.
    pub at_end: Live,
    /// What matters after the start, the opening, `a`'s turn and `b`'s, wherever each falls.
    after: [Live; 4],
}

fn number(phase: PhaseId) -> usize {
    match phase {
        PhaseId::Opening => 1,
        PhaseId::Turn(side) => 2 + side,
        _ => 0,
    }
}

impl Carried {
    pub fn new(program: &Program, duel: &DuelProgram, budget: &mut Budget) -> Result<Self, OverBudget> {
        let mut at_end = Live::default();
        for (index, measure) in program.measures.iter().enumerate().filter(|(_, measure)| measure.at_end) {
            let mut live = Live::default();
            live.insert(measure.answer);
            Walk::new(program, budget).phase(PhaseId::Measure(index).statements(program), &mut live)?;
            at_end.merge(&live);
        }
        at_end.remove(ROUND);
        let mut at_test = at_end.clone();
        duel.out.iter().for_each(|out| at_test.read(out));

        let parts = Part::all(duel);
        let orders = duel.fixed_first.map_or(0..2, |first| first..first + 1);
        let mut carried =
            Self { before: [0, 1].map(|_| vec![Live::default(); parts.len()]), at_end, after: Default::default() };
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for first in orders.clone() {
                for (at, part) in parts.iter().enumerate().rev() {
                    let mut live = carried.before[first][(at + 1) % parts.len()].clone();
                    if *part == Part::Opening && duel.reroll_initiative {
                        live.merge(&carried.before[1 - first][at + 1]);
                    }
                    if part.tests_out(duel) {
                        live.merge(&at_test);
                    }
                    carried.after[number(part.phase(first))].merge(&live);
                    // One table serves a turn wherever it falls, so it must supply what any place needs.
                    let mut live = carried.after[number(part.phase(first))].clone();
                    Walk::new(program, budget).phase(part.phase(first).statements(program), &mut live)?;
                    if *part != Part::Opening {
                        live.insert(FIRST);
                    }
                    settled &= carried.before[first][at] == live;
                    carried.before[first][at] = live;
                }
            }
        }
        carried.after[0] = at_test;
        orders.for_each(|first| carried.after[0].merge(&carried.before[first][0]));
        Ok(carried)
    }

    pub fn after(&self, phase: PhaseId) -> &Live {
        &self.after[number(phase)]
    }
}
