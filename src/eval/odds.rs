//! The exact distribution of a script on its own.

use super::query::Query;
use crate::diagnostic::{Error, Result, Text, one_line};
use crate::engine::{Progress, Sampling, Summary, dice};
use crate::model::{Transitions, Unsolved};
use crate::ordering::Order;
use crate::program::Unit;
use crate::rules::Game;
use crate::scenario::Scenario;

pub struct Odds {
    pub expression: String,
    pub unit: Unit,
    /// Lowest first.
    pub values: Vec<Possibility>,
    pub summary: Summary,
    /// A bound on the chance of the explosions too long to be followed.
    pub cut: f64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Possibility {
    /// To be read in the unit.
    pub answer: i64,
    pub chance: f64,
    pub at_least: f64,
}

impl Odds {
    pub fn of(expression: &str) -> Result<Self> {
        Self::within(&Scenario::default(), expression, &Progress::default())
    }

    /// The expression can read the scenario's params.
    pub fn within(scenario: &Scenario, expression: &str, progress: &Progress) -> Result<Self> {
        let text = Text::standalone("expression", expression);
        let (program, warnings) = Game::standalone(&text, scenario)?;
        let sampling = Sampling::new(1, 0, [""; 2], progress);
        dice::pilot(&program, sampling).map_err(|error| program.error(&error))?;
        let table = Transitions::new(&program, sampling.budget(Query::EXACT_LIMIT).enlarged())
            .fresh_answers(&program.measures[0])
            .map_err(|unsolved| match unsolved {
                Unsolved::RuntimeError(error) => program.error(&error),
                Unsolved::TooLarge(what) => text
                    .span
                    .error("this is too large to solve exactly")
                    .note(format!("past the budget: {what}"))
                    .hint("use fewer dice, faces or steps, or make it a measure, which can be sampled"),
                Unsolved::TooManyValues(_) | Unsolved::HasBoard | Unsolved::IsLookahead | Unsolved::Cancelled => {
                    unreachable!("nothing is sampled")
                }
            })?;
        let mut chances: Vec<(i64, f64)> = table.rows.iter().map(|(row, chance)| (row[0], *chance)).collect();
        let unit = program.measures[0].unit;
        chances.order_by(|one, other| unit.read(one.0).total_cmp(&unit.read(other.0)).then(one.0.cmp(&other.0)));
        // Summed from the top, so that the far tail keeps its digits.
        let mut at_least = 0.0;
        let from_top = chances.iter().rev().map(|&(answer, chance)| {
            at_least += chance;
            Possibility { answer, chance, at_least: f64::min(at_least, 1.0) }
        });
        let mut values: Vec<_> = from_top.collect();
        values.reverse();
        values[0].at_least = 1.0;
        Ok(Self {
            expression: one_line(expression),
            unit,
            values,
            summary: Summary::new(chances.into_iter(), unit, 0, false),
            cut: table.cut,
            warnings: warnings.iter().map(Error::as_warning).collect(),
        })
    }

    /// The lowest answer that this share of rolls does not exceed.
    pub fn percentile(&self, share: f64) -> i64 {
        let reached = self.values.iter().find(|value| 1.0 - value.at_least + value.chance >= share - 1e-12);
        reached.or(self.values.last()).map_or(0, |value| value.answer)
    }
}
