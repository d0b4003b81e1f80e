//! The fast engine: samples what a whole phase does, with one look-up a turn.
//!
//! `packed` fits a duel's whole state in 32 bits and each phase in a table of changes to them.
//! `lanes` plays thousands of such duels side by side, through the `kernel`. A duel too large for
//! that is played by `keyed`, which builds each table when it is first met.

mod end_counts;
mod kernel;
mod keyed;
mod lanes;
mod packed;
mod sample;

pub use sample::duels;
