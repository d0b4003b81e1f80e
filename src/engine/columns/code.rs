//! Operations on whole columns.
//!
//! A mask is a column of 1 for the lanes that take part, and 0 for the rest. A group is a column with a digit for each
//! fighter. Unless an operation says otherwise, lanes outside its mask may get any value.

use std::sync::Arc;

use crate::board::{Board, Relation};
use crate::dice::{Comparison, Pool, Reading};
use crate::engine::work::Work;
use crate::program::{
    Arithmetic, BoardOp, Bodies, Decision, ErrorCause, Fighters, PerFighter, Roll, RuntimeError, Site,
};

/// A column. The first are the program's slots, by their own numbers.
pub type Col = usize;

/// Numbers, each with its chance.
pub type Outcomes = Vec<(i64, f64)>;

/// Those of a group who are also among some fighters.
#[derive(Clone, Copy)]
pub struct Members {
    pub group: Col,
    pub among: Fighters,
}

/// Whom to pick. The earliest wins a tie.
#[derive(Clone, Copy)]
pub enum By {
    Earliest,
    Rank {
        ranks: PerFighter,
        is_reversed: bool,
    },
    /// The member that has this many before it.
    Place(Col),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Logic {
    And,
    Or,
    Without,
}

pub struct RollOp<'p> {
    pub roll: &'p Roll,
    pub index: usize,
    /// They hold the numbers of [`Roll::inputs`].
    pub inputs: Box<[Col]>,
    /// One for each reading.
    pub outputs: Box<[Col]>,
    pub mask: Col,
}

impl RollOp<'_> {
    /// What is thrown and read, where the inputs hold these numbers.
    pub fn dice(&self, numbers: &[i64]) -> Result<(Pool<i64>, Vec<Reading<i64>>), RuntimeError> {
        let (Roll { pool, readings, site, .. }, mut numbers) = (self.roll, numbers.iter().copied());
        let pool = pool.try_map(|_| numbers.next().ok_or(())).expect("a number for each input");
        pool.check().map_err(|bad| ErrorCause::Dice(bad).at(*site))?;
        Ok((pool, readings.iter().flat_map(|(_, reading)| reading.try_map(|_| numbers.next().ok_or(()))).collect()))
    }
}

/// A plain tag is the quickest to dispatch on.
#[repr(u8)]
pub enum Op<'p> {
    Copy {
        into: Col,
        from: Col,
    },
    /// In a sum or a difference, lanes outside the mask get the first part as it is.
    Arithmetic {
        operator: Arithmetic,
        into: Col,
        parts: [Col; 2],
        mask: Col,
        site: Site,
    },
    /// Narrows a mask.
    Test {
        comparison: Comparison,
        into: Col,
        parts: [Col; 2],
        mask: Col,
    },
    /// The first part in the lanes of `when`, and the second elsewhere.
    Select {
        into: Col,
        when: Col,
        parts: [Col; 2],
    },
    /// On masks.
    Logic {
        how: Logic,
        into: Col,
        parts: [Col; 2],
    },
    /// An item of a list of constants, counted from 1.
    Item {
        into: Col,
        list: Box<[i64]>,
        index: Col,
        mask: Col,
    },
    /// Narrows a mask to the lanes in which some member is also in the group `with`.
    Overlap {
        into: Col,
        of: Members,
        with: Col,
        mask: Col,
    },
    /// Combines a group with some members of another, in the lanes of the mask.
    Mark {
        into: Col,
        whom: Members,
        how: Logic,
        mask: Col,
    },
    Count {
        into: Col,
        of: Members,
    },
    /// The group of just the fighter with this number, among so many.
    Only {
        into: Col,
        who: Col,
        fighters: usize,
    },
    /// The value of the one fighter in the group `whose`.
    Gather {
        into: Col,
        values: PerFighter,
        whose: Col,
    },
    /// Sets that value, in the lanes of the mask.
    Scatter {
        values: PerFighter,
        whose: Col,
        value: Col,
        mask: Col,
    },
    Pick {
        into: Col,
        of: Members,
        by: By,
    },
    /// Gives each fighter a different precedence, which follows the ranks and shuffles ties, in the lanes of the mask.
    Order {
        into: PerFighter,
        ranks: PerFighter,
        mask: Col,
    },
    /// A fair number from 0 up to, and short of, the bound.
    Below {
        into: Col,
        bound: Col,
        mask: Col,
    },
    /// Narrows a mask, keeping each lane with one of the code's chances.
    Chance {
        into: Col,
        odds: usize,
        mask: Col,
    },
    /// From one of the code's tables.
    Draw {
        into: Col,
        table: usize,
        cost: usize,
        mask: Col,
    },
    Roll(Box<RollOp<'p>>),
    Decide {
        decision: &'p Decision,
        mask: Col,
    },
    /// Of the dice that a slot holds. This and the next two go through the lanes one at a time.
    Read {
        into: Col,
        holder: Col,
        reading: Reading<Col>,
        mask: Col,
    },
    Relation {
        into: Col,
        relation: Relation,
        board: Arc<Board>,
        parts: Box<[Col]>,
        mask: Col,
    },
    Board {
        op: &'p BoardOp,
        bodies: &'p Bodies,
        mask: Col,
    },
    /// An error, if any lane is in the mask.
    Fail {
        mask: Col,
        cause: fn(i64, i64) -> ErrorCause,
        parts: [Col; 2],
        site: Site,
    },
    Fired {
        rule: usize,
        mask: Col,
    },
    /// Passes over so many operations if the mask is empty.
    Skip {
        over: usize,
        mask: Col,
    },
    /// Goes back so many operations, to the head of a loop.
    Again {
        back: usize,
        steps: u64,
    },
    /// Only while compiling: where a loop starts, how far on its `Again` is, and the first scratch value that it makes.
    Head {
        length: usize,
        first_new: Col,
    },
    /// Only while compiling: where a skip lands.
    End,
    /// Only while compiling: what has been folded into a later operation.
    Nothing,
}

