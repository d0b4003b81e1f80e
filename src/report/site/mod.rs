//! Linking the pages of an output folder, which different commands write at different times.
//!
//! Every page and every card has one marked place for its links. After a command has written, the `links` of that
//! scenario's pages are made anew, and its card in the `gallery`. The pages are the only record that this needs.

mod gallery;
mod links;

pub use gallery::Gallery;
pub use links::Pages;
