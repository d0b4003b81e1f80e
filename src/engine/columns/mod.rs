//! The general engine: plays hundreds of fights at once, each statement for all of them in one loop.
//!
//! Each slot is a *column*, with a *lane* for each fight. `compile` turns a program into [`code`]: flat
//! operations on whole columns, in which a branch is a *mask* of the lanes that take it. The `machine`
//! runs them in vector registers, and `play` refills the lanes as their fights end.

mod code;
mod compile;
mod machine;
mod operands;
mod play;

pub use code::Code;
pub use compile::compile;
pub use machine::LANES;
pub use play::duels;
