//! Specialising: from resolved rules and two roster rows to a program, with all that is certain folded.
//!
//! `pairing` lowers each section, `fight` the duel's routines, and `graph` puts those in order. The
//! other files each lower one kind of thing, all through one `Lowering`.

mod amounts;
mod branches;
mod expressions;
mod fight;
mod graph;
mod lists;
mod loops;
mod lowering;
mod pairing;
mod rolls;
mod state;
mod statements;
mod value;

pub use lowering::Purpose;
pub use pairing::{certain_value, program};
