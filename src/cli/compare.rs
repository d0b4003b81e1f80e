//! `sizeup compare`.

use std::path::PathBuf;

use super::flags::{Judging, Printing, Solving, Writing};
use super::{check, input, output, progress, study};
use crate::analysis::gate::Baseline;
use crate::diagnostic::Result;
use crate::report::Document;
use crate::report::views::gate::{self, GateReport};
use crate::service::{Job, Options, Study};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario as it was, or its baseline
    old: PathBuf,
    /// The scenario as it is; --set and --off apply to this one
    new: PathBuf,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let new = input::job(&self.new, self.solving.options())?;
        let (name, path) = (&new.scenario().name, &new.scenario().path);
        let mut inputs = [std::slice::from_ref(&self.old), &new.scenario().files].concat();
        check::check_files(&self.judging, &inputs)?;
        let mut old_title = "its baseline".to_owned();
        let before = if self.old.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            Baseline::load(&self.old)?
        } else {
            let options = Options { set: Vec::new(), off: Vec::new(), play: None, ..new.options.clone() };
            let old = input::warned(new.service().open(input::scenario(&self.old)?, options)?);
            inputs.extend_from_slice(&old.scenario().files);
            old_title.clone_from(&old.scenario().title);
            Baseline::of(&progress::shown(&old.scenario().name, &old, Job::review_to_compare)?)
        };
        let report =
            GateReport::of_one(progress::shown(name, &new, |job| job.compare(&before, self.judging.tolerance))?);

        let headline = format!("From {} to {}", self.old.display(), path.display());
        let title = match &new.scenario().title {
            same if *same == old_title => format!("{same}: what the edit changes"),
            title => format!("{title}, compared with {old_title}"),
        };
        let document = Document { title, ..report.checked[0].for_page() };
        let study = Study::new("compare", document, vec![("compare", gate::frame(&report.checked))]);
        let page = study::write(&study, path, Some(new.scenario()), &new.options, &self.writing.out)?;
        check::show(&report, &headline, &self.judging, self.printing.format, &inputs)?;
        output::page(&page, self.writing.open);
        Ok(0)
    }
}
