//! A first scenario for a list as it stands.
//!
//! `paths` names the places within a row, `roles` finds those that hold what a fight needs, `attacks` those in a nested list of
//! attacks, and `guess` the names and sizes. `text` and `rules` write the file.

mod attacks;
mod guess;
mod paths;
mod roles;
mod rules;
mod text;

pub(super) use guess::{NAME_HEADINGS, usual_size_words};
pub use text::{ColumnChoice, Draft};
