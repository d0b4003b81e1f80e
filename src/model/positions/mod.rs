//! A fight with decisions, as every position that it can reach and the moves between them.
//!
//! `explore` finds them, from what was `played` and other `recent` work. `arrange` puts them in order, `components` finds their cycles,
//! and `graph` is what a solver then reads.

mod arrange;
mod components;
mod explore;
mod graph;
mod played;
mod recent;

pub use graph::{Kind, Positions};
