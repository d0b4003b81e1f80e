//! The command line: the only part of the crate that prints.
//!
//! `commands` lists the commands and `flags` what they share. `search` finds scenarios and `input` reads them.
//! `output` and `progress` write to the terminal, `publish` writes to the `folders`, and each command has a file.

mod baseline;
mod check;
mod commands;
mod compare;
mod explain;
mod flags;
mod folders;
mod input;
mod new;
mod odds;
mod output;
mod progress;
mod publish;
mod replay;
mod run;
mod search;
mod signals;
mod slowness;
#[cfg(feature = "server")]
mod studio;
mod sweep;
mod tune;
mod watch;
mod worth;

pub use commands::main;
