//! Everything that a person reads. Writers here format and never compute.
//!
//! `wording` puts findings and targets in words.
//! `views` turn each command's result into a `document`, which prints to a terminal, as Markdown
//! or on a `page`. `charts` draw with plotters,  `site` links the pages, and `junit` and
//! `json` serve CI.

mod charts;
mod document;
pub mod json;
pub mod junit;
pub mod page;
mod request;
mod scenes;
pub mod site;
pub mod views;
pub mod wording;

pub use document::{Document, Tone, markdown};
pub use request::{Request, for_a_shell};
