//! From outcomes to values: a [`Run`] of every pairing, a [`Matrix`] of it by row or by size, each value as an
//! [`Estimate`] with its interval, and the tables that hold them.

#[cfg(feature = "dataframes")]
mod dataframes;
mod distributions;
mod estimate;

mod frames;
mod groups;
mod head_to_head;
mod listing;
mod matrix;
mod metric;
mod panels;

mod run;

#[cfg(feature = "dataframes")]
pub use dataframes::write_parquet;
pub use distributions::DISTRIBUTIONS;
pub use estimate::{Confidence, Estimate};

pub use frames::{Column, Frame, Parts, counts, numbers, texts, truths, value_column, wholes, with_settings};
pub use groups::Pooled;
pub use head_to_head::HeadToHead;
pub use listing::Listing;
pub use matrix::{Entrant, Matrix};
pub use metric::Metric;
pub use panels::Panels;

pub use run::Run;