impl Op<'_> {
    /// Roughly, in passes over a plane, for numbers of a few digits.
    pub fn cost(&self) -> usize {
        match self {
            Self::Copy { .. } | Self::Test { .. } | Self::Select { .. } => 4,
            Self::Arithmetic { operator: Arithmetic::Add | Arithmetic::Subtract, .. } => 8,
            Self::Arithmetic { .. } => 20,
            Self::Overlap { of, .. } | Self::Mark { whom: of, .. } => 1 + of.among.count(),
            Self::Only { fighters, .. } => 2 * fighters,
            Self::Count { of, .. } => 3 * of.among.count(),
            Self::Gather { values, .. } | Self::Scatter { values, .. } => 4 * values.fighters.count(),
            Self::Pick { of, .. } => 10 * of.among.count(),
            Self::Order { into, .. } => into.fighters.count() * (50 + 8 * into.fighters.count()),
            Self::Chance { .. } => 20,
            Self::Below { .. } => 70,
            Self::Draw { cost, .. } => *cost,
            // It draws once for each set of dice that its lanes throw.
            Self::Roll(roll) if roll.roll.fixed_pool().is_none() => 600,
            Self::Roll(_) | Self::Item { .. } | Self::Decide { .. } => 300,
            Self::Read { .. } | Self::Relation { .. } | Self::Board { .. } => 30,
            _ => 1,
        }
    }

    /// What it takes besides for each fight, if it goes through the lanes one at a time. That leaves out a board's searches.
    fn work_per_lane(&self) -> Work {
        Work(match self {
            Self::Roll(roll) if !roll.roll.holders.is_empty() => 25,
            Self::Read { .. } => 12,
            Self::Relation { .. } | Self::Board { .. } => 4,
            _ => 0,
        })
    }
}

/// One routine and its exits.
pub struct Stage<'p> {
    pub ops: Vec<Op<'p>>,
    /// The mask of the lanes that wait for it.
    pub waiting: Col,
    /// The stages that it may send them on to.
    pub next: Vec<usize>,
}

impl Stage<'_> {
    /// It counts no branch as skipped, and each loop as a few passes.
    pub fn cost(&self) -> usize {
        const FURTHER_PASSES: usize = 3;
        let once = |ops: &[Op<'_>]| ops.iter().map(Op::cost).sum::<usize>();
        let again = |(at, op): (usize, &Op<'_>)| {
            if let Op::Again { back, .. } = op { once(&self.ops[at - back..at]) } else { 0 }
        };
        once(&self.ops) + FURTHER_PASSES * self.ops.iter().enumerate().map(again).sum::<usize>()
    }
}

/// A compiled fight.
pub struct Code<'p> {
    pub(super) columns: usize,
    pub(super) constants: Vec<(Col, i64)>,
    pub(super) tables: Vec<Outcomes>,
    pub(super) chances: Vec<f64>,
    /// The first starts a fight. A lane whose fight is over waits for it again.
    pub(super) stages: Vec<Stage<'p>>,
    /// For the fights that are over, it fills the columns below.
    pub(super) finish: Vec<Op<'p>>,
    /// Places in [`crate::program::Ending::ALL`].
    pub(super) ending: Col,
    /// Each end measure's place, and its answers.
    pub(super) answers: Vec<(usize, Col)>,
}

impl Code<'_> {
    /// Of a stage after the first, on average.
    pub fn cost_of_a_tick(&self) -> usize {
        self.stages[1..].iter().map(Stage::cost).sum::<usize>() / (self.stages.len() - 1).max(1)
    }

    /// The same, for each lane. It counts each loop as one pass.
    pub fn lane_work_of_a_tick(&self) -> Work {
        let ops = self.stages[1..].iter().flat_map(|stage| &stage.ops);
        ops.map(Op::work_per_lane).sum::<Work>().shared_by(self.stages.len() - 1)
    }
}
