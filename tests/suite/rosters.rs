//! Files as people and spreadsheets really save them.

use crate::support::*;

const CLEAN: &str = "name,size,dodge,fist\nSmall,1,2,1d4\nMedium,2,0,1d6\nLarge,3,-2,1d8\n";

fn with_roster(roster: impl AsRef<[u8]>) -> Folder {
    let brawl = case("brawl.toml");
    let (start, end) = (brawl.find("[sizes]").unwrap(), brawl.find("[fighter]").unwrap());
    let folder = Folder::with(&format!("sizes = 'sizes.csv'\n{}{}", &brawl[..start], &brawl[end..]));
    folder.write("sizes.csv", roster);
    folder
}

#[test]
fn a_saved_roster_reads_as_a_clean_one() {
    let expected = Folder::with(&case("brawl.toml")).exact();
    let texts = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";"),
        CLEAN.replace("name", ""),
        format!(",{}", CLEAN.replace('\n', "\n,")),
        CLEAN.replace(',', "\t"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(',', " ,  "),
        CLEAN.replace("name,size,dodge", "Name,SIZE,Dodge"),
        CLEAN.replace('\n', "\n,,,\n\n"),
        format!("Sizes, second draft\n\n{}", CLEAN.replace(',', ";")),
        CLEAN.replace("-2", "−2").replace(",2,1d4", ",+2,1D4").replace("m,2", "m,2.0").replace("e,3", "e,3.00E+00"),
        CLEAN.replace('\n', ",\"free text, 1.5 × (\"\n"),
    ];
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for roster in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(with_roster(&roster).exact(), expected, "{}", String::from_utf8_lossy(&roster));
    }
}

#[test]
fn a_bad_roster_names_its_row() {
    let mistakes = [
        ("m,2", "m,", ":3:", "no `size`"),
        ("m,2", "m,2.5", ":3:", "whole number"),
        (",-2,", ",(2),", ":4:", "could mean 2 or -2"),
        ("name", "beast", ":1:", "name_column"),
        ("1d6", "\"1d6", ":3:", "never closes"),
    ];
    for (from, to, line, cause) in mistakes {
        with_roster(CLEAN.replace(from, to)).run("run game.toml").refuses(&[&format!("sizes.csv{line}"), cause]);
    }
    with_roster(b"name,size\nG\xe9ant,1\n").run("run game.toml").refuses(&["sizes.csv:2:", "UTF-8"]);
}

#[test]
fn cells_read_as_printed_lists_have_them() {
    let cells = [
        ("4+", 4.0),
        ("+4", 4.0),
        ("1/4", 0.25),
        ("1 1/2", 1.5),
        ("½", 0.5),
        ("35%", 0.35),
        ("1 800", 1800.0),
        ("15 (hide)", 15.0),
        ("\"1,800\"", 1800.0),
    ];
    let folder = Folder::with("sizes = 'l.csv'\npairs = 'a.row == b.row'\n[[measure]]\nname = 'X'\nvalue = 'me.x'");
    folder.write("l.csv", cells.iter().fold("name,x\n".to_owned(), |list, (cell, _)| format!("{list}Imp,{cell}\n")));
    let found: Vec<f64> = folder.exact().iter().map(|row| number(row, "value")).collect();
    assert_eq!(found, cells.map(|(_, value)| value));
    folder.write("l.csv", "name;x\nImp;1,800\n");
    folder.run("run game.toml").refuses(&["l.csv:2:", "could mean 1800 or 1.8"]);
}

#[test]
fn a_scenario_saved_on_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", case("brawl.toml").replace('\n', "\r\n"));
    assert_eq!(Folder::with(&windows).exact(), Folder::with(&case("brawl.toml")).exact());
}
