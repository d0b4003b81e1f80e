//! Running operations on columns.
//!
//! `run` has the loop over operations, and the plain ones. `fighters`, `board` and `chance` have the others.
//! `throws` keeps what is known of each roll, and `alias` draws from it. All are generic over the width of a [`Lane`].

mod alias;
mod board;
mod chance;
mod columns;
mod fighters;
mod lane;
mod run;
mod throws;

pub use columns::{LANES, LaneError, Lanes};
pub use lane::Lane;
pub use run::Machine;
