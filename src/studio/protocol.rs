//! What passes between the page and the engine: one line of JSON for a request, for each report of progress, and for the reply.
//!
//! `script/protocol.d.ts` is generated from these types.

use serde::{Deserialize, Serialize};

use super::form::Form;
use crate::diagnostic::{Edit, Error, Result, one_line};
use crate::report::Tone;
use crate::scenario::rewrite::Change;
use crate::scenario::{ColumnChoice, NOT_OPEN, Scenario, Texts};
use crate::service::{Job, Options, Service};

/// A scenario as the page holds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Project {
    /// The name of the scenario's own file.
    pub main: String,
    pub files: Texts,
    #[serde(default)]
    pub seed: u64,
}

impl Project {
    pub fn scenario(&self) -> Result<Scenario> {
        Scenario::from_texts(&self.main, &self.files)
    }

    pub fn options(&self) -> Options {
        Options { seed: self.seed, ..Options::default() }
    }

    pub fn open(&self, service: &Service) -> Result<Job> {
        service.open(self.scenario()?, self.options())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Question {
    Edit {
        project: Project,
        changes: Vec<Change>,
    },
    /// The controls, with rough values.
    Preview {
        project: Project,
    },
    /// `saved` is given if the files have changed since the last save.
    Look {
        project: Project,
        stage: Stage,
        saved: Option<Texts>,
    },
    Pairing {
        project: Project,
        address: String,
    },
    /// `project` gives the params that the expression can read.
    Odds {
        project: Project,
        expression: String,
    },
    Explain {
        project: Project,
    },
    Tune {
        project: Project,
        vary: Vec<String>,
    },
    /// `record` is as a spreadsheet copies it. If it is blank, the scenario's own playtests are fitted.
    Fit {
        project: Project,
        record: String,
    },
    /// With no names, every pairing is weighed.
    Worth {
        project: Project,
        names: Option<[String; 2]>,
    },
    Report {
        project: Project,
    },
    /// `main` picks one of the choices that an earlier answer gave.
    Open {
        files: Vec<EncodedFile>,
        main: Option<String>,
        /// For a draft, as `--column` takes them.
        #[serde(default)]
        columns: Vec<String>,
    },
    AddFiles {
        project: Project,
        files: Vec<EncodedFile>,
    },
    FilesInUse {
        project: Project,
    },
    Download {
        project: Project,
        originals: Texts,
    },
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EncodedFile {
    pub path: String,
    pub base64: String,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    /// If there are any, the user must first pick one of these paths.
    pub choices: Vec<String>,
    pub main: String,
    pub files: Texts,
    /// In Base64, the bytes of each file that has a byte-order mark, another encoding or other line endings.
    pub originals: Texts,
    /// If the game was drafted from a list.
    pub draft: Option<DraftForm>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftForm {
    pub choices: Vec<ColumnChoice>,
    pub columns: Vec<String>,
    pub left_out: Vec<String>,
    /// Why there is no game yet.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The values, and what has moved.
    Fine,
    /// The sensitivity analysis, the options and the measures.
    Full,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "snake_case")]
pub enum Answer {
    Edit(Texts),
    Preview(Box<Preview>),
    Look(Picture),
    Pairing(String),
    Odds(String),
    Explain(StudyPage),
    Tune(StudyPage),
    Fit(StudyPage),
    Worth(StudyPage),
    Report(String),
    Open(Imported),
    AddFiles(Imported),
    FilesInUse(Texts),
    Download(EncodedFile),
}

/// Rules that fail still have their controls, with which they can be fixed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preview {
    pub form: Form,
    pub picture: Option<Picture>,
    pub error: Option<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    pub verdict: String,
    pub tone: Tone,
    pub method: String,
    pub is_rough: bool,
    pub has_duel: bool,
    /// HTML by the id of its element. The engine has escaped all of the user's text.
    pub parts: Texts,
    /// A preview leaves parts of the game out, so it has none of these.
    pub warnings: Option<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyPage {
    pub html: String,
    pub offers: Vec<Offer>,
}

/// One of `tune`'s answers, with the changes that would apply it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub label: String,
    pub is_met: bool,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    /// With the line that it is about.
    pub text: String,
    /// The cause and the hint.
    pub summary: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub fixes: Vec<Fix>,
    /// A file that the scenario names and the page does not hold.
    pub missing_file: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fix {
    pub label: String,
    pub change: Change,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self {
            text: error.to_string(),
            summary: error.summary(),
            file: error.place().map(|(file, _)| file.to_owned()),
            line: error.line(),
            fixes: error.fixes().into_iter().filter_map(Fix::of).collect(),
            missing_file: error.message().strip_suffix(NOT_OPEN).map(str::to_owned),
        }
    }
}

impl Fix {
    /// `None` if it would break the quotes around its script.
    fn of(edit: Edit) -> Option<Self> {
        let Edit { span, text } = edit.clone();
        let (file, edited) = Edit::apply_all(&mut vec![edit]).pop_first()?;
        if file.to_lowercase().ends_with(".toml") && toml::de::DeTable::parse(&edited).is_err() {
            return None;
        }
        let label = match text.strip_suffix(span.text()).filter(|added| added.contains('=')) {
            Some(added) => format!("Add {}", added.trim_matches([' ', ',', '\n'])),
            None => format!("Change it to {}", one_line(&text)),
        };
        Some(Self {
            label,
            change: Change::Replace { file, at: span.range().start, old: span.text().to_owned(), new: text },
        })
    }
}

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::*;
    use crate::scenario::rewrite::{Outline, Side};
    use crate::studio::form::{Control, ControlKind, Roster};
    use crate::studio::vocabulary::{Input, KeyInfo, Vocabulary, Word, WordKind};

    /// With `UPDATE_TYPES=1` it writes the file.
    #[test]
    fn the_scripts_types_are_up_to_date() {
        let config = Config::new().with_large_int("number");
        macro_rules! declared {
            ($($name:ty),*) => { [$(<$name>::decl(&config)),*].join("\n\n") };
        }
        let requests = declared![Question, Project, Stage, Change, Side, EncodedFile];
        let answers = declared![
            Answer,
            Preview,
            Picture,
            Tone,
            StudyPage,
            Offer,
            DraftForm,
            ColumnChoice,
            Problem,
            Form,
            Control,
            ControlKind,
            Roster,
            Outline,
            Imported,
            Fix,
            Vocabulary,
            KeyInfo,
            Input,
            Word,
            WordKind
        ];
        let text = format!(
            "// Generated from `protocol.rs`, by `UPDATE_TYPES=1 cargo test --lib`.\n\n{requests}\n\n{answers}\n"
        );
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/studio/script/protocol.d.ts");
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), text);
    }
}
