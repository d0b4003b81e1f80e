//! Testing a run's findings, for about as long again as the run took.

use std::sync::Arc;

use super::cause::Cause;
use super::guess::Guess;
use super::reruns::{Reruns, spread};
use super::trials::{Footing, Trials};
use crate::balance::findings::{Fact, Finding, Statement};
use crate::balance::imbalance::Imbalance;
use crate::balance::vary::lean;
use crate::balance::{Judged, Reach, Review, Standing, TOLERANCE};
use crate::diagnostic::Result;
use crate::engine::{Method, Progress, Settings, Solver, Work};
use crate::rules::Game;
use crate::scenario::Pairing;

/// Even the quickest run may spend this much, which nobody will notice.
const LEAST_WORK: Work = Work::millis(600);
/// The search for the cause gets this much of the allowance again.
const CAUSE_SHARE: f64 = 0.5;
/// An imbalance is a mean, which so many pairings tell well enough.
const MOST_FOR_CAUSE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    None,
    Quick,
    Full,
}

pub struct Trust {
    pub scrutiny: Scrutiny,
    pub trials: Trials,
    /// `None` if there is no imbalance to explain.
    pub cause: Option<Cause>,
}

impl Trust {
    pub fn new(review: &Review, scrutiny: Scrutiny, progress: &Progress) -> Result<Self> {
        let run = &review.run;
        let has_statements = !review.findings.is_empty() || !review.targets.is_empty();
        let guesses = if has_statements { Guess::all(run.scenario()) } else { Vec::new() };
        let is_uneven = run.has_duel() && !review.findings.is_empty() && Imbalance::of(run).value > TOLERANCE;
        let mut trust = Self { scrutiny, trials: Trials::none_of(&guesses), cause: is_uneven.then(Cause::default) };
        if scrutiny == Scrutiny::None || (guesses.is_empty() && !is_uneven) {
            return Ok(trust);
        }
        let game = if run.has_duel() { lean(&run.game)? } else { Arc::clone(&run.game) };
        let settings = Settings { method: Method::ExactWherePossible, ..run.settings }.for_variants();
        let solver = Solver::new(settings, Arc::default());
        let (inquiry, allowance) = (Inquiry { review, game, scrutiny }, run.work().max(LEAST_WORK));

        let has_choices = review.findings.iter().any(|finding| finding.fact.is_about_choices());
        let for_guesses = if has_choices { solver.clone().for_report() } else { solver.clone() };
        if let Some(mut reruns) =
            inquiry.reruns(inquiry.game.pairings.clone(), guesses.len(), allowance, for_guesses)?
        {
            progress.expect(guesses.len() as u64);
            let control = reruns.fight(None)?;
            trust.trials = Trials::new(&mut reruns, &control, guesses, Review::statements_of, progress)?;
        }
        if is_uneven {
            let pairings = spread(&Reach::usual(&inquiry.game).pairings(&inquiry.game)?, MOST_FOR_CAUSE);
            let suspects = Cause::suspects(&inquiry.game, &pairings);
            if let Some(mut reruns) = inquiry.reruns(pairings, suspects.len(), allowance.times(CAUSE_SHARE), solver)? {
                progress.expect(suspects.len() as u64);
                trust.cause = Some(Cause::seek(&mut reruns, &suspects, progress)?);
            }
        }
        Ok(trust)
    }

    /// Those that hold come first, and then the worst.
    pub fn findings<'r>(&self, review: &'r Review) -> Vec<(&'r Finding, Footing)> {
        let marked = |finding: &'r Finding| (finding, self.trials.footing(&finding.statements()));
        let mut findings: Vec<(&Finding, Footing)> = review.findings.iter().map(marked).collect();
        findings.sort_by_key(|(_, footing)| !matches!(footing, Footing::Holds));
        findings
    }

    /// A target that is missed is a finding, and has its footing there.
    pub fn of_met(&self, target: &Judged) -> Option<Footing> {
        let is_told = target.standing() == Standing::Met && self.trials.has_guesses();
        is_told.then(|| self.trials.footing(&[Statement::target_is_met(&target.resolved.name)]))
    }
}

struct Inquiry<'r> {
    review: &'r Review,
    game: Arc<Game>,
    scrutiny: Scrutiny,
}

impl Inquiry<'_> {
    /// `None` if there is no variant to fight, or no time for them.
    fn reruns(
        &self,
        pairings: Vec<Pairing>,
        variants: usize,
        allowance: Work,
        solver: Solver,
    ) -> Result<Option<Reruns>> {
        let mut reruns = Reruns::unlimited(&self.game, pairings, solver);
        if variants == 0 || self.scrutiny == Scrutiny::Full {
            return Ok((variants > 0).then_some(reruns));
        }
        let (run, findings) = (&self.review.run, &self.review.findings);
        let tells_sides_apart = |fact: &Fact| matches!(fact, Fact::SideEdge { .. }) || fact.is_about_choices();
        if run.has_duel() && run.scenario().is_shared() && !findings.iter().any(|found| tells_sides_apart(&found.fact))
        {
            reruns.halve()?;
        }
        Ok(reruns.fit(1 + variants, allowance, run).then_some(reruns))
    }
}
