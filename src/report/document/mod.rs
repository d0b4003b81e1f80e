//! A command's answer as plain blocks, so that the terminal, a page and a comment say the same.

mod blocks;
pub mod markdown;
mod terminal;

pub use blocks::{Block, Document, Tone, Toned};
pub use terminal::{fitted, padded};
