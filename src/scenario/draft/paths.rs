//! The places within a record, as a script would write them: `.armor_class[1].value`.

use std::fmt;

use indexmap::IndexSet;

use crate::scenario::value::Value;

const MOST_STEPS: usize = 7;

/// A field with one of these names is known by the name of what holds it.
const GENERIC: [&str; 10] = ["value", "max", "average", "total", "base", "amount", "formula", "dice", "roll", "ac"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Field(String),
    First,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Every place that some of these records have, in the order that they are met.
    pub fn all_in(records: &[&Value]) -> IndexSet<Self> {
        let mut paths = IndexSet::new();
        records.iter().for_each(|record| Self::default().add_within(record, &mut paths));
        paths
    }

    fn add_within(&self, value: &Value, paths: &mut IndexSet<Self>) {
        let steps: Vec<(Step, &Value)> = match value {
            _ if self.0.len() == MOST_STEPS => Vec::new(),
            Value::Record(fields) => {
                let can_be_named = |name: &str| name.starts_with(|c: char| c.is_alphabetic() || c == '_');
                fields
                    .iter()
                    .filter(|(name, _)| can_be_named(name))
                    .map(|(name, value)| (Step::Field(name.clone()), value))
                    .collect()
            }
            Value::List(items) => items.first().map(|first| (Step::First, first)).into_iter().collect(),
            _ => Vec::new(),
        };
        for (step, inner) in steps {
            let path = Self([&self.0[..], &[step]].concat());
            paths.insert(path.clone());
            path.add_within(inner, paths);
        }
    }

    /// `None` if it is missing or empty.
    pub fn of<'v>(&self, record: &'v Value) -> Option<&'v Value> {
        let found = self.0.iter().try_fold(record, |value, step| match (step, value) {
            (Step::Field(name), Value::Record(fields)) => fields.get(name),
            (Step::First, Value::List(items)) => items.first(),
            _ => None,
        });
        found.filter(|value| !value.is_empty())
    }

    /// The entries of the list that it leads to.
    pub fn entries<'v>(&self, record: &'v Value) -> &'v [Value] {
        if let Some(Value::List(items)) = self.of(record) { items } else { &[] }
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| if let Step::Field(name) = step { Some(&**name) } else { None })
    }

    /// The place of its name among these headings, whose words are run together.
    pub fn rank(&self, headings: &[&str]) -> Option<usize> {
        let mut names = self.fields().rev();
        let (own, holder) = (names.next()?, names.next());
        let names = [Some(own), holder.filter(|_| GENERIC.contains(&own))].into_iter().flatten();
        names.filter_map(|name| headings.iter().position(|heading| *heading == name.replace('_', ""))).min()
    }

    /// Without its first dot.
    pub fn name(&self) -> String {
        self.to_string().trim_start_matches('.').to_owned()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Field(name) => write!(f, ".{name}"),
            Step::First => f.write_str("[1]"),
        })
    }
}
