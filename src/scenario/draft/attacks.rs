//! A list of attacks within each row, and the Multiattack that may be one of its entries.

use indexmap::IndexSet;

use super::paths::{Path, Step};
use super::roles::Role;
use crate::ordering::Order;
use crate::scenario::value::{Value, as_word};

const COUNTS: [&str; 4] = ["count", "times", "number", "quantity"];
pub const MULTIATTACK: &str = "Multiattack";

pub struct Attacks {
    pub list: Path,
    /// These lie within an entry.
    pub bonus: Option<Path>,
    /// The list of the parts of an entry's damage, if it has several.
    pub parts: Option<Path>,
    /// Within a part, or else an entry. The first that is there counts.
    pub dice: Vec<Path>,
    pub multiattack: Option<Multiattack>,
}

pub struct Multiattack {
    /// Within the entry: lists of steps, or single steps. The first that is there counts.
    pub routines: Vec<(Path, bool)>,
    /// Within a step.
    pub name: Path,
    pub count: Path,
    /// A step's name and that of the attack that it means, where a row spells them differently, as `Claws` and `Claw`.
    pub spellings: IndexSet<[String; 2]>,
}

pub fn name_of(entry: &Value) -> String {
    Path(vec![Step::Field("name".to_owned())]).of(entry).map(Value::to_string).unwrap_or_default()
}

impl Attacks {
    /// `None` unless most rows have an entry with damage in this list.
    pub fn find(list: &Path, rows: &[&Value]) -> Option<Self> {
        let entries: Vec<&Value> = rows.iter().flat_map(|row| list.entries(row)).collect();
        let paths = Path::all_in(&entries);
        let is_damage = |path: &&Path| path.rank(Role::Damage.headings()).is_some();
        let parts = paths.iter().filter(is_damage).find(|path| {
            entries.iter().any(|entry| path.of(entry).is_some_and(|parts| matches!(parts, Value::List(_))))
        });
        let mut holders: Vec<&Value> =
            parts.map_or(entries.clone(), |parts| entries.iter().flat_map(|entry| parts.entries(entry)).collect());
        let (mut dice, within) = (Vec::new(), Path::all_in(&holders));
        let is_dice = |path: &&Path| {
            is_damage(path) || (parts.is_some() && ["dice", "roll", "formula", "amount"].contains(&&*path.name()))
        };
        let usable = |path: &Path, holder: &Value| path.of(holder).is_some_and(Value::is_number_or_roll);
        let covered = |path: &Path, holders: &[&Value]| holders.iter().filter(|holder| usable(path, holder)).count();
        while let Some(path) = within
            .iter()
            .rev()
            .filter(is_dice)
            .filter(|path| covered(path, &holders) > 0)
            .max_by_key(|path| covered(path, &holders))
        {
            holders.retain(|holder| path.of(holder).is_none());
            dice.push(path.clone());
        }
        let mut attacks = Self { list: list.clone(), bonus: None, parts: parts.cloned(), dice, multiattack: None };
        let harmful: Vec<&Value> = entries.iter().copied().filter(|entry| attacks.is_attack(entry)).collect();
        let bare_bonus = paths.iter().find(|path| ["bonus", "hit", "mod"].contains(&&*path.name()));
        attacks.bonus = Role::Attack.find(&paths, &harmful).or(bare_bonus).cloned();
        attacks.multiattack = Multiattack::find(&entries);
        attacks.multiattack.iter_mut().for_each(|multiattack| multiattack.find_spellings(list, rows));
        let armed = rows.iter().filter(|row| list.entries(row).iter().any(|entry| attacks.is_attack(entry)));
        (2 * armed.count() > rows.len()).then_some(attacks)
    }

    fn damage_of<'v>(&self, entry: &'v Value) -> Vec<Option<&'v Value>> {
        let holders = self.parts.as_ref().map_or(std::slice::from_ref(entry), |parts| parts.entries(entry));
        holders.iter().map(|holder| self.dice.iter().find_map(|dice| dice.of(holder))).collect()
    }

    pub fn is_attack(&self, entry: &Value) -> bool {
        self.bonus.as_ref().is_none_or(|bonus| bonus.of(entry).is_some())
            && self.damage_of(entry).iter().any(Option::is_some)
    }

    /// Whether the row has an attack, and every value of it that the rules would read is a number or a roll.
    pub fn can_fight(&self, row: &Value) -> bool {
        let entries = self.list.entries(row);
        let attacks = || entries.iter().filter(|entry| self.is_attack(entry));
        let values = attacks()
            .flat_map(|entry| self.damage_of(entry).into_iter().chain(self.bonus.iter().map(|bonus| bonus.of(entry))));
        let counts = self.multiattack.iter().flat_map(|multiattack| {
            entries.iter().flat_map(|entry| multiattack.steps(entry)).map(|step| multiattack.count.of(step))
        });
        attacks().next().is_some()
            && self.multiattack.as_ref().is_none_or(|multiattack| multiattack.is_whole(entries))
            && values.chain(counts).all(|value| value.is_some_and(Value::is_number_or_roll))
    }
}

