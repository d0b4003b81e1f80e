//! The reference engine: runs the rules as written and rolls every die.

mod interpreter;
mod sample;

pub use interpreter::{Interpreter, Observer};
pub use sample::{duels, fresh_measure};
