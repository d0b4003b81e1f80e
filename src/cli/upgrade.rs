//! `sizeup upgrade`.

use std::path::Path;

use super::output;
use super::search::Scenarios;
use crate::diagnostic::{Edit, Result, one_line};
use crate::service::Upgrade;
use crate::service::output::{finish_writing, replace_texts};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scenarios: Scenarios,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let upgraded = self.scenarios.files()?.into_iter().map(|path| upgrade(&path).inspect_err(output::error));
        Ok(if upgraded.filter(Result::is_err).count() == 0 { 0 } else { output::BROKEN })
    }
}

fn upgrade(path: &Path) -> Result<()> {
    let upgrade = Upgrade::of(path)?;
    let writing = finish_writing();
    replace_texts(upgrade.files.iter().map(|(file, text)| (Path::new(file), &**text)))?;
    drop(writing);
    let line = |Edit { span, text }: &Edit| match text.strip_suffix(span.text()).filter(|added| added.contains('=')) {
        Some(added) => format!("{span:?}: added `{}`\n", added.split(['\n', ',']).next().unwrap_or(added)),
        None => format!("{span:?}: `{}` is now `{}`\n", one_line(span.text()), one_line(text)),
    };
    output::text(&upgrade.edits.iter().map(line).collect::<String>())?;
    upgrade.changed_meanings.iter().for_each(|change| output::note(&change.as_warning()));
    output::text(&format!(
        "{} {}.\n",
        path.display(),
        if upgrade.edits.is_empty() { "needs no change" } else { "is upgraded" }
    ))
}
