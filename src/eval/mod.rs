//! The evaluator, through which every command gets its values.
//!
//! A [`Query`] says what is wanted of some pairings, and the [`Evaluator`] answers it from its `cache` or by working
//! each `pairing` out. A `refinement` goes on with those that leave a question in doubt.
//! `plan` decides between solving and sampling for a study, the `sampler` picks a sampling engine
//! by its `costs`, and `memory` limits how many pairings are in progress at once.
//! `best_play`, `lookahead` and `bans` play the choices and value them. `worth` searches over the numbers on each side, by `crossing`.

mod allowance;
mod bans;
mod best_play;
mod cache;
mod costs;
mod crossing;
mod evaluator;
mod lookahead;
mod memory;
mod odds;
mod outcome;
mod pairing;
mod plan;
mod query;
mod refinement;
mod refusal;
mod replay_search;
mod sampler;
mod tactics;
#[cfg(test)]
mod tests;
mod worth;

pub use allowance::Allowance;
pub use crossing::{Crossing, CrossingSearch, Reading};
pub use evaluator::{Evaluator, thread_pool};
pub use odds::Odds;
pub use outcome::{FightOutcome, Outcome, Outcomes, Worth, WorthKind};
pub use plan::spread;
pub use query::{Engine, Outputs, Query};
pub use refinement::Refinement;
pub use tactics::Tactics;
pub use worth::WorthSearch;
