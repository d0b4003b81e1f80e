//! The graph of a fight, as stages: one for each routine, whichever blocks share it.
//!
//! Lanes do not keep in step. Each has its own round and block, so that a lane whose fight is over
//! can start another, and a melee passes over the turns of the fallen.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::fold::Folder;
use super::temporaries::Temporaries;
use crate::dice::{Budget, Comparison};
use crate::engine::columns::code::{Code, Col, Logic, Op, Stage};
use crate::program::{
    Arithmetic, Block, BlockId, Ending, Exit, FIRST, Fight, Filling, Group, GroupOp, Preference, Program, Question,
    ROUND, Ranks, RoutineId, Site, TurnOrder,
};

/// Past this the columns take tens of megabytes for each thread, and no longer beat the dice.
const MOST_COLUMNS: usize = 20_000;

/// Working out the chances of rolls may take one step for every so many duels, up to a limit.
const DUELS_PER_STEP: u64 = 4;
const MOST_STEPS: u64 = 400_000;

/// `None` if the program is too large.
pub fn compile<'p>(program: &'p Program, fight: &'p Fight, duels: u64) -> Option<Code<'p>> {
    if program.slots.max(fight.blocks.len()) > MOST_COLUMNS {
        return None;
    }
    let folder = Folder::new(Budget::new(MOST_STEPS.min(duels / DUELS_PER_STEP)));
    let mut builder = Builder::new(program, Temporaries::new(program, fight), folder);
    let [ending, later] = std::array::from_fn(|_| builder.lasting(1));
    let first_turn = fight.blocks.iter().find_map(|block| match block.exit {
        Exit::NextTurn { is_first: true, next, .. } => Some(next),
        _ => None,
    });
    let (stages, blocks, next) = Default::default();
    let mut graph = Graph { builder, fight, first_turn, later, stages, blocks, next };
    graph.find_stages();
    let stages = (0..graph.stages.len()).map(|stage| graph.stage(stage)).collect();
    let answers = graph.finish(ending);
    let finish = graph.builder.take_ops();
    let Builder { columns, constants, folder, .. } = graph.builder;
    let constants = constants.into_iter().map(|(number, column)| (column, number)).collect();
    (columns <= MOST_COLUMNS).then_some(Code {
        columns,
        constants,
        tables: folder.tables,
        chances: folder.chances,
        stages,
        finish,
        ending,
        answers,
    })
}

struct Graph<'p> {
    builder: Builder<'p>,
    fight: &'p Fight,
    /// Of a melee. It stands for every turn.
    first_turn: Option<BlockId>,
    /// Holds the group of [`Self::later`].
    later: Col,
    /// In the order that a fight meets them, each with the mask of the lanes that wait for it.
    stages: IndexMap<RoutineId, (Col, Vec<BlockId>)>,
    /// Which of those lanes wait at each block. The first block of a stage needs none: it has the rest.
    blocks: FxHashMap<BlockId, Col>,
    /// The stages that the one in hand leads to.
    next: IndexSet<usize>,
}

impl<'p> Graph<'p> {
    fn find_stages(&mut self) {
        let mut reached = IndexSet::from([Fight::START]);
        let mut at = 0;
        while let Some(&id) = reached.get_index(at) {
            let block = &self.fight.blocks[id.0];
            if let Some(routine) = block.routine {
                let (_, blocks) = self.stages.entry(routine).or_insert_with(|| (self.builder.lasting(1), Vec::new()));
                if !blocks.is_empty() {
                    self.blocks.insert(id, self.builder.lasting(1));
                }
                blocks.push(id);
            }
            match block.exit {
                Exit::NextTurn { past_turns, .. } => reached.extend(self.first_turn.into_iter().chain([past_turns])),
                _ => reached.extend(block.exit.successors()),
            }
            at += 1;
        }
    }

    /// Returns the lanes of a mask, and empties it.
    fn take(&mut self, waiting: Col) -> Col {
        let (lanes, none) = (self.builder.copy(waiting), self.builder.constant(0));
        self.builder.ops.push(Op::Copy { into: waiting, from: none });
        lanes
    }

