//! Output is never left half written, and nobody's file is lost.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[test]
fn a_failed_run_leaves_the_earlier_output_whole() {
    let folder = Folder::with(&duel("foe.hp -= d6"));
    folder.run("run game.toml --duels 1k").exits(0);
    let before = folder.contents("reports/game");
    folder.write("game.toml", duel("foe.hp -= 6 / (2 - me.size)"));
    folder.run("run game.toml --duels 1k").exits(2);
    assert!(before == folder.contents("reports/game"));
}

#[test]
fn a_run_that_cannot_write_one_file_replaces_none() {
    let folder = Folder::with(&duel("foe.hp -= d6"));
    folder.write("reports/game/results.csv", "earlier");
    folder.write("reports/game/run.json/in-the-way", "");
    folder.run("run game.toml --duels 1k").refuses(&["cannot write", "run.json"]);
    assert_eq!(folder.read("reports/game/results.csv"), "earlier");
    assert_eq!(std::fs::read_dir(folder.path("reports/game")).unwrap().count(), 2);
    folder.run("run game.toml --out game.toml/under-a-file").refuses(&["cannot write", "hint"]);
}

#[test]
fn stale_charts_go_and_users_files_stay() {
    let folder = Folder::with(&case("wounds.toml"));
    folder.run("run game.toml --duels 1k").exits(0);
    folder.write("reports/game/mine.svg", "kept");
    folder.edit("game.toml", "Health left", "Left");
    folder.run("run game.toml --duels 1k").exits(0);
    let files = folder.contents("reports/game");
    assert!(
        files.contains_key("mine.svg")
            && files.contains_key("measure-1-left.svg")
            && !files.contains_key("measure-1-health-left.svg")
    );
}

#[test]
fn two_scenarios_with_one_stem_keep_their_own_reports() {
    for runs in [&["old/game.toml new/game.toml"][..], &["old/game.toml", "new/game.toml", "new/game.toml"]] {
        let folder = Folder::new();
        folder.write("old/game.toml", case("brawl.toml"));
        folder.write("new/game.toml", case("deck.toml"));
        runs.iter().for_each(|scenarios| drop(folder.run(&format!("run {scenarios} --duels 100")).exits(0)));
        assert!(
            folder.read("reports/game/results.csv").contains("Small")
                && folder.read("reports/new-game/results.csv").contains("Quick")
        );
    }
}

#[test]
fn two_runs_into_one_folder_leave_one_whole_report() {
    let folder = Folder::with(&case("brawl.toml"));
    let runs = [1, 2].map(|seed| {
        folder
            .command(&format!("run game.toml --duels 1k --seed {seed}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 2]);
    let alone = [1, 2].map(|seed| {
        folder.run(&format!("run game.toml --duels 1k --seed {seed} --out alone")).exits(0);
        folder.contents("alone/game")
    });
    assert!(alone.contains(&folder.contents("reports/game")));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut odds = Folder::new()
        .command("odds d100000 --format csv")
        .current_dir(repository(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(odds.stdout.take());
    let output = odds.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_panic() {
    let folder = Folder::new();
    let output = folder
        .command("odds d6")
        .stdout(std::fs::File::options().write(true).open("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}

#[cfg(unix)]
#[test]
fn a_run_of_hours_says_so_and_an_interrupt_leaves_the_earlier_output() {
    let folder = Folder::with(&case("brawl.toml"));
    folder.run("run game.toml --duels 1k").exits(0);
    let before = folder.contents("reports/game");
    let mut run = folder.command("run game.toml --duels 1e12 --threads 1").stderr(Stdio::piped()).spawn().unwrap();
    let warning = BufReader::new(run.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert!(warning.contains("will take"), "{warning}");
    assert!(before == folder.contents("reports/game"));
}

#[test]
fn new_writes_what_runs_and_never_overwrites() {
    let folder = Folder::new();
    for example in ["the-fade-weapons", "dragon-ball-universe-grappling", "dragon-ball-universe", "secret-wars"] {
        folder.run(&format!("new games/my-{example}.toml --from {example}")).exits(0);
        sizeup::Scenario::load(folder.path(&format!("games/my-{example}.toml"))).unwrap();
    }
    folder.write("mine.toml", "precious");
    folder.run("new mine.toml").refuses(&["already exists"]);
    folder.write("dragon-ball-universe-sizes.csv", "precious");
    folder.run("new other.toml --from dragon-ball-universe").refuses(&["already exists"]);
    assert!(
        folder.read("mine.toml") == "precious"
            && folder.read("dragon-ball-universe-sizes.csv") == "precious"
            && !folder.path("other.toml").exists()
    );
}

#[test]
fn watch_follows_saves_and_waits_out_errors() {
    let folder = Folder::with("extends = 'base.toml'");
    folder.write("base.toml", case("brawl.toml"));
    let (reader, writer) = std::io::pipe().unwrap();
    let mut watch = folder
        .command("watch game.toml --engine exact")
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut next_report =
        || lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<Vec<_>>().join("\n");
    let first = next_report();
    folder.edit("base.toml", "foe.hp", "foe.hpp");
    let broken = next_report();
    folder.write("saved.tmp", case("brawl.toml").replace("1d4", "1d12"));
    std::fs::rename(folder.path("saved.tmp"), folder.path("base.toml")).unwrap();
    let mended = next_report();
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert!(first.contains("Tavern brawl") && broken.contains("did you mean `hp`?"), "{first}{broken}");
    assert!(mended.contains("Pairings that moved") && mended.contains("Small.fist went from 1d4 to 1d12"), "{mended}");
}
