//! Samples what a whole routine does, with one look-up a turn.
//!
//! `packed` fits a fight's whole state in 32 bits and each routine in a table of changes to them.
//! `lanes` plays thousands of such fights side by side, as `words`, through the `kernel`.

mod end_counts;
mod fired_rules;
mod in_lanes;
mod kernel;
mod lanes;
mod packed;
mod words;

pub use in_lanes::in_lanes;
