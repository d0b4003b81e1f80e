//! The layers of `docs/architecture.md` are true of the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::repository;

/// Each may use only those before it.
const LAYERS: &str = "ordering diagnostic limits fraction vectors cancellation seal dice board scenario program rules model engine eval \
                      results analysis report service studio cli api";

fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    all.filter(|path| path.join("mod.rs").exists() || path.extension().is_some_and(|end| end == "rs")).collect()
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

/// Of a file, or of every file under a folder, without unit tests.
fn source(path: &Path) -> String {
    match std::fs::read_to_string(path) {
        Ok(text) => text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned(),
        Err(_) => entries(path).iter().map(|path| source(path)).collect(),
    }
}

/// The names that directly follow `prefix::`.
fn used(text: &str, prefix: &str) -> BTreeSet<String> {
    let (path, word) = (Regex::new(&format!(r"\b{prefix}::(\{{[^;]*\}}|\w+)")).unwrap(), Regex::new(r"\w+").unwrap());
    path.captures_iter(text)
        .flat_map(|found| word.find_iter(&found[1]).map(|word| word.as_str().to_owned()).collect::<Vec<_>>())
        .collect()
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    for path in entries(&repository("src")).iter().filter(|path| !["lib", "main"].contains(&&*name(path))) {
        let place = layers.iter().position(|layer| *layer == name(path)).expect("it is listed");
        let upward: Vec<String> =
            used(&source(path), "crate").into_iter().filter(|used| layers[place + 1..].contains(&&**used)).collect();
        assert!(upward.is_empty(), "{} uses {upward:?}", name(path));
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_ring() {
    let mut folders: Vec<(PathBuf, String)> = vec![(repository("src"), "crate".to_owned())];
    while let Some((folder, module)) = folders.pop() {
        let children = entries(&folder);
        folders.extend(
            children
                .iter()
                .filter(|path| path.is_dir())
                .map(|path| (path.clone(), format!("{module}::{}", name(path)))),
        );
        let Ok(map) = std::fs::read_to_string(folder.join("mod.rs")) else { continue };
        let names_of = |child: &Path| {
            used(&map, &format!("use {}", name(child))).into_iter().chain([name(child)]).collect::<BTreeSet<_>>()
        };
        let imports = |path: &PathBuf| {
            let mut names = used(&source(path), &module);
            names.extend(used(&source(path), "super").into_iter().filter(|_| path.is_file()));
            let others = children.iter().filter(|other| *other != path && !names_of(other).is_disjoint(&names));
            (name(path), others.map(|other| name(other)).collect())
        };
        let mut left: BTreeMap<String, Vec<String>> =
            children.iter().filter(|path| name(path) != "mod").map(imports).collect();
        while let Some((leaf, _)) =
            left.iter().find(|(_, imports)| imports.iter().all(|import| !left.contains_key(import)))
        {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "in {module}: {left:?}");
    }
}
