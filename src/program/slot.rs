//! The places in which a fight keeps its numbers.

pub type Slot = usize;

/// The number of the round.
pub const ROUND: Slot = 0;
/// The side that acts first: 0 for `a`, 1 for `b`.
pub const FIRST: Slot = 1;
