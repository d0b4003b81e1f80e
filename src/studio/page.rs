//! The studio as one HTML file, with or without the engine inside it.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use super::vocabulary::Vocabulary;
use crate::diagnostic::{Error, Result};
use crate::report::page::live;
use crate::scenario::{EXAMPLES, STARTER, Scenario, Texts, example_files};

const BLANK: &str = include_str!("blank.toml");

macro_rules! modules {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("script/", $name)))),*] };
}

/// An import map lets them import each other from inside one file, so that no bundler is needed.
const MODULES: &[(&str, &str)] = &modules![
    "assets.js",
    "controls/draft.js",
    "controls/entries.js",
    "controls/fields.js",
    "controls/form.js",
    "controls/history.js",
    "controls/painter.js",
    "controls/params.js",
    "controls/roster.js",
    "controls/teams.js",
    "controls/text.js",
    "dom.js",
    "editor/code-box.js",
    "editor/completion.js",
    "editor/highlight.js",
    "engine/engine.js",
    "engine/packing.js",
    "engine/served.js",
    "engine/workers.js",
    "main.js",
    "notices.js",
    "results/error.js",
    "results/odds.js",
    "results/pairing.js",
    "results/picture.js",
    "results/pinned.js",
    "results/studies.js",
    "workspace/changes.js",
    "workspace/database.js",
    "workspace/disk.js",
    "workspace/drafts.js",
    "workspace/files.js",
    "workspace/game.js",
    "workspace/library.js",
    "workspace/outbox.js",
    "workspace/share.js",
    "workspace/texts.js"
];

/// It asks the server that it came from.
pub fn served() -> Result<String> {
    assembled(Value::Null)
}

/// `engine` is this crate, compiled to WebAssembly.
pub fn standalone(engine: &[u8]) -> Result<String> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    let packed = needed_parts(engine).try_for_each(|part| packer.write_all(part)).and_then(|()| packer.finish());
    let packed = packed.map_err(|cause| Error::new(format!("cannot pack the engine: {cause}")))?;
    let shipped = EXAMPLES.iter().filter_map(|(file, _)| file.strip_suffix(".toml")).map(example_files);
    let games = [Ok(vec![("game.toml", STARTER)])].into_iter().chain(shipped).map(|files| game(&files?));
    assembled(json!({
    "blank": BLANK, "examples": games.collect::<Result<Value>>()?,
        "worker": include_str!("script/engine/worker.js"),
        "engine": BASE64_STANDARD.encode(packed),
    }))
}

/// A module's header, and its sections but for the custom ones. Those hold only names, and make up a tenth of it.
fn needed_parts(module: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (header, mut rest) = module.split_at(module.len().min(8));
    let sections = std::iter::from_fn(move || {
        // A section has its kind, and then its length at seven bits a byte.
        let digits = 1 + rest.iter().skip(1).take(4).position(|&byte| byte < 0x80)?;
        let length = rest[1..=digits].iter().rev().fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        rest.split_off(..1 + digits + length)
    });
    [header].into_iter().chain(sections.filter(|section| section[0] != 0))
}

fn game(files: &[(&str, &str)]) -> Result<Value> {
    let texts: Texts = files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
    Ok(json!({ "title": Scenario::from_texts(files[0].0, &texts)?.title, "main": files[0].0, "files": texts }))
}

fn assembled(standalone: Value) -> Result<String> {
    let assets = json!({ "vocabulary": Vocabulary::of_language(), "standalone": standalone });
    let import = |&(name, text): &(&str, &str)| {
        (
            format!("studio/{name}"),
            json!(format!("data:text/javascript;charset=utf-8;base64,{}", BASE64_STANDARD.encode(text))),
        )
    };
    let imports = json!({ "imports": MODULES.iter().map(import).collect::<Map<_, _>>() });
    Ok(include_str!("page.html")
        .replacen("/*style*/", &(live::style()? + include_str!("page.css")), 1)
        .replacen("/*player*/", include_str!("../report/page/templates/player.js"), 1)
        .replacen("/*imports*/", &imports.to_string(), 1)
        .replacen("/*assets*/", &assets.to_string().replace('<', "\\u003c"), 1))
}
