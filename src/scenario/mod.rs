//! The scenario file. Scripts stay text here: `rules` gives them meaning.
//!
//! `tree` reads TOML with its places, `extends` merges files, `read` turns the result into the
//! [`Scenario`] of `model` by the tables of `keys`, and [`Knob`]s override it afterwards. `rewrite` edits the files
//! themselves.

mod across;
mod board;
mod choices;
mod draft;
mod events;
mod examples;
mod extends;
mod fields;
mod formats;
mod json_list;
pub mod keys;
mod knob;
mod misplaced;
mod model;
mod pairing;
mod playtests;
mod read;
mod records;
pub mod rewrite;
mod roster;
mod schema;
mod series;
mod shapes;
mod sheet;
mod sources;
mod teams;
mod tree;
mod units;
mod value;
mod variant;
mod workbook;

pub use board::MAP_PARAM;
pub use choices::starts_choose;

pub use draft::{ColumnChoice, Draft};
pub use examples::{EXAMPLES, STARTER, example_files};
pub use formats::{check_format, file_and_sheet};
pub use knob::Knob;
pub use model::{
    Axis, BoardRules, Choices, Condition, Duel, Entry, Fade, Measure, NamedMap, Notes, Param, Phase, PlayPolicy,
    Playtest, Row, Rule, RuleOption, Scenario, Table, Target, TestOut, size_of,
};
pub use pairing::Pairing;
pub use read::{ADD_A_BOARD, bad_rounds, with_upgrade_note};
pub use records::SheetRow;
pub use schema::json_schema;
pub use shapes::not_arithmetic;
pub use sheet::{Sheet, as_cell, from_cell};
pub use sources::{NOT_OPEN, Texts, plain_name};
pub use value::{Value, as_word};
pub use variant::variant_text;
