//! Running a study, writing its files and printing it.

use std::path::{Path, PathBuf};

use super::flags::{Format, Writing};
use super::{output, progress};
use crate::diagnostic::Result;
use crate::report::for_a_shell;
use crate::scenario::Scenario;
use crate::service::output::bundle::Bundle;
use crate::service::output::{Publisher, check_writable};
use crate::service::{Job, Options, Study};

/// Checks first that its files can be written.
pub fn run<T>(label: &str, job: &Job, writing: &Writing, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
    check_writable(&writing.out)?;
    progress::shown(label, job, work)
}

/// Writes its page and tables beside the scenario's report, and returns the page. `scenario` is `None` if it could not be read.
pub fn write(
    study: &Study,
    path: &Path,
    scenario: Option<&Scenario>,
    options: &Options,
    out: &Path,
) -> Result<PathBuf> {
    let bundle =
        Bundle::of_study(study.command, &study.document, &study.tables, scenario, &for_a_shell(&options.overrides()))?;
    let mut publisher = Publisher::new(out, false, output::note);
    let page = publisher.write(path, scenario, bundle)?;
    publisher.finish().map(|()| page)
}

/// Writes it, and prints it or its first table.
pub fn show(study: &Study, job: &Job, writing: &Writing, format: Format) -> Result<()> {
    let page = write(study, &job.scenario().path, Some(job.scenario()), &job.options, &writing.out)?;
    if format == Format::Table {
        output::text(&study.document.for_terminal())?;
    } else {
        study.remarks.iter().for_each(|remark| output::note(remark));
        output::frames(format, [study.tables[0].1.clone()])?;
    }
    output::page(&page, writing.open);
    Ok(())
}
