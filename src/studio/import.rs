//! Making a game from the files that a user picks, when there is no server to read a disk.

use std::io::{Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::protocol::{DraftForm, EncodedFile, Imported, Project};
use crate::diagnostic::{Error, Result, Source, is_workbook};
use crate::limits;
use crate::scenario::{Draft, Scenario, Texts, check_format, plain_name};

struct Picked {
    path: String,
    bytes: Vec<u8>,
}

impl Picked {
    fn is_scenario(&self) -> bool {
        self.path.to_lowercase().ends_with(".toml")
    }

    fn has_name_of(&self, path: &str) -> bool {
        file_name(&self.path).to_lowercase() == file_name(path).to_lowercase()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A new game: that of `main`, or of the one scenario that no other extends. With no scenario, a list gets a draft.
pub fn open(files: Vec<EncodedFile>, main: Option<&str>, columns: &[String]) -> Result<Imported> {
    let picked = unpacked(files)?;
    let scenarios: Vec<usize> = (0..picked.len()).filter(|&at| picked[at].is_scenario()).collect();
    let game_of = |at: usize| {
        let mut game = Imported { main: file_name(&picked[at].path).to_owned(), ..Imported::default() };
        game.add(game.main.clone(), &picked[at])?;
        game.complete(&picked, at).map(|used| (game, used))
    };
    let is_chosen = |at: &usize| main.is_none_or(|main| picked[*at].path == main);
    let mut outermost: Vec<usize> = if scenarios.is_empty() { (0..picked.len()).collect() } else { scenarios.clone() };
    outermost.retain(is_chosen);
    let choices = outermost.iter().map(|&at| picked[at].path.clone()).collect();
    if outermost.len() > 1 {
        let parents: Vec<usize> =
            scenarios.iter().filter_map(|&at| game_of(at).ok()).flat_map(|(_, used)| used).collect();
        outermost.retain(|at| !parents.contains(at));
    }
    match outermost[..] {
        [at] if picked[at].is_scenario() => game_of(at).map(|(game, _)| game),
        [at] => drafted(&picked[at], columns),
        _ if picked.is_empty() => {
            Err(Error::new("there is no scenario or list here").hint("pick TOML, CSV, JSON, .xlsx or .ods files"))
        }
        _ => Ok(Imported { choices, ..Imported::default() }),
    }
}

/// The game with more files: those that it lacks, or else a list that it is to take its sizes from.
pub fn add(files: Vec<EncodedFile>, Project { main, files: texts, .. }: Project) -> Result<Imported> {
    let picked = unpacked(files)?;
    let mut game = Imported { main, files: texts, ..Imported::default() };
    if game.complete(&picked, usize::MAX)?.is_empty() {
        let list = picked.iter().find(|file| !file.is_scenario()).ok_or_else(|| {
            Error::new("the game names none of these files").hint("to start a new game from them, use Open")
        })?;
        let name = file_name(&list.path).to_owned();
        game.add(name.clone(), list)?;
        let change = crate::scenario::rewrite::Change::Put { path: vec!["sizes".to_owned()], value: name };
        game.files = change.applied(&game.main, &game.files)?;
    }
    Ok(game)
}

fn drafted(list: &Picked, corrections: &[String]) -> Result<Imported> {
    let name = file_name(&list.path).to_owned();
    check_format(&name)?;
    let main = Path::new(&name).with_extension("toml").to_string_lossy().into_owned();
    let Draft { text, choices, columns, left_out } =
        Draft::of(&Source::decode(name.clone(), &list.bytes)?, &name, corrections)?;
    let draft = Some(DraftForm {
        choices,
        columns,
        left_out,
        problem: text.as_ref().err().map(|error| error.message().to_owned()),
    });
    let mut game =
        Imported { files: Texts::from([(main.clone(), text.unwrap_or_default())]), main, draft, ..Imported::default() };
    game.add(name, list).map(|()| game)
}

impl Imported {
    fn add(&mut self, name: String, file: &Picked) -> Result<()> {
        let text = Source::decode(name.clone(), &file.bytes)?.text.clone();
        self.originals.extend(
            (text.as_bytes() != file.bytes && !is_workbook(&name))
                .then(|| (name.clone(), BASE64_STANDARD.encode(&file.bytes))),
        );
        self.files.insert(name, text);
        Ok(())
    }

    /// Adds each file that the reader asks for, under the name that it asks for, and gives their places. A browser tells
    /// the paths of files only in a folder, so the others are known by their names. `own` is the place of the scenario itself.
    fn complete(&mut self, picked: &[Picked], own: usize) -> Result<Vec<usize>> {
        let folder = picked.get(own).and_then(|own| Path::new(&own.path).parent()).unwrap_or(Path::new(""));
        let mut used = Vec::new();
        loop {
            let (scenario, asked) = Scenario::from_texts_tracking(&self.main, &self.files);
            let mut unused = (0..picked.len()).filter(|at| *at != own && !used.contains(at));
            let found = match asked.into_iter().find(|name| !self.files.contains_key(name)) {
                Some(name) => {
                    let path = plain_name(&folder.join(&name));
                    let exact = unused.clone().find(|&at| picked[at].path == path);
                    exact.or_else(|| unused.find(|&at| picked[at].has_name_of(&name))).map(|at| (name, at))
                }
                // An error stopped the reader, perhaps before it got to a list.
                None if scenario.is_err() => unused.find_map(|at| {
                    let name = plain_name(Path::new(&picked[at].path).strip_prefix(folder).ok()?);
                    (!self.files.contains_key(&name) && is_mentioned(&name, &self.files)).then_some((name, at))
                }),
                None => None,
            };
            let Some((name, at)) = found else { return Ok(used) };
            self.add(name, &picked[at])?;
            used.push(at);
        }
    }
}

/// Whether a string in one of the scenario files ends in this file's name.
pub fn is_mentioned(path: &str, files: &Texts) -> bool {
    let scenarios = files.iter().filter(|(name, _)| name.to_lowercase().ends_with(".toml"));
    let mut lines = scenarios.flat_map(|(_, text)| text.lines()).filter(|line| !line.trim_start().starts_with('#'));
    lines.any(|line| ['"', '\'', '#'].iter().any(|quote| line.contains(&format!("{}{quote}", file_name(path)))))
}

/// With the files of each zip archive in its place.
fn unpacked(files: Vec<EncodedFile>) -> Result<Vec<Picked>> {
    let (mut picked, mut room) = (Vec::new(), limits::STUDIO_REQUEST_BYTES as u64);
    for EncodedFile { path, base64 } in files {
        let unreadable = |cause: &dyn std::error::Error| Error::new(format!("cannot read {path}: {cause}"));
        let bytes = BASE64_STANDARD.decode(base64).map_err(|cause| unreadable(&cause))?;
        if !path.to_lowercase().ends_with(".zip") {
            picked.push(Picked { path, bytes });
            continue;
        }
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| unreadable(&cause))?;
        for at in 0..archive.len() {
            let entry = archive.by_index(at).map_err(|cause| unreadable(&cause))?;
            let (inner, mut bytes) =
                (plain_name(&entry.mangled_name().map_err(|cause| unreadable(&cause))?), Vec::new());
            if entry.is_file() && !file_name(&inner).starts_with('.') {
                entry.take(room + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&cause))?;
                room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                    let most = limits::STUDIO_REQUEST_BYTES >> 20;
                    Error::new(format!("{path} unpacks to more than the limit of {most} MB"))
                        .hint("pick only the game's own files")
                })?;
                picked.push(Picked { path: inner, bytes });
            }
        }
    }
    Ok(picked)
}
