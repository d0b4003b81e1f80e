//! `sizeup check`.

use std::path::PathBuf;

use super::flags::{Format, Judging, Printing, Solving};
use super::search::Scenarios;
use super::{input, output, progress, study};
use crate::analysis::gate::{Baseline, Gate};
use crate::diagnostic::{Error, Result};
use crate::ordering::Order;
use crate::report::views::gate::{self, Checked, GateReport};
use crate::report::{Document, json, junit, markdown};
use crate::service::output::{Namer, check_not_input, is_stream, write_sealed};
use crate::service::{Job, Study};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scenarios: Scenarios,
    /// Fail on a known miss too
    #[arg(long)]
    strict: bool,
    /// For CI: fail too on a missing baseline, and on sizes, measures or targets that it lacks
    #[arg(long)]
    locked: bool,
    /// Fight even the pairings whose rules are as the baseline recorded them
    #[arg(long)]
    refight: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    solving: Solving,
    /// Also write each verdict as a page, DIR/NAME/check.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let (paths, options) = (self.scenarios.files()?, self.solving.options());
        let mut inputs: Vec<PathBuf> = paths.iter().flat_map(|path| [path.clone(), Baseline::path_for(path)]).collect();
        check_files(&self.judging, &inputs)?;
        let gate = Gate {
            strict: self.strict,
            locked: self.locked,
            refights: self.refight,
            ..Gate::new(self.judging.tolerance)
        };
        let (mut all, mut namer) = (Vec::new(), Namer::default());
        for path in &paths {
            let job = input::job(path, options.clone());
            inputs.extend(job.iter().flat_map(|job| job.scenario().files.clone()));
            let warnings = job.iter().flat_map(Job::warning_sentences).collect();
            let verdict = job
                .and_then(|job| progress::shown(&job.scenario().name, &job, |job| job.check(gate)))
                .inspect_err(output::error);
            let checked = Checked {
                name: namer.name(path, None),
                verdict,
                accept: options.command("baseline", path),
                comparison: None,
                warnings,
            };
            if let Some(out) = &self.out {
                let scenario = checked.verdict.as_ref().ok().map(|verdict| verdict.run.scenario());
                let study = Study::new("check", checked.for_page(), Vec::new());
                output::page(&study::write(&study, path, scenario, &options, out)?, false);
            }
            all.push(checked);
        }
        let orphans = self.scenarios.orphans()?.iter().map(|path| path.display().to_string()).collect();
        let report = GateReport { checked: all, orphans };
        show(&report, &report.headline(), &self.judging, self.printing.format, &inputs)?;
        Ok(report.status())
    }
}

/// Finds out before any work whether the files that CI asked for may be written.
pub fn check_files(Judging { junit, markdown, .. }: &Judging, inputs: &[PathBuf]) -> Result<()> {
    if let Some(path) = junit.as_ref().filter(|path| junit == markdown && !is_stream(path)) {
        return Err(
            Error::new(format!("--junit and --markdown both name {}", path.display())).hint("give each its own file")
        );
    }
    junit.iter().chain(markdown).try_for_each(|path| check_not_input(path, inputs))
}

/// Prints the verdicts, and writes the files that CI asked for.
pub fn show(report: &GateReport, headline: &str, judging: &Judging, format: Format, inputs: &[PathBuf]) -> Result<()> {
    let all = &report.checked;
    match format {
        Format::Table => {
            let documents = all.iter().map(|checked| checked.document(false)).chain(report.orphans_document());
            let mut texts: Vec<String> = documents.map(|document| document.for_terminal()).collect();
            texts.extend((texts.len() > 1).then(|| format!("{headline}.\n")));
            output::text(&texts.join("\n"))?;
        }
        Format::Csv => {
            report.orphans_document().inspect(|orphans| output::note(&orphans.for_terminal()));
            output::frames(format, [gate::frame(all)])?;
        }
        Format::Json => output::json(&json::gate(report))?,
    }
    if let Some(path) = &judging.junit {
        write_sealed(path, &junit::xml(report), inputs, output::note)?;
    }
    if let Some(path) = &judging.markdown {
        let mut worst_first: Vec<&Checked> = all.iter().collect();
        worst_first.highest_first(|checked| checked.badness());
        let mut documents: Vec<Document> = worst_first.iter().map(|checked| checked.document(true)).collect();
        let failed = all.iter().filter(|checked| checked.status() > 0).count();
        documents.splice(failed..failed, report.orphans_document());
        write_sealed(path, &markdown::comment(headline, &documents), inputs, output::note)?;
    }
    Ok(())
}
