//! Which slots a fight must carry from one block to the next.
//!
//! A bag that is refilled before each draw, or a value that is set before it is read, is no part
//! of the fight's state. Leaving such slots out is what keeps the number of states small.
//!
//! Wherever a fight can end, the end measures read its state. That edge is drawn from the block
//! that would have run next, since an engine that keeps health outside the state learns only there
//! that the fight is over.

use super::routine::Walk;
use super::slots::Live;
use crate::dice::{Budget, OverBudget};
use crate::program::{BlockId, Exit, FIRST, Fight, Program, ROUND, TurnOrder};

pub struct Liveness {
    /// By block.
    pub before: Vec<Live>,
    /// By routine. One that serves several blocks must supply what any of them needs.
    pub after: Vec<Live>,
    /// What is read of a finished fight, the round aside unless there is a goal.
    pub at_end: Live,
}

impl Liveness {
    pub fn new(program: &Program, fight: &Fight, budget: &mut Budget) -> Result<Self, OverBudget> {
        let mut liveness = Self {
            before: vec![Live::default(); fight.blocks.len()],
            after: vec![Live::default(); program.routines.len()],
            at_end: read_at_end(program, fight, budget)?,
        };
        let mut follows_end = vec![false; fight.blocks.len()];
        for block in fight.blocks.iter().filter(|block| block.exit.can_end()) {
            mark_resting_places(fight, block.exit.successors(), &mut follows_end);
        }
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            // Blocks are numbered from the end of a round, so this visits most successors first.
            for (at, block) in fight.blocks.iter().enumerate() {
                let mut live = liveness.at_exit(fight, &block.exit);
                budget.spend(live.len())?;
                if let Some(routine) = block.routine {
                    let after = &mut liveness.after[routine.0];
                    let known = after.len();
                    after.merge(&live);
                    is_settled &= after.len() == known;
                    live.clone_from(after);
                    Walk::new(program, budget).routine(routine, &mut live)?;
                }
                if follows_end[at] {
                    live.merge(&liveness.at_end);
                }
                is_settled &= liveness.before[at] == live;
                liveness.before[at] = live;
            }
        }
        Ok(liveness)
    }

    fn at_exit(&self, fight: &Fight, exit: &Exit) -> Live {
        let mut live = Live::default();
        exit.successors().iter().for_each(|next| live.merge(&self.before[next.0]));
        match exit {
            Exit::Switch(slot, _) => live.insert(*slot),
            Exit::TestOut(_) => fight.out.iter().for_each(|out| live.read(out)),
            Exit::NextTurn { is_first, .. }
                if let Some(TurnOrder { standing, drawn_from: Some(waiting), .. }) = fight.turn_order =>
            {
                live = live.only(|slot| !(*is_first && waiting.slots().contains(&slot)));
                standing.slots().for_each(|slot| live.insert(slot));
            }
            Exit::NextTurn { is_first, .. } => {
                let turn_order = fight.turn_order.as_ref().expect("a melee has a turn order");
                live = live.only(|slot| slot != turn_order.acting && slot != turn_order.done);
                let read = turn_order
                    .standing
                    .slots()
                    .chain(turn_order.order.slots())
                    .chain((!is_first).then_some(turn_order.done));
                read.for_each(|slot| live.insert(slot));
            }
            Exit::GoTo(_) | Exit::NextRound(_) => {}
        }
        live
    }
}

fn read_at_end(program: &Program, fight: &Fight, budget: &mut Budget) -> Result<Live, OverBudget> {
    let mut at_end = Live::default();
    for (_, question) in program.end_questions() {
        let mut live = Live::default();
        live.insert(question.answer);
        Walk::new(program, budget).routine(question.routine, &mut live)?;
        at_end.merge(&live);
    }
    // Best play values each end by the goal, so there the round must tell two ends apart.
    if program.goal.is_none() {
        at_end.remove(ROUND);
    }
    if fight.keeps_order {
        at_end.insert(FIRST);
    }
    Ok(at_end)
}

/// Marks the first routines that these blocks lead to.
fn mark_resting_places(fight: &Fight, blocks: &[BlockId], marks: &mut [bool]) {
    for block in blocks {
        match fight.blocks[block.0].routine {
            Some(_) => marks[block.0] = true,
            None => mark_resting_places(fight, fight.blocks[block.0].exit.successors(), marks),
        }
    }
}
