//! Running operations on columns.
//!
//! `run` has the loop over operations, and the plain ones. `fighters`, `board` and `chance` have the others.
//! `dice` throws plain dice. `throws` keeps what is known of any other roll, and `steps` or `alias` draws from it.
//! All are generic over the width of a [`Lane`].

mod alias;
mod board;
mod chance;
mod columns;
mod dice;
mod fighters;
mod lane;
mod run;
mod steps;
mod throws;

pub use columns::{LANES, LaneError};
pub use lane::Lane;
pub use run::Machine;
