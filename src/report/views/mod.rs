//! What each command says, one file for each.

mod board;
pub mod breakdown;
mod compare;
mod costs;
pub mod explain;
pub mod fit;
pub mod gate;
pub mod groups;
mod moves;
pub mod odds;
pub mod replay;
pub mod run;
pub mod sweep;
pub mod tune;
pub mod until;
mod words;
pub mod worth;
