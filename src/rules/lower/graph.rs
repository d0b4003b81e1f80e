//! Linking the routines of a fight's phases into a graph of blocks.

use crate::program::{Block, BlockId, Exit, FIRST, Fight, RoutineId, Slot};

/// One run of a phase: a single routine or, in a duel with `test_out = "rule"`, one for each group of rules.
pub struct PhaseRoutines {
    pub routines: Vec<RoutineId>,
    /// If a `stop` can skip routines: the slot that says so, and an empty routine to run in place of each.
    pub stopped: Option<Slot>,
    pub idle: Vec<RoutineId>,
}

impl PhaseRoutines {
    pub fn single(routine: RoutineId) -> Self {
        Self { routines: vec![routine], stopped: None, idle: Vec::new() }
    }
}

pub enum Turns {
    /// A duel's. The graph branches on who acts first, unless that is certain.
    Alternating { sides: [Vec<PhaseRoutines>; 2], fixed_first: Option<usize> },
    /// A melee's. A round has a turn for every fighter, and those left once the standing have acted do nothing.
    InOrder { turn: PhaseRoutines, fighters: usize },
    /// Of a melee in which nothing happens on anyone's turn. One empty routine stands for them all.
    Idle(PhaseRoutines),
}

pub struct Schedule {
    pub start: RoutineId,
    pub round_start: Option<PhaseRoutines>,
    pub turns: Turns,
    pub round_end: Vec<PhaseRoutines>,
    /// The test at the end of a simultaneous round, if it needs statements.
    pub closing: Option<RoutineId>,
    /// Of a series. It runs after the start, and after each round.
    pub between_fights: Option<RoutineId>,
    pub rerolls_initiative: bool,
    pub is_simultaneous: bool,
}

impl Schedule {
    pub fn blocks(&self) -> Vec<Block> {
        let mut graph = Graph { schedule: self, blocks: Vec::new() };
        graph.add(Some(self.start), Exit::GoTo(Fight::START));
        let rounds = if self.rerolls_initiative {
            graph.rounds(|graph, next_round| graph.by_first(|graph, first| graph.turns(first, next_round)))
        } else {
            // With a loop for each order, liveness is worked out for each on its own.
            graph.by_first(|graph, first| graph.rounds(|graph, next_round| graph.turns(first, next_round)))
        };
        graph.blocks[Fight::START.0].exit = match self.between_fights {
            Some(routine) => Exit::GoTo(graph.add(Some(routine), Exit::TestOut(rounds))),
            None => Exit::TestOut(rounds),
        };
        graph.blocks
    }
}

/// Blocks are added from the end of a round backward, so that each knows where it leads.
struct Graph<'s> {
    schedule: &'s Schedule,
    blocks: Vec<Block>,
}

impl Graph<'_> {
    fn add(&mut self, routine: Option<RoutineId>, exit: Exit) -> BlockId {
        self.blocks.push(Block { routine, exit });
        BlockId(self.blocks.len() - 1)
    }

    /// The exit of a block that is not the last of its round.
    fn midway(&self) -> fn(BlockId) -> Exit {
        if self.schedule.is_simultaneous { Exit::GoTo } else { Exit::TestOut }
    }

    /// A fight that has stopped runs empty routines for the rest of the phase, to keep in step with the others.
    fn phase(&mut self, phase: &PhaseRoutines, exit: fn(BlockId) -> Exit, next: BlockId) -> BlockId {
        let (mut playing, mut idling) = (next, next);
        for (at, &routine) in phase.routines.iter().enumerate().rev() {
            let following = (phase.stopped.filter(|_| playing != idling))
                .map_or(playing, |slot| self.add(None, Exit::Switch(slot, vec![playing, idling])));
            playing = self.add(Some(routine), exit(following));
            if let Some(&idle) = phase.idle.get(at).filter(|_| at > 0) {
                idling = self.add(Some(idle), exit(idling));
            }
        }
        playing
    }

    fn phases<'p>(
        &mut self,
        phases: impl DoubleEndedIterator<Item = &'p PhaseRoutines>,
        last_exit: fn(BlockId) -> Exit,
        next: BlockId,
    ) -> BlockId {
        let mut exit = last_exit;
        phases.rev().fold(next, |next, phase| {
            let own = std::mem::replace(&mut exit, self.midway());
            self.phase(phase, own, next)
        })
    }

    fn by_first(&mut self, mut arm: impl FnMut(&mut Self, usize) -> BlockId) -> BlockId {
        match self.schedule.turns {
            Turns::Alternating { fixed_first: None, .. } => {
                let arms = (0..2).map(|first| arm(self, first)).collect();
                self.add(None, Exit::Switch(FIRST, arms))
            }
            Turns::Alternating { fixed_first: Some(first), .. } => arm(self, first),
            Turns::InOrder { .. } | Turns::Idle(_) => arm(self, 0),
        }
    }

    fn rounds(&mut self, turns: impl FnOnce(&mut Self, BlockId) -> BlockId) -> BlockId {
        let next_round = self.add(None, Exit::GoTo(Fight::START));
        let turns = turns(self, next_round);
        let opening =
            self.schedule.round_start.as_ref().map_or(turns, |opening| self.phase(opening, self.midway(), turns));
        self.blocks[next_round.0].exit = Exit::NextRound(opening);
        next_round
    }

    /// From the first turn to the end of the round.
    fn turns(&mut self, first: usize, next_round: BlockId) -> BlockId {
        let (schedule, midway) = (self.schedule, self.midway());
        let last = [schedule.closing, schedule.between_fights].map(|routine| routine.map(PhaseRoutines::single));
        let after_turns: Vec<&PhaseRoutines> = schedule.round_end.iter().chain(last.iter().flatten()).collect();
        let past_turns = self.phases(after_turns.iter().copied(), Exit::TestOut, next_round);
        match &schedule.turns {
            Turns::Alternating { sides, .. } => {
                let last_exit = if after_turns.is_empty() { Exit::TestOut } else { midway };
                self.phases(sides[first].iter().chain(&sides[1 - first]), last_exit, past_turns)
            }
            Turns::Idle(nothing) => self.phase(nothing, midway, past_turns),
            Turns::InOrder { turn, fighters } => (0..*fighters).rev().fold(past_turns, |following, place| {
                let next = self.phase(turn, midway, following);
                self.add(None, Exit::NextTurn { is_first: place == 0, next, past_turns })
            }),
        }
    }
}
