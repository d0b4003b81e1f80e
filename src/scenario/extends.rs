//! Reading a file and those that it extends into one tree.

use std::path::Path;

use super::keys::{self, Section, Shape};
use super::sources::{Sources, beside};
use super::tree::{self, Content, Item, Items};
use crate::diagnostic::{Result, Text, suggest};
use crate::limits;

pub fn merged(path: &Path, files: &mut Sources<'_>) -> Result<Item> {
    merge_layers(&layers(path, files)?)
}

/// The file's own tree, and then those of its parents.
pub fn layers(path: &Path, files: &mut Sources<'_>) -> Result<Vec<Item>> {
    let mut layers = vec![tree::parse(&files.read(path, limits::FILE_BYTES)?)?];
    let mut seen = vec![files.identity(path)];
    while let Some(parent) = parent_of(&layers[layers.len() - 1])? {
        let path = beside(&parent);
        let source = files.read(&path, limits::FILE_BYTES).map_err(|error| error.at(&parent.span))?;
        if seen.contains(&files.identity(&path)) {
            let chain: Vec<String> = files.paths.iter().map(|path| path.display().to_string()).collect();
            return Err(parent
                .span
                .error("`extends` runs in a cycle")
                .note(chain.join(" extends "))
                .hint("one of these files must stand alone"));
        }
        if layers.len() > limits::NESTING {
            return Err(parent
                .span
                .error(format!("`extends` is nested past the limit of {}", limits::NESTING))
                .hint("merge some of the files"));
        }
        seen.push(files.identity(&path));
        layers.push(tree::parse(&source)?);
    }
    Ok(layers)
}

/// There is at least one.
pub fn merge_layers(layers: &[Item]) -> Result<Item> {
    let mut root = Item { content: Content::Table(Box::default()), ..layers[0].clone() };
    let mut merged = Items::new();
    for layer in layers.iter().rev() {
        lay_over(&mut merged, layer.table()?)?;
    }
    root.content = Content::Table(Box::new(merged));
    Ok(root)
}

fn parent_of(layer: &Item) -> Result<Option<Text>> {
    if let Some(format) = layer.table()?.get("format")
        && format.whole()? != keys::FORMAT
    {
        let message =
            format!("this sizeup reads format {}, and the file is format {}", keys::FORMAT, format.span.text());
        return Err(format.span.error(message).hint("upgrade sizeup, or write `format = 1`"));
    }
    check_likeness(layer)?;
    Section::open(layer, "the scenario", keys::SCENARIO)?.optional("extends", Item::text)
}

/// Another program's TOML has none of our sections, and is no slip of the pen.
fn check_likeness(layer: &Item) -> Result<()> {
    let is_near = |name: &String, known: &str| strsim::damerau_levenshtein(&name.to_lowercase(), known) <= 2;
    let names = || layer.table().into_iter().flat_map(|table| table.keys());
    let has_section = ["sizes", "extends", "params", "fighter", "duel", "rule", "measure"]
        .iter()
        .any(|known| names().any(|name| is_near(name, known)));
    if has_section || names().all(|name| keys::SCENARIO.iter().any(|key| is_near(name, key.name))) {
        return Ok(());
    }
    let path = &layer.span.source.name;
    let name = Path::new(path).file_name().unwrap_or_default().display();
    Err(layer
        .span
        .error(format!("{path} does not look like a scenario: it has no `sizes`, `extends` or [duel]"))
        .hint(format!("to leave it out of a folder, add `--exclude {name}`, or name the scenarios one by one")))
}

fn lay_over(base: &mut Items, layer: &Items) -> Result<()> {
    for key in keys::SCENARIO {
        let Some(new) = layer.get(key.name) else { continue };
        let old = base.swap_remove(key.name);
        let item = match (&key.shape, old) {
            (Shape::Named(_), old) => merge_named(key.name, old, new)?,
            (_, old) if key.name == "move" => merge_moves(old, new)?,
            (Shape::Params | Shape::State, old) => merge(old, &in_long_form(new)?),
            (Shape::Roster | Shape::Teams | Shape::Series, _) => new.clone(),
            (_, old) => merge(old, new),
        };
        base.insert(key.name.to_owned(), item);
    }
    Ok(())
}

