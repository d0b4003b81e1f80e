//! `explain`, `fit`, `sweep`, `tune` and `worth`. Each gives a document to read and tables of its data.

use super::job::{Job, Service};
use super::options::Options;
use super::runs::Detail;
use crate::analysis::assumptions::Assumptions;
use crate::analysis::explain::Explanation;
use crate::analysis::fit::{Fit, NextPlaytest};
use crate::analysis::sensitivity::{Sensitivity, SensitivityLevel};
use crate::analysis::sweep::Sweep;
use crate::analysis::tune::{SearchOptions, Tuning};
use crate::analysis::worth::{self, FairCosts, KnobSearch, Pricing, WorthStudy};
use crate::analysis::{PairingScope, Vary};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::report::{Document, views};
use crate::results::Frame;
use crate::scenario::{Playtest, Scenario};

/// Unless the options ask for more. `explain` takes means over many pairings, and this tells a worth to half a percent.
const MOST_STUDY_DUELS: u64 = 100_000;

pub struct Study {
    pub command: &'static str,
    pub document: Document,
    /// Each with the stem of its files. The main one comes first.
    pub tables: Vec<(&'static str, Frame)>,
    /// What the document says and the tables do not, for a reader who is given only a table.
    pub remarks: Vec<String>,
}

#[derive(Default)]
pub struct TuneRequest {
    /// As `--vary` takes them. With none, the knobs are the params that have a range and are not assumed.
    pub vary: Vec<String>,
    pub search: SearchOptions,
}

#[derive(Default)]
pub struct WorthRequest<'a> {
    /// With none, every pairing is weighed.
    pub names: Option<[&'a str; 2]>,
    /// In a scenario with teams, whether to weigh the rosters' rows instead.
    pub of_rows: bool,
    pub pricing: Pricing<'a>,
    /// A knob to search in place of the numbers, and the value to reach.
    pub until: Option<[&'a str; 2]>,
}

impl Study {
    pub fn new(command: &'static str, document: Document, tables: Vec<(&'static str, Frame)>) -> Self {
        Self { command, document, tables, remarks: Vec::new() }
    }

    fn with_skipped(mut self, skipped: &[(String, Error)]) -> Self {
        self.remarks.extend(
            skipped.iter().take(10).map(|(values, error)| format!("warning: skipped {values}: {}", error.brief())),
        );
        self
    }
}

impl Service {
    /// Opens the scenario without its teams, if the request is about rows.
    pub fn open_for_worth(&self, scenario: Scenario, options: Options, request: &WorthRequest<'_>) -> Result<Job> {
        let scenario = scenario.without_series();
        let rows = Scenario { teams: None, rivals: None, pairs: None, targets: Vec::new(), ..scenario.clone() };
        let names_rows = request
            .names
            .is_some_and(|names| scenario.find_pairing(names).is_err() && rows.find_pairing(names).is_ok());
        self.open(if scenario.has_teams() && (request.of_rows || names_rows) { rows } else { scenario }, options)
    }
}

impl Job {
    /// Of the pairing with these names, or of the whole game.
    pub fn explain(
        &self,
        names: Option<[&str; 2]>,
        scope: Option<PairingScope>,
        level: SensitivityLevel,
    ) -> Result<Study> {
        let asked = names.map(|names| self.game.find_pairings(names)).transpose()?;
        let evaluator = self.evaluator(None, MOST_STUDY_DUELS)?;
        let mut explanation = Explanation::new(&self.game, asked.as_deref(), self.scope(scope), &evaluator)?;
        match asked {
            _ if level == SensitivityLevel::None || Assumptions::written(self.scenario()).is_empty() => {}
            Some(_) => explanation.add_winners(level, &evaluator)?,
            None => {
                let review = self.run(Detail::Full)?;
                explanation.add_findings(
                    &review,
                    Sensitivity::with_no_cause(&review, level, &self.evaluator(None, limits::DUELS)?)?.0,
                );
            }
        }
        let tables = vec![("explain", explanation.frame()), ("causes", explanation.causes_frame())];
        Ok(Study::new("explain", views::explain::document(&explanation, asked.is_some()), tables))
    }

    pub fn sweep(&self, vary: &[String], scope: Option<PairingScope>) -> Result<Study> {
        let sweep = Sweep::new(
            &self.game,
            Vary::all(vary, &self.game)?,
            self.scope(scope),
            &self.evaluator(None, limits::DUELS)?,
        )?;
        Ok(Study::new("sweep", views::sweep::document(&sweep), sweep.frames()).with_skipped(&sweep.skipped))
    }

    pub fn tune(&self, TuneRequest { vary, search }: &TuneRequest) -> Result<(Study, Tuning)> {
        let varied = if vary.is_empty() { Vary::unassumed(&self.game)? } else { Vary::all(vary, &self.game)? };
        let tuning = Tuning::new(&self.game, &varied, search, &self.evaluator(None, limits::DUELS)?)?;
        let mut study = Study::new("tune", views::tune::document(&tuning), vec![("tune", tuning.frame())])
            .with_skipped(&tuning.skipped);
        study.remarks.extend_from_slice(&tuning.conflicts);
        Ok((study, tuning))
    }

    pub fn fit(&self, playtests: &[Playtest]) -> Result<(Study, Fit)> {
        let evaluator = self.evaluator(None, MOST_STUDY_DUELS)?;
        let fit = Fit::new(&self.game, playtests, &Assumptions::of(&self.game, &evaluator)?, None, &evaluator)?;
        let next = NextPlaytest::find(&self.game, &fit, &evaluator)?;
        let mut study =
            Study::new("fit", views::fit::document(&fit, next.as_ref(), self.scenario()), vec![("fit", fit.frame())]);
        study.remarks.extend(views::fit::doubts(&fit));
        Ok((study, fit))
    }

    /// The job comes from [`Service::open_for_worth`].
    pub fn worth(&self, request: &WorthRequest<'_>) -> Result<Study> {
        let (game, scenario, evaluator) = (&self.game, self.scenario(), self.evaluator(None, MOST_STUDY_DUELS)?);
        let pairings = request.names.map_or_else(|| Ok(game.pairings.clone()), |names| game.find_pairings(names))?;
        if let Some([vary, until]) = request.until {
            let search = KnobSearch::parse(vary, until, game)?;
            let reached = search.run(game, &pairings, &evaluator)?;
            let values: Vec<_> = reached.iter().map(|reached| (reached.pairing, reached.at)).collect();
            let document = views::until::document(&search, &reached, scenario);
            return Ok(Study::new("worth", document, vec![("worth", worth::frame(scenario, &values))]));
        }
        let study = WorthStudy::new(game, &pairings, request.pricing, &evaluator)?;
        let tables = vec![
            ("worth", worth::frame(scenario, &study.worths)),
            ("costs", FairCosts::frame(&study.costs, scenario)),
            ("armies", FairCosts::battles_frame(&study.costs, scenario)),
        ];
        Ok(Study::new("worth", views::worth::document(&study, &evaluator.query), tables))
    }

    fn scope(&self, asked: Option<PairingScope>) -> PairingScope {
        asked.unwrap_or_else(|| PairingScope::usual(&self.game))
    }
}
