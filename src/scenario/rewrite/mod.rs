//! Editing a scenario's files as a person would: all that an edit does not touch stays as it was written.
//!
//! A [`Change`] names its place by a path, such as `rule`, `Attack`, `when`. It goes into the scenario's own `document`, over
//! anything that it inherits. `entries` adds, removes and reorders, and `rename` follows a name to all its uses.
//! A roster is edited as a [`Grid`], which is put back into its `table` or its `sheet`. An [`Outline`] lists what there is to edit.

mod any_table;
mod change;
mod document;
mod encoding;
mod entries;
mod grid;
mod outline;
mod paste;
mod rename;
mod roster;
mod sheet;
mod table;
mod typed;

pub use change::Change;
pub use encoding::encoded_like;
pub use grid::{Grid, Side};
pub use outline::Outline;
