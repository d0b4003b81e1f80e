//! Verdicts in words. Each is worded here once, for the terminal, the page and the JSON alike.

mod advice;
pub mod breakdown;
mod claims;
mod duels;
mod fighters;
mod findings;
mod names;
mod numbers;
mod options;
mod ranking;
pub mod sensitivity;
mod settings;
pub mod sides;
mod story;
mod targets;

pub use advice::{feature_name, order_of_targets, rule_of_thumb};
pub use claims::{capitalised, claim};
pub use duels::{needed_range, result};
pub use fighters::{condition_change, fight_heading, fighter_names, movement, side_names, stored_name};
pub use findings::{detail, headline};
pub use names::distinct_abbreviations;
pub use numbers::{pairing_counts, short};
pub use options::{option_taken, options_summary, payoff, percent};
pub use ranking::{ranking, with_its_number};
pub use story::story;
pub use targets::{shortfall, summary, verdict};
