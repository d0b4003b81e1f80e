//! What stands out in a run, as data with its sentences.
//!
//! A [`Finding`] must pass both the tolerance and noise, with the noise corrected for all the
//! comparisons made. `ladder` looks at sizes in order, `matchups` at who beats whom, `flow` at how
//! duels go, and `alike` at sizes that play the same. Like findings are told as one.

mod alike;
mod finding;
mod flow;
mod ladder;
mod matchups;

pub use alike::twins;
pub use finding::{Finding, Kind, find};
