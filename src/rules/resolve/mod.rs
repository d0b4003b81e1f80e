//! Names and types, settled once for a scenario.
//!
//! One `Resolver` turns parsed scripts into the [`Rules`] of `tree`, in which nothing is looked up
//! by name. `sections` goes through the scenario; `statements`, `expressions`, `calls` and `names`
//! through a script; `formulas` and `state` through what a name leads to. `doubts` warns of scripts
//! that may not mean what was meant.

mod calls;
mod doubts;
mod expressions;
mod formulas;
mod names;
mod resolver;
mod scopes;
mod sections;
mod state;
mod statements;
mod tree;
mod types;

pub use sections::resolve;
pub use tree::{
    Act, Body, Form, FormulaId, LocalId, Place, ResolvedDuel, ResolvedMeasure, ResolvedRule, Rules, State, Term,
};
pub use types::Kind;
