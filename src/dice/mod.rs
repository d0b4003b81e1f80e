//! Dice and bags, with no knowledge of scenarios.
//!
//! A [`Pool`] says what to roll and a [`Reading`] what to ask of it. [`roll`] throws the dice;
//! [`distribution`] works out every answer's chance, within a [`Budget`]. [`bag`] does both
//! for tokens.

pub mod bag;
mod budget;
mod distribution;
mod face_walk;
mod one_die;
mod pool;
mod reading;
mod roll;
mod test;
mod totals;
mod weighted;

pub use budget::{Budget, OverBudget};
pub use distribution::{Distribution, distribution};
pub use face_walk::Record;
pub use one_die::TAIL;
pub use pool::{BadDice, End, Faces, Pool, Reroll, Step};
pub use reading::Reading;
pub use roll::{Mark, roll};
pub use test::{Comparison, Test, Trigger};
pub use totals::add_scaled;
pub use weighted::{Values, Weighted};
