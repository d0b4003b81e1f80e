//! The requests.

use std::path::Path;

use polars::frame::DataFrame;

use super::options::{Gate, Options};
use super::results::{Check, Results, Study};
use crate::analysis::TOLERANCE;
use crate::analysis::sensitivity::SensitivityLevel;
use crate::diagnostic::{Error, Result};
use crate::eval::{Odds, thread_pool};
use crate::report::views;
use crate::report::views::gate::Checked;
use crate::scenario::{self, PlayPolicy};
use crate::service::{self, Detail, Job, Service, TuneRequest, WorthRequest};

/// A scenario that has been read and checked.
///
/// It shares a bounded cache with the scenarios that are made from it, so a pairing that an override leaves alone is
/// not evaluated again.
#[derive(Clone)]
pub struct Scenario(Job);

impl Scenario {
    /// Reads a scenario file, with its roster and any files that it extends.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Service::default().open(scenario::Scenario::load(path.as_ref())?, service::Options::default()).map(Self)
    }

    /// The scenario with a param or a roster cell overridden, as by `--set`: `"Large.dodge=-1"`.
    pub fn set(&self, assignment: &str) -> Result<Self> {
        self.changed(service::Options { set: vec![assignment.to_owned()], ..Default::default() })
    }

    /// The scenario without a rule, a move or an option, as by `--off`.
    pub fn off(&self, name: &str) -> Result<Self> {
        self.changed(service::Options { off: vec![name.to_owned()], ..Default::default() })
    }

    /// The scenario with another way of playing, as by `--play`: `"habit"`, or `"best,random"`.
    pub fn play(&self, policies: &str) -> Result<Self> {
        self.changed(service::Options {
            play: Some(PlayPolicy::parse(policies).map_err(Error::new)?),
            ..Default::default()
        })
    }

    /// Works out every pairing.
    pub fn run(&self, options: &Options) -> Result<Results> {
        self.request(options, |job| job.run(Detail::Values)).map(Results)
    }

    /// The same, and also what each option is worth. That takes further fights.
    pub fn run_with_choices(&self, options: &Options) -> Result<Results> {
        self.request(options, |job| job.run(Detail::Full)).map(Results)
    }

    /// The text that `sizeup baseline` would write to `NAME.baseline.csv`.
    pub fn baseline(&self, options: &Options) -> Result<String> {
        self.request(options, |job| Ok(job.baseline(TOLERANCE)?.0))
    }

    /// Checks the targets, and the baseline beside the scenario's file if there is one.
    pub fn check(&self, gate: Gate, options: &Options) -> Result<Check> {
        let verdict = Ok(self.request(options, |job| job.check(gate.0))?);
        Ok(Check(Checked {
            name: self.0.scenario().name.clone(),
            verdict,
            accept: String::new(),
            comparison: None,
            warnings: self.0.warning_sentences(),
        }))
    }

    /// Ranks the causes of imbalance, in the tables `explain` and `causes`.
    pub fn explain(&self, options: &Options) -> Result<Study> {
        self.request(options, |job| job.explain(None, None, SensitivityLevel::Quick)).map(Study)
    }

    /// Varies one knob or two, each as `--vary` takes it. The table is `sweep`.
    pub fn sweep(&self, vary: &[&str], options: &Options) -> Result<Study> {
        self.request(options, |job| job.sweep(&owned(vary), None)).map(Study)
    }

    /// Finds the least change of these knobs that meets the targets. The table is `tune`.
    pub fn tune(&self, vary: &[&str], options: &Options) -> Result<Study> {
        self.request(options, |job| {
            Ok(Study(job.tune(&TuneRequest { vary: owned(vary), ..TuneRequest::default() })?.0))
        })
    }

    /// How many of each row equal one of each other, in the tables `worth`, `costs` and `armies`.
    pub fn worth(&self, options: &Options) -> Result<Study> {
        self.request(options, |job| job.worth(&WorthRequest::default())).map(Study)
    }

    fn changed(&self, options: service::Options) -> Result<Self> {
        self.0.service().open(self.0.scenario().clone(), options).map(Self)
    }

    fn request<T: Send>(&self, options: &Options, work: impl FnOnce(&Job) -> Result<T> + Send) -> Result<T> {
        let (mut job, &Options { engine, duels, seed, threads }) = (self.0.clone(), options);
        job.options = service::Options { engine, duels, seed, ..job.options };
        thread_pool(threads)?.install(|| work(&job))
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// The exact distribution of an expression, with the columns `value`, `chance` and `at_least`.
///
/// ```
/// let two_dice = sizeup::odds("2d6")?;
/// assert_eq!(two_dice.height(), 11);
/// # Ok::<(), sizeup::Error>(())
/// ```
pub fn odds(expression: &str) -> Result<DataFrame> {
    let odds = stacker::maybe_grow(1 << 20, 16 << 20, || Odds::of(expression))?;
    views::odds::frame(&[odds]).into_dataframe()
}
