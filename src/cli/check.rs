//! `sizeup check`.

use std::path::{Path, PathBuf};

use super::flags::{Format, Judging, Printing, Solving};
use super::{folders, input, output, progress};
use crate::balance::gate::{Baseline, Gate, Verdict};
use crate::diagnostic::{Result, listed};
use crate::engine::Method;
use crate::report::views::gate::{self, Checked};
use crate::report::{Document, json, junit, markdown};
use crate::results::write_file;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Fail on a known miss too
    #[arg(long)]
    strict: bool,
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
        let paths = input::scenario_files(&self.scenarios)?;
        let mut all = Vec::new();
        for (path, name) in paths.iter().zip(folders::names(&paths, None)) {
            let verdict = self.judge(path).inspect_err(output::error);
            let checked = Checked {
                name,
                verdict,
                accept: self.solving.command("baseline", path),
                is_strict: self.strict,
                findings: None,
            };
            if let Some(out) = &self.out {
                output::page(&output::write_study("check", path, &checked.with_chart(), &[], out)?, false);
            }
            all.push(checked);
        }
        let count = |status: u8, word: &str| {
            Some(all.iter().filter(|checked| checked.status() == status).count())
                .filter(|&count| count > 0)
                .map(|count| format!("{count} {word}"))
        };
        let counts: Vec<String> =
            [count(2, "could not be checked"), count(1, "failed"), count(0, "passed")].into_iter().flatten().collect();
        let headline = format!("Balance check: {}", listed(&counts, 3));
        tell(&all, &headline, &self.judging, self.printing.format)?;
        if all.len() > 1 && self.printing.format == Format::Table {
            output::text(&format!("\n{headline}.\n"))?;
        }
        Ok(all.iter().map(Checked::status).max().unwrap_or(0))
    }

    fn judge(&self, path: &Path) -> Result<Verdict> {
        let (game, stored) = (input::game(path, &self.solving.overrides)?, Baseline::path_for(path));
        let baseline = stored.symlink_metadata().is_ok().then(|| Baseline::load(&stored)).transpose()?;
        let gate = Gate { tolerance: self.judging.tolerance, strict: self.strict };
        progress::shown(&game.scenario.name, |progress| {
            gate.check(game.clone(), baseline.as_ref(), &self.solving.solver(Method::ExactWherePossible, progress))
        })
    }
}

/// Prints the verdicts, and writes the files that CI asked for.
pub fn tell(all: &[Checked], headline: &str, judging: &Judging, format: Format) -> Result<()> {
    match format {
        Format::Table => output::text(
            &all.iter().map(|checked| checked.document(false).for_terminal()).collect::<Vec<_>>().join("\n"),
        )?,
        Format::Csv => output::frames(format, [gate::frame(all)])?,
        Format::Json => output::json(&json::gate(all))?,
    }
    if let Some(path) = &judging.junit {
        write_file(path, junit::xml(all))?;
    }
    if let Some(path) = &judging.markdown {
        let mut worst_first: Vec<&Checked> = all.iter().collect();
        worst_first.sort_by(|one, other| other.badness().total_cmp(&one.badness()));
        let documents: Vec<Document> = worst_first.iter().map(|checked| checked.document(true)).collect();
        write_file(path, markdown::comment(headline, &documents))?;
    }
    Ok(())
}
