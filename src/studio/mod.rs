//! The live page, as a client of the service.
//!
//! The `page` holds a scenario's files, and sends them with every request of the `protocol`. The `server`, or a
//! browser's worker in `wasm`, keeps one service for its life, so that its cache serves every edit.
//! `form` and `vocabulary` list what can be edited, `edit` edits it, `look` works out the picture, and `studies` the rest.
//! With no server, `import` and `export` take the place of the disk. The page's script is in `script/`.

mod edit;
mod export;
mod form;
mod import;
mod look;
pub mod page;
mod protocol;
mod requests;
#[cfg(feature = "server")]
pub mod server;
mod studies;
mod vocabulary;
#[cfg(target_family = "wasm")]
mod wasm;
