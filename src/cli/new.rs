//! `sizeup new`.

use std::path::{Path, PathBuf};

use super::output;
use crate::diagnostic::{Result, Source};
use crate::limits;
use crate::report::Document;
use crate::scenario::{Draft, EXAMPLES, STARTER, check_format, example_files, file_and_sheet};
use crate::service::output::{relative_path, write_new_files};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write; an existing one is never overwritten
    file: PathBuf,
    #[arg(long, value_name = "EXAMPLE", help = from_help())]
    from: Option<String>,
    /// Start from a list of monsters or units as it stands, in CSV, JSON, .xlsx or .ods; FILE#SHEET picks a sheet
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    roster: Option<String>,
    /// Say which column holds the name, size, health, armour, attack, damage, attacks or rating; or none
    #[arg(long, value_name = "WHAT=HEADING", requires = "roster")]
    column: Vec<String>,
}

fn from_help() -> String {
    format!(
        "Start from a shipped scenario: {}",
        EXAMPLES.iter().filter_map(|(file, _)| file.strip_suffix(".toml")).collect::<Vec<_>>().join(", ")
    )
}

fn described(draft: &Draft) -> String {
    let mut document = Document::default();
    let rows = draft.choices.iter().map(|choice| {
        let cells = [choice.role.to_owned(), choice.column.clone().unwrap_or_default(), choice.shown.clone()];
        cells.map(Into::into).into()
    });
    document.table("What the draft takes from the list", &["For", "Column", "Values"], rows, usize::MAX);
    document.sentences("What it leaves out", draft.left_out.iter().cloned(), usize::MAX);
    let advice = "To correct a column, draft again with `--column health=HEADING`, or edit the lines marked GUESS.";
    format!("{}\n{advice}\n", document.for_terminal())
}

impl Arguments {
    fn draft(&self, list: &str) -> Result<Draft> {
        let (file, sheet) = file_and_sheet(list);
        check_format(file)?;
        let source = Source::read(Path::new(file), limits::LIST_BYTES)?;
        let way = relative_path(Path::new(file), self.file.parent().unwrap_or(&self.file))?;
        Draft::of(&source, &sheet.map_or(way.clone(), |sheet| format!("{way}#{sheet}")), &self.column)
    }

    pub fn run(self) -> Result<u8> {
        let draft = self.roster.as_deref().map(|list| self.draft(list)).transpose()?;
        let own = draft.as_ref().map_or(Ok(STARTER), |draft| draft.text.as_deref().map_err(Clone::clone))?;
        let shipped = self.from.as_deref().map_or(Ok(vec![("", own)]), |name| example_files(name))?;
        let mut files: Vec<(PathBuf, &str)> = vec![(self.file.clone(), shipped[0].1)];
        // A roster or a parent that is already there, unchanged, serves as it is.
        let companions = shipped[1..].iter().map(|(name, text)| (self.file.with_file_name(name), *text));
        files.extend(companions.filter(|(path, text)| std::fs::read(path).ok().as_deref() != Some(text.as_bytes())));
        write_new_files(&files.iter().map(|(path, text)| (path.as_path(), *text)).collect::<Vec<(&Path, &str)>>())?;
        let written: String = files.iter().map(|(path, _)| format!("Wrote {}\n", path.display())).collect();
        let advice = draft.as_ref().map(described).unwrap_or_default();
        output::text(&format!("{written}{advice}Next: sizeup run {} --open\n", self.file.display()))?;
        Ok(0)
    }
}
