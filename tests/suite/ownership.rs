//! sizeup replaces only what it wrote, and behaves among other processes.

use std::process::Stdio;

use crate::support::*;

#[test]
fn a_users_file_is_kept_under_another_name() {
    let in_the_way = [
        ("site/index.html", "run game.toml other.toml --duels 9 --out site"),
        ("reports/game/results.csv", "run game.toml --duels 9"),
        ("reports/game/heatmap.png", "run game.toml --duels 9"),
        ("reports/game/results.parquet", "run game.toml --duels 9"),
        ("reports/game/sweep.svg", "sweep game.toml --vary health=1,2"),
        ("game.baseline.csv", "baseline game.toml"),
        ("notes.md", "check game.toml --markdown notes.md"),
        ("notes.md", "compare game.toml other.toml --junit notes.md"),
    ];
    for (path, arguments) in in_the_way {
        let folder = Folder::with(&case("brawl.toml"));
        folder.write("other.toml", case("deck.toml"));
        for _ in 0..2 {
            let ran = folder.run(arguments);
            assert!(ran.status != Some(2) && !ran.err.contains("kept"), "its own files are replaced by `{arguments}`");
        }
        let (stem, extension) = path.rsplit_once('.').unwrap();
        // A file that starts as ours do, and then one of ours with a line added.
        for (text, kept) in [(Some("## From the designer\n"), "kept"), (None, "kept-2")] {
            let own = std::fs::read(folder.path(path)).unwrap();
            let edited = text.map_or([&own[..], b"My note\n"].concat(), |text| text.into());
            folder.write(path, &edited);
            folder.run(arguments).says(&[&format!(".{kept}.{extension}")]);
            assert_eq!(std::fs::read(folder.path(&format!("{stem}.{kept}.{extension}"))).unwrap(), edited);
            assert_eq!(std::fs::read(folder.path(path)).unwrap(), own);
        }
    }
}

#[test]
fn a_read_only_file_and_a_folder_with_no_manifest_are_kept() {
    let folder = Folder::with(&case("brawl.toml"));
    folder.run("run game.toml --duels 9").exits(0);
    let (path, before) = (folder.path("reports/game/results.csv"), folder.contents("reports/game"));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    folder.run("run game.toml --duels 10").exits(0).says(&["results.csv as results.kept.csv"]);
    assert_eq!(folder.contents("reports/game")["results.kept.csv"], before["results.csv"]);

    let page = folder.read("reports/game/index.html");
    std::fs::remove_file(folder.path("reports/game/sizeup-manifest.json")).unwrap();
    folder.run("run game.toml --duels 11").exits(0);
    assert_eq!(folder.read("reports/game/index.kept.html"), page);
}

#[test]
fn a_baseline_whose_line_endings_changed_is_still_ours() {
    let folder = Folder::with(&case("brawl.toml"));
    folder.run("baseline game.toml").exits(0);
    folder.edit("game.baseline.csv", "\n", "\r\n");
    folder.run("baseline game.toml --set health=9").exits(0);
    assert_eq!(folder.contents("").len(), 2);
}

#[test]
fn a_roster_in_the_output_folder_is_not_written() {
    let folder = Folder::with(&duel("foe.hp -= d6").replace("1..2", "reports/game/results.csv"));
    folder.write("reports/game/results.csv", "name,size\nMine,1\n");
    folder.run("run game.toml --duels 9").refuses(&["results.csv is one of this command's inputs"]);
    assert_eq!(folder.contents("reports/game").into_values().collect::<Vec<_>>(), [b"name,size\nMine,1\n"]);
}

#[test]
fn the_studies_of_two_scenarios_of_one_name_get_two_folders() {
    let folder = Folder::new();
    for (place, health) in [("a", 7), ("b", 8)] {
        folder.write(&format!("{place}/game.toml"), case("brawl.toml"));
        folder.run(&format!("sweep {place}/game.toml --vary health={health},9")).exits(0);
    }
    let first =
        |name: &str| rows(&folder.read(&format!("reports/{name}/sweep.csv"))).remove(0).remove("health").unwrap();
    assert_eq!([first("game"), first("b-game")], ["7", "8"]);
}

#[test]
fn an_input_is_never_an_output() {
    let folder = Folder::with(&case("brawl.toml"));
    folder.run("baseline game.toml").exits(0);
    let before = folder.contents("");
    for flags in ["--junit game.toml", "--markdown game.baseline.csv", "--junit same --markdown same"] {
        folder.run(&format!("check game.toml {flags}")).exits(2);
    }
    assert!(before == folder.contents(""));
}

