//! Verdicts on results: `targets`, `findings`, their `sensitivity` to the `assumptions`, and what players would pick (`nash`); the CI `gate`;
//! and the studies that try variants of a scenario, `explain`, `fit`, `sweep`, `tune` and `worth`.

pub mod assumptions;
mod edit;
mod effect;

pub mod explain;
pub mod findings;
pub mod fit;
pub mod gate;
mod imbalance;
mod nash;
mod pairing_scope;
mod preview;
mod report_data;
mod review;
pub mod sensitivity;
mod standings;
pub mod sweep;
mod targets;
pub mod tune;
mod twins;
mod vary;
mod verdict;
pub mod worth;

pub use edit::Edit;
pub use effect::{Effect, Unplayable};
pub use nash::Picks;
pub use pairing_scope::PairingScope;
pub use preview::{preview, simplify_for_preview};
pub use report_data::{MOST_TO_CHOOSE, ReportData, typical_duel};
pub use review::Review;
pub use standings::Standings;
pub use targets::{Case, JudgedTarget, ResolvedTarget, TargetStatus};
pub use vary::Vary;

/// The difference in score that counts, unless the user gives another.
pub const TOLERANCE: f64 = 0.01;
