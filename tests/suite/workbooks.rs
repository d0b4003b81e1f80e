//! Rosters and tables in workbooks.
//!
//! Each file of `tests/workbooks/` has a sheet of notes, a hidden sheet, `Beasts` and `Arms`. `Beasts` starts in column B under a merged
//! title, and has an empty row, a formula, a percentage and a date. XlsxWriter wrote one file, and LibreOffice Calc saved the others.

use std::io::{Cursor, Write};

use crate::support::*;

const FILES: [&str; 3] = ["xlsxwriter.xlsx", "libreoffice.xlsx", "libreoffice.ods"];

fn measured(top: &str, file: &str, value: &str) -> Folder {
    let folder = Folder::with(&format!("pairs = 'a.row == b.row'\n{top}\n[[measure]]\nname = 'M'\nvalue = '{value}'"));
    folder.write(file, std::fs::read(repository(&format!("tests/workbooks/{file}"))).unwrap());
    folder
}

#[test]
fn a_sheet_reads_as_the_spreadsheet_shows_it() {
    for file in FILES {
        for (sheet, value, right) in [
            ("", "me.hit_points", [12.0, 30.0]),
            ("#beasts", "me.speed + me.damage", [33.5, 49.0]),
            ("#Beasts", "round(100 * me.dodge)", [30.0, 7.0]),
            ("", "arms[me.arm].bonus", [1.0, 3.0]),
        ] {
            let folder = measured(&format!("sizes = '{file}{sheet}'\n[table]\narms = '{file}#Arms'"), file, value);
            let rows = folder.exact();
            assert_eq!(rows.iter().map(|row| &*row["a"]).collect::<Vec<_>>(), ["Wolf, grey", "Bär"]);
            rows.iter().zip(right).for_each(|(row, right)| assert_close(number(row, "value"), right));
        }
    }
}

#[test]
fn an_error_names_the_sheet_and_its_row() {
    for file in FILES {
        // The spreadsheet took `1/4` for a date.
        measured(&format!("sizes = '{file}'"), file, "me.cr")
            .run("run game.toml")
            .refuses(&["#Beasts:4", "2026-01-04"]);
        measured(&format!("sizes = '{file}#Beast'"), file, "1").run("run game.toml").refuses(&["no sheet", "Beasts"]);
    }
}

#[test]
fn a_draft_reads_a_workbook() {
    for file in FILES {
        let folder = measured("", file, "1");
        folder.run(&format!("new draft.toml --roster {file}")).exits(0).says(&["hit_points"]);
        assert_eq!(folder.table("run draft.toml --duels 100").len(), 4);
    }
}

fn zipped(name: &str, contents: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(contents).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_that_is_damaged_or_too_large_is_refused() {
    let repeated = br#"<table:table><table:table-row table:number-rows-repeated="999999">
        <table:table-cell table:number-columns-repeated="9999" office:value-type="float" office:value="1"/>"#;
    for (file, bytes, cause) in [
        ("list.xlsx", b"name,size\nElf,1".to_vec(), "cannot be read as a workbook"),
        ("list.xlsx", zipped("xl/workbook.xml", &vec![b' '; 101 << 20]), "the limit of 100 MB"),
        ("list.ods", zipped("content.xml", repeated), "past the limit of 12,000,000 cells"),
    ] {
        let folder = Folder::with(&coin_game(&format!("sizes = '{file}'"), "50"));
        folder.write(file, bytes);
        folder.run("run game.toml").refuses(&[cause]);
    }
}
