//! `sizeup explain`.

use std::path::PathBuf;

use super::flags::{Printing, SensitivityFlag, Solving, Studying, Writing};
use super::{input, study};
use crate::diagnostic::Result;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A scenario file
    scenario: PathBuf,
    /// To explain one pairing: the size on side a
    #[arg(requires = "b")]
    a: Option<String>,
    /// The size on side b
    b: Option<String>,
    #[command(flatten)]
    studying: Studying,
    #[command(flatten)]
    sensitivity: SensitivityFlag,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let job = input::job(&self.scenario, self.solving.options())?;
        let names = self.a.as_deref().zip(self.b.as_deref()).map(Into::into);
        let study = study::run("explaining", &job, &self.writing, |job| {
            job.explain(names, self.studying.pairings, self.sensitivity.scrutiny)
        })?;
        study::show(&study, &job, &self.writing, self.printing.format).map(|()| 0)
    }
}