fn merge(old: Option<Item>, new: &Item) -> Item {
    let (Some(Item { content: Content::Table(mut table), span, key }), Content::Table(changes)) = (old, &new.content)
    else {
        return new.clone();
    };
    for (name, change) in changes.iter() {
        let merged = merge(table.get(name).cloned(), change);
        table.insert(name.clone(), merged);
    }
    Item { content: Content::Table(table), span, key }
}

/// So that `guard = 12` changes a param's value and keeps its range and its reason.
fn in_long_form(params: &Item) -> Result<Item> {
    let wrapped = |table: Items, like: &Item| Item {
        content: Content::Table(Box::new(table)),
        span: like.span.clone(),
        key: like.key.clone(),
    };
    let long = params.table()?.iter().map(|(name, param)| match param.content {
        Content::Table(_) => (name.clone(), param.clone()),
        _ => (name.clone(), wrapped(Items::from([("value".to_owned(), param.clone())]), param)),
    });
    Ok(wrapped(long.collect(), params))
}

fn merge_moves(old: Option<Item>, new: &Item) -> Result<Item> {
    let mut merged = merge(old.clone(), new);
    if let Content::Table(moves) = &mut merged.content {
        for (name, item) in new.table()? {
            let old = old.as_ref().and_then(|old| old.table().ok()?.get(name).cloned());
            moves.insert(name.clone(), merge_with_options(&format!("move.{name}"), old, item)?);
        }
    }
    Ok(merged)
}

fn merge_with_options(heading: &str, old: Option<Item>, new: &Item) -> Result<Item> {
    let options = |item: &Item| item.table().ok()?.get("option").cloned();
    let (old_options, mut merged) = (old.as_ref().and_then(options), merge(old, new));
    if let (Content::Table(merged), Some(options)) = (&mut merged.content, options(new)) {
        merged.insert("option".to_owned(), merge_named(&format!("{heading}.option"), old_options, &options)?);
    }
    Ok(merged)
}

/// Merges a list of rules, options, measures or targets into a table of them by name.
fn merge_named(noun: &str, old: Option<Item>, new: &Item) -> Result<Item> {
    let Content::List(items) = &new.content else {
        return Err(new.mismatch("a list", format!("head each one `[[{noun}]]`, with two brackets")));
    };
    let mut named = match old {
        Some(Item { content: Content::Table(table), .. }) => *table,
        _ => Items::new(),
    };
    let mut in_this_file = std::collections::HashSet::new();
    for item in items {
        let table = item.table()?;
        let Some(name) = table.get("name").map(Item::text).transpose()? else {
            let near = table.iter().find(|(key, _)| strsim::damerau_levenshtein(&key.to_lowercase(), "name") <= 1);
            return Err(match near {
                Some((key, item)) => {
                    item.key.error(format!("unknown key `{key}` in a {noun}")).hint("did you mean `name`?")
                }
                None => item.span.error(format!("this {noun} has no `name`")).hint("add `name = \"…\"`"),
            });
        };
        if !in_this_file.insert(name.value.clone()) {
            return Err(name
                .span
                .error(format!("there is already a {noun} named `{}`", name.value))
                .hint("give each its own name"));
        }
        let old = named.get(&*name.value).cloned();
        let merged = if noun == "rule" { merge_with_options(noun, old, item)? } else { merge(old, item) };
        let (at, _) = named.insert_full(name.value.to_string(), merged);
        if let Some(before) = table.get("before").map(Item::text).transpose()? {
            let Some(to) = named.get_index_of(&*before.value) else {
                return Err(before
                    .span
                    .error(format!("no {noun} so far is named `{}`", before.value))
                    .hint(suggest(&before.value, named.keys())));
            };
            named.move_index(at, if to > at { to - 1 } else { to });
        }
    }
    Ok(Item { content: Content::Table(Box::new(named)), span: new.span.clone(), key: new.key.clone() })
}
