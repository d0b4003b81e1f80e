//! Which slots still matter at each point of a program, and how much of each.
//!
//! `routine` walks statements backward and drops those that nothing needs, and `fight` carries
//! that around the graph until it settles. Of the steps that are left, `touches` lists what they do to
//! slots, and `dependence` what they can tell of them. `pending` and `segments` find the work that can be saved.

mod dependence;
mod fight;
mod pending;
mod routine;
mod segments;
mod slots;
mod steps;
mod touches;

pub use fight::Liveness;
pub use pending::pending;
pub use routine::{Walk, may_fail};
pub use segments::with_segments;
pub use slots::Live;
pub use steps::{Action, Branch, Dependence, LiveStep, MemoizedSegment};