impl Multiattack {
    fn find(entries: &[&Value]) -> Option<Self> {
        let own: Vec<&Value> =
            entries.iter().copied().filter(|entry| as_word(&name_of(entry)) == as_word(MULTIATTACK)).collect();
        let (paths, names): (_, Vec<String>) =
            (Path::all_in(&own), entries.iter().map(|entry| name_of(entry)).collect());
        let split =
            |path: &Path| path.0.split_last().map(|(last, holder)| (Path(holder.to_vec()), Path(vec![last.clone()])));
        let counted: Vec<(Path, Path)> =
            paths.iter().filter(|path| path.rank(&COUNTS).is_some()).filter_map(split).collect();
        let (first, count) = counted.first()?.clone();
        let steps: Vec<&Value> = own.iter().filter_map(|entry| first.of(entry)).collect();
        let names_an_entry = |path: &Path| {
            steps.iter().filter(|step| path.of(step).is_some_and(|name| names.contains(&name.to_string()))).count() * 2
                > steps.len()
        };
        let name = Path::all_in(&steps).into_iter().find(names_an_entry)?;
        // Of a list of options, the first is taken. Every step of any other list is made.
        let routine = |(step, _): (Path, Path)| match step.0.split_last() {
            Some((Step::First, list)) if step.fields().next_back().is_some_and(|list| !list.contains("option")) => {
                (Path(list.to_vec()), true)
            }
            _ => (step, false),
        };
        let mut routines: Vec<(Path, bool)> =
            counted.into_iter().filter(|(step, own)| *own == count && !step.0.is_empty()).map(routine).collect();
        routines.order_by_key(|(_, is_list)| !is_list);
        Some(Self { routines, name, count, spellings: IndexSet::new() })
    }

    fn step_names(&self, entries: &[Value]) -> Vec<String> {
        entries
            .iter()
            .flat_map(|entry| self.steps(entry))
            .filter_map(|step| self.name.of(step))
            .map(Value::to_string)
            .collect()
    }

    fn find_spellings(&mut self, list: &Path, rows: &[&Value]) {
        let names: Vec<Vec<String>> = rows.iter().map(|row| list.entries(row).iter().map(name_of).collect()).collect();
        for (row, own) in rows.iter().zip(&names) {
            for step in self.step_names(list.entries(row)).into_iter().filter(|step| !own.contains(step)) {
                let meant = own
                    .iter()
                    .filter(|name| !name.is_empty() && (step.starts_with(*name) || name.starts_with(&step)))
                    .max_by_key(|name| name.len());
                let is_clear = |pair: &[String; 2]| {
                    !pair.concat().contains(['"', '\\', '\''])
                        && !names.iter().any(|own| pair.iter().all(|name| own.contains(name)))
                };
                self.spellings.extend(meant.map(|name| [step, name.clone()]).filter(is_clear));
            }
        }
    }

    /// Whether each step names an entry of the row.
    fn is_whole(&self, entries: &[Value]) -> bool {
        let is_known = |step: &String| {
            entries
                .iter()
                .map(name_of)
                .any(|name| as_word(&name) == as_word(step) || self.spellings.contains(&[step.clone(), name]))
        };
        self.step_names(entries).iter().all(is_known)
    }

    fn steps<'v>(&self, entry: &'v Value) -> &'v [Value] {
        let routines = self.routines.iter().filter(|_| as_word(&name_of(entry)) == as_word(MULTIATTACK));
        let mut steps = routines.map(|(path, is_list)| {
            if *is_list { path.entries(entry) } else { path.of(entry).map_or(&[][..], std::slice::from_ref) }
        });
        steps.find(|steps| !steps.is_empty()).unwrap_or_default()
    }
}
