//! `[across]`, `only` and `pairs`, in every command.

use crate::support::*;

/// The larger wins 50 in 100, and with the axe `edge` more for each level past the first.
fn levels() -> Folder {
    let top = "sizes = '1..2'\n[params]\nlevel = { value = 1, range = [1, 9] }\nweapon = 'spear'\n\
               edge = { value = 5, range = [0, 6] }\n[across]\nlevel = [1, 5, 9]\nweapon = ['spear', 'axe']\n\
               [table.arms]\nspear = { heft = 0 }\naxe = { heft = 1 }\n\
               [[target]]\nname = 'Fair'\npairs = 'a.size > b.size'\nbetween = [0.4, 0.6]\n\
               [[measure]]\nname = 'Edge'\nvalue = 'edge * level'";
    Folder::with(&coin_game(top, "50 + (a.size - b.size) * edge * (level - 1) * arms[weapon].heft"))
}

fn like<'r>(found: &'r [Row], expected: &Row) -> &'r Row {
    let keys = ["measure", "level", "weapon", "a", "b"];
    found.iter().find(|row| keys.iter().all(|key| row.get(*key) == expected.get(*key))).unwrap()
}

#[test]
fn every_engine_meets_the_armoury() {
    let (folder, expected) = (armoury(), rows(&case("armoury.results.csv")));
    for (engine, duels, margin) in [("exact", 1, 1e-9), ("auto", 200_000, 0.006), ("dice", 10_000, 0.025)] {
        let found = folder.table(&format!("run game.toml --engine {engine} --duels {duels}"));
        assert_eq!(found.len(), expected.len());
        for expected in &expected {
            for (column, scale) in [("win", 1.0), ("loss", 1.0), ("draw", 1.0), ("timeout", 1.0), ("mean_rounds", 3.0)]
            {
                let off = number(like(&found, expected), column) - number(expected, column);
                assert!(off.abs() <= margin * scale, "{engine}: {column} of {expected:?}");
            }
        }
        let measures = rows(&folder.read("reports/game/measures.csv"));
        for expected in rows(&case("armoury.measures.csv")) {
            assert_close(number(like(&measures, &expected), "value"), number(&expected, "value"));
        }
    }
    assert!(folder.read("reports/game/results.csv").lines().next().unwrap().ends_with("mean_rounds,level,weapon"));
}

#[test]
fn findings_say_where_they_hold() {
    let folder = levels();
    folder.run("run game.toml --engine exact").exits(0).says(&[
        "The target “Fair” is missed, only with weapon axe, from level 5",
        "There is a cliff from size 1 to size 2, only with weapon axe, at level 9",
    ]);
    assert_eq!(folder.read("reports/game/heatmap.svg").matches("weapon=").count(), 6);
}

#[test]
fn set_picks_one_value() {
    let found = levels().table("run game.toml --engine exact --set level=3 --set weapon=AXE");
    assert_eq!(found.len(), 4);
    assert_close(number(pairing(&found, "2", "1"), "score"), 0.6);
}

#[test]
fn the_gate_watches_every_combination() {
    let folder = levels();
    folder.run("baseline game.toml").exits(0);
    folder.edit(
        "game.toml",
        "level = [1, 5, 9]\nweapon = ['spear', 'axe']",
        "weapon = ['axe', 'spear']\nlevel = [9, 1, 5]",
    );
    folder.run("check game.toml --locked").exits(0);
    folder
        .run("check game.toml --locked --set level=5")
        .exits(1)
        .says(&["The combination level=9, weapon=axe was removed"]);
    folder.run("check game.toml --set arms.axe.heft=0").exits(1).says(&["weapon=axe, level=9", "[table.arms] changed"]);
}

#[test]
fn a_baseline_from_before_across_is_found_among_the_combinations() {
    let folder = levels();
    let whole = folder.read("game.toml");
    folder.edit("game.toml", "[across]\nlevel = [1, 5, 9]\nweapon = ['spear', 'axe']\n", "");
    folder.run("baseline game.toml").exits(0);
    folder.write("game.toml", whole.replace("d100 <= 50", "d100 <= 55"));
    assert_eq!(rows(&folder.run("check game.toml --format csv").exits(1).out).len(), 4);
}

#[test]
fn dropping_a_pairing_does_not_pass_the_gate() {
    let folder = levels();
    folder.run("baseline game.toml").exits(0);
    folder.edit("game.toml", "sizes = '1..2'", "sizes = '1..2'\npairs = 'a.size >= b.size'");
    folder.run("check game.toml").exits(1).says(&["dropped 6 pairings"]);
}

#[test]
fn tune_serves_every_combination_and_never_turns_their_params() {
    let folder = levels();
    let best = &folder.table("tune game.toml")[0];
    // At level 9 the score is 50 + 8 × edge.
    assert_eq!((&*best["edge"], best.get("level")), ("1", None));
    folder.run("tune game.toml --vary level").refuses(&["[across]"]);
    assert!(!folder.run("explain game.toml").exits(0).out.contains("level = "));
}

#[test]
fn a_sweep_takes_fractions_and_carries_measures() {
    let folder = levels();
    let found = folder.table("sweep game.toml --vary edge=1..2:0.25 --set level=5 --set weapon=axe --pairings targets");
    let scores: Vec<[f64; 2]> =
        found.iter().map(|row| [number(row, "edge"), (100.0 * number(row, "score")).round()]).collect();
    assert_eq!(scores, [[1.0, 54.0], [1.25, 55.0], [1.5, 56.0], [1.75, 57.0], [2.0, 58.0]]);
    assert_close(number(&rows(&folder.read("reports/game/sweep-measures.csv"))[1], "value"), 6.25);
    folder.run("sweep game.toml --vary edge=1,3 --vary level=3,9").exits(0);
    let chart = folder.read("reports/game/sweep.svg");
    assert!(chart.contains("✓58") && chart.contains("74"));
}

#[test]
fn a_study_of_a_large_game_fights_what_its_targets_need() {
    let top = "sizes = '1..200'\n[params]\nedge = { value = 9, range = [0, 9] }\n\
               [[target]]\nname = 'One'\npairs = 'a.size == 7 and b.size == 2'\nbetween = [0.4, 0.6]";
    let folder = Folder::with(&coin_game(top, "50 + (a.size - b.size) * edge"));
    assert_eq!(folder.table("sweep game.toml --vary edge=1..3").len(), 3);
    assert_eq!(folder.table("tune game.toml")[0]["edge"], "2");
    folder.run("explain game.toml").exits(0).says(&["need 1 of the 40,000 pairings"]);
}

#[test]
fn a_replay_names_moves_and_what_a_roll_needed() {
    // At level 6 a goblin adds 6 + 2 - 1, and must reach 11.
    let told = armoury().run("replay game.toml --verbose Goblin Goblin --set level=6").exits(0);
    told.says(&["level=6, weapon=spear", "strike by Goblin (a) (1d20", "needs 4 or more"]);
}

#[test]
fn a_pairing_that_is_not_fought_is_named_as_such() {
    armoury().run("replay game.toml --verbose Goblin Ogre").refuses(&["does not fight Goblin against Ogre", "`pairs`"]);
}

#[test]
fn a_size_is_counted_once_however_many_settings_it_is_judged_in() {
    let game = crate::support::shipped("scenarios/three-weapons.toml");
    let folder = Folder::new();
    folder.run(&format!("run {game} --duels 1k --scrutiny none")).exits(0);
    assert!(folder.read("reports/three-weapons/index.html").contains("all 27 cases (3 sizes in 9 settings)"));
}
