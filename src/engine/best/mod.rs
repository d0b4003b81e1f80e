//! Best play: solved `backward` over a fight's positions, into a `policy`.
//!
//! A [`Solved`] fight is then pushed `forward` for exact figures, sampled by `walk`, or followed by the
//! interpreter as its guide. `options` asks what each option is worth, and `advice` when to take which.

mod advice;
mod backward;
mod conclude;
mod forward;
mod options;
mod policy;
mod solved;
mod walk;

pub use advice::{Advice, Clause, Feature};
pub use solved::Solved;
