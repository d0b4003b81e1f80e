//! From arguments to checked games.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::flags::Overrides;
use super::output;
use crate::balance::ResolvedTarget;
use crate::diagnostic::{Error, Result};
use crate::rules::Game;
use crate::scenario::Scenario;

/// Each file once. A folder stands for every `.toml` file under it that is not hidden.
pub fn scenario_files(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for argument in arguments {
        if !argument.is_dir() {
            files.push(argument.clone());
            continue;
        }
        let before = files.len();
        let entries =
            WalkDir::new(argument).sort_by_key(|entry| entry.path().file_stem().map(ToOwned::to_owned)).into_iter();
        for entry in
            entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
        {
            let path =
                entry.map_err(|cause| Error::new(format!("cannot list {}: {cause}", argument.display())))?.into_path();
            files.extend(
                (!path.is_dir() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")))
                    .then_some(path),
            );
        }
        if files.len() == before {
            return Err(Error::new(format!("{} holds no scenario", argument.display()))
                .hint("a scenario's name ends in .toml; `sizeup new` writes one"));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

pub fn one_file(argument: &Path) -> Result<PathBuf> {
    match <[PathBuf; 1]>::try_from(scenario_files(&[argument.to_owned()])?) {
        Ok([file]) => Ok(file),
        Err(files) => Err(Error::new(format!(
            "this command takes one scenario, and {} holds {}",
            argument.display(),
            files.len()
        ))
        .hint(format!("name one, such as {}", files[0].display()))),
    }
}

pub fn game(path: &Path, overrides: &Overrides) -> Result<Arc<Game>> {
    prepared(Scenario::load(&one_file(path)?)?, overrides)
}

/// Checks all that can be checked before any duel, and prints the warnings.
pub fn prepared(mut scenario: Scenario, overrides: &Overrides) -> Result<Arc<Game>> {
    overrides.apply(&mut scenario)?;
    let game = Game::new(scenario)?;
    let idle = ResolvedTarget::idle(&ResolvedTarget::all(&game)?, &game.scenario);
    game.warnings().into_iter().chain(idle.iter().map(Error::as_warning)).for_each(|warning| output::note(&warning));
    Ok(Arc::new(game))
}
