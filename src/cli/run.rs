//! `sizeup run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commands::BROKEN;
use super::flags::{Format, Printing, Solving, Writing};
use super::{folders, input, output, progress};
use crate::balance::{Dossier, Review};
use crate::diagnostic::Result;
use crate::engine::Method;
use crate::report::json::Request;
use crate::report::page::{self, Card};
use crate::report::{bundle, views};
use crate::results::{Listing, Run, check_writable, write_file};
use crate::rules::Game;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    printing: Printing,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let (paths, format) = (input::scenario_files(&self.scenarios)?, self.printing.format);
        let is_several = paths.len() > 1;
        let mut cards = Vec::new();
        let mut to_print: Vec<(String, Run)> = Vec::new();
        for (path, name) in paths.iter().zip(folders::names(&paths, Some(&self.writing.out))) {
            let folder = self.writing.out.join(&name);
            let reported = input::game(path, &self.solving.overrides)
                .and_then(|game| report(game, &self.solving, &self.writing.out, &folder));
            let Ok((review, card)) = reported.inspect_err(output::error) else { continue };
            if format == Format::Table {
                output::text(&format!(
                    "{}{}",
                    if cards.is_empty() { "" } else { "\n" },
                    views::run::for_terminal(&review)
                ))?;
            } else {
                to_print.push((name.clone(), review.run));
            }
            output::page(&folder.join("index.html"), self.writing.open && !is_several);
            cards.push((name, card));
        }
        // Measures are printed only if no scenario has a duel.
        if let Some((_, run)) = to_print.iter().max_by_key(|(_, run)| run.has_duel()) {
            let table = Listing::main(run);
            let parts = to_print.iter().flat_map(|(name, run)| {
                table.parts(run).map(move |part| if is_several { part?.of_scenario(name) } else { part })
            });
            output::frames(format, parts)?;
        }
        if cards.len() < paths.len() {
            return Ok(BROKEN);
        }
        if is_several {
            let index = self.writing.out.join("index.html");
            write_file(&index, page::gallery(cards)?)?;
            output::page(&index, self.writing.open);
        }
        Ok(0)
    }
}

/// Runs one game and writes its files into `folder`, which lies in `out`.
pub fn report(game: Arc<Game>, solving: &Solving, out: &Path, folder: &Path) -> Result<(Review, Card)> {
    check_writable(if folder.exists() { folder } else { out })?;
    let request = Request {
        set: solving.overrides.set.clone(),
        off: solving.overrides.off.clone(),
        command: solving.command("run", &game.scenario.path),
    };
    let run = progress::shown(&game.scenario.name, |progress| {
        Run::new(Arc::clone(&game), &solving.solver(Method::Sample, progress).for_report())
    })?;
    let dossier = Dossier::new(Review::new(run)?)?;
    let (files, card) = bundle::of_run(&dossier, &request)?;
    files.write(folder, || bundle::earlier_charts(folder))?;
    drop(files);
    Ok((dossier.review, card))
}
