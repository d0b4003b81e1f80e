//! `sizeup replay`.

use std::path::PathBuf;

use super::flags::{Format, Overrides, Printing};
use super::{input, output};
use crate::diagnostic::Result;
use crate::report::views;
use crate::service::Options;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A scenario file
    scenario: PathBuf,
    /// The size on side a
    a: String,
    /// The size on side b
    b: String,
    /// Find a duel that this size wins; in a mirror match, say a or b
    #[arg(long, value_name = "SIZE")]
    winner: Option<String>,
    /// Another seed gives another duel
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Give every die, every value and the board, in place of the story
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let job = input::job(&self.scenario, Options { seed: self.seed, ..self.overrides.options() })?;
        let (heading, lines) = job.replay([&self.a, &self.b], self.winner.as_deref(), self.verbose)?;
        match self.printing.format {
            Format::Table => output::text(&format!("{heading}\n\n{}\n", lines.join("\n")))?,
            format => output::frames(format, [views::replay::frame(&lines)])?,
        }
        Ok(0)
    }
}
