//! Strong play, boiled down to what a player can remember.
//!
//! A `study` of one rule's options gives its `rule_of_thumb` and its `map`. A `choose` gets an order of `targets`.

mod map;
mod rule_of_thumb;
mod study;
mod targets;

pub use rule_of_thumb::{Advice, Clause};
pub use study::{Choice, Feature, MOST_STUDIES, Study};
pub use targets::{TargetKey, TargetOrder};
