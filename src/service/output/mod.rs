//! Writing files without ever losing one.
//!
//! `files` replaces a set of files at once, and keeps any that sizeup did not write under another name. In an output
//! folder the `manifest` says which those are; elsewhere a file carries its own seal. The `publisher` puts a command's
//! `bundle` in the folder that `naming` chose, and keeps the links and the gallery up to date from the manifests.

pub mod bundle;
mod files;
mod lock;
mod manifest;
mod naming;
mod publisher;
mod single;

pub use files::{check_not_input, check_writable, finish_writing};
pub use naming::{Namer, relative_path};
pub use publisher::{GALLERY, Publisher};
pub use single::{already_exists, is_stream, replace_texts, write_new_files, write_sealed};
