//! Five engines that run one pairing's program. None knows of scenarios or variants.
//!
//! `dice` rolls every die, `columns` plays thousands of fights at once, `tables` draws whole turns from the model's
//! tables, `exact` pushes probability through them, and `best` solves a fight with choices. Where that is too large, `lookahead`
//! learns to play it on `dice`, and `advice` sums up either. The other files hold
//! what they share: seeded `chunks`, the `tally` and `summary` of results, and the count of `work`.

mod advice;
pub mod best;
mod cells;
mod chunks;
pub mod columns;
pub mod dice;
pub mod exact;
pub mod lookahead;
mod progress;
mod solution;
mod streams;
mod summary;
pub mod tables;
mod tally;
mod uses;
mod work;

pub use advice::{Advice, Clause, Feature, TargetKey, TargetOrder};
pub use chunks::Sampling;
pub use dice::{Breakdown, Decided, Deed, Event, NeededRange, Replay, ReplayRequest, Survey};
pub use progress::Progress;
pub use solution::{DuelOutcome, EngineUsed, Solution};
pub use summary::{Chance, Summary};
pub use tally::Tally;
pub use uses::{OptionUse, Skill};
pub use work::Work;
