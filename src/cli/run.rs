//! `sizeup run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flags::{Format, Printing, SensitivityFlag, Solving, Writing};
use super::search::Scenarios;
use super::{input, output, progress, slowness};
use crate::analysis::sensitivity::SensitivityLevel;
use crate::analysis::{ReportData, Review};
use crate::diagnostic::Result;
use crate::report::views;
use crate::results::{Listing, Run};
use crate::service::output::bundle::Bundle;
use crate::service::output::{GALLERY, Publisher, relative_path};
use crate::service::{Detail, Job, Options};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scenarios: Scenarios,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    sensitivity: SensitivityFlag,
    /// Also group the results by this column of the roster
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let (paths, format) = (self.scenarios.files()?, self.printing.format);
        let is_several = paths.len() > 1;
        let mut publisher = Publisher::new(&self.writing.out, is_several, output::note);
        let (mut to_print, mut done): (Vec<(String, Run)>, _) = (Vec::new(), 0);
        for path in &paths {
            let printing = (format == Format::Table).then_some(if done == 0 { "" } else { "\n" });
            let reported = input::job(path, Options { by: self.by.clone(), ..self.solving.options() })
                .and_then(|job| report(&job, self.sensitivity.scrutiny, &mut publisher, printing));
            let Ok((review, page)) = reported.inspect_err(output::error) else { continue };
            let name = page.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
            to_print.extend(printing.is_none().then_some((name, review.run)));
            output::page(&page, self.writing.open && !is_several);
            done += 1;
        }
        publisher.finish()?;
        // Measures are printed only if no scenario has a duel.
        if let Some((_, run)) = to_print.iter().max_by_key(|(_, run)| run.has_duel()) {
            let table = Listing::main(run);
            let all: Vec<&Run> = to_print.iter().map(|(_, run)| run).collect();
            if is_several {
                output::frames(format, to_print.iter().flat_map(|(name, run)| table.parts_among(run, name, &all)))?;
            } else {
                output::frames(format, table.parts(run))?;
            }
        }
        if done < paths.len() {
            return Ok(output::BROKEN);
        }
        if is_several {
            output::page(&self.writing.out.join(GALLERY), self.writing.open);
        }
        Ok(0)
    }
}

/// Runs one game and writes its files. If `printing` is given, it prints that and then the run. Returns the page too.
pub fn report(
    job: &Job,
    level: SensitivityLevel,
    publisher: &mut Publisher<'_>,
    printing: Option<&str>,
) -> Result<(Review, PathBuf)> {
    let scenario = job.scenario();
    publisher.check_writable(&scenario.path)?;
    let request = job.request(format!("../{}", relative_path(&scenario.path, publisher.out)?));

    let started = Instant::now();
    let review = progress::shown(&scenario.name, job, |job| job.run(Detail::Full))?;
    slowness::remark(&review.run, started.elapsed()).inspect(|remark| output::note(remark));
    printing.map(|gap| output::text(&format!("{gap}{}", views::run::values(&review)))).transpose()?;
    let sensitivity = progress::shown("testing the assumptions", job, |job| job.sensitivity(&review, level))?;
    printing.map(|_| output::text(&views::run::conclusions(&review, &sensitivity, &request.command))).transpose()?;

    let data = ReportData::new(review, sensitivity)?;
    let page = publisher.write(&scenario.path, Some(scenario), Bundle::of_run(&data, &request)?)?;
    Ok((data.review, page))
}
