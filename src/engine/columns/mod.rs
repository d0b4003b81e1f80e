//! The general engine: plays thousands of fights at once, each statement for all of them together.
//!
//! Each slot is a *column*, with a *lane* for each fight. A column is stored as one *plane* of bits for each binary
//! digit, so that one instruction works on a digit of hundreds of fights. `compile` turns a program into [`code`]: flat
//! operations on whole columns, in which a branch is a *mask* of the lanes that take it. The `machine`
//! runs them, `play` chooses what to run and refills the lanes, and `counts` tallies the fights that end.

mod code;
mod compile;
mod counts;
mod machine;
mod operands;
mod play;

pub use code::Code;
pub use compile::compile;
pub use machine::LANES;
pub use play::duels;
