//! The exact distribution of a script on its own.

use super::chunks::Sampling;
use super::interpret;
use super::outcome::Summary;
use super::plan::EXACT_STEPS;
use super::progress::Progress;
use crate::diagnostic::{Result, Text, one_line};
use crate::dice::Budget;
use crate::model::{Transitions, Unsolved};
use crate::rules::Game;

pub struct Odds {
    pub expression: String,
    /// Its values are then 0 for false and 1 for true.
    pub is_condition: bool,
    /// Each value, lowest first, with its chance and the chance of reaching it.
    pub values: Vec<(i64, f64, f64)>,
    pub summary: Summary,
    /// A bound on the chance of the explosions too long to be followed.
    pub cut: f64,
    pub warnings: Vec<String>,
}

impl Odds {
    pub fn of(expression: &str) -> Result<Self> {
        let text = Text::standalone("expression", expression);
        let (program, warnings) = Game::standalone(&text)?;
        let progress = Progress::default();
        interpret::scout(&program, Sampling::new(1, 0, [""; 2], &progress)).map_err(|fault| program.error(&fault))?;
        let table = Transitions::new(&program, Budget::new(EXACT_STEPS).enlarged())
            .fresh_answers(&program.measures[0])
            .map_err(|unsolved| match unsolved {
                Unsolved::Fault(fault) => program.error(&fault),
                Unsolved::TooLarge(what) => text
                    .span
                    .error("this is too large to solve exactly")
                    .note(format!("past the budget: {what}"))
                    .hint("use fewer dice, faces or steps, or make it a measure, which can be sampled"),
                Unsolved::TooManyValues(_) => unreachable!("nothing is sampled"),
            })?;
        let mut chances: Vec<(i64, f64)> = table.rows.iter().map(|(row, chance)| (row[0], *chance)).collect();
        chances.sort_unstable_by_key(|(value, _)| *value);
        // Summed from the top, so that the far tail keeps its digits.
        let mut at_least = 0.0;
        let from_top = chances.iter().rev().map(|&(value, chance)| {
            at_least += chance;
            (value, chance, f64::min(at_least, 1.0))
        });
        let mut values: Vec<_> = from_top.collect();
        values.reverse();
        values[0].2 = 1.0;
        Ok(Self {
            expression: one_line(expression),
            is_condition: program.measures[0].is_chance,
            values,
            summary: Summary::new(chances, 0, false),
            cut: table.cut,
            warnings,
        })
    }

    /// The lowest value that this share of rolls does not exceed.
    pub fn percentile(&self, share: f64) -> i64 {
        let reached = self.values.iter().find(|(_, chance, at_least)| 1.0 - at_least + chance >= share - 1e-12);
        reached.map_or(self.summary.most, |(value, ..)| *value)
    }
}
