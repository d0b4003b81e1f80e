//! The edits of a roster's grid.

use super::document::Document;
use super::grid::{EditedGrid, Grid, Side};
use super::{paste, rename, sheet, table};
use crate::diagnostic::{Error, Result, one_line};
use crate::ordering::Order;
use crate::scenario::draft::usual_size_words;
use crate::scenario::sheet::heading;
use crate::scenario::{Row, Scenario, Texts, size_of};

pub struct Roster {
    scenario: Scenario,
    side: Side,
    grid: Grid,
    /// The column of the names.
    names: usize,
}

fn by_hand(what: &str) -> Error {
    Error::new(format!("`{what}` cannot be changed from here")).hint("edit it in the text")
}

impl Roster {
    pub fn of(scenario: Scenario, side: Side) -> Result<Self> {
        let grid = Grid::of(&scenario, side).ok_or_else(|| by_hand(side.key()))?;
        let first = side.rows(&scenario).iter().find(|row| row.place == 1).ok_or_else(|| by_hand(side.key()))?;
        let is_names =
            |at: &usize| one_line(&grid.0[1][*at]) == first.name && first.column(&heading(&grid.0[0][*at])).is_none();
        let names = (0..grid.0[0].len()).find(is_names).unwrap_or(0);
        Ok(Self { scenario, side, grid, names })
    }

    pub fn set_by_name(scenario: Scenario, name: &str, column: &str, value: &str, texts: &mut Texts) -> Result<()> {
        let place = |side: Side| Some((side, side.rows(&scenario).iter().find(|row| row.name == name)?.place));
        let (side, row) = Side::BOTH.into_iter().find_map(place).ok_or_else(|| by_hand(name))?;
        let roster = Self::of(scenario, side)?;
        let at = roster.grid.0[0].iter().position(|known| known == column || heading(known) == column);
        roster.set(row, at.ok_or_else(|| by_hand(column))?, value, texts)
    }

    /// A new row starts as a copy of the last, and a new column as zeros. An empty heading removes its column.
    pub fn set(&self, row: usize, column: usize, value: &str, texts: &mut Texts) -> Result<()> {
        let (Grid(old), mut edited) = (&self.grid, EditedGrid::of(&self.grid));
        let (row, column) = (row.min(old.len()), column.min(old[0].len()));
        let was = old.get(row).and_then(|line| line.get(column));
        if was.map_or("", |was| was) == value {
            return Ok(());
        }
        edited.grow_to(row + 1, column + 1)?;
        if row == old.len() {
            edited.cells[row][..old[0].len()].clone_from_slice(&old[row - 1]);
            edited.cells[row][self.names] = format!("Row {row}");
        }
        if column == old[0].len() {
            edited.cells.iter_mut().for_each(|line| line[column] = "0".to_owned());
            edited.cells[0][column] = format!("column_{}", column + 1);
        }
        value.clone_into(&mut edited.cells[row][column]);
        match (row, was) {
            (0, _) if column == self.names => {
                Err(Error::new("this heading marks the rows' names, and cannot be changed here"))
            }
            (0, _) if value.is_empty() => {
                edited.cells.iter_mut().for_each(|line| drop(line.remove(column)));
                edited.old_columns.remove(column);
                self.write(&edited, texts)
            }
            (0, Some(was)) => {
                let was = if self.first().from_sheet { heading(was) } else { was.clone() };
                self.rename(&[self.side.key(), &self.first().name, &was], &heading(value), &edited, texts)
            }
            (_, Some(was)) if column == self.names => self.rename(&[self.side.key(), was], value, &edited, texts),
            _ => self.write(&edited, texts),
        }
    }

    pub fn remove_row(&self, row: usize, texts: &mut Texts) -> Result<()> {
        let mut edited = EditedGrid::of(&self.grid);
        if (1..edited.cells.len()).contains(&row) {
            edited.cells.remove(row);
            edited.old_rows.remove(row);
        }
        self.write(&edited, texts)
    }

    pub fn paste(&self, row: usize, column: usize, text: &str, texts: &mut Texts) -> Result<()> {
        self.write(&paste::pasted(&self.grid, self.names, [row, column], text)?, texts)
    }

    fn first(&self) -> &Row {
        &self.side.rows(&self.scenario)[0]
    }

    /// A TOML table's own keys are renamed along with their uses. A file or a range must be written as well.
    fn rename(&self, path: &[&str], name: &str, edited: &EditedGrid, texts: &mut Texts) -> Result<()> {
        self.check(edited)?;
        rename::entry(&self.scenario, path, name, texts)?;
        let is_range = self.first().span.text().contains("..");
        if self.first().from_sheet || is_range { self.write(edited, texts) } else { Ok(()) }
    }

    /// Gives the column of the names. A file may repeat a name that it repeated before.
    fn check(&self, edited: &EditedGrid) -> Result<usize> {
        let names = edited.old_columns.iter().position(|&old| old == Some(self.names)).unwrap_or(0);
        let rows = (1..edited.cells.len())
            .map(|row| (edited.cells[row][names].clone(), edited.unchanged(&self.grid, row, names)));
        let columns =
            edited.cells[0].iter().enumerate().map(|(at, cell)| (heading(cell), edited.unchanged(&self.grid, 0, at)));
        for (kind, all) in [("row", rows.collect::<Vec<_>>()), ("column", columns.collect())] {
            for (name, _) in all.iter().filter(|(_, unchanged)| unchanged.is_none()) {
                let problem = match all.iter().filter(|(other, _)| other == name).count() {
                    _ if name.is_empty() => format!("a {kind} would have no name"),
                    1 => continue,
                    _ => format!("two {kind}s would be named `{name}`"),
                };
                return Err(Error::new(problem).hint(format!("give each {kind} a name of its own")));
            }
        }
        Ok(names)
    }

    fn write(&self, edited: &EditedGrid, texts: &mut Texts) -> Result<()> {
        let (names, source) = (self.check(edited)?, &self.first().span.source);
        if self.first().from_sheet {
            texts.insert(source.name.clone(), sheet::rewritten(source, &self.grid, edited)?);
        }
        Document::edit(&self.scenario.path.to_string_lossy(), texts, |document| {
            if !self.first().from_sheet {
                table::rewrite(document.roster(self.side.key())?, &self.grid, edited, names);
            }
            self.size_order(edited).map_or(Ok(()), |order| document.put(&["size_order"], &order.join(",")))
        })
    }

    /// A new `size_order`, if all the sizes are words and some are new. The usual words go in their usual order, and
    /// others in that of their rows.
    fn size_order(&self, edited: &EditedGrid) -> Option<Vec<String>> {
        let column = edited.cells[0].iter().position(|cell| heading(cell) == "size")?;
        let mut order = self.scenario.size_order.clone();
        for (row, line) in edited.cells.iter().enumerate().skip(1) {
            let word = Some(&line[column]).filter(|word| word.starts_with(char::is_alphabetic))?;
            if size_of(word, &order).is_none() && edited.unchanged(&self.grid, row, column).is_none() {
                order.push(word.clone());
            }
        }
        let usual = usual_size_words();
        if order.iter().all(|word| size_of(word, &usual).is_some()) {
            order.order_by_key(|word| size_of(word, &usual));
        }
        (order.len() > self.scenario.size_order.len()).then_some(order)
    }
}
