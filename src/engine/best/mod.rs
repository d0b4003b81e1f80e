//! Best play: solved `backward`, or `untimed`, over a fight's positions under a `strategy`, into a `policy`.
//!
//! A [`Solved`] fight is then pushed `forward`, through what is `reached`, for exact values, sampled by `walk`, or followed by the
//! interpreter as its guide. `options` asks what each option is worth, and `advice` when to take which.

mod advice;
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
