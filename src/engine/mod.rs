//! Five engines that run one pairing's program. None imports another, and none knows of scenarios or variants.
//!
//! `dice` rolls every die, `columns` plays hundreds of fights at once, `tables` draws whole turns from the model's
//! tables, `exact` pushes probability through them, and `best` solves a fight with choices. The other files hold
//! what they share: seeded `chunks`, the `tally` and `summary` of results, and the count of `work`.

pub mod best;
mod bins;
mod cells;
mod chunks;
pub mod columns;
pub mod dice;
pub mod exact;
mod progress;
mod solution;
mod streams;
mod summary;
pub mod tables;
mod tally;
mod uses;
mod work;

pub use best::{Advice, Clause, Feature};
pub use chunks::Sampling;
pub use dice::{Decided, Event, NeededRange, Replay, ReplayFilter, ReplayLimits, Survey};
pub use progress::Progress;
pub use solution::{DuelOutcome, EngineUsed, Solution};
pub use summary::{Chance, Summary};
pub use tally::Tally;
pub use uses::OptionUse;
pub use work::Work;
