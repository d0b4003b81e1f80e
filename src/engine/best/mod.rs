//! Best play: solved `backward`, or `untimed` with a `fixed_point` for each cycle, over a fight's positions
//! under a `strategy`, into a `policy`.
//!
//! A [`Solved`] fight is then pushed `forward`, through what is `reached` or for `all_rounds` at once, for exact values.
//! Or it is sampled by `walk`, or followed by the interpreter as its guide. `options` asks what each option is worth,
//! and `advice` when to take which.

mod advice;
mod all_rounds;
mod backward;
mod conclude;
mod fixed_point;
mod forward;
mod options;
mod policy;
mod reached;
mod solved;
mod strategy;
mod untimed;
mod walk;
mod weighed;

pub use solved::Solved;
