//! Carrying a distribution over the live slots from statement to statement.
//!
//! Equal states merge as soon as a slot dies, so the work follows the number of distinct states
//! and never the tree of dice. The [`Enumerator`] holds such [`Worlds`]; `steps` moves them on, and `throws`
//! deals out the dice. `pending` combines rolls that only meet each other, and `stretches` keeps what can be used again.

mod enumerator;
mod pending;
mod steps;
mod stretches;
mod throws;

pub use enumerator::{Enumerator, Halt, Worlds};
