//! `--write`, which saves a study's answer as a scenario that extends the original.

use std::path::Path;

use super::output;
use crate::diagnostic::Result;
use crate::scenario::{Scenario, variant_text};
use crate::service::output::{already_exists, relative_path, write_new_files};

/// Finds out before any work whether the name is taken.
pub fn check_free(path: Option<&Path>) -> Result<()> {
    path.filter(|path| path.symlink_metadata().is_ok()).map_or(Ok(()), |path| Err(already_exists(path)))
}

/// `notes` are the word that its title gains, and its `about`.
pub fn write(path: &Path, original: &Scenario, changed: &Scenario, notes: [&str; 2]) -> Result<()> {
    let parent = relative_path(&original.path, path.parent().unwrap_or(path))?;
    write_new_files(&[(path, &variant_text(original, changed, &parent, notes))])?;
    output::note(&format!("Wrote {}", path.display()));
    Ok(())
}
