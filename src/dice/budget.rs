//! Work is counted in steps and not in seconds, so every machine makes the same choices.

#[derive(Debug)]
pub struct Budget {
    /// One step is about one hash-map insertion.
    steps: u64,
    spent: u64,
    /// Of 8 bytes, held until the pairing is done.
    kept_words: usize,
    /// The most words in all that is kept, and in any one distribution.
    most_kept: usize,
    most_held: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct OverBudget;

/// Multiply-adds over a slice run in vector registers, and are this much cheaper than a step.
const PRODUCTS_PER_STEP: usize = 64;

/// Each thread may be working on a pairing, so each gets only this much.
const MOST_WORDS: usize = 8_000_000;
const CACHED_WORDS: usize = 50_000;

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { steps, spent: 0, kept_words: 0, most_kept: MOST_WORDS, most_held: MOST_WORDS }
    }

    /// A fresh one, with a part of the steps that this has left.
    pub fn part(&self, parts: u64) -> Self {
        Self { steps: self.steps / parts, spent: 0, kept_words: 0, ..*self }
    }

    /// For work that is known to need it.
    pub fn enlarged(self) -> Self {
        Self { steps: 2 * self.steps, most_kept: 5 * self.most_kept / 2, most_held: 5 * self.most_held / 2, ..self }
    }

    /// For work that must take no longer than its steps say. Those in a distribution too large for the cache are slow.
    pub fn frugal(self) -> Self {
        Self { most_held: self.most_held.min(CACHED_WORDS.max(self.steps as usize / 2)), ..self }
    }

    pub fn covers(&self, steps: usize) -> bool {
        steps as u64 <= self.steps
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.steps = self.steps.checked_sub(steps as u64).ok_or(OverBudget)?;
        self.spent += steps as u64;
        Ok(())
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spend_products(&mut self, products: usize) -> Result<(), OverBudget> {
        self.spend(products.div_ceil(PRODUCTS_PER_STEP))
    }

    /// Counts memory that stays in use.
    pub fn keep(&mut self, words: usize) -> Result<(), OverBudget> {
        self.kept_words += words;
        if self.kept_words > self.most_kept { Err(OverBudget) } else { Ok(()) }
    }

    /// Refuses a passing structure of this many words.
    pub fn hold(&self, words: usize) -> Result<(), OverBudget> {
        if words > self.most_held { Err(OverBudget) } else { Ok(()) }
    }
}