    fn stage(&mut self, stage: usize) -> Stage<'p> {
        let (&routine, (waiting, blocks)) = self.stages.get_index(stage).expect("a stage");
        let (waiting, blocks) = (*waiting, blocks.clone());
        let mask = self.take(waiting);
        if blocks[0] == Fight::START {
            [ROUND, FIRST].into_iter().for_each(|slot| self.builder.assign_number(slot, 0, mask));
        }
        if Some(blocks[0]) == self.first_turn && self.turn_order().drawn_from.is_none() {
            self.pick_who_acts(mask);
        }
        self.builder.routine(routine, mask);
        let tested: Option<Vec<BlockId>> = (blocks.iter())
            .map(|block| if let Exit::TestOut(next) = self.fight.blocks[block.0].exit { Some(next) } else { None })
            .collect();
        // Where all the blocks end with the test of who is out, it is made once.
        let mut untried = if tested.is_some() { self.test_out(mask, blocks[0]) } else { mask };
        let mut masks = Vec::new();
        for block in &blocks[1..] {
            let at_block = self.take(self.blocks[block]);
            masks.push(self.builder.logic(Logic::And, [at_block, untried]));
            untried = self.builder.rest(untried, at_block);
        }
        for (at, mask) in [untried].into_iter().chain(masks).enumerate() {
            match &tested {
                Some(next) => self.enter(next[at], mask),
                None => self.leave(blocks[at], mask),
            }
        }
        Stage { ops: self.builder.take_ops(), waiting, next: self.next.drain(..).collect() }
    }

    /// Fights that are over wait to start again.
    fn end(&mut self, lanes: Col) {
        if !self.builder.is_empty(lanes) {
            self.enter(Fight::START, lanes);
        }
    }

    fn turn_order(&self) -> &'p TurnOrder {
        self.fight.turn_order.as_ref().expect("a melee has a turn order")
    }

    /// Those who stand and have yet to act in this round. The turn order's `done` has no other use here, so it names them.
    fn pending(&self) -> Group {
        self.turn_order().drawn_from.unwrap_or(Group { first: self.turn_order().done, ..self.turn_order().standing })
    }

    /// Those whose places have yet to come, standing or not, if the fallen keep theirs.
    fn later(&self) -> Option<Group> {
        self.turn_order().keeps_places.then(|| Group { first: self.later, ..self.turn_order().standing })
    }

    /// The slots of the order hold each fighter's precedence.
    fn pick_who_acts(&mut self, mask: Col) {
        let &TurnOrder { order, acting, .. } = self.turn_order();
        let (by, later) =
            (Preference::Highest(Ranks { values: order, are_fractions: false, is_reversed: false }), self.later());
        self.builder
            .group_op(&GroupOp::Pick { into: acting, from: self.pending(), by, removes: later.is_none() }, mask);
        let Some(later) = later else { return };
        let reached = self.builder.of_fighter(order, acting);
        for fighter in order.fighters.all() {
            let is_past = self.builder.compare(Comparison::AtLeast, [order.slot(fighter), reached], mask);
            self.builder.mark_all(later.only(fighter), false, is_past);
        }
    }

    fn leave(&mut self, block: BlockId, mask: Col) {
        let fight = self.fight;
        match &fight.blocks[block.0].exit {
            Exit::GoTo(next) => self.enter(*next, mask),
            Exit::Switch(slot, arms) => {
                for (place, &arm) in (0..).zip(arms) {
                    let taken = self.builder.compare_with(*slot, Comparison::Equal, place, mask);
                    self.enter(arm, taken);
                }
            }
            Exit::TestOut(next) => {
                let going_on = self.test_out(mask, block);
                self.enter(*next, going_on);
            }
            Exit::NextRound(next) => {
                let going_on = self.builder.compare_with(ROUND, Comparison::Less, fight.max_rounds.into(), mask);
                let timed_out = self.builder.rest(mask, going_on);
                self.end(timed_out);
                // A mask is 1 in just its lanes, and a round's number cannot overflow.
                self.builder.change(ROUND, Arithmetic::Add, going_on, going_on, Site(0));
                self.enter(*next, going_on);
            }
            &Exit::NextTurn { is_first, past_turns, .. } => {
                let standing = self.turn_order().standing;
                let (pending, turn) = (self.pending(), self.first_turn.expect("a melee has turns"));
                if is_first {
                    if let Some(later) = self.later() {
                        self.builder.group_op(&GroupOp::Fill(later, Filling::All), mask);
                    }
                    self.builder.group_op(&GroupOp::Fill(pending, Filling::MembersOf(standing)), mask);
                    return self.enter(turn, mask);
                }
                if let Some(later) = self.later() {
                    self.builder.group_op(&GroupOp::Fill(pending, Filling::MembersOf(later)), mask);
                }
                self.builder.keep_only(pending, standing, mask);
                let has_more = self.builder.has_anyone(pending, mask);
                self.enter(turn, has_more);
                let is_done = self.builder.rest(mask, has_more);
                self.enter(past_turns, is_done);
            }
        }
    }

    /// Returns the lanes of the mask that go on.
    fn test_out(&mut self, mask: Col, after: BlockId) -> Col {
        let is_tested = |block: &Block| block.routine.is_none() || matches!(block.exit, Exit::TestOut(_));
        let was_tested =
            after != Fight::START && self.fight.turn_order.is_none() && self.fight.blocks.iter().all(is_tested);
        let [a, b] = self.fight.out.each_ref().map(|out| {
            // A side that was not out when the stage began stays so, unless the stage changes what that depends on.
            let mut may_change = !was_tested || out.reads(ROUND);
            self.builder.ops.iter_mut().for_each(|op| op.each_written(|column| may_change |= out.reads(column)));
            if may_change { self.builder.holds(out, mask) } else { self.builder.constant(0) }
        });
        let is_over = self.builder.either(a, b);
        self.end(is_over);
        self.builder.rest(mask, is_over)
    }

    fn enter(&mut self, block: BlockId, mask: Col) {
        let Some(routine) = self.fight.blocks[block.0].routine else { return self.leave(block, mask) };
        let (stage, _, &(waiting, _)) = self.stages.get_full(&routine).expect("every routine in reach has a stage");
        self.next.insert(stage);
        for waiting in [waiting].into_iter().chain(self.blocks.get(&block).copied()) {
            self.builder.update(waiting, Logic::Or, mask);
        }
    }

    /// Returns each end measure's place and column.
    fn finish(&mut self, ending: Col) -> Vec<(usize, Col)> {
        let (fight, program, mask) = (self.fight, self.builder.program, self.stages[0].0);
        let [a_is_out, b_is_out] = fight.out.each_ref().map(|out| self.builder.holds(out, mask));
        let both = self.builder.logic(Logic::And, [a_is_out, b_is_out]);
        for (how, lanes) in
            [(Ending::Timeout, mask), (Ending::Win, b_is_out), (Ending::Loss, a_is_out), (Ending::Draw, both)]
        {
            self.builder.assign_number(ending, how as i64, lanes);
        }
        if let Some(tiebreak) = &fight.tiebreak {
            let timed_out = self.builder.compare_with(ending, Comparison::Equal, Ending::Timeout as i64, mask);
            self.answer(tiebreak, ending, timed_out);
        }
        let answered = |measure: usize| {
            let answers = self.builder.lasting(1);
            self.answer(&program.measures[measure], answers, mask);
            (measure, answers)
        };
        program.end_measures().map(answered).collect()
    }

    /// Whatever else the question changes, such as a bag that it draws from, is put back.
    fn answer(&mut self, question: &Question, into: Col, mask: Col) {
        let state = self.builder.program.state_written_by(question.routine);
        self.builder.unless_empty(mask, |builder| {
            let saved: Vec<Col> = state.iter().map(|&slot| builder.copy(slot)).collect();
            builder.routine(question.routine, mask);
            builder.assign(into, question.answer, mask);
            state.iter().zip(saved).for_each(|(&slot, saved)| builder.assign(slot, saved, mask));
        });
    }
}
