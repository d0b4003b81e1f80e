//! Specialising: from resolved rules and two roster rows to a program, with all that is certain folded.
//!
//! `pairing` lowers each section. `phases` describes a fight, `duel` and `melee` supply its routines, and `graph`
//! links them. The other files each lower one kind of thing, all through one `Lowering`.

mod amounts;
mod arrivals;
mod averages;
mod bags;
mod bodies;
mod branches;
mod cast;
mod conditions;
mod constants;
mod duel;
mod expressions;
mod falling;
mod graph;
mod groups;
mod initiative;
mod lists;
mod loops;
mod lowering;
mod melee;
mod moves;
mod options;
mod pairing;
mod phases;
mod placement;
mod questions;
mod records;
mod rolls;
mod series;
mod squares;
mod state;
mod statements;
mod value;
mod walks;

pub use constants::{constant_value, line_ups, of_rows};
pub use lowering::Purpose;
pub use pairing::program;
