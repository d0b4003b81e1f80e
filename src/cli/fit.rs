//! `sizeup fit`.

use std::path::PathBuf;

use super::flags::{Printing, Solving, Writing};
use super::{input, output, study};
use crate::diagnostic::{Error, Result};
use crate::scenario::variant_text;
use crate::service::Service;
use crate::service::output::{already_exists, relative_path, write_new_files};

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
        if let Some(path) = self.write.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
            return Err(already_exists(path));
        }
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
                let parent = relative_path(&original.path, path.parent().unwrap_or(path))?;
                write_new_files(&[(
                    path,
                    &variant_text(&original, &fit.narrowed(job.scenario())?, &parent, ["fitted", &about]),
                )])?;
                output::note(&format!("Wrote {}", path.display()));
            }
            Some(path) => {
                output::note(&format!("{} was not written, since no values explain the record.", path.display()))
            }
            None => {}
        }
        Ok(if fit.is_explained { 0 } else { output::FAILED })
    }
}
