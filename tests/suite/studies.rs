//! `explain`, `sweep` and `tune`.

use crate::support::*;

const FAIR: &str = "
[params]
health = { value = 12, range = [6, 18], assumed = 'A guess.' }
bonus = { value = 2, range = [0, 4], assumed = 'Another.' }
[sizes]
Small = { size = 1, dodge = 0 }
Medium = { size = 2, dodge = 0 }
Large = { size = 3, dodge = 0 }
[fighter]
hp = 'health'
[duel]
out = 'me.hp <= 0'
[[rule]]
name = 'Roll'
do = 'let damage = d6'
[[rule]]
name = 'Lucky'
when = 'd10 == 1'
do = 'damage += 1'
[[rule]]
name = 'Wound'
when = 'd20 > 8 + foe.dodge'
do = 'foe.hp -= damage'
";

fn causes(folder: &Folder) -> Vec<Row> {
    rows(&folder.read("reports/game/causes.csv"))
}

#[test]
fn explain_ranks_a_planted_rule_first_and_doubts_the_guess() {
    let folder = Folder::with(&FAIR.replace(
        "name = 'Lucky'",
        "name = 'Planted'\nwhen = 'me.size == 3'\ndo = 'damage += bonus'\n[[rule]]\nname = 'Lucky'",
    ));
    for arguments in ["Large Small", "--engine dice --duels 4k", ""] {
        folder
            .run(&format!("explain game.toml {arguments}"))
            .exits(0)
            .says(&["“Roll”: other rules depend on it", "“Wound”: most duels depend on it"]);
        assert_eq!(causes(&folder)[0]["name"], "Planted", "{arguments}");
    }
    folder.run("explain game.toml").says(&[
        "depends on assumptions: Large beats every other size. True in",
        "With bonus at 0 (not 2), no size beats",
    ]);
    let without = folder.table("explain game.toml").into_iter().filter(|row| row["rule"] == "Planted");
    without.for_each(|row| assert_close(number(&row, "score_without"), 0.5));
}

#[test]
fn explain_ranks_a_planted_column_first_and_sells_no_noise() {
    let folder = Folder::with(FAIR);
    folder.run("explain game.toml --set Small.dodge=5").exits(0);
    assert_eq!(causes(&folder)[0]["name"], "dodge");
    folder.run("explain game.toml --engine dice --duels 500").exits(0).says(&["No single change"]);
}

#[test]
fn a_sweeps_row_equals_a_run_with_that_value() {
    let folder = Folder::with(&case("brawl.toml"));
    for flags in ["--engine exact", "--engine auto --duels 3k"] {
        let swept =
            folder.table(&format!("sweep game.toml --vary health=10..20:5 --vary 'Small.fist=1d4,max(d4,d6)' {flags}"));
        assert_eq!(swept.len(), 3 * 2 * 9);
        for run in folder.table(&format!("run game.toml --set health=15 --set 'Small.fist=max(d4,d6)' {flags}")) {
            assert!(swept.iter().any(|row| row["health"] == "15"
                && row["Small.fist"] == "max(d4,d6)"
                && run.iter().all(|(column, value)| row[column] == *value)));
        }
    }
}

#[test]
fn a_sweep_marks_where_targets_hold_and_skips_what_fails() {
    let folder = Folder::with(
        &(coin_game("sizes = '1..2'\n[params]\nx = 1", "50 + (a.size - b.size) * (24 / x)")
            + "[[target]]\nname = 'T'\nbetween = [0.42, 0.58]"),
    );
    folder.run("sweep game.toml --vary x=0..4").exits(0).says(&["is met at x=3 and x=4", "x=0: division by zero"]);
    assert_eq!(folder.read("reports/game/sweep.svg").matches('✓').count(), 2);
}

/// Each score is 50% and 3 points for each point of dodge that a has over b.
fn dodge_game(dodges: &[i32], band: &str) -> Folder {
    let rows: String = dodges
        .iter()
        .enumerate()
        .map(|(size, dodge)| format!("S{size} = {{ size = {size}, dodge = {dodge} }}\n"))
        .collect();
    Folder::with(
        &(coin_game(&format!("[sizes]\n{rows}"), "50 + 3 * (a.dodge - b.dodge)")
            + &format!("[[target]]\nname = 'Even'\nbetween = {band}\n")),
    )
}

fn dodges_of(answer: &Row, sizes: usize) -> Vec<i32> {
    (0..sizes).map(|size| number(answer, &format!("S{size}.dodge")) as i32).collect()
}

fn distance(one: &[i32], other: &[i32]) -> i32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).sum()
}

#[test]
fn tune_agrees_with_brute_force() {
    let start = [3, -2, 1];
    let all = (-3..=3).flat_map(|a| (-3..=3).flat_map(move |b| (-3..=3).map(move |c| [a, b, c])));
    let passing: Vec<[i32; 3]> =
        all.filter(|dodges: &[i32; 3]| dodges.iter().max().unwrap() - dodges.iter().min().unwrap() <= 1).collect();
    for (flags, allowed) in [
        ("", passing.clone()),
        ("--engine auto --duels 100k", passing.clone()),
        ("--keep-order", passing.into_iter().filter(|dodges| dodges.iter().rev().is_sorted()).collect()),
    ] {
        let answers =
            dodge_game(&start, "[0.455, 0.545]").table(&format!("tune game.toml --vary '*.dodge=-3..3' {flags}"));
        let best = dodges_of(&answers[0], 3);
        assert!(answers[0]["met"] == "true" && allowed.iter().any(|dodges| *dodges == *best), "{flags}");
        assert_eq!(
            Some(distance(&best, &start)),
            allowed.iter().map(|dodges| distance(dodges, &start)).min(),
            "{flags}"
        );
    }
}

#[test]
fn tune_undoes_three_knocks_in_a_large_space() {
    let knocked = [0, 4, 0, 0, -3, 0, 0, 0, 5, 0];
    let answers = dodge_game(&knocked, "[0.49, 0.51]").table("tune game.toml --vary '*.dodge=-5..5' --budget 3000");
    assert_eq!((&*answers[0]["met"], dodges_of(&answers[0], 10)), ("true", vec![0; 10]));
}

#[test]
fn tune_writes_a_variant_that_passes_and_never_overwrites() {
    let folder = dodge_game(&[3, 0], "[0.46, 0.54]");
    folder.run("tune game.toml --vary S0.dodge --write deep/tuned.toml").exits(0).says(&["S0.dodge: 3 → 1"]);
    folder.run("check deep/tuned.toml --strict").exits(0);
    folder.run("tune game.toml --vary S0.dodge --write deep/tuned.toml").refuses(&["already exists"]);
}

#[test]
fn tune_names_the_targets_that_pull_apart() {
    let folder = dodge_game(&[0, 0], "[0.46, 0.54]");
    folder.write(
        "game.toml",
        folder.read("game.toml") + "[[target]]\nname = 'Big wins'\npairs = 'a.size > b.size'\nbetween = [0.6, 1]",
    );
    folder
        .run("tune game.toml --vary S1.dodge --write tuned.toml")
        .exits(1)
        .says(&["“Even” and “Big wins” pull against each other", "nearest"]);
    assert!(!folder.path("tuned.toml").exists());
}
