//! The text of a first scenario, with each guess marked.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::attacks::{Attacks, MULTIATTACK, name_of};
use super::guess::{Columns, NAME_HEADINGS, Sizes};
use super::paths::{Path, Step};
use super::roles::{Corrections, Role};
use super::rules::Found;
use crate::diagnostic::{Error, Result, Source, grouped, listed, one_line, plural, suggest};
use crate::limits;
use crate::ordering::Order;
use crate::scenario::formats::{file_and_sheet, sheet_of};
use crate::scenario::keys::FORMAT;
use crate::scenario::sheet::{Sheet, heading};
use crate::scenario::value::Value;
use crate::scenario::variant::quoted;

/// With these, a first run takes well under a minute on two cores.
const MOST_ROWS: usize = 400;
const ALL_DUELS: usize = 25_000_000;
/// Further places within a row are not listed.
const MOST_PATHS: usize = 120;

pub struct Draft {
    /// It is an error if the list has too little for a real fight.
    pub text: Result<String>,
    pub choices: Vec<ColumnChoice>,
    /// The places that a role can be given.
    pub columns: Vec<String>,
    /// Sentences on the rows and columns that the draft does not use.
    pub left_out: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ColumnChoice {
    /// As `--column` takes it.
    pub role: &'static str,
    pub label: &'static str,
    pub column: Option<String>,
    /// Some of its cells, or what takes its place.
    pub shown: String,
}

impl Draft {
    /// `way` leads from the scenario's folder to the list, and may end in a sheet's name. Each correction is as `health=Wounds`.
    pub fn of(list: &Arc<Source>, way: &str, corrections: &[String]) -> Result<Self> {
        let (corrections, likely) =
            (Corrections::read(corrections)?, NAME_HEADINGS.into_iter().chain(["size"]).collect::<Vec<_>>());
        let sheet = sheet_of(list, file_and_sheet(way).1, &likely)?;
        let columns = Columns(&sheet);
        let stated = |role: Role| {
            corrections.of(role).map(|column| column.map(|column| sheet.required(&heading(column))).transpose())
        };
        let names = stated(Role::Name)
            .transpose()?
            .flatten()
            .or_else(|| columns.names())
            .filter(|_| !sheet.rows.is_empty())
            .ok_or_else(|| {
                sheet
                    .header_span
                    .error("this list has no rows with names")
                    .hint("add a `name` column, with a name in every row")
            })?;
        let sizes = stated(Role::Size)
            .transpose()?
            .unwrap_or_else(|| columns.size_column(names))
            .map(|column| columns.sizes(column));
        let usable: Vec<usize> = columns.usable().collect();
        let record = |row: usize| {
            Value::Record(Arc::new(usable.iter().map(|&at| (sheet.header[at].clone(), sheet.value(row, at))).collect()))
        };
        // Rows that are left out must not spoil the guesses about the rest.
        let has_size = |row: &usize| {
            sizes.as_ref().is_none_or(|sizes| {
                !sizes.strays.iter().any(|stray| stray.eq_ignore_ascii_case(&sheet.rows[*row].cells[sizes.column]))
            })
        };
        let rows: IndexMap<usize, Value> =
            (0..sheet.rows.len()).filter(has_size).map(|row| (row, record(row))).collect();
        let paths = Path::all_in(&rows.values().collect::<Vec<_>>());
        let mut found = find(rows.values().collect(), &paths, &corrections)?;
        let field = |at: usize| Path(vec![Step::Field(sheet.header[at].clone())]);
        found.paths[..2].clone_from_slice(&[Some(field(names)), sizes.as_ref().map(|sizes| field(sizes.column))]);
        let writer = Writer { sheet: &sheet, names, sizes, rows: &rows, found };
        let is_plain = |path: &&Path| {
            rows.values().any(|row| path.of(row).is_some_and(|value| !matches!(value, Value::Record(_))))
        };
        let mut shown: Vec<&Path> = paths.iter().filter(is_plain).collect();
        shown.order_by_key(|path| path.0.len());
        shown.truncate(MOST_PATHS);
        let has_enough = [Role::Health, Role::Damage]
            .into_iter()
            .any(|role| writer.found.invented(role).is_none() || corrections.of(role).is_some());
        let columns: Vec<String> = shown.iter().map(|path| path.name()).collect();
        let too_little = || {
            let hint = "which columns hold them? Say so, as in `--column health=Wounds`, or have one invented with `--column health=none`";
            let error = sheet
                .header_span
                .error("this list seems to have no health and no damage, so every row would fight alike");
            error.note(format!("its columns are {}", listed(&columns, 30))).hint(hint)
        };
        let text = if has_enough { Ok(writer.text(way, &shown)) } else { Err(too_little()) };
        Ok(Self {
            text,
            choices: Role::ALL.map(|role| writer.choice(role)).into(),
            columns,
            left_out: writer.left_out(),
        })
    }
}

fn find<'r>(rows: Vec<&'r Value>, paths: &IndexSet<Path>, corrections: &Corrections<'_>) -> Result<Found<'r>> {
    let mut found = Found { rows, paths: Default::default(), attacks: None };
    let stated = |column: &str| {
        let is_it = |path: &&Path| {
            [heading(&path.name()), path.fields().collect::<Vec<_>>().join("_")].contains(&heading(column))
        };
        paths.iter().find(is_it).ok_or_else(|| {
            Error::new(format!("the list has no column `{column}`")).hint(suggest(column, paths.iter().map(Path::name)))
        })
    };
    let is_single = |path: &&Path| !path.0.contains(&Step::First);
    found.attacks = match corrections.of(Role::Damage) {
        Some(column) => column.map(stated).transpose()?.and_then(|list| Attacks::find(list, &found.rows)),
        None if Role::Damage.find(paths.iter().filter(is_single), &found.rows).is_some() => None,
        None => paths.iter().filter(is_single).find_map(|list| Attacks::find(list, &found.rows)),
    };
    for role in Role::ALL.into_iter().skip(2) {
        let is_nested = found
            .attacks
            .as_ref()
            .is_some_and(|attacks| role == Role::Damage || (role == Role::Attack && attacks.bonus.is_some()));
        let path = match corrections.of(role) {
            _ if is_nested && (role == Role::Damage || corrections.of(role).is_none()) => None,
            Some(column) => column.map(stated).transpose()?,
            None => role.find(paths.iter().filter(|path| role == Role::Armour || is_single(path)), &found.rows),
        };
        if let Some(path) =
            path.filter(|path| !found.rows.iter().any(|row| path.of(row).is_some_and(|value| role.accepts(value))))
        {
            return Err(Error::new(format!("the column `{}` holds no numbers", path.name()))
                .hint(format!("choose another for the {}", role.name())));
        }
        found.paths[role as usize] = path.cloned();
    }
    found.attacks.iter_mut().for_each(|attacks| _ = attacks.bonus.take_if(|_| corrections.of(Role::Attack).is_some()));
    Ok(found)
}

struct Writer<'s> {
    sheet: &'s Sheet,
    names: usize,
    sizes: Option<Sizes>,
    /// Those that have a size, by their places.
    rows: &'s IndexMap<usize, Value>,
    found: Found<'s>,
}

