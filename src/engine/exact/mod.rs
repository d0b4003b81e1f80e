//! The exact engine: pushes probability through the chain, beat by beat.
//!
//! `race` follows each side's meter alone, where every `leg` leaves them independent. `grid` carries both
//! together and moves them by `blur`, and `points` serves a fight with no meter. All write what ends to a `ledger`.

mod blur;
mod grid;
mod ledger;
mod leg;
mod points;
mod race;
mod solve;

pub use solve::{push, solve};
