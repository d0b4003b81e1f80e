//! Verdicts in words. Each is worded here once, for the terminal, the page and the JSON alike.

mod advice;
mod duels;
mod fighters;
mod findings;
mod names;
mod options;
mod story;
mod targets;
pub mod trust;

pub use advice::{feature_name, rule_of_thumb};
pub use duels::{needed_range, result};
pub use fighters::fighter_names;
pub use findings::{detail, headline};
pub use names::told_apart;
pub use options::{options_summary, percent};
pub use story::story;
pub use targets::{shortfall, summary, verdict};
