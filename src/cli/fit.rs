//! `sizeup fit`.

use std::path::PathBuf;

use super::flags::{Printing, Solving, Writing};
use super::{input, output, study, variant};
use crate::diagnostic::{Error, Result};

use crate::service::Service;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file
    scenario: PathBuf,
    /// A CSV file or workbook with the columns a, b, winner and rounds, or a, b, wins and losses [default: the scenario's playtests]
    playtests: Option<PathBuf>,
    /// Save the narrowed ranges as a new scenario that extends this one
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let original = input::scenario(&self.scenario)?;
        let job = input::warned(Service::default().open(original.clone(), self.solving.options())?);
        variant::check_free(self.write.as_deref())?;
        let playtests = match &self.playtests {
            Some(path) => job.scenario().playtests_at(path)?,
            None if original.playtests.is_empty() => {
                return Err(Error::new("there are no playtests to fit")
                    .hint("name their file, as in `sizeup fit game.toml fights.csv`"));
            }
            None => original.playtests.clone(),
        };
        let (study, fit) = study::run("fitting", &job, &self.writing, |job| job.fit(&playtests))?;
        study::show(&study, &job, &self.writing, self.printing.format)?;
        match &self.write {
            Some(path) if fit.is_explained => {
                let about = format!(
                    "{}, with only those values of its assumptions that the playtests leave likely.",
                    original.title
                );
                variant::write(path, &original, &fit.narrowed(job.scenario())?, ["fitted", &about])?;
            }
            Some(path) => {
                output::note(&format!("{} was not written, since no values explain the record.", path.display()))
            }
            None => {}
        }
        Ok(if fit.is_explained { 0 } else { output::FAILED })
    }
}
