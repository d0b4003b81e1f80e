//! A duel as a Markov chain.
//!
//! Health that rules only add to and that only `out` looks at is a *meter*, and stays outside the
//! chain's states. What is left, such as whose turn it is or the distance, makes few [`Node`]s.
//! `duel` prepares the phases, `build` explores the nodes, and `ends` answers the last measures.

mod build;
mod duel;
mod ends;
mod meter;

pub use build::{Chain, Edge};
pub use duel::DuelPhases;
pub use ends::{End, EndReads};
