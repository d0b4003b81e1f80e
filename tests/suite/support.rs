//! A scratch folder to run the program in, and plain ways to read what it gives.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use crate::generate::column;

pub type Row = HashMap<String, String>;

/// A path inside this repository, quoted for [`Folder::run`].
pub fn shipped(path: &str) -> String {
    shlex::try_quote(repository(path).to_str().unwrap()).unwrap().into_owned()
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn case(name: &str) -> String {
    fs::read_to_string(repository(&format!("tests/cases/{name}"))).unwrap()
}

pub fn armoury() -> Folder {
    let folder = Folder::with(&case("armoury.toml"));
    folder.write("armoury.csv", case("armoury.csv"));
    folder
}

/// A small scenario that once went wrong.
pub fn fault(name: &str) -> Folder {
    Folder::with(&fs::read_to_string(repository(&format!("tests/faults/{name}.toml"))).unwrap())
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
pub fn pairing<'r>(rows: &'r [Row], a: &str, b: &str) -> &'r Row {
    rows.iter().find(|row| row["a"] == a && row["b"] == b).unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9, "found {found}, expected {expected}");
}

/// Two sizes with 6 health, and one rule.
pub fn duel(script: &str) -> String {
    format!(
        "sizes = '1..2'\n[fighter]\nhp = 6\n[duel]\nout = 'me.hp <= 0'\n[[rule]]\nname = 'Hit'\ndo = '''\n{script}\n'''\n"
    )
}

/// A game that one roll settles: `chance` is side a's, in percent.
pub fn coin_game(roster: &str, chance: &str) -> String {
    let rule = format!("if d100 <= {chance} {{ b.down = true }} else {{ a.down = true }}");
    format!(
        "{roster}\n[fighter]\ndown = false\n[duel]\nout = 'me.down'\n[[rule]]\nname = 'Settle'\non = 'round'\ndo = '{rule}'\n"
    )
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With this text as `game.toml`.
    pub fn with(scenario: &str) -> Self {
        let folder = Self::new();
        folder.write("game.toml", scenario);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no `{from}`");
        self.write(name, text.replace(from, to));
    }

    /// Each file in a folder, with its bytes.
    pub fn contents(&self, name: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let files = fs::read_dir(self.path(name)).unwrap().map(Result::unwrap);
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sizeup"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// `arguments` are split as a shell would.
    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), out, err }
    }

    /// The table that a command prints when it succeeds.
    #[track_caller]
    pub fn table(&self, arguments: &str) -> Vec<Row> {
        rows(&self.run(&format!("{arguments} --format csv")).exits(0).out)
    }

    #[track_caller]
    pub fn exact(&self) -> Vec<Row> {
        self.table("run game.toml --engine exact")
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(
                self.out.contains(phrase) || self.err.contains(phrase),
                "no `{phrase}` in:\n{}{}",
                self.out,
                self.err
            );
        }
        self
    }

    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        self.exits(2).says(phrases);
    }
}

/// An expression's values with their chances.
pub fn distribution(expression: &str) -> Vec<(i64, f64)> {
    let frame = sizeup::odds(expression).unwrap();
    frame.column("value").unwrap().i64().unwrap().iter().flatten().zip(column(&frame, "chance")).collect()
}

pub fn mean(expression: &str) -> f64 {
    distribution(expression).iter().map(|(value, chance)| *value as f64 * chance).sum()
}
