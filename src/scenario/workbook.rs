//! A sheet of an `.xlsx` or `.ods` workbook, read as the CSV that it would be saved as.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::sync::Arc;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use quick_xml::events::Event;

use super::sheet::{MOST_CELLS, Sheet};
use crate::diagnostic::{Error, Result, Source, grouped, listed, suggest};
use crate::limits;
use crate::ordering::Order;

/// By row and column, from 0.
type Cells = BTreeMap<(u32, u32), String>;

/// With no sheet named, it takes the first that has a likely heading, or else the first that has anything.
pub fn read(source: &Arc<Source>, wanted: Option<&str>, likely: &[&str]) -> Result<Sheet> {
    let (name, bytes) = (&source.name, source.workbook_bytes()?);
    check_size(name, &bytes)?;
    let mut workbook = match name.to_lowercase().ends_with(".ods") {
        true => Sheets::Ods(Reader::new(Cursor::new(&bytes[..])).map_err(|cause| damaged(name, &cause))?),
        false => Sheets::Xlsx(Reader::new(Cursor::new(&bytes[..])).map_err(|cause| damaged(name, &cause))?),
    };
    let all = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = all
        .filter(|sheet| wanted.is_some() || sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    let mut read = |sheet: &String| {
        let cells = cells(&mut workbook, sheet).map_err(|cause| damaged(name, &cause))?;
        Sheet::read(&Source::new(format!("{name}#{sheet}"), &as_csv(name, &cells)?), likely, limits::LIST_ROWS)
    };
    if let Some(wanted) = wanted {
        let found = names.iter().find(|sheet| sheet.trim().to_lowercase() == wanted.trim().to_lowercase());
        return read(
            found.ok_or_else(|| Error::new(format!("{name} has no sheet `{wanted}`")).hint(suggest(wanted, &names)))?,
        );
    }
    let mut sheets: Vec<(&String, Result<Sheet>)> = names.iter().map(|sheet| (sheet, read(sheet))).collect();
    let has_heading = |sheet: &Sheet| likely.iter().any(|heading| sheet.column(heading).is_some());
    sheets.order_by_key(|(_, sheet)| sheet.as_ref().map_or(2, |sheet| u8::from(!has_heading(sheet))));
    let others: Vec<String> =
        sheets.iter().skip(1).filter(|(_, sheet)| sheet.is_ok()).map(|(sheet, _)| format!("`{sheet}`")).collect();
    let (taken, sheet) = sheets.into_iter().next().ok_or_else(|| damaged(name, &"it has no sheet"))?;
    let mut sheet = sheet?;
    if !others.is_empty() {
        let warning = sheet.header_span.error(format!("the sheet `{taken}` is read, and not {}", listed(&others, 5)));
        sheet.warnings.push(warning.hint(format!("name the one that you mean, as in `{name}#{taken}`")));
    }
    Ok(sheet)
}

fn damaged(name: &str, cause: &dyn Display) -> Error {
    Error::new(format!("{name} cannot be read as a workbook: {cause}"))
        .hint("open it in a spreadsheet, and save it again with no password")
}

fn too_many_cells(name: &str) -> Error {
    Error::new(format!("a sheet of {name} is past the limit of {} cells", grouped(MOST_CELLS as u64)))
        .hint("remove the cells that lie far from the list")
}

/// It counts what the archive really holds, and not what it declares.
fn check_size(name: &str, bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(name, &cause))?;
    let mut room = limits::WORKBOOK_BYTES;
    for at in 0..archive.len() {
        let (entry, mut part) = (archive.by_index(at).map_err(|cause| damaged(name, &cause))?, Vec::new());
        entry.take(room + 1).read_to_end(&mut part).map_err(|cause| damaged(name, &cause))?;
        room = room.checked_sub(part.len() as u64).ok_or_else(|| {
            Error::new(format!("{name} unpacks to more than the limit of {} MB", limits::WORKBOOK_BYTES >> 20))
                .hint("save the list's sheet alone, or as CSV")
        })?;
        if name.to_lowercase().ends_with(".ods") && cells_spanned(&part) > MOST_CELLS {
            return Err(too_many_cells(name));
        }
    }
    Ok(())
}

/// OpenDocument can repeat a cell or a row any number of times, and calamine would write them all out.
fn cells_spanned(xml: &[u8]) -> usize {
    let (mut reader, mut earlier, [mut rows, mut columns, mut height, mut width]) =
        (quick_xml::Reader::from_reader(xml), 0, [0_usize; 4]);
    loop {
        let tag = match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return height.saturating_mul(width).saturating_add(earlier),
            Ok(_) => continue,
        };
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
        let repeats = |name: &str| attribute(name).and_then(|count| count.value.parse().ok()).unwrap_or(1);
        match tag.name().as_ref() {
            "table:table" => {
                (earlier, rows, height, width) = (height.saturating_mul(width).saturating_add(earlier), 0, 0, 0)
            }
            "table:table-row" => (rows, columns) = (rows.saturating_add(repeats("table:number-rows-repeated")), 0),
            "table:table-cell" | "table:covered-table-cell" => {
                columns = columns.saturating_add(repeats("table:number-columns-repeated"));
                if tag
                    .attributes()
                    .flatten()
                    .any(|found| found.key.as_ref().starts_with("office:") || found.key.as_ref() == "table:formula")
                {
                    (height, width) = (rows, width.max(columns));
                }
            }
            _ => {}
        }
    }
}

fn cells(workbook: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Cells, calamine::Error> {
    let mut cells = Cells::new();
    if let Sheets::Xlsx(workbook) = workbook {
        // Cell by cell, since a range would hold every empty cell between two far ones.
        let mut reader = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell()? {
            cells.extend(text(&cell.get_value().clone().into()).map(|text| (cell.get_position(), text)));
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        cells.extend(
            range
                .used_cells()
                .filter_map(|(row, column, cell)| Some(((top + row as u32, left + column as u32), text(cell)?))),
        );
    }
    Ok(cells)
}

/// A date stays one, since it is often a cell such as `1/4` that the spreadsheet took for a date.
fn text(cell: &Data) -> Option<String> {
    let text = match cell {
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        // Spreadsheets show 15 digits, and what lies beyond is rounding.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        other => other.to_string(),
    };
    Some(text).filter(|text| !text.trim().is_empty())
}

/// Each row is on the line of its number, so that an error names the row that the spreadsheet shows.
fn as_csv(name: &str, cells: &Cells) -> Result<String> {
    let left = cells.keys().map(|(_, column)| *column).min().unwrap_or(0);
    let (mut csv, mut at) = (String::new(), (0, left));
    for (&(row, column), text) in cells {
        let before = if row == at.0 { at.1 } else { left };
        if csv.len() + (row - at.0) as usize + (column - before) as usize > limits::LIST_BYTES as usize {
            return Err(too_many_cells(name));
        }
        csv += &("\n".repeat((row - at.0) as usize) + &",".repeat((column - before) as usize));
        let text = text.replace(['\r', '\n'], " ");
        csv += &if text.contains([',', ';', '\t', '|', '"']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text
        };
        at = (row, column);
    }
    Ok(csv)
}
