//! From tallies to figures: a [`Run`] of every pairing, a [`Matrix`] of it by row or by size,
//! each figure as an [`Estimate`] with its
//! interval, the dataframes that hold them, and the safe writing of files.

mod distributions;
mod estimate;
mod files;
mod frames;
mod listing;
mod matrix;
mod meeting;
mod metric;
mod panels;
mod products;
mod run;

pub use estimate::{Confidence, Estimate};
pub use files::{Files, Turn, already_exists, check_writable, finish_writing, write_file, write_new_files};
pub use frames::{Frame, Parts, numbers, texts, value_column, with_settings};
pub use listing::Listing;
pub use matrix::{Entrant, Matrix};
pub use meeting::Meeting;
pub use metric::Metric;
pub use panels::Panels;
pub use products::{MARK, Product, is_stream};
pub use run::{Outcomes, Run};
