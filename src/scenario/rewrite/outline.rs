//! A scenario's entries, with their values as a form shows them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entries::{Trees, is_team};
use super::typed;
use crate::diagnostic::Result;
use crate::scenario::Texts;
use crate::scenario::keys::{Key, SCENARIO, Shape};
use crate::scenario::tree::{Content, Item};

/// One entry. The whole scenario is an entry too, with an empty path.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    path: Vec<String>,
    /// By key. An entry that is only a value has that under an empty key.
    values: BTreeMap<String, String>,
    /// By key. A table such as `[duel]` is a list of one.
    lists: BTreeMap<String, Vec<Outline>>,
    /// Of a team or a series: each row's or rival's name and its count, which may be empty.
    members: Vec<[String; 2]>,
    is_inherited: bool,
}

impl Outline {
    pub fn of(main: &str, texts: &Texts) -> Result<Self> {
        let trees = Trees::of(main, texts)?;
        Ok(Self::at(&[], &trees.merged, SCENARIO, &trees))
    }

    fn at(path: &[&str], item: &Item, keys: &[Key], trees: &Trees) -> Self {
        let mut entry = Self {
            path: path.iter().map(|&step| step.to_owned()).collect(),
            is_inherited: !is_team(path) && trees.inherited(path).is_some(),
            ..Self::default()
        };
        if is_team(path) {
            entry.members = members(item);
        } else if keys.is_empty() {
            entry.values.insert(String::new(), typed::shown(&Shape::Value, item));
        }
        for (Key { name, shape, .. }, item) in keys.iter().filter_map(|key| Some((key, item.at(&[key.name])?))) {
            let inner = |steps: &[&str], item: &Item| Self::at(&[path, steps].concat(), item, shape.keys(), trees);
            let list = match shape {
                Shape::Table(_) => vec![inner(&[name], item)],
                Shape::Params
                | Shape::Each(_)
                | Shape::Named(_)
                | Shape::Teams
                | Shape::Series
                | Shape::State
                | Shape::Maps => {
                    item.table().into_iter().flatten().map(|(own, item)| inner(&[name, own], item)).collect()
                }
                Shape::Roster | Shape::Tables | Shape::Bags | Shape::Across => continue,
                _ => {
                    entry.values.insert((*name).to_owned(), typed::shown(shape, item));
                    continue;
                }
            };
            entry.lists.insert((*name).to_owned(), list);
        }
        entry
    }
}

fn members(item: &Item) -> Vec<[String; 2]> {
    let shown = |item: &Item| typed::shown(&Shape::Value, item);
    match &item.content {
        Content::List(entries) => entries.iter().flat_map(members).collect(),
        Content::Table(counts) => counts.iter().map(|(row, count)| [row.clone(), shown(count)]).collect(),
        _ => vec![[shown(item), String::new()]],
    }
}
