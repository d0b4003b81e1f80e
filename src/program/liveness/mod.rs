//! Which slots still matter at each point of a program.
//!
//! `routine` walks statements backward and drops those that nothing needs, and `fight` carries
//! that around the graph until it settles.

mod fight;
mod routine;
mod slots;

pub use fight::Liveness;
pub use routine::{Action, Branch, LiveStep, Walk, may_fault};
pub use slots::Live;
