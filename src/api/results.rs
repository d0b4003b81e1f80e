//! What the requests give, with each table as a dataframe.

use polars::frame::DataFrame;

use crate::analysis::Review;
use crate::diagnostic::{Error, Result, suggest};
use crate::report::views::gate::{self, Checked};
use crate::report::wording;
use crate::results::{Frame, Listing, texts};
use crate::service;

/// What a run found.
pub struct Results(pub(super) Review);

impl Results {
    /// One row for each pairing, with the columns of `results.csv`.
    pub fn pairings(&self) -> Result<DataFrame> {
        Listing::Results.whole(&self.0.run).into_dataframe()
    }

    /// One row for each measure and pairing, with the columns of `measures.csv`.
    pub fn measures(&self) -> Result<DataFrame> {
        Listing::Measures.whole(&self.0.run).into_dataframe()
    }

    /// One row for each option and pairing, with the columns of `choices.csv`. It is empty unless the results come
    /// from `Scenario::run_with_choices`.
    pub fn choices(&self) -> Result<DataFrame> {
        Listing::Choices.whole(&self.0.run).into_dataframe()
    }

    /// One row for each fight of each series, with the columns of `fights.csv`.
    pub fn fights(&self) -> Result<DataFrame> {
        Listing::Fights.whole(&self.0.run).into_dataframe()
    }

    /// One row for each finding, worst first, with the columns `kind`, `headline` and `detail`.
    pub fn findings(&self) -> Result<DataFrame> {
        let (review, findings) = (&self.0, || self.0.findings.iter());
        let columns = vec![
            texts("kind", findings().map(|finding| finding.fact.kind().name())),
            texts("headline", findings().map(|finding| wording::headline(finding, review.run.scenario()))),
            texts("detail", findings().map(|finding| wording::detail(finding, review))),
        ];
        Frame(columns).into_dataframe()
    }

    /// One row for each target, with the columns `name`, `status` and `detail`.
    pub fn targets(&self) -> Result<DataFrame> {
        let targets = || self.0.targets.iter();
        let columns = vec![
            texts("name", targets().map(|target| &target.resolved.name)),
            texts("status", targets().map(|target| target.status().name())),
            texts("detail", targets().map(|target| wording::summary(target, self.0.run.scenario()))),
        ];
        Frame(columns).into_dataframe()
    }
}

/// The gate's verdict on one scenario.
pub struct Check(pub(super) Checked);

impl Check {
    /// Whether `sizeup check` would exit with 0.
    pub fn passed(&self) -> bool {
        self.0.status() == 0
    }

    /// One row for each target, with the columns `name` and `status`.
    pub fn targets(&self) -> Result<DataFrame> {
        let targets = || self.0.verdict.iter().flat_map(|verdict| &verdict.targets);
        let names = texts("name", targets().map(|target| &target.resolved.name));
        Frame(vec![names, texts("status", targets().map(|target| target.status().name()))]).into_dataframe()
    }

    /// One row for each score that moved, with the columns of `compare.csv`.
    pub fn moved(&self) -> Result<DataFrame> {
        gate::frame(std::slice::from_ref(&self.0)).into_dataframe()
    }
}

/// The result of `explain`, `sweep`, `tune` or `worth`.
pub struct Study(pub(super) service::Study);

impl Study {
    /// The table that the command writes as `NAME.csv`, such as `"causes"` or `"sweep"`.
    pub fn table(&self, name: &str) -> Result<DataFrame> {
        let tables = &self.0.tables;
        let unknown = || {
            Error::new(format!("this study has no table `{name}`"))
                .hint(suggest(name, tables.iter().map(|table| table.0)))
        };
        tables.iter().find(|(stem, _)| *stem == name).ok_or_else(unknown)?.1.clone().into_dataframe()
    }

    /// What the command prints.
    pub fn text(&self) -> String {
        anstream::adapter::strip_str(&self.0.document.for_terminal()).to_string()
    }
}
