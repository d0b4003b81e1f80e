//! Where a scenario's files come from: the disk, or texts in memory.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::diagnostic::{Error, Result, Source, Text};
use crate::limits;

/// Each file's text, by its [`plain_name`].
pub type Texts = BTreeMap<String, String>;

/// The files behind a scenario, as they are read.
#[derive(Default)]
pub struct Sources<'t> {
    /// Those that failed too, so that `watch` sees them fixed.
    pub paths: Vec<PathBuf>,
    pub hash: u64,
    bytes: u64,
    /// If there are any, the disk is never looked at.
    texts: Option<&'t Texts>,
    /// These take the place of files on the disk, by their paths.
    edited: Option<&'t Texts>,
}

impl<'t> Sources<'t> {
    pub fn of_texts(texts: &'t Texts) -> Self {
        Self { texts: Some(texts), ..Self::default() }
    }

    pub fn over_the_disk(edited: &'t Texts) -> Self {
        Self { edited: Some(edited), ..Self::default() }
    }

    pub fn read(&mut self, path: &Path, most_bytes: u64) -> Result<Arc<Source>> {
        self.paths.push(path.to_owned());
        let source = match self.texts {
            Some(texts) => held(texts, &plain_name(path))?,
            None if let Some((name, text)) =
                self.edited.and_then(|edited| edited.get_key_value(&path.display().to_string())) =>
            {
                Source::new(name, text)
            }
            None => Source::read(path, most_bytes)?,
        };
        self.hash = xxh3_64_with_seed(source.text.as_bytes(), self.hash);
        self.bytes += source.text.len() as u64;
        if self.bytes > limits::SCENARIO_BYTES {
            let most = limits::SCENARIO_BYTES >> 20;
            return Err(source
                .span(0..0)
                .error(format!("the scenario's files together are past the limit of {most} MB"))
                .hint("shorten the chain of `extends`"));
        }
        Ok(source)
    }

    /// The same for every way of naming one file.
    pub fn identity(&self, path: &Path) -> Option<PathBuf> {
        if self.texts.is_some() { Some(plain_name(path).into()) } else { path.canonicalize().ok() }
    }
}

/// How the error for a text that is not there ends.
pub const NOT_OPEN: &str = " is not among the open files";

fn held(texts: &Texts, name: &str) -> Result<Arc<Source>> {
    let missing = || {
        Error::new(format!("{name}{NOT_OPEN}"))
            .hint("check its spelling; if the file is new, add it to the game, or with a server save and start the studio again")
    };
    texts.get(name).map(|text| Source::new(name, text)).ok_or_else(missing)
}

/// With forward slashes, and no step that another undoes.
pub fn plain_name(path: &Path) -> String {
    let mut steps: Vec<Component<'_>> = Vec::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        if step != Component::ParentDir || steps.pop_if(|last| matches!(last, Component::Normal(_))).is_none() {
            steps.push(step);
        }
    }
    PathBuf::from_iter(steps).to_string_lossy().replace('\\', "/")
}

/// The path that `text` names, from the file in which it stands.
pub fn beside(text: &Text) -> PathBuf {
    let folder = Path::new(&text.span.source.name).parent().unwrap_or(Path::new(""));
    folder.join(text.value.trim().replace('\\', "/"))
}
