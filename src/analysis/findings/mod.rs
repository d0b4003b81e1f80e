//! What stands out in a run, as data.
//!
//! A [`Finding`] must pass both the tolerance and the noise, with the noise corrected for all the comparisons made.
//! `ladder` looks at sizes in order, `matchups` at who beats whom, `flow` at how duels go, `board` at maps and movement, and `choices` at options.
//! `gather` merges like findings, and `key` gives each its identity.

mod board;
mod choices;
mod finding;
mod flow;
mod gather;
mod key;
mod ladder;
mod matchups;
mod rating;

pub use finding::{Extreme, Fact, Finding, Height, OnMaps, Outlier, SizeStep};
pub use flow::STALEMATE;
pub use gather::find;
pub use key::{FindingKey, Kind};
