//! Names and types, settled once for a scenario.
//!
//! One `Resolver` turns parsed scripts into the [`Rules`] of `tree`, in which nothing is looked up
//! by name. `sections` goes through the scenario; `statements`, `expressions`, `comparisons`, `calls`
//! `names` and `fighters` through a script; `formulas`, `columns`, `moves`, `reactions` and `state` through what a name leads to. `lints`, `pools`, `rounding` and `unread` find
//! scripts that may not mean what was meant.

mod alternatives;
mod assignments;
mod board;
mod calls;
mod columns;
mod comparisons;
mod expressions;
mod fighters;
mod formulas;
mod lints;
mod moves;
mod names;
mod options;
mod phases;
mod pools;
mod reactions;
mod records;
mod resolver;
mod rounding;
mod scopes;
mod sections;
mod state;
mod statements;
mod stored_fighters;
mod tree;
mod types;
mod unread;
mod words;

pub use columns::missing_row;
pub use resolver::Scope;
pub use sections::{resolve, resolve_of_rows};
pub use tree::{
    Act, BoardCall, Body, Cast, Cells, Focus, Form, FormulaId, GroupLoop, GroupName, LocalId, Located, MoveId, Pass,
    Place, ResolvedBoard, ResolvedDuel, ResolvedMeasure, ResolvedMove, ResolvedOption, ResolvedRule, Role, Rounding,
    Rules, State, Status, Term, Walk, Who, WithStored, Within,
};
pub use types::{Kind, Type};
pub use words::Words;
