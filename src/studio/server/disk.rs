//! The scenario's own files. Which they are is settled at the start, so no edit can reach another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::diagnostic::{Error, Result, Source, is_workbook};
use crate::limits;
use crate::scenario::{Scenario, Texts, plain_name};
use crate::service::output::{finish_writing, replace_texts};

pub struct Disk {
    main: String,
    /// By the name that the page knows each by.
    paths: BTreeMap<String, PathBuf>,
}

impl Disk {
    /// The scenario may have errors, but its file must be there.
    pub fn of(scenario: &Path) -> Result<Self> {
        Source::read(scenario, limits::FILE_BYTES)?;
        let folder = scenario.parent().unwrap_or(Path::new(""));
        let name = |path: &Path| plain_name(path.strip_prefix(folder).unwrap_or(path));
        let found = Scenario::load_tracking(scenario).1.into_iter().filter(|path| path.is_file());
        let paths = found.filter_map(|path| Some((name(&path), path.canonicalize().ok()?))).collect();
        Ok(Self { main: name(scenario), paths })
    }

    /// It changes whenever one of the files does, and costs no reading.
    pub fn stamp(&self) -> String {
        let stamp = |path: &PathBuf| path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok();
        format!("{:?}", self.paths.values().map(stamp).collect::<Vec<_>>())
    }

    pub fn open(&self) -> Result<Value> {
        let stamp = self.stamp();
        let files: Texts =
            self.paths.iter().map(|(name, path)| Ok((name.clone(), text(path)?))).collect::<Result<_>>()?;
        Ok(json!({ "main": self.main, "files": files, "path": self.paths.get(&self.main), "stamp": stamp }))
    }

    /// `saved` is what the page last knew each file to hold. If any that is edited now holds something else, none is written,
    /// and those are named.
    pub fn save(&self, files: &Texts, saved: &Texts) -> Result<Vec<String>> {
        let _writing = finish_writing();
        let (mut edited, mut changed) = (Vec::new(), Vec::new());
        for (name, new) in files.iter().filter(|(name, new)| saved.get(*name) != Some(new)) {
            let path = self.paths.get(name).ok_or_else(|| {
                Error::new(format!("{name} is not one of the files that the studio was started with"))
                    .hint("download it into the scenario's folder, with the scenario, and start the studio again")
            })?;
            if is_workbook(name) {
                return Err(Error::new(format!("the studio does not write the workbook {name}"))
                    .hint("edit it in a spreadsheet"));
            }
            match text(path)? {
                now if now == *new => {}
                now if Some(&now) == saved.get(name) => edited.push((&**path, &**new)),
                _ => changed.push(name.clone()),
            }
        }
        if changed.is_empty() {
            replace_texts(edited)?;
        }
        Ok(changed)
    }
}

fn text(path: &Path) -> Result<String> {
    Ok(Source::read(path, limits::LIST_BYTES)?.text.clone())
}
