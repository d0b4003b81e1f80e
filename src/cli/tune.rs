//! `sizeup tune`.

use std::path::PathBuf;

use super::flags::{Printing, Solving, Writing};
use super::{input, output, study, variant};
use crate::analysis::tune::SearchOptions;
use crate::diagnostic::Result;
use crate::report::views;

use crate::service::{Service, TuneRequest};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file
    scenario: PathBuf,
    /// A knob to search: health, health=10..30 or "*.dodge=-5..5"
    /// [default: each param that has a range and is not assumed]
    #[arg(long, value_name = "NAME[=VALUES]", allow_hyphen_values = true)]
    vary: Vec<String>,
    /// Keep each *.column in order of size
    #[arg(long)]
    keep_order: bool,
    /// Meet the targets in this share of the combinations of the assumptions too [default: 0.6]
    #[arg(long, value_name = "SHARE", num_args = 0..=1, require_equals = true, default_missing_value = "0.6", value_parser = share)]
    robust: Option<f64>,
    /// The most candidates to try [default: 2,000 to 20,000, by their cost]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    budget: Option<u32>,
    /// Save the answer as a new scenario that extends this one
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

fn share(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "write a share from 0 to 1, such as 0.8".to_owned())
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let original = input::scenario(&self.scenario)?;
        let job = input::warned(Service::default().open(original.clone(), self.solving.options())?);
        variant::check_free(self.write.as_deref())?;
        let search = SearchOptions {
            keeps_order: self.keep_order,
            budget: self.budget.map(|budget| budget as usize),
            robust: self.robust,
        };
        let (study, tuning) =
            study::run("tuning", &job, &self.writing, |job| job.tune(&TuneRequest { vary: self.vary, search }))?;
        study::show(&study, &job, &self.writing, self.printing.format)?;

        let best = &tuning.answers[0];
        match &self.write {
            Some(path) if tuning.is_enough(best) => {
                let about = format!("{}, changed to meet its targets: {}.", original.title, views::tune::edits(best));
                variant::write(path, &original, &tuning.tuned(job.scenario())?, ["tuned", &about])?;
            }
            Some(path) => {
                output::note(&format!("{} was not written, since nothing meets the targets.", path.display()))
            }
            None => {}
        }
        Ok(if tuning.is_enough(best) { 0 } else { output::FAILED })
    }
}
