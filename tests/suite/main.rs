//! The tests that use sizeup from outside, as one program so that it links once.

mod cases;
mod errors;
mod files;
mod findings;
mod games;
mod gate;
mod generate;
mod language;
mod limits;
mod other_games;
mod properties;
mod report;
mod rosters;
mod studies;
mod support;
mod tutorial;
