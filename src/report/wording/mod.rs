//! Verdicts in words. Each is worded here once, for the terminal, the page and the JSON alike.

mod findings;
mod targets;

pub use findings::{detail, headline};
pub use targets::{summary, verdict};
