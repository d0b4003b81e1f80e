//! `sizeup odds`.

use super::flags::{Format, Printing};
use super::output;
use crate::diagnostic::Result;
use crate::eval::Odds;
use crate::report::views;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rolls, conditions or short scripts, each in quotes
    #[arg(required = true, value_name = "EXPR")]
    expressions: Vec<String>,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let all: Vec<Odds> =
            self.expressions.iter().map(|expression| Odds::of(expression.trim())).collect::<Result<_>>()?;
        all.iter().flat_map(|odds| &odds.warnings).for_each(|warning| output::note(warning));
        match self.printing.format {
            Format::Table => output::text(&views::odds::for_terminal(&all))?,
            format => output::frames(format, [views::odds::frame(&all)])?,
        }
        Ok(0)
    }
}