fn example(path: &Path, rows: &[&Value], most: usize) -> String {
    let cells: IndexSet<String> = rows
        .iter()
        .filter_map(|row| path.of(row))
        .take(20)
        .map(|cell| one_line(&cell.to_string()).chars().take(50).collect())
        .collect();
    cells.into_iter().take(most).collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn choice(&self, role: Role) -> ColumnChoice {
        let (found, attacks) = (&self.found, self.found.attacks.as_ref());
        let (path, shown) = match (found.path(role), found.invented(role), role) {
            (Some(path), _, Role::Size) if let Some(sizes) = &self.sizes => (
                Some(path),
                Columns(self.sheet).distinct(sizes.column).into_iter().take(3).collect::<Vec<_>>().join(", "),
            ),
            (Some(path), ..) => (Some(path), example(path, &found.rows, 3)),
            (None, Some(value), _) => (None, format!("invented: {value} for every row")),
            (None, None, Role::Size) => (None, "none found, so nothing is said about size".to_owned()),
            (None, None, Role::Rating) => (None, "none found, so every row meets every other".to_owned()),
            (None, None, Role::Attacks) => (
                attacks.map(|attacks| &attacks.list),
                "each row's Multiattack, or else its best attack once".to_owned(),
            ),
            (None, None, _) => (attacks.map(|attacks| &attacks.list), "that of each attack".to_owned()),
        };
        ColumnChoice { role: role.name(), label: role.label(), column: path.map(Path::name), shown }
    }

    /// The places of the rows that the rules could not read. A row with a blank cell is left out by the run itself.
    fn unusable(&self) -> Vec<usize> {
        let is_readable = |row: &Value, role: Role| {
            self.found.path(role).is_none_or(|path| path.of(row).map_or(path.0.len() == 1, |value| role.accepts(value)))
        };
        let can_fight = |row: &Value| {
            Role::ALL[2..].iter().all(|&role| is_readable(row, role))
                && self.found.attacks.as_ref().is_none_or(|attacks| attacks.can_fight(row))
        };
        self.rows.iter().filter(|(_, row)| !can_fight(row)).map(|(at, _)| *at).collect()
    }

    fn stride(&self) -> usize {
        let most = if self.found.path(Role::Rating).is_some() { limits::ROSTER_ROWS } else { MOST_ROWS };
        self.rows.len().div_ceil(most).max(1)
    }

    fn left_out(&self) -> Vec<String> {
        let rows = |places: Vec<usize>, why: &str| {
            let names: Vec<&str> = places.iter().map(|&row| &*self.sheet.rows[row].cells[self.names]).collect();
            (!names.is_empty())
                .then(|| format!("It leaves out {} {why}: {}.", plural(names.len(), "row"), listed(&names, 8)))
        };
        let sizeless = rows(
            (0..self.sheet.rows.len()).filter(|row| !self.rows.contains_key(row)).collect(),
            "whose size could not be placed",
        );
        let unusable = rows(self.unusable(), "whose attacks or values could not be read");
        let thinned = (self.stride() > 1).then(|| format!("It keeps one row in {}, for a first look.", self.stride()));
        let entries = self.found.attacks.iter().filter_map(|attacks| {
            let mut counts: IndexMap<String, usize> = IndexMap::new();
            let others = self
                .found
                .rows
                .iter()
                .flat_map(|row| attacks.list.entries(row))
                .filter(|entry| !attacks.is_attack(entry));
            others
                .map(name_of)
                .filter(|name| name != MULTIATTACK || attacks.multiattack.is_none())
                .for_each(|name| *counts.entry(name).or_default() += 1);
            counts.sort_by(|_, one, _, other| other.cmp(one));
            let examples: Vec<&String> = counts.keys().filter(|name| !name.is_empty()).take(4).collect();
            let such_as =
                if examples.is_empty() { String::new() } else { format!(", such as {}", listed(&examples, 4)) };
            let count: usize = counts.values().sum();
            (count > 0).then(|| {
                format!(
                    "Of `{}` it leaves out what is no attack with damage, {count} in all{such_as}.",
                    attacks.list.name()
                )
            })
        });
        let read = self.found.paths.iter().flatten().chain(self.found.attacks.iter().map(|attacks| &attacks.list));
        let read: Vec<&str> = read.filter_map(|path| path.fields().next()).collect();
        let mut unread: Vec<usize> =
            Columns(self.sheet).usable().filter(|&at| !read.contains(&&*self.sheet.header[at])).collect();
        unread.sort_by_cached_key(|&column| {
            !self.sheet.nested.iter().any(|([_, at], value)| *at == column && matches!(value, Value::List(_)))
        });
        let unread: Vec<String> = unread.iter().map(|&at| format!("`{}`", self.sheet.header[at])).collect();
        let others =
            if unread.is_empty() { String::new() } else { format!(" It does not read {}.", listed(&unread, 8)) };
        let rules = format!("It has no spells, breath, special abilities, resistances or movement.{others}");
        sizeless.into_iter().chain(unusable).chain(thinned).chain(entries).chain([rules]).collect()
    }

    fn text(&self, way: &str, columns: &[&Path]) -> String {
        let title =
            quoted(&std::path::Path::new(file_and_sheet(way).0).file_stem().unwrap_or_default().to_string_lossy());
        let about = quoted(&format!(
            "A first draft from the list's own values. {}",
            self.left_out().join(" ").replace('`', "")
        ));
        let mut lines = vec![
            "# Each line marked GUESS was guessed from the list. Check it, and then write your game's own rules."
                .to_owned(),
            format!("format = {FORMAT}\ntitle = {title}\nabout = {about}\nsizes = {}", quoted(way)),
        ];
        if !["name", ""].contains(&&*self.sheet.header[self.names]) {
            lines.push(format!("name_column = {}  # GUESS", quoted(&self.sheet.header[self.names])));
        }
        lines.extend(self.roster_lines());
        lines.push("\n# What a rule can read, each with one of its values:".to_owned());
        let columns = columns.iter().filter(|path| !self.found.paths[..2].iter().flatten().any(|own| own == **path));
        lines.extend(columns.map(|path| {
            format!("#   {:<28} {}", format!("me{path}"), example(path, &self.found.rows, 1)).trim_end().to_owned()
        }));
        lines.push(self.found.rules());
        lines.join("\n")
    }

    fn roster_lines(&self) -> Vec<String> {
        let list =
            |words: &[String]| format!("[{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "));
        let (mut lines, mut only, stride) = (Vec::new(), Vec::new(), self.stride());
        match &self.sizes {
            None => lines.push("# GUESS: no column holds sizes. If one does, name it: size_column = \"…\"".to_owned()),
            Some(Sizes { column, order, is_known, strays }) => {
                let heading = &self.sheet.header[*column];
                lines.extend((heading != "size").then(|| format!("size_column = {}  # GUESS", quoted(heading))));
                let remark =
                    if *is_known { "from the smallest" } else { "as they first appear, so put the smallest first" };
                lines.extend((!order.is_empty()).then(|| format!("size_order = {}  # GUESS: {remark}", list(order))));
                only.extend((!strays.is_empty()).then(|| format!("not (me.size in {})", list(strays))));
            }
        }
        let unusable: Vec<usize> =
            self.unusable().into_iter().map(|row| row + 1).filter(|row| row % stride == 0).collect();
        let names: Vec<String> =
            unusable.iter().map(|row| self.sheet.rows[row - 1].cells[self.names].clone()).collect();
        let is_plain = |name: &String| {
            !name.contains(['"', '\\'])
                && Columns(self.sheet).cells(self.names).filter(|other| other.eq_ignore_ascii_case(name)).count() == 1
        };
        let by_name = names.len() <= 20 && names.iter().all(is_plain);
        only.extend((stride > 1).then(|| format!("me.row % {stride} == 0")));
        only.extend((!names.is_empty()).then(|| {
            if by_name { format!("me.name not in {}", list(&names)) } else { format!("me.row not in {unusable:?}") }
        }));
        if !only.is_empty() {
            lines.push(format!(
                "# GUESS: `about` says why these rows are left out. Up to {} can be kept.",
                grouped(limits::ROSTER_ROWS as u64)
            ));
            lines.push(format!("only = {}", quoted(&only.join(" and "))));
        }
        let mut pairings = (self.rows.len() / stride).max(1).pow(2);
        if let Some(rating) = self.found.path(Role::Rating) {
            let pairs = match self.found.has_fine_ratings() {
                true => format!("10 * abs(a{rating} - b{rating}) <= max(a{rating}, b{rating})"),
                false => format!("a{rating} == b{rating}"),
            };
            lines.extend((rating.0.len() == 1).then(|| format!("rating = {}  # GUESS", quoted(&rating.name()))));
            lines.push(format!("pairs = {}  # GUESS: like against like", quoted(&pairs)));
            pairings = pairings.div_ceil(4);
        }
        let duels = ALL_DUELS / pairings;
        let round = 10_usize.pow(duels.max(1).ilog10());
        lines.extend((duels < 1_000_000).then(|| {
            format!("duels = {}  # For each pairing. More are slower, and more precise.", duels / round * round)
        }));
        lines
    }
}
