//! What was asked of the engines.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Tables where they fit the budget, and dice elsewhere.
    Sample,
    Dice,
    Exact,
    ExactWherePossible,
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
        let method =
            if was_sampled && self.method == Method::ExactWherePossible { Method::Sample } else { self.method };
        Self { method, duels, ..*self }
    }
}
