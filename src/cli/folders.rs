//! Naming each scenario's folder, so that two with one stem never share it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::report::bundle;

/// The stem where it is free. Otherwise the scenario's own folder goes in front, and then a number.
/// A name is not free if its folder in `out` holds the report of another scenario that still exists.
pub fn names(scenarios: &[PathBuf], out: Option<&Path>) -> Vec<String> {
    let mut taken = HashSet::new();
    let names = scenarios.iter().map(|scenario| {
        let own = scenario.canonicalize().ok();
        let holds_another = |name: &str| {
            out.and_then(|out| bundle::earlier_scenario(&out.join(name)))
                .and_then(|path| Path::new(&path).canonicalize().ok())
                .is_some_and(|other| Some(other) != own)
        };
        let stem = scenario.file_stem().unwrap_or_default().to_string_lossy();
        // A file named `...toml` must not climb out of the output folder.
        let stem = if stem.chars().all(|c| c == '.') { "scenario".into() } else { stem };
        let parent = own.as_ref().and_then(|own| own.parent()?.file_name()).unwrap_or_default().to_string_lossy();
        let mut choices = [stem.to_string(), format!("{parent}-{stem}")]
            .into_iter()
            .chain((2..).map(|number| format!("{parent}-{stem}-{number}")));
        // Some file systems ignore letter case.
        choices.find(|name| !holds_another(name) && taken.insert(name.to_lowercase())).expect("numbers do not run out")
    });
    names.collect()
}
