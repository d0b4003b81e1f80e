//! Scripts as written. Dice notation depends on where the spaces are, so the parser reads
//! characters through a `cursor` and has no separate lexer.

mod advice;
mod aggregates;
mod ast;
mod cursor;
mod expressions;
mod foreign;
mod lints;
mod literals;
mod notation;
mod statements;
pub mod vocabulary;
mod words;

pub use ast::{Clauses, Collection, Expression, Name, Script, Statement, Syntax};
pub use foreign::translated;
pub use statements::{parse_formula, parse_script};
pub use words::{gist, is_free_name};
