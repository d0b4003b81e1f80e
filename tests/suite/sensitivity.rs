//! What `run` says its findings rest on, and their main cause.

use serde_json::Value;

use crate::support::*;

/// Large scores 50 + lead + edge against Medium, and Small scores 40 - lead against Medium, so it always loses.
fn game(edge: &str) -> Folder {
    let strength = |side: &str| format!("[-10 - lead, 0, lead + edge][{side}.size]");
    let roster = format!(
        "[params]\nlead = {{ value = 2, range = [2, 6], assumed = 'Harmless.' }}\n\
         edge = {{ value = 10, range = {edge}, assumed = 'Giants are taken to be strong.' }}\n\
         [sizes]\nSmall = {{ size = 1 }}\nMedium = {{ size = 2 }}\nLarge = {{ size = 3 }}"
    );
    Folder::with(&coin_game(&roster, &format!("50 + {} - {}", strength("a"), strength("b"))))
}

fn record(folder: &Folder, flags: &str) -> Value {
    folder.run(&format!("run game.toml {flags}")).exits(0);
    serde_json::from_str(&folder.read("reports/game/run.json")).unwrap()
}

fn footings(record: &Value) -> Vec<(&str, &str)> {
    let findings = record["findings"].as_array().unwrap().iter();
    findings.map(|finding| (finding["kind"].as_str().unwrap(), finding["footing"].as_str().unwrap())).collect()
}

#[test]
fn a_robust_finding_comes_before_one_that_depends_on_assumptions() {
    let folder = game("[-6, 10]");
    for flags in ["--duels 100k", "--engine exact --scrutiny full"] {
        let record = record(&folder, flags);
        assert_eq!(footings(&record), [("loses_to_all", "robust"), ("beats_all", "depends on assumptions")]);
        // Large leads alone if lead + edge is over 1. That is not so for 6 + 5 + 4 + 3 + 2 of the 85 combinations.
        assert_close(record["findings"][1]["share"].as_f64().unwrap(), 65.0 / 85.0);
    }
    let sure = "True in 76% of 85 combinations of the assumptions. It depends most on edge and lead. With edge at -1 (not 10), ";
    for command in ["run", "explain"] {
        folder.run(&format!("{command} game.toml")).says(&["robust: Small loses", sure]);
    }
}

fn shares(folder: &Folder) -> Vec<Row> {
    rows(&folder.read("reports/game/sensitivity.csv"))
}

#[test]
fn the_shares_of_all_combinations_meet_their_answers() {
    let folder = Folder::with(&case("heft.toml"));
    folder.run("run game.toml --scrutiny full").exits(0).says(&["all 275 combinations"]);
    for expected in rows(&case("heft.sensitivity.csv")) {
        let found = shares(&folder)
            .into_iter()
            .find(|row| row["kind"] == "target" && row["subject"] == expected["subject"])
            .unwrap();
        assert_close(number(&found, "share"), number(&expected, "share"));
    }
}

#[test]
fn a_sample_finds_what_fails_only_in_a_corner() {
    let params: String =
        (1..=6).map(|at| format!("p{at} = {{ value = 0, range = [0, 9], assumed = 'Unknown.' }}\n")).collect();
    let lead = "(a.size - b.size) * (if p2 > 5 and p5 > 4 { -20 } else { 20 }) + 0 * (p1 + p3 + p4 + p6)";
    let folder = Folder::with(&coin_game(&format!("sizes = '1..2'\n[params]\n{params}"), &format!("50 + {lead}")));
    folder
        .run("run game.toml --scrutiny full")
        .exits(0)
        .says(&["of 400 combinations", "It depends most on p2 and p5. With p2 at"]);
    let found = shares(&folder).into_iter().find(|row| row["kind"] == "beats_all").unwrap();
    assert!((number(&found, "share") - 0.8).abs() < 0.02, "{found:?}");
}

