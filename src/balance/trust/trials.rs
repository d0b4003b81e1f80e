//! Whether what is said of a game is still so under each guess.
//!
//! A variant may be fought with fewer duels than the run was, and noise must not pass for the effect of a guess. So a
//! statement *stands* in a variant only if it clears the noise there, and *falls* only if the figures do not show it even
//! when taken at face value. It must stand in the game itself too, when that is fought in the same way.

use indexmap::IndexSet;

use super::guess::Guess;
use super::reruns::Reruns;
use crate::balance::findings::Statement;
use crate::diagnostic::Result;
use crate::engine::Progress;
use crate::results::Run;

pub enum Footing {
    /// At every value that the assumed params were given.
    Holds,
    Rests(Box<Reliance>),
    /// Not every value was tried.
    Untested,
    /// Noise hides whether it holds at some value.
    Unsettled,
}

pub struct Reliance {
    /// The nearest at which it falls.
    pub guess: Guess,
    /// What is so there.
    pub instead: String,
    /// The other params that can make it fall.
    pub others: Vec<String>,
}

/// What can be said of one run.
#[derive(Default)]
struct Said {
    surely: Vec<Statement>,
    at_face_value: Vec<Statement>,
}

type Statements = fn(Run) -> Result<Vec<Statement>>;

impl Said {
    fn of(run: Run, statements: Statements) -> Result<Self> {
        let at_face_value = if run.is_exact() { Vec::new() } else { statements(run.at_face_value())? };
        Ok(Self { surely: statements(run)?, at_face_value })
    }

    fn all(&self) -> impl Iterator<Item = &Statement> {
        self.surely.iter().chain(&self.at_face_value)
    }

    fn upholds(&self, statement: &Statement) -> bool {
        self.surely.iter().any(|said| said.claim == statement.claim)
    }

    fn allows(&self, statement: &Statement) -> bool {
        self.all().any(|said| said.claim == statement.claim)
    }
}

#[derive(Default)]
pub struct Trials {
    control: Said,
    tried: Vec<(Guess, Said)>,
    /// Those with which the rules fail.
    pub failed: Vec<Guess>,
    /// Those for which there was no time.
    pub left: usize,
}

impl Trials {
    /// `control` is the game itself, as the reruns fight it.
    pub fn new(
        reruns: &mut Reruns,
        control: &Run,
        guesses: Vec<Guess>,
        statements: Statements,
        progress: &Progress,
    ) -> Result<Self> {
        let mut trials = Self { control: Said::of(control.clone(), statements)?, ..Self::none_of(&guesses) };
        for guess in guesses {
            if !reruns.has_allowance() {
                break;
            }
            match reruns.fight(Some(&guess.edit())).and_then(|run| Said::of(run, statements)) {
                Ok(said) => trials.tried.push((guess, said)),
                Err(_) => trials.failed.push(guess),
            }
            trials.left -= 1;
            progress.advance(1);
        }
        Ok(trials)
    }

    pub fn none_of(guesses: &[Guess]) -> Self {
        Self { left: guesses.len(), ..Self::default() }
    }

    pub fn tried(&self) -> usize {
        self.tried.len()
    }

    /// Whether the scenario has any assumed param that can be moved.
    pub fn has_guesses(&self) -> bool {
        self.tried() + self.failed.len() + self.left > 0
    }

    /// Of something that says all these things.
    pub fn footing(&self, statements: &[Statement]) -> Footing {
        let stands = |said: &Said| statements.iter().all(|statement| said.upholds(statement));
        match self.reliance(statements) {
            Some(reliance) => Footing::Rests(Box::new(reliance)),
            None if !self.has_guesses() => Footing::Holds,
            None if self.left > 0 || self.tried.is_empty() => Footing::Untested,
            None if self.tried.iter().all(|(_, said)| stands(said)) => Footing::Holds,
            None => Footing::Unsettled,
        }
    }

    fn reliance(&self, statements: &[Statement]) -> Option<Reliance> {
        let upheld = || statements.iter().filter(|statement| self.control.upholds(statement));
        let nearest_first = self.tried.iter().rev();
        let mut falls = nearest_first
            .filter_map(|(guess, said)| Some((guess, said, upheld().find(|statement| !said.allows(statement))?)));
        let (guess, said, fallen) = falls.next()?;
        let successor = said.all().find(|other| other.topic == fallen.topic && !self.control.allows(other));
        let others: IndexSet<&String> = falls.map(|(other, ..)| &other.param).collect();
        Some(Reliance {
            guess: guess.clone(),
            instead: successor.map_or(&fallen.denial, |successor| &successor.claim).clone(),
            others: others.into_iter().filter(|other| **other != guess.param).cloned().collect(),
        })
    }
}
