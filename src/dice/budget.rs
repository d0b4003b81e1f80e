//! Work is counted in steps and not in seconds, so every machine makes the same choices.

#[derive(Debug)]
pub struct Budget {
    /// One step is about one hash-map insertion.
    steps: u64,
    /// Of 8 bytes, held until the pairing is done.
    kept_words: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct OverBudget;

/// Multiply-adds over a slice run in vector registers, and are this much cheaper than a step.
const PRODUCTS_PER_STEP: usize = 64;

/// The most words in any one distribution, and in all that is kept.
const MOST_WORDS: usize = 8_000_000;

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { steps, kept_words: 0 }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.steps = self.steps.checked_sub(steps as u64).ok_or(OverBudget)?;
        Ok(())
    }

    pub fn spend_products(&mut self, products: usize) -> Result<(), OverBudget> {
        self.spend(products.div_ceil(PRODUCTS_PER_STEP))
    }

    /// Counts memory that stays in use.
    pub fn keep(&mut self, words: usize) -> Result<(), OverBudget> {
        self.kept_words += words;
        Self::hold(self.kept_words)
    }

    /// Refuses a passing structure of this many words.
    pub fn hold(words: usize) -> Result<(), OverBudget> {
        if words > MOST_WORDS { Err(OverBudget) } else { Ok(()) }
    }
}
