//! Running operations on columns.
//!
//! A `plane` is a bit of every lane, and a `column` is a few planes. `columns` holds them all, and `arithmetic` works
//! on them. `run` has the loop over operations, and `fighters`, `board` and `chance` have the larger ones. `dice` throws
//! one die, and `odds` tests a chance. `throws` keeps what is known of any other roll, whose `table` is drawn from through `bins` with a `layout`.
//! Those and the odds are rounded, and made exact by `rare` lanes, each with a `weighted_choice`.
//! What cannot be done on planes goes `by_lane`.

mod arithmetic;
mod bins;
mod board;
mod by_lane;
mod chance;
mod column;
mod columns;
mod dice;
mod fighters;
mod layout;
mod odds;
mod plane;
mod rare;
mod run;
mod table;
mod throws;
mod transpose;
mod weighted_choice;

pub use column::Numbers;
pub use plane::{LANES, Plane};
pub use run::Machine;
pub use table::Tables;

#[cfg(test)]
mod tests;
