//! Finding one duel to tell.

use super::job::Job;
use crate::diagnostic::{Error, Result, grouped, plural};
use crate::engine::{Replay, ReplayRequest, Work};

use crate::program::Ending;
use crate::report::{views, wording};
use crate::scenario::{Pairing, Scenario};

const MOST_EVENTS: usize = 500_000;
const MOST_WORK: Work = Work::millis(1_000);

impl Job {
    /// A heading, and then the duel's lines. With a `winner`, it searches for a duel that this row wins.
    /// The lines tell its story, or if `is_verbose` every step.
    pub fn replay(&self, names: [&str; 2], winner: Option<&str>, is_verbose: bool) -> Result<(String, Vec<String>)> {
        let (scenario, seed) = (self.scenario(), self.options.seed);
        if scenario.duel.is_none() {
            return Err(Error::new(format!("{} has no duel to replay", scenario.path.display()))
                .hint("`sizeup run` shows its measures"));
        }
        let pairing = self.game.find_pairings(names)?[0];
        let ending = winner.map(|winner| ending_for(winner, scenario, pairing)).transpose()?;
        let request =
            ReplayRequest { seed, ending, events: MOST_EVENTS, work: MOST_WORK, fights: 0, has_scores: is_verbose };
        let replay =
            Replay::find(&self.game, pairing, request)?.map_err(|tries| match winner.filter(|_| tries > 0) {
                Some(winner) => Error::new(format!("{winner} won none of {}", plural(tries as usize, "duel")))
                    .hint("`sizeup run --engine exact` shows whether it ever can"),
                None => Error::new("this duel is too long to replay").hint("lower `max_rounds`"),
            })?;
        let search = winner.map(|_| format!(", found on try {}", grouped(replay.tries))).unwrap_or_default();
        let heading = format!("{}: {} (seed {seed}{search})", scenario.title, scenario.pairing_name(pairing));
        let story = (!is_verbose).then(|| wording::story(&replay, &self.game, pairing)).transpose()?.flatten();
        let lines = match story {
            Some(story) => story.text.lines().map(str::to_owned).collect(),
            None => views::replay::lines(&replay, &self.game, pairing)?,
        };
        Ok((heading, lines))
    }
}

fn ending_for(winner: &str, scenario: &Scenario, pairing: Pairing) -> Result<Ending> {
    let [a, b] = scenario.pairing(pairing).map(|row| row.name.as_str());
    let names = || [a, b, "a", "b"].into_iter();
    let at = names()
        .position(|name| name == winner)
        .or_else(|| names().position(|name| name.to_lowercase() == winner.to_lowercase()));
    at.map(|at| [Ending::Win, Ending::Loss][at % 2]).ok_or_else(|| {
        Error::new(format!("`{winner}` is not in this duel")).hint(format!("the winner is `{a}` or `{b}`"))
    })
}
