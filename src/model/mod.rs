//! A program as chances: what sampling from tables and solving exactly share.
//!
//! `enumerate` works out all that a routine can do, and [`Transitions`] keeps each such [`Spread`]
//! by the state that it reads. `explore` links them into the [`Chain`] of a fight's states. Health
//! that rules only add to is a `meter`, and stays outside those states. `ends` answers the last measures.
//! A fight that is cut at its decisions becomes [`Positions`] instead.

mod byte_set;
mod chain;
mod ends;
mod enumerate;
mod explore;
mod fight_model;
mod meter;
mod positions;
mod state;
mod transitions;
mod unsolved;

pub use chain::{Chain, ChangeRange, Edge};
pub use ends::{End, EndReads};
pub use explore::{Meters, explore};
pub use fight_model::FightModel;
pub use positions::{Kind, Positions};
pub use transitions::{Spread, Transitions};
pub use unsolved::Unsolved;
