//! The live page, and what it asks of the rest.
//!
//! The `page` holds a scenario's files, and sends them with every request. So whoever [`answer`]s keeps nothing, and work
//! is cancelled by ending the worker that does it: a process of the `server`, or the browser's own in `wasm`.
//! `form` lists what can be edited, `look` works out the picture, and `studies` the rest. The page's script is in `script/`.

mod form;
mod look;
pub mod page;
mod project;
mod requests;
#[cfg(feature = "server")]
pub mod server;
mod studies;
#[cfg(target_family = "wasm")]
mod wasm;

pub use requests::{answer, progress_line};
