//! A first scenario for a list as it stands: `guess` reads the columns, and `text` writes the file.

mod guess;
mod text;

pub(super) use guess::{NAME_HEADINGS, usual_size_words};
pub use text::draft;
