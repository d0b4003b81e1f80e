//! The exact engine: pushes probability through the chain, beat by beat.
//!
//! `race` follows each side's meter alone, where they are independent. `grid` carries both
//! together, and always applies. Both write what ends to a `ledger`.

mod grid;
mod ledger;
mod race;
mod solve;

pub use solve::{push, solve};
