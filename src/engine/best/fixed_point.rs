//! Finding where a rising function gives back its own argument, by the secant method.
//!
//! Each search starts from where the last one ended, since one component of a fight is much like the next.

#[derive(Clone, Copy)]
pub struct FixedPoint {
    widest: [f64; 2],
    /// The answer lies between these.
    bounds: [f64; 2],
    guess: f64,
    /// The guess before it in this search, and how far the function moved that.
    earlier: Option<(f64, f64)>,
    /// How much further a guess should go than the function moves it.
    gain: f64,
}

impl FixedPoint {
    pub fn within(widest: [f64; 2]) -> Self {
        Self { widest, bounds: widest, guess: widest[0], earlier: None, gain: 1.0 }
    }

    pub fn first_guess(&mut self) -> f64 {
        (self.bounds, self.earlier) = (self.widest, None);
        self.guess
    }

    /// Given the function's result for the last guess. The bounds close in at least as fast as repeating the function would.
    pub fn next_guess(&mut self, result: f64) -> f64 {
        let moved = result - self.guess;
        self.bounds[usize::from(moved < 0.0)] = result;
        if let Some((earlier, moved_then)) = self.earlier.replace((self.guess, moved)) {
            let gain = (self.guess - earlier) / (moved_then - moved);
            self.gain = if gain.is_finite() { gain.max(1.0) } else { 1.0 };
        }
        self.guess = (self.guess + self.gain * moved).min(self.bounds[1]).max(self.bounds[0]);
        self.guess
    }
}
