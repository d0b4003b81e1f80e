//! `sizeup new`.

use std::path::{Path, PathBuf};

use super::output;
use crate::diagnostic::{Result, Source};
use crate::limits;
use crate::scenario::{EXAMPLES, STARTER, draft, example_files};
use crate::service::output::{relative_path, write_new_files};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write; an existing one is never overwritten
    file: PathBuf,
    #[arg(long, value_name = "EXAMPLE", help = from_help())]
    from: Option<String>,
    /// Start from a list of monsters or units as it stands, in CSV or JSON
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    roster: Option<PathBuf>,
}

fn from_help() -> String {
    format!(
        "Start from a shipped scenario: {}",
        EXAMPLES.iter().filter_map(|(file, _)| file.strip_suffix(".toml")).collect::<Vec<_>>().join(", ")
    )
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let path_to = |list: &Path| relative_path(list, self.file.parent().unwrap_or(&self.file));
        let drafted = self
            .roster
            .as_deref()
            .map(|list| draft(&Source::read(list, limits::LIST_BYTES)?, &path_to(list)?))
            .transpose()?;
        let own = drafted.as_deref().unwrap_or(STARTER);
        let shipped = self.from.as_deref().map_or(Ok(vec![("", own)]), |name| example_files(name))?;
        let mut files: Vec<(PathBuf, &str)> = vec![(self.file.clone(), shipped[0].1)];
        // A roster or a parent that is already there, unchanged, serves as it is.
        let companions = shipped[1..].iter().map(|(name, text)| (self.file.with_file_name(name), *text));
        files.extend(companions.filter(|(path, text)| std::fs::read(path).ok().as_deref() != Some(text.as_bytes())));
        write_new_files(&files.iter().map(|(path, text)| (path.as_path(), *text)).collect::<Vec<(&Path, &str)>>())?;
        let written: String = files.iter().map(|(path, _)| format!("Wrote {}\n", path.display())).collect();
        let advice = if drafted.is_some() { "Check the lines marked GUESS.\n" } else { "" };
        output::text(&format!("{written}{advice}Next: sizeup run {} --open\n", self.file.display()))?;
        Ok(0)
    }
}
