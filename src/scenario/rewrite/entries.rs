//! Editing, adding, removing and reordering the entries of a scenario, which may be its own or inherited.

use std::path::Path;

use super::document::Document;
use super::typed;
use crate::diagnostic::{Error, Result};
use crate::scenario::board::is_file_name;
use crate::scenario::extends::{layers, merge_layers};
use crate::scenario::sources::{Sources, beside, plain_name};
use crate::scenario::tree::Item;
use crate::scenario::{Scenario, Texts, Value};

/// A scenario's files as one tree, and its parents' alone.
pub struct Trees {
    pub merged: Item,
    parents: Option<Item>,
}

impl Trees {
    pub fn of(main: &str, texts: &Texts) -> Result<Self> {
        let layers = layers(Path::new(main), &mut Sources::of_texts(texts))?;
        let parents = (layers.len() > 1).then(|| merge_layers(&layers[1..])).transpose()?;
        Ok(Self { merged: merge_layers(&layers)?, parents })
    }

    pub fn inherited(&self, path: &[&str]) -> Option<&Item> {
        self.parents.as_ref()?.at(path)
    }

    fn names(&self, list: &[&str]) -> Vec<&str> {
        self.merged.at(list).and_then(|list| list.table().ok()).into_iter().flatten().map(|(name, _)| &**name).collect()
    }

    /// Teams are replaced whole, so inherited ones are copied before one of them is changed.
    fn edit(&self, path: &[&str], texts: &mut Texts, change: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        let main = &self.merged.span.source.name;
        let teams = self.merged.at(&path[..1]).filter(|teams| is_team(path) && teams.key.source.name != *main);
        Document::edit(main, texts, |document| {
            for (name, team) in teams.map(Item::table).transpose()?.into_iter().flatten() {
                document.put_value(&[path[0], name], typed::copied(team))?;
            }
            change(document)
        })
    }
}

/// Or a series, which is inherited in the same way.
pub fn is_team(path: &[&str]) -> bool {
    matches!(path, ["teams" | "rivals" | "series", ..])
}

fn steps(path: &[String]) -> Result<Vec<&str>> {
    if path.is_empty() {
        Err(Error::new("this change has no path"))
    } else {
        Ok(path.iter().map(String::as_str).collect())
    }
}

/// A switch that is back where the parents or the default have it leaves nothing in the file.
pub fn put(main: &str, path: &[String], value: &str, texts: &mut Texts) -> Result<()> {
    let (trees, path, value) = (Trees::of(main, texts)?, steps(path)?, value.trim());
    if let (["board", "maps", _], Some(Ok(file))) = (&path[..], trees.merged.at(&path).map(Item::text))
        && is_file_name(&file.value)
    {
        texts.insert(plain_name(&beside(&file)), format!("{value}\n"));
        return Ok(());
    }
    let inherited = trees.inherited(&path);
    let is_as_inherited =
        path.ends_with(&["off"]) && (value == "true") == inherited.is_some_and(|off| matches!(off.truth(), Ok(true)));
    trees.edit(&path, texts, |document| {
        if !value.is_empty() && !is_as_inherited {
            return document.put(&path, value);
        }
        document.remove(&path)?;
        let mut entry = &path[..path.len() - 1];
        while entry.len() >= 2
            && trees.inherited(entry).is_some()
            && document.table(entry)?.like().iter().all(|(key, _)| key == "name")
        {
            document.remove(entry)?;
            entry = &entry[..entry.len() - 2];
        }
        Ok(())
    })
}

