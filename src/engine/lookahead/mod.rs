//! Strong play in a fight that is too large to solve.
//!
//! It practises the fight, and learns two things from what follows each choice: how good a situation is, and which option
//! to take in it (actor-critic `training`). Both are small `network`s over the `inputs` that a player could see, so no die
//! that is still to be rolled can reach them. The learnt `policy` then plays at nearly the interpreter's speed, and `advice` sums it up.
//!
//! The arithmetic is plain sums and products in a fixed order, so every machine learns the same policy.

mod advice;
mod inputs;
mod network;
mod policy;
mod training;

pub use policy::{Learnt, Player};
