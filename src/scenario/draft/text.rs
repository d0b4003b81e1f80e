//! The text of a first scenario, with each guess marked.

use std::path::Path;
use std::sync::Arc;

use super::guess::{Columns, NAME_HEADINGS, Sizes};
use crate::diagnostic::{Result, Source, grouped, one_line};
use crate::limits;
use crate::scenario::keys::FORMAT;
use crate::scenario::roster::sheet_of;
use crate::scenario::variant::quoted;

/// With these, a first run takes well under a minute on two cores.
const MOST_ROWS: usize = 400;
const ALL_DUELS: usize = 25_000_000;

/// `way` leads from the scenario's folder to the list.
pub fn draft(list: &Arc<Source>, way: &str) -> Result<String> {
    let likely: Vec<&str> = NAME_HEADINGS.into_iter().chain(["size"]).collect();
    let mut sheet = sheet_of(list, &likely)?;
    let columns = Columns(&sheet);
    let names = columns.names().filter(|_| !sheet.rows.is_empty()).ok_or_else(|| {
        sheet
            .header_span
            .error("this list has no rows with names")
            .hint("add a `name` column, with a name in every row")
    })?;
    let sizes = columns.sizes(names);
    let title = quoted(&Path::new(&list.name).file_stem().unwrap_or_default().to_string_lossy());
    // Rows that are left out must not spoil the guesses about the rest.
    sheet.rows.retain(|row| {
        sizes
            .as_ref()
            .is_none_or(|sizes| !sizes.strays.iter().any(|stray| stray.eq_ignore_ascii_case(&row.cells[sizes.column])))
    });
    let columns = Columns(&sheet);
    let mut lines = vec![
        "# Each line marked GUESS was guessed from the list. Check it, and then write your game's own rules."
            .to_owned(),
        format!("format = {FORMAT}\ntitle = {title}\nsizes = {}", quoted(way)),
    ];
    if !["name", ""].contains(&&*sheet.header[names]) {
        lines.push(format!("name_column = {}  # GUESS", quoted(&sheet.header[names])));
    }
    lines.extend(roster_lines(&columns, sizes.as_ref()));
    lines.push("\n# The other columns, each with one of its cells:".to_owned());
    let others = columns.usable().filter(|&at| at != names && sizes.as_ref().is_none_or(|sizes| sizes.column != at));
    lines.extend(others.map(|at| {
        let example = one_line(columns.cells(at).find(|cell| !cell.is_empty()).unwrap_or(""));
        format!("#   {:<28} {}", format!("me.{}", sheet.header[at]), example.chars().take(50).collect::<String>())
            .trim_end()
            .to_owned()
    }));
    lines.push(rules(&columns, sizes.is_some()));
    Ok(lines.join("\n"))
}

fn roster_lines(columns: &Columns<'_>, sizes: Option<&Sizes>) -> Vec<String> {
    let list = |words: &[String]| format!("[{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "));
    let (mut lines, mut only, rows) = (Vec::new(), Vec::new(), columns.0.rows.len());
    match sizes {
        None => lines.push("# GUESS: no column holds sizes. If one does, name it: size_column = \"…\"".to_owned()),
        Some(Sizes { column, order, is_known, strays }) => {
            let heading = &columns.0.header[*column];
            lines.extend((heading != "size").then(|| format!("size_column = {}  # GUESS", quoted(heading))));
            let remark =
                if *is_known { "from the smallest" } else { "as they first appear, so put the smallest first" };
            lines.extend((!order.is_empty()).then(|| format!("size_order = {}  # GUESS: {remark}", list(order))));
            if !strays.is_empty() {
                lines.push("# GUESS: rows whose size could not be placed are left out.".to_owned());
                only.push(format!("not (me.size in {})", list(strays)));
            }
        }
    }
    let stride = rows.div_ceil(MOST_ROWS).max(1);
    if stride > 1 {
        lines.push(format!(
            "# GUESS: one row in {stride} is enough for a first look. Up to {} can be kept.",
            grouped(limits::ROSTER_ROWS as u64)
        ));
        only.push(format!("me.row % {stride} == 0"));
    }
    lines.extend((!only.is_empty()).then(|| format!("only = {}", quoted(&only.join(" and ")))));
    let duels = ALL_DUELS / (rows / stride).max(1).pow(2);
    let round = 10_usize.pow(duels.max(1).ilog10());
    lines.extend(
        (duels < 1_000_000).then(|| {
            format!("duels = {}  # For each pairing. More are slower, and more precise.", duels / round * round)
        }),
    );
    lines
}

/// A plain d20 duel, on whichever of the usual columns the list has.
fn rules(columns: &Columns<'_>, has_sizes: bool) -> String {
    let header = &columns.0.header;
    let or =
        |column: Option<usize>, fallback: &str| column.map_or(fallback.to_owned(), |at| format!("me.{}", header[at]));
    let by_size = |with: &'static str, without: &'static str| if has_sizes { with } else { without };
    let health = columns.of_numbers(&["hp", "hit_points", "hitpoints", "health", "wounds", "life", "w"]);
    let guard = columns.of_numbers(&["ac", "armor_class", "armour_class", "armorclass", "defense", "defence"]);
    let aim = columns.of_numbers(&["attack_bonus", "to_hit", "attack", "atk"]);
    let damage = columns.of_rolls(&["damage", "dmg"]);
    // A name that is also a column's would be ambiguous.
    let free = |name: &str| {
        (1..)
            .map(|copy| if copy == 1 { name.to_owned() } else { format!("{name}{copy}") })
            .find(|name| !header.contains(name))
            .unwrap_or_default()
    };
    let [left, full, defence, bonus, blow] = ["hp_left", "full_hp", "to_be_hit", "hit_bonus", "blow"].map(free);
    let guessed = |name: &str, formula: String| {
        format!("{name} = {{ value = \"{formula}\", assumed = \"Guessed from the list.\" }}  # GUESS")
    };
    let params = [
        guessed(&full, or(health, by_size("5 * max(me.size, 1) + 5", "20"))),
        guessed(&defence, or(guard, "12")),
        guessed(&bonus, or(aim, "5")),
        guessed(&blow, or(damage, by_size("d8 + 2 * max(me.size, 1)", "d8 + 4"))),
    ];
    format!(
        r#"
[params]
{}

[fighter]
{left} = "{full}"

[duel]
out = "me.{left} <= 0"

[[rule]]
name = "Attack"
assumed = "A stand-in for the game's own attack."
do = "if d20 + {bonus} >= foe.{defence} {{ foe.{left} -= {blow} }}"
"#,
        params.join("\n")
    )
}
