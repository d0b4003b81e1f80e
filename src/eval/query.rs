//! What a caller asks of the evaluator.

use crate::engine::Work;

/// How pairings are worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Sample in whichever way should be quickest: from tables, in columns or by dice.
    #[default]
    Auto,
    /// Roll every die.
    Dice,
    /// Solve with no sampling, or fail if that is too much work.
    Exact,
    /// Sample whole turns from tables, wherever they can be built.
    Tables,
    /// Play thousands of fights at once, with no tables of turns.
    Columns,
}

/// What is wanted besides each pairing's shares and means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outputs {
    pub distributions: bool,
    /// What a small sample shows of conditions, a series or a board.
    pub survey: bool,
    /// What each option is worth, and advice on choosing.
    pub tactics: bool,
}

impl Outputs {
    pub const ALL: Self = Self { distributions: true, survey: true, tactics: true };
}

/// A pairing's outcome depends on its program, its two names and this, and never on what was asked before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub engine: Engine,
    /// A pairing is solved if that takes no more than this, and is otherwise left to the engine.
    pub solve_within: Work,
    pub duels: u64,
    pub seed: u64,
    pub outputs: Outputs,
    /// A fight under lookahead is slow, so unless a number of duels is asked for, it gets fewer.
    pub most_under_lookahead: u64,
    /// The size of the first sample, if this is one of a series that extend each other.
    first_look: Option<u64>,
}

/// Each look has this many times the duels of the one before, which halves the noise.
pub(super) const GROWTH: u64 = 4;

impl Query {
    pub const DEFAULT_DUELS: u64 = 1_000_000;
    /// These give a score to within 0.7 points.
    pub const LOOKAHEAD_DUELS: u64 = 20_000;
    /// For `exact`, which may take twice this where it needs the memory too, and for tables that were asked for by name.
    pub(super) const EXACT_LIMIT: Work = Work::millis(1_000);
    /// Nearly every duel that can be solved at all takes less, and a failed attempt costs about what sampling does.
    const USUAL_SOLVE_LIMIT: Work = Work::millis(200);

    /// With no engine named, it solves what it can and samples the rest.
    pub fn new(engine: Option<Engine>, duels: u64, seed: u64) -> Self {
        let solve_within = if engine.is_none() { Self::USUAL_SOLVE_LIMIT } else { Work::default() };
        Self {
            engine: engine.unwrap_or_default(),
            solve_within,
            duels,
            seed,
            outputs: Outputs::default(),
            first_look: None,
            most_under_lookahead: u64::MAX,
        }
    }

    pub fn may_solve(&self) -> bool {
        self.engine == Engine::Exact || self.solve_within > Work::default()
    }

    pub fn without_solving(self) -> Self {
        Self { solve_within: Work::default(), ..self }
    }

    /// A sample of this size, taken all at once.
    pub fn with_duels(self, duels: u64) -> Self {
        Self { duels, first_look: None, ..self }
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn with_outputs(self, outputs: Outputs) -> Self {
        Self { outputs, ..self }
    }

    /// A sample of this size, as the last of a series that starts with `first` duels.
    pub(super) fn look(self, duels: u64, first: u64) -> Self {
        Self { duels, first_look: Some(first), outputs: Outputs::default(), ..self }
    }

    /// Growing samples, from about `first` duels up to this query's. Each extends the one before it.
    pub fn looks(self, first: u64) -> Vec<Self> {
        let mut looks: Vec<Self> =
            std::iter::successors(Some(self.look(self.duels, first)), Self::previous_look).collect();
        looks.reverse();
        looks
    }

    /// A look that would be over half of the next is skipped, since it could decide little more.
    pub(super) fn previous_look(&self) -> Option<Self> {
        let sizes = std::iter::successors(self.first_look, |duels| duels.checked_mul(GROWTH));
        sizes.take_while(|&duels| duels <= self.duels / 2).last().map(|duels| Self { duels, ..*self })
    }
}
