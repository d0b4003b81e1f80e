//! Telling users what is wrong and where: a [`Span`] of a [`Source`], an [`Error`] that quotes
//! it, and the wording helpers that messages share.

mod error;
mod escapes;
mod hint;
mod read;
mod source;
mod wording;

pub use error::{Error, Result};
pub use escapes::Offsets;
pub use hint::{Edit, Hint, suggest};
pub use read::is_workbook;
pub use source::{Source, Span, Text};
pub use wording::{grouped, listed, one_line, plural};
