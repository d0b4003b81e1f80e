//! The files that a command leaves in a scenario's folder.

use std::io::{self, Write};

use rayon::prelude::*;

use super::files::Contents;
use crate::analysis::ReportData;
use crate::diagnostic::Result;
use crate::report::page::{self, Card, Drawn, RunCharts, SmallTables};
use crate::report::{Document, Request, json, site, views};
use crate::results::{DISTRIBUTIONS, Frame, Listing, Parts, write_parquet};
use crate::scenario::Scenario;

pub struct Bundle<'a> {
    pub command: &'a str,
    /// With a place for its links.
    pub page: String,
    pub files: Vec<(String, Contents<'a>)>,
    /// Only a run has one.
    pub card: Option<Card>,
}

impl<'a> Bundle<'a> {
    pub fn of_run(data: &'a ReportData, request: &Request) -> Result<Self> {
        let (run, charts) = (&data.review.run, RunCharts::new(data)?);
        let small = SmallTables::of(run)?;
        let page = page::report(data, &charts, &small, request)?;
        let mut bundle = Self { command: "run", page, files: Vec::new(), card: Some(Card::new(data, request)) };
        for table in Listing::all_of(run) {
            match small.csv(table) {
                Some(bytes) => bundle.add(table.file(), bytes),
                None => bundle.stream(table.file(), move |out| table.parts(run).write_csv(out)),
            }
        }
        for (name, frame) in run.pooled_tables() {
            bundle.stream(name, move |out| [frame.clone()].write_csv(out));
        }
        bundle.stream("sensitivity.csv", |out| [data.sensitivity.frame(&data.review)].write_csv(out));
        if run.has_duel() {
            bundle.stream("breakdown.csv", |out| {
                [views::breakdown::frame(&data.breakdowns(), run.scenario())].write_csv(out)
            });
        }
        if run.has_distributions() {
            bundle.stream(DISTRIBUTIONS, |out| run.distributions().write_csv(out));
        }
        bundle.stream("results.parquet", |out| write_parquet(Listing::Results.parts(run), out));
        bundle.add_charts(&charts.all().collect::<Vec<_>>())?;
        let page = site::page_of("run");
        let names: Vec<&str> = bundle.files.iter().map(|(name, _)| &**name).chain([&*page]).collect();
        bundle.add("run.json", format!("{:#}\n", json::run(data, request, &names)));
        Ok(bundle)
    }

    /// A study's page, its charts and its tables.
    pub fn of_study(
        command: &'a str,
        document: &Document,
        tables: &'a [(&str, Frame)],
        scenario: Option<&Scenario>,
        overrides: &str,
    ) -> Result<Self> {
        let charts = Drawn::all_in(document)?;
        let mut bundle =
            Self { command, page: page::study(document, &charts, scenario, overrides)?, files: Vec::new(), card: None };
        for (stem, frame) in tables {
            bundle.stream(format!("{stem}.csv"), |out| [frame.clone()].write_csv(out));
            bundle.stream(format!("{stem}.parquet"), |out| write_parquet([frame.clone()], out));
        }
        bundle.add_charts(&charts.iter().collect::<Vec<_>>())?;
        Ok(bundle)
    }

    fn add_charts(&mut self, charts: &[&Drawn]) -> Result<()> {
        charts.par_iter().try_for_each(|chart| chart.png().map(drop))?;
        for chart in charts {
            self.add(format!("{}.svg", chart.stem), chart.svg.as_str());
            self.add(format!("{}.png", chart.stem), chart.png()?);
        }
        Ok(())
    }

    fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), held(contents)));
    }

    fn stream(&mut self, name: impl Into<String>, write: impl Fn(&mut dyn Write) -> io::Result<()> + 'a) {
        self.files.push((name.into(), Box::new(write)));
    }
}

pub(super) fn held(contents: impl Into<Vec<u8>>) -> Contents<'static> {
    let bytes = contents.into();
    Box::new(move |out| out.write_all(&bytes))
}
