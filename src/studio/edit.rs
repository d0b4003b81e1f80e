//! Making the page's changes in a scenario's files.

use super::protocol::Project;
use crate::diagnostic::Result;
use crate::rules::Game;
use crate::scenario::rewrite::Change;
use crate::scenario::{Scenario, Texts};

/// All of the changes are made, or none. A new name that scripts cannot use is refused.
pub fn edited(Project { main, files, .. }: Project, changes: &[Change]) -> Result<Texts> {
    let check = |files: &Texts| Game::new(Scenario::from_texts(&main, files)?).map(drop);
    changes.iter().try_fold(files, |files, change| {
        let changed = change.applied(&main, &files)?;
        if matches!(change, Change::Rename { .. }) {
            check(&changed).or_else(|error| check(&files).map_or(Ok(()), |()| Err(error)))?;
        }
        Ok(changed)
    })
}
