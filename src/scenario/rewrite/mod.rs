//! Editing a scenario's files as a person would: all that an edit does not touch stays as it was written.
//!
//! A [`Change`] goes into the scenario's own `document`, over anything that it inherits. A roster is edited as a
//! [`Grid`], which is put back into its `table` or its `sheet`.

mod change;
mod document;
mod encoding;
mod grid;
mod sheet;
mod table;

pub use change::Change;
pub use document::Switch;
pub use encoding::encoded_like;
pub use grid::{Grid, Side};
