//! The tests that use sizeup from outside, as one program so that it links once.

mod across;
mod cases;
mod choices;
mod doubts;
mod engines;
mod errors;
mod figures;
mod files;
mod findings;
mod games;
mod gate;
mod generate;
mod language;
mod limits;
mod lists;
mod locked;
mod other_games;
mod ownership;
mod properties;
mod report;
mod rosters;
mod studies;
mod support;
mod teams;
mod tutorial;
mod worth;
