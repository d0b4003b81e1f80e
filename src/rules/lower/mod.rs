//! Specialising: from resolved rules and two roster rows to a program, with all that is certain folded.
//!
//! `fight` lowers each section and `graph` puts them in order. `state` gives the starting values,
//! and `statements`, `expressions`, `branches` and `rolls` do the rest, all through one `Lowering`.

mod branches;
mod expressions;
mod fight;
mod graph;
mod lowering;
mod rolls;
mod state;
mod statements;
mod value;

pub use fight::{holds, program};
pub use lowering::Purpose;