/// Each template is valid in any game, so that adding it breaks nothing.
pub fn add(main: &str, path: &[String], texts: &mut Texts) -> Result<()> {
    let (trees, scenario, path) = (Trees::of(main, texts)?, Scenario::from_texts(main, texts)?, steps(path)?);
    let health = scenario.fighter.iter().find(|entry| {
        !matches!(&*entry.value.to_string(), "true" | "false" | "nobody") && !matches!(entry.value, Value::List(_))
    });
    let blow = health.map_or("let roll = d6".to_owned(), |entry| format!("foe.{} -= 1", entry.name));
    let left = health.map_or("round".to_owned(), |entry| format!("me.{}", entry.name));
    let first_row = toml_edit::Array::from_iter([&scenario.sizes[0].name]).to_string();
    let first_rival =
        scenario.rivals.as_ref().map(|rivals| toml_edit::Array::from_iter([&rivals[0].name; 2]).to_string());
    let (stem, keys): (&str, &[(&str, &str)]) = match (path[path.len() - 1], scenario.duel.is_some()) {
        ("params", _) => ("new_param", &[("value", "1"), ("range", "0, 10")]),
        ("fighter" | "field", _) => ("new_state", &[("value", "0")]),
        ("rule", true) => ("New rule", &[("when", "d20 >= 20"), ("do", &blow)]),
        ("rule", false) => ("New rule", &[("on", "setup"), ("do", &blow)]),
        ("option", _) => ("New option", &[("do", &blow)]),
        ("move", _) => ("new_move", &[("do", &blow)]),
        ("measure", true) => ("New measure", &[("on", "end"), ("value", &left)]),
        ("measure", false) => ("New measure", &[("value", "d20 >= 11")]),
        ("target", true) => ("New target", &[("between", "0.4, 0.6")]),
        ("target", false) => ("New target", &[("metric", &scenario.measures[0].name.value), ("between", "0.4, 0.6")]),
        ("teams" | "rivals", _) => ("New team", &[("", &first_row)]),
        ("series", _) => (
            "New series",
            &[("", first_rival.as_ref().ok_or_else(|| Error::new("a series needs a rival team, so add one first"))?)],
        ),
        ("maps", _) => ("New map", &[("", &"aaaa........bbbb\n".repeat(10))]),
        ("condition", _) => ("new_condition", &[("fades", "turn_end")]),
        (other, _) => return Err(Error::new(format!("`{other}` is not a list that can be added to"))),
    };
    let taken = trees.names(&path);
    let numbered = (2..).map(|number| format!("{stem}{}{number}", if stem.contains('_') { '_' } else { ' ' }));
    let name = [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !taken.contains(&&**name))
        .expect("numbers do not run out");
    trees.edit(&path, texts, |document| {
        keys.iter().try_for_each(|(key, value)| {
            let steps = path.iter().copied().chain([&*name, key]).filter(|step| !step.is_empty());
            document.put(&steps.collect::<Vec<_>>(), value)
        })
    })
}

pub fn remove(main: &str, path: &[String], texts: &mut Texts) -> Result<()> {
    let (trees, path) = (Trees::of(main, texts)?, steps(path)?);
    if let Some(inherited) = trees.inherited(&path).filter(|_| !is_team(&path)) {
        let message = format!("`{}` comes from {}", path[path.len() - 1], inherited.key.source.name);
        return Err(Error::new(message).hint("switch it off, or remove it in that file's text"));
    }
    let (name, list) = (path[path.len() - 1], &path[..path.len() - 1]);
    trees.edit(&path, texts, |document| {
        // One that stood before it keeps its place by standing before the next.
        let names = trees.names(list);
        let next = names.iter().skip_while(|other| **other != name).nth(1);
        for &other in &names {
            let before = [list, &[other, "before"]].concat();
            if trees.merged.at(&before).and_then(|item| item.text().ok()).is_some_and(|text| *text.value == *name) {
                match next {
                    Some(next) => document.put(&before, next)?,
                    None => document.remove(&before)?,
                }
            }
        }
        match path[..] {
            ["params", name] if trees.merged.at(&["across", name]).is_some() => document.remove(&["across", name])?,
            ["board", "maps", _] if names.len() == 1 => return document.remove(&path[..1]),
            _ => {}
        }
        document.remove(&path)
    })
}

/// It moves in the text if that gives the order wanted. Among inherited entries, it gets a `before`.
pub fn move_up(main: &str, path: &[String], texts: &mut Texts) -> Result<()> {
    let (trees, path) = (Trees::of(main, texts)?, steps(path)?);
    let (name, list) = (path[path.len() - 1], &path[..path.len() - 1]);
    let mut wanted = trees.names(list);
    let Some(at) = wanted.iter().position(|known| *known == name).filter(|&at| at > 0) else { return Ok(()) };
    wanted.swap(at - 1, at);
    let (other, before) = (wanted[at], [&path[..], &["before"]].concat());
    let is_own = |name: &str| is_team(&path) || trees.inherited(&[list, &[name]].concat()).is_none();
    type Way<'w> = &'w dyn Fn(&mut Document) -> Result<()>;
    let ways: [Way<'_>; 3] = [
        &|document| if is_own(name) && is_own(other) { document.move_before(&path, other) } else { Ok(()) },
        &|document| document.put(&before, other),
        &|document| match wanted.get(at + 1) {
            Some(next) => document.put(&[list, &[other, "before"]].concat(), next),
            None => document.remove(&[list, &[other, "before"]].concat()),
        },
    ];
    for way in ways {
        let mut changed = texts.clone();
        if trees.edit(&path, &mut changed, way).is_ok()
            && Trees::of(main, &changed).is_ok_and(|moved| moved.names(list) == wanted)
        {
            *texts = changed;
            return Ok(());
        }
    }
    Err(Error::new(format!("`{name}` cannot change places with `{other}` from here"))
        .hint("move it in the text of the file that has both"))
}
