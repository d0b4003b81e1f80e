//! The least change that meets the targets.
//!
//! A `space` lists the knobs and what each value costs, `trial` judges one candidate, `search`
//! chooses which to try, and [`Tuning`] confirms and ranks the best.

mod robust;
mod search;
mod space;
mod trial;
mod tuning;

pub use tuning::{Answer, SearchOptions, Tuning};
