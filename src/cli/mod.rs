//! The command line: the only part of the crate that prints.
//!
//! `commands` lists the commands and `flags` what they share. `search` finds scenarios, and `input` opens them.
//! `output` and `progress` write to the terminal, `study` shows a study, and each command has a file.

mod baseline;
mod check;
mod commands;
mod compare;
mod explain;
mod fit;
mod flags;

mod input;
mod new;
mod odds;
mod output;
mod progress;

mod replay;
mod run;
mod search;
mod signals;
mod slowness;
#[cfg(feature = "server")]
mod studio;
mod study;
mod sweep;
mod tune;
mod upgrade;
mod variant;
mod watch;
mod worth;

pub use commands::main;
