//! What a whole phase does, as an exact distribution.
//!
//! `liveness` finds which slots matter after each statement and drops the rest, `across` does the
//! same between the phases of a duel, and `enumerate` carries a distribution over just those slots
//! from statement to statement. [`Phases`] keeps one [`Table`] for each value that a phase reads.

mod across;
mod enumerate;
mod liveness;
mod table;

pub use across::Carried;
pub use liveness::{Live, may_fault};
pub use table::{Phase, Phases, Table};
