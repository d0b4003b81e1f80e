//! Learning from playtests: which values of the assumptions explain the fights that were really played.
//!
//! `forecast` gives each combination's likelihood, and `posterior` weighs the combinations by it. `check` compares the model with
//! the record, `next` picks the playtest that would teach most, and `study` puts them together.

mod check;
mod forecast;
mod next;
mod posterior;
mod study;

pub use check::Comparison;
pub use next::NextPlaytest;
pub use posterior::Posterior;
pub use study::{Fit, Learnt};