#[test]
fn two_scenarios_of_one_name_run_at_once_keep_both_reports() {
    let folder = Folder::new();
    folder.write("x/g.toml", case("brawl.toml"));
    folder.write("y/g.toml", case("deck.toml"));
    let runs = ["x", "y"].map(|place| {
        let mut run = folder.command("run g.toml --out ../site --duels 50k");
        run.current_dir(folder.path(place)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    });
    assert_eq!(runs.map(|mut run| run.wait().unwrap().success()), [true; 2]);
    let reports = std::fs::read_dir(folder.path("site")).unwrap();
    let all: String =
        reports.map(|report| std::fs::read_to_string(report.unwrap().path().join("results.csv")).unwrap()).collect();
    assert!(all.contains("Small") && all.contains("Quick"));
}

#[test]
fn what_a_killed_run_left_is_cleared_and_a_users_folder_is_not() {
    let folder = Folder::with(&case("brawl.toml"));
    let left = ["reports/.sizeup-a1B2c3/.sizeup-staging", "reports/game/.sizeup-d4E5f6/.sizeup-staging"];
    let users = ["reports/.sizeup-drafts/x", ".sizeup-drafts/x"];
    left.iter().chain(&users).for_each(|file| folder.write(file, ""));
    folder.run("run game.toml --duels 9").exits(0);
    folder.run("baseline game.toml").exits(0);
    assert_eq!([left, users].map(|files| files.map(|file| folder.path(file).exists())), [[false; 2], [true; 2]]);
}

#[test]
fn parquet_has_the_shape_of_the_csv_and_no_arrow_type_that_a_reader_may_lack() {
    let folder = Folder::with(&case("brawl.toml"));
    folder.run("run game.toml --duels 9").exits(0);
    let bytes = &folder.contents("reports/game")["results.parquet"];
    assert!(bytes.ends_with(b"PAR1") && !String::from_utf8_lossy(bytes).contains("ARROW:schema"));
    let parquet = polars_parquet::read::read_metadata(&mut std::io::Cursor::new(bytes)).unwrap();
    let columns: Vec<&str> = parquet.schema().fields().iter().map(|field| field.name()).collect();
    let csv = folder.read("reports/game/results.csv");
    assert_eq!((Some(&*columns.join(",")), parquet.num_rows), (csv.lines().next(), csv.lines().count() - 1));
}

#[cfg(unix)]
mod among_processes {
    use std::fs::{File, Permissions};
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use crate::support::*;

    fn signal(child: &Child, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
    }

    #[test]
    fn a_hangup_that_was_ignored_stays_ignored() {
        let folder = Folder::with(&case("brawl.toml"));
        let script = ["-c", "trap '' HUP; exec \"$0\" watch game.toml --engine exact", env!("CARGO_BIN_EXE_sizeup")];
        let mut watch = Command::new("sh")
            .args(script)
            .current_dir(folder.path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(watch.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.starts_with("Watching")));
        signal(&watch, "HUP");
        folder.edit("game.toml", "health = 30", "health = 9");
        let went_on = lines.any(|line| line.starts_with("Watching"));
        signal(&watch, "TERM");
        assert_eq!((went_on, watch.wait().unwrap().code()), (true, Some(130)));
    }

    #[test]
    fn waiting_for_a_lock_is_told_and_can_be_stopped() {
        let folder = Folder::with(&case("brawl.toml"));
        let lock = File::open(folder.path("")).unwrap();
        lock.lock().unwrap();
        let mut check = folder
            .command("check game.toml --junit j.xml")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let told = BufReader::new(check.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        signal(&check, "INT");
        assert_eq!(check.wait().unwrap().code(), Some(130));
        assert!(told.contains("Waiting for another process to unlock"), "{told}");
    }

    #[test]
    fn a_log_is_added_to_and_a_files_mode_is_kept() {
        let folder = Folder::with(&case("brawl.toml"));
        folder.write("log", "earlier\n");
        folder.write("j.xml", "");
        std::fs::set_permissions(folder.path("j.xml"), Permissions::from_mode(0o600)).unwrap();
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        folder.command("check game.toml --markdown /dev/stdout --junit j.xml").stdout(log).status().unwrap();
        assert!(folder.read("log").starts_with("earlier\n") && folder.read("log").contains("## Balance check"));
        assert!(folder.read("j.xml").contains("<testsuites"));
        assert_eq!(folder.path("j.xml").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
