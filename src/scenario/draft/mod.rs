//! A first scenario for a list as it stands: `guess` reads the columns, and `text` writes the file.

mod guess;
mod text;

pub use text::draft;
