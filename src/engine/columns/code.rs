//! Operations on whole columns. A mask is a column of 1 for the lanes that take part, and 0 for the rest.

use std::sync::Arc;

use crate::board::{Board, Relation};
use crate::dice::Reading;
use crate::program::{Arithmetic, BoardOp, Bodies, Decision, ErrorCause, Fighters, PerFighter, Roll, Site};

/// A column. The first are the program's slots, by their own numbers.
pub type Col = usize;

/// The fighters that one column of a group stands for: as many as the narrowest lane has bits, less its sign.
pub const PER_WORD: usize = 15;

/// A set of fighters, with a bit for each. It has the words of those whom it sees, who are `among`.
pub struct Words {
    pub columns: Box<[Col]>,
    pub among: Fighters,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    /// Whether the two have a bit in common.
    Overlap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bitwise {
    And,
    Or,
    Xor,
    Without,
    /// The second, plus how many bits the first has.
    Ones,
    /// The second, plus the place of the first's lowest bit.
    Lowest,
}

pub struct RollOp<'p> {
    pub roll: &'p Roll,
    pub index: usize,
    /// They hold the numbers of [`Roll::inputs`].
    pub inputs: Box<[Col]>,
    /// One for each reading. Lanes outside the mask may get any value.
    pub outputs: Box<[Col]>,
    /// Whether it throws the same dice wherever it stands.
    pub is_constant: bool,
    pub mask: Col,
    /// To be written over.
    pub room: [Col; 2],
}

/// A plain tag is the quickest to dispatch on.
#[repr(u8)]
pub enum Op<'p> {
    Copy {
        into: Col,
        from: Col,
    },
    /// Lanes outside the mask get the first part as it is.
    Arithmetic {
        operator: Arithmetic,
        into: Col,
        parts: [Col; 2],
        mask: Col,
        site: Site,
    },
    /// A quotient or a remainder, by a constant above 0.
    Divide {
        operator: Arithmetic,
        into: Col,
        number: Col,
        by: i64,
    },
    /// Narrows a mask.
    Test {
        test: Test,
        into: Col,
        parts: [Col; 2],
        mask: Col,
    },
    /// The first part where `when` is not 0, and the second elsewhere.
    Select {
        into: Col,
        when: Col,
        parts: [Col; 2],
    },
    Bitwise {
        how: Bitwise,
        into: Col,
        parts: [Col; 2],
    },
    /// Sets or clears some bits.
    Mark {
        into: Col,
        bits: Col,
        is_in: bool,
        mask: Col,
    },
    /// The bit that stands for `who` in a group's word, or 0 if it is in another word.
    Bit {
        into: Col,
        who: Col,
        word: usize,
    },
    /// An item of a list of constants, counted from 1.
    Item {
        into: Col,
        list: Box<[i64]>,
        index: Col,
        mask: Col,
    },
    Gather {
        into: Col,
        values: PerFighter,
        who: Col,
    },
    /// Sets each lane's fighter's value, or changes it.
    Scatter {
        values: PerFighter,
        who: Col,
        value: Col,
        change: Option<(Arithmetic, Site)>,
        mask: Col,
    },
    /// The bits of the fighters, all of one word, whose values are less than, greater than or equal to the number.
    Passing {
        into: Col,
        values: PerFighter,
        test: Test,
        number: i64,
    },
    /// The earliest wins a tie.
    Highest {
        into: Col,
        of: Words,
        ranks: PerFighter,
        is_reversed: bool,
    },
    /// The member that has this many before it.
    Member {
        into: Col,
        of: Words,
        before: Col,
    },
    /// Gives each fighter a different precedence, which follows the ranks and shuffles ties. It writes over `room`.
    Order {
        into: PerFighter,
        ranks: PerFighter,
        mask: Col,
        room: PerFighter,
    },
    /// The total of some plain dice, in every lane.
    Dice {
        into: Col,
        count: u16,
        sides: u16,
    },
    /// A fair number from 0 up to, and short of, the bound.
    Below {
        into: Col,
        bound: Col,
        mask: Col,
    },
    Roll(Box<RollOp<'p>>),
    /// Of the dice that a slot holds.
    Read {
        into: Col,
        holder: Col,
        reading: Reading<Col>,
        mask: Col,
    },
    Decide {
        decision: &'p Decision,
        mask: Col,
    },
    /// These two go through the lanes one at a time.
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
        standing: Words,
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
}

impl Op<'_> {
    /// Roughly, in passes over a column.
    pub fn cost(&self) -> usize {
        match self {
            Self::Gather { values, .. } | Self::Scatter { values, .. } => values.fighters.count().min(FEW_FIGHTERS),
            Self::Passing { values, .. } => values.fighters.count(),
            Self::Dice { count, .. } => 3 * usize::from(*count),
            Self::Highest { of, .. } | Self::Member { of, .. } => 2 * of.among.count(),
            Self::Order { into, .. } => into.fighters.count().pow(2),
            Self::Below { .. } => 4,
            Self::Roll(roll) if roll.is_constant && roll.roll.readings.len() == 1 && roll.roll.holders.is_empty() => 10,
            // Dice that are held are thrown and read one lane at a time, at about 25 ns and 12 ns a lane.
            Self::Roll(roll) if !roll.roll.holders.is_empty() => 600,
            Self::Read { .. } => 300,
            Self::Item { .. } | Self::Roll(_) => 40,
            Self::Decide { .. } | Self::Relation { .. } | Self::Board { .. } => 100,
            _ => 1,
        }
    }
}

/// Up to this many fighters, a pass over the column of each is quicker than finding one in each lane.
pub const FEW_FIGHTERS: usize = 32;

/// In the column of stages: a fight that has ended and is not yet counted, and a lane with no fight.
pub const OVER: i16 = -1;
pub const IDLE: i16 = -2;

/// A compiled fight.
pub struct Code<'p> {
    pub(super) columns: usize,
    /// The least and the greatest number that any lanes must be able to hold.
    pub(super) extremes: [i64; 2],
    pub(super) constants: Vec<(Col, i64)>,
    /// Each plays one routine, and its exits, for the lanes that wait for it. The first starts a fight.
    pub(super) stages: Vec<Vec<Op<'p>>>,
    /// The stage that each lane waits for.
    pub(super) stage: Col,
    /// For the fights that are over, it fills the columns below.
    pub(super) finish: Vec<Op<'p>>,
    pub(super) finished: Col,
    /// Places in [`crate::program::Ending::ALL`].
    pub(super) ending: Col,
    /// Each end measure's place, and its answers.
    pub(super) answers: Vec<(usize, Col)>,
}

impl Code<'_> {
    /// Of a stage after the first, on average. It counts each loop as one pass, and no branch as skipped.
    pub fn cost_of_a_tick(&self) -> usize {
        self.stages[1..].iter().flatten().map(Op::cost).sum::<usize>() / (self.stages.len() - 1).max(1)
    }
}
