//! Three engines with one meaning.
//!
//! `dice` rolls every die. `phases` works out what a whole phase does, and `chain` links phases
//! into the states of a duel; `tables` samples those, and `exact` pushes probability through them.
//! All follow `order`. A [`Solver`] picks the engine for each pairing and gives its [`Outcome`].

mod chain;
mod chunks;
mod dice;
mod exact;
mod odds;
mod order;
mod outcome;
mod pairing;
mod phases;
mod replay;
mod solver;
mod tables;
mod tally;

pub use odds::Odds;
pub use order::Ending;
pub use outcome::{EngineUsed, Outcome, Summary};
pub use replay::{Allowance, Event, Replay};
pub use solver::{Method, Progress, Settings, Solver, thread_pool};
