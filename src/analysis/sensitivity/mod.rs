//! Sensitivity analysis: how often a run's findings are true over combinations of its assumptions, and what causes them.
//!
//! A `sample` lists the combinations. The `tester` plays them with [`Reruns`], and each finding then gets its [`Robustness`].
//! `cause` searches for the main cause, and `summary` shares the allowance between the two.

mod cause;
mod reruns;
mod robustness;
mod sample;
mod summary;
mod tester;

pub use cause::Cause;
pub use reruns::Reruns;
pub use robustness::{Counterexample, Grade, Robustness};
pub use sample::Sample;
pub use summary::{Sensitivity, SensitivityLevel};
pub use tester::{Assertion, Tester};
