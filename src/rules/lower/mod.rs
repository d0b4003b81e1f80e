//! Checking and specialising in one pass: from parsed scripts and two roster rows to a program.
//!
//! `duel` lays out the phases, `state` the starting values, `names` finds what a name means, and
//! `statements`, `expressions`, `branches` and `rolls` do the rest, all through one `Lowering`.

mod branches;
mod expressions;
mod fight;
mod graph;
mod lowering;
mod names;
mod rolls;
mod state;
mod statements;
mod value;

pub use fight::{pairing, picks, standalone};
pub use lowering::Mode;
