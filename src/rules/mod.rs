//! The rule language, in three stages.
//!
//! `syntax` parses scripts. `resolve` settles every name and checks every type, once for a
//! scenario, which makes it a [`Game`]. `lower` specialises that for one pairing into a program.

mod game;
mod lower;
mod nesting;
mod resolve;
mod selection;
mod spaces;
mod syntax;

pub use game::{Game, PairingOverride};
pub use spaces::spaces;
pub use syntax::{gist, vocabulary};
