//! The scenario file. Scripts stay text here: `rules` gives them meaning.
//!
//! `tree` reads TOML with its places, `extends` merges files, `read` turns the result into the
//! [`Scenario`] of `model` by the tables of `keys`, and [`Knob`]s override it afterwards.

mod examples;
mod extends;
mod keys;
mod knob;
mod model;
mod pairing;
mod read;
mod roster;
mod schema;
mod sheet;
mod tree;
mod variant;

pub use examples::{EXAMPLES, STARTER, example_files};
pub use knob::Knob;
pub use model::{Bag, Duel, Entry, Measure, Notes, Param, Phase, Row, Rule, Scenario, Target, Value};
pub use pairing::Pairing;
pub use schema::json_schema;
pub use sheet::{Sheet, SheetRow, as_cell, from_cell};
pub use variant::variant_text;