#[test]
fn nothing_is_robust_that_an_assumption_could_overturn() {
    for (name, cause) in [
        ("holds-assumed-rule", "With the rule “Large hits harder” left out"),
        ("holds-between", "With life at 9 (not 8)"),
        ("holds-formula", "It rests on blow, which has no alternatives to try."),
    ] {
        let folder = fault(name);
        let record = record(&folder, "");
        let winner =
            record["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == "beats_all").unwrap();
        assert!(
            winner["footing"] == "depends on assumptions" && winner["rests_on"].as_str().unwrap().contains(cause),
            "{winner}"
        );
    }
    let folder = fault("holds-formula");
    folder.edit("game.toml", "assumed =", "options = ['d6 + 3 * me.size', 'd6 + 3'], assumed =");
    folder.run("run game.toml").says(&["True in 50% of 2 combinations", "With blow at d6 + 3"]);
}

#[test]
fn a_combination_too_large_for_best_play_is_still_played() {
    let folder = fault("holds-refused");
    folder.edit("game.toml", "range = [1, 12]", "options = [2, 12]");
    folder.run("run game.toml").exits(0).says(&["With imps at 12 (not 2)", "with a quicker way of playing"]);
}

#[test]
fn tune_can_look_for_a_change_that_survives_the_assumptions() {
    let params = "sizes = '1..2'\n[params]\nlead = { value = 30, range = [0, 30] }\nluck = { value = 0, range = [0, 9], assumed = 'Unknown.' }";
    let folder = Folder::with(
        &(coin_game(params, "50 + (a.size - b.size) * (lead + luck)")
            + "[[target]]\nname = 'Fair'\nbetween = [0.4, 0.6]"),
    );
    folder.run("tune game.toml").exits(0).says(&["lead: 30 → 10", "They are met in 10% of 10 combinations"]);
    folder.run("tune game.toml --robust").exits(0).says(&["lead: 30 → 5.", "They are met in 60% of 10 combinations"]);
    assert_eq!(folder.table("tune game.toml --robust=1")[0]["lead"], "1");
}

#[test]
fn what_is_not_tested_says_how_to_test_it() {
    let folder = game("[6, 14]");
    folder
        .run("run game.toml --seed 3 --scrutiny none")
        .says(&["not tested: Large", "sizeup run game.toml --seed 3 --scrutiny full"]);
    assert!(footings(&record(&folder, "--seed 3 --scrutiny full")).iter().all(|(_, footing)| *footing == "robust"));
}

#[test]
fn noise_is_never_blamed_on_a_guess() {
    // Eight fighters are never solved. The larger has a slight lead, which `idle` cannot change.
    let roster = "[params]\nidle = { value = 0, range = [0, 99], assumed = 'Unused.' }\n\
                  [sizes]\nOne = { size = 1 }\nTwo = { size = 2 }";
    let rules = "[fighter]\ndown = false\n[duel]\nout = 'me.down'\nnumber = 4\n[[rule]]\nname = 'Hit'\n\
                 do = 'if d100 <= 50 + 2 * me.size + idle * 0 { foe.down = true }'";
    let folder = Folder::with(&format!("{roster}\n{rules}"));
    for seed in 0..4 {
        let record = record(&folder, &format!("--duels 200k --seed {seed}"));
        let footings = footings(&record);
        assert!(!footings.is_empty() && footings.iter().all(|(_, footing)| *footing != "depends on assumptions"));
    }
}

#[test]
fn the_main_cause_is_named_with_the_target_that_its_cure_breaks() {
    let folder = Folder::with(
        &(coin_game("sizes = '1..2'", "50 + a.lead - b.lead").replace("down = false", "down = false\nlead = 0")
            + "[[rule]]\nname = 'Bulk'\non = 'setup'\ndo = 'me.lead += 20 * me.size'\n\
               [[target]]\nname = 'Big wins'\npairs = 'a.size > b.size'\nbetween = [0.6, 1]"),
    );
    let cause = "The change that helps most: drop the rule “Bulk”. The favourite of a pairing would then score 50.0% on average, not 70.0%. But that breaks “Big wins”.";
    assert_eq!(record(&folder, "--duels 10k")["cause"], cause);
    folder.run("explain game.toml").says(&[cause, "+20.0"]);
    assert!(folder.read("reports/game/explain.svg").contains(">+20.0<"));
}

#[test]
fn the_same_marks_come_on_any_threads() {
    let folder = Folder::new();
    let [one, three] = [1, 3].map(|threads| {
        folder
            .run(&format!("run {} --duels 20k --threads {threads}", shipped("scenarios/dragon-ball-universe.toml")))
            .out
    });
    assert!(one == three && one.contains("depends on assumptions"));
}
