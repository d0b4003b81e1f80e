//! The rule language.
//!
//! `syntax` parses scripts. A [`Game`] is a scenario with its scripts parsed and checked, and
//! `lower` specialises it for one pairing into a program.

mod game;
mod lower;
mod scopes;
mod syntax;

pub use game::Game;
pub use syntax::gist;
