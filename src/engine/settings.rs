//! What was asked of the engines.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By tables, columns or dice, whichever costs least.
    Sample,
    /// These two give way only where they cannot do the work at all.
    Tables,
    Columns,
    Dice,
    Exact,
    ExactWherePossible,
    /// Exact where so many steps are enough.
    ExactWithin(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub method: Method,
    pub duels: u64,
    pub seed: u64,
}

impl Settings {
    pub const DEFAULT_DUELS: u64 = 1_000_000;

    /// With other duels. What had to be sampled before is not tried exactly again.
    pub fn again(&self, duels: u64, was_sampled: bool) -> Self {
        let method = if was_sampled && self.method.may_sample_or_solve() { Method::Sample } else { self.method };
        Self { method, duels, ..*self }
    }

    /// For a game that is fought again with each of many edits: solving may cost about what sampling would.
    pub fn for_variants(&self) -> Self {
        const STEPS_PER_DUEL: u64 = 8;
        const LEAST_STEPS: u64 = 1_000_000;
        self.sparing(self.duels.saturating_mul(STEPS_PER_DUEL).max(LEAST_STEPS))
    }

    /// For work that is repeated many times, and can spare only these steps for solving a pairing.
    pub fn sparing(&self, steps: u64) -> Self {
        Self {
            method: if self.method.may_sample_or_solve() { Method::ExactWithin(steps) } else { self.method },
            ..*self
        }
    }
}

impl Method {
    pub fn may_sample_or_solve(self) -> bool {
        matches!(self, Self::ExactWherePossible | Self::ExactWithin(_))
    }
}
