//! A fight as a small graph of blocks, and what it means to walk it.
//!
//! The graph is the only record of a fight's order: `rules` lays it out, and every engine walks it.

use super::expression::Expr;
use super::group_ops::TurnOrder;
use super::operators::Memory;
use super::runtime_error::RuntimeError;
use super::slot::{FIRST, ROUND, Slot};

/// How a duel ends, from side `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Win,
    Loss,
    Draw,
    Timeout,
}

impl Ending {
    pub const ALL: [Self; 4] = [Self::Win, Self::Loss, Self::Draw, Self::Timeout];

    /// Side `a`'s.
    pub fn score(self) -> f64 {
        [1.0, 0.0, 0.5, 0.5][self as usize]
    }

    /// Given who is out once the duel is over.
    #[inline]
    pub fn of(out: [bool; 2]) -> Self {
        match out {
            [false, true] => Self::Win,
            [true, false] => Self::Loss,
            [true, true] => Self::Draw,
            [false, false] => Self::Timeout,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoutineId(pub usize);

/// A routine that leaves an answer, and whose other changes are undone.
#[derive(Clone, Copy, Hash)]
pub struct Question {
    pub routine: RoutineId,
    pub answer: Slot,
    pub at_end: bool,
    pub unit: Unit,
}

/// What the number in an answer's slot stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Truth,
    Whole,
    /// Twice the number and 1 more, or 0 of a fight that does not count.
    SometimesWhole,
    /// The bits of a float, which is NaN of a fight that does not count.
    Fraction,
    /// A place in a short list. Each is counted apart.
    Place,
}

impl Unit {
    /// NaN if the fight does not count.
    pub fn read(self, answer: i64) -> f64 {
        match self {
            Self::Fraction => f64::from_bits(answer as u64),
            Self::SometimesWhole if answer == 0 => f64::NAN,
            Self::SometimesWhole => (answer >> 1) as f64,
            _ => answer as f64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

#[derive(Hash)]
pub struct Block {
    /// Blocks may share one. A block with none is a junction, where a fight never rests.
    pub routine: Option<RoutineId>,
    pub exit: Exit,
}

#[derive(Hash)]
pub enum Exit {
    GoTo(BlockId),
    /// Goes to the block at the place that the slot holds.
    Switch(Slot, Vec<BlockId>),
    /// Ends the fight if anyone is out. Only a block with a routine has it.
    TestOut(BlockId),
    /// Ends the fight as a timeout if that was the last round.
    NextRound(BlockId),
    /// Moves the turn order on, from its top if this is the round's first turn. A round's turns are all alike,
    /// so an engine that need not keep in step may go `past_turns` once nobody is left to act.
    NextTurn {
        is_first: bool,
        next: BlockId,
        past_turns: BlockId,
    },
}

impl Exit {
    pub fn successors(&self) -> &[BlockId] {
        match self {
            Self::GoTo(next) | Self::TestOut(next) | Self::NextRound(next) | Self::NextTurn { next, .. } => {
                std::slice::from_ref(next)
            }
            Self::Switch(_, arms) => arms,
        }
    }

    pub fn can_end(&self) -> bool {
        matches!(self, Self::TestOut(_) | Self::NextRound(_))
    }
}

#[derive(Hash)]
pub struct Fight {
    pub blocks: Vec<Block>,
    /// For each side, whether it has lost.
    pub out: [Expr; 2],
    pub max_rounds: u32,
    /// Whether one side acts first throughout, so that a finished fight can say which.
    pub keeps_order: bool,
    /// Asked when time runs out. Its answer is a place in [`Ending::ALL`].
    pub tiebreak: Option<Question>,
    /// A plain duel needs none: its order is in the graph.
    pub turn_order: Option<TurnOrder>,
    /// Of a series: the slot that has its ending, as a place in [`Ending::ALL`], once it is over. A fight of it can time out
    /// before the last round, and `out` then holds for both sides.
    pub ending: Option<Slot>,
}

/// Where a fight goes once a block's routine has run.
#[derive(Clone, Copy)]
pub enum Next {
    To(BlockId),
    /// With who is out.
    Over([bool; 2]),
}

/// Something that can run a routine on the state of one fight.
pub trait Player {
    type Error: From<RuntimeError>;

    fn memory(&mut self) -> &mut Memory;
    /// Called before each block is run.
    fn enter(&mut self, _: BlockId) {}
    fn run(&mut self, routine: RoutineId) -> Result<(), Self::Error>;
    /// Leaves the state as it was.
    fn answer(&mut self, question: &Question) -> Result<i64, Self::Error>;
}

impl Fight {
    pub const START: BlockId = BlockId(0);

    #[inline]
    pub fn routine(&self, block: BlockId) -> RoutineId {
        self.blocks[block.0].routine.expect("a fight rests only at a routine")
    }

    /// Follows exits from `block` to the next routine. `next_round` gives `None` when time is up.
    #[inline]
    pub fn leave(
        &self,
        mut block: BlockId,
        memory: &mut Memory,
        is_out: impl Fn(&Memory, usize) -> Result<bool, RuntimeError>,
        next_round: impl Fn(i64) -> Option<i64>,
    ) -> Result<Next, RuntimeError> {
        loop {
            block = match &self.blocks[block.0].exit {
                Exit::GoTo(next) => *next,
                Exit::Switch(slot, arms) => arms[memory.slots[*slot] as usize],
                Exit::TestOut(next) => match [is_out(memory, 0)?, is_out(memory, 1)?] {
                    [false, false] => *next,
                    out => return Ok(Next::Over(out)),
                },
                Exit::NextTurn { is_first, next, .. } => {
                    self.turn_order.iter().for_each(|turn_order| turn_order.advance(&mut memory.slots, *is_first));
                    *next
                }
                Exit::NextRound(next) => {
                    let Some(round) = next_round(memory.slots[ROUND]) else { return Ok(Next::Over([false; 2])) };
                    memory.slots[ROUND] = round;
                    *next
                }
            };
            if self.blocks[block.0].routine.is_some() {
                return Ok(Next::To(block));
            }
        }
    }

    /// Plays one fight, and leaves its last state and its length in the player's memory.
    #[inline]
    pub fn play<P: Player>(&self, player: &mut P) -> Result<Ending, P::Error> {
        let is_out = |memory: &Memory, side: usize| memory.holds(&self.out[side]);
        let next_round = |round: i64| (round < i64::from(self.max_rounds)).then_some(round + 1);
        player.memory().slots[..=FIRST].fill(0);
        let mut block = Self::START;
        loop {
            player.enter(block);
            player.run(self.routine(block))?;
            match self.leave(block, player.memory(), is_out, next_round)? {
                Next::To(next) => block = next,
                Next::Over([false, false]) if let Some(tiebreak) = &self.tiebreak => {
                    return Ok(Ending::ALL[player.answer(tiebreak)? as usize]);
                }
                Next::Over(_) if let Some(slot) = self.ending => {
                    return Ok(Ending::ALL[player.memory().slots[slot] as usize]);
                }
                Next::Over(out) => return Ok(Ending::of(out)),
            }
        }
    }

    /// Each routine of the graph once, the start's first.
    pub fn routines(&self) -> Vec<RoutineId> {
        let all: indexmap::IndexSet<RoutineId> = self.blocks.iter().filter_map(|block| block.routine).collect();
        all.into_iter().collect()
    }
}
