//! Lists as they stand: `new --roster`, and reports of large rosters.

use crate::support::*;

const SIZES: [&str; 4] = ["Large", "tiny", "Huge", "Medium"];

fn bestiary(rows: usize) -> String {
    let row =
        |at: usize| format!("Beast {at},{},\"13 (hide)\",{},1/4,\"Bites, if it can {{\"\n", SIZES[at % 4], 4 + at % 5);
    format!("My bestiary\n\nMonster,Creature Size,AC,Hit Points,CR,Notes\n{}", (0..rows).map(row).collect::<String>())
}

fn drafted(file: &str, list: &str) -> Folder {
    let folder = Folder::new();
    folder.write(file, list);
    folder.run(&format!("new game.toml --roster {file}")).exits(0).says(&["GUESS"]);
    folder
}

#[test]
fn a_draft_finds_names_and_sizes_and_runs() {
    let folder = drafted("lists/beasts.csv", &(bestiary(6) + "Beast 0,Huge,9,9,2,\nCloud,Varies,,,,\n"));
    let text = folder.read("game.toml");
    for line in [
        r#"name_column = "monster"  # GUESS"#,
        r#"["tiny", "Medium", "Large", "Huge"]  # GUESS"#,
        "me.cr",
        "me.hit_points",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    let ran = folder.run("run game.toml --duels 100 --format csv").exits(0).says(&["Beast 0 (2)", "repeated"]);
    assert_eq!(rows(&ran.out).len(), 49);
}

#[test]
fn a_json_list_with_no_sizes_says_nothing_of_growing() {
    let list = r#"[{"unit": "Ox", "hp": 60, "tags": ["slow"]}, {"unit": "Elf", "hp": 1, "more": {"x": null}}, {"unit": "Orc", "hp": 30}]"#;
    let folder = drafted("units.json", list);
    let ran = folder.run("run game.toml --engine exact").exits(0).says(&["Ox beats"]);
    assert!(
        !ran.out.contains("Growing") && !ran.out.contains("cliff") && !folder.path("reports/game/gap.svg").exists()
    );
    assert_eq!(folder.exact()[1]["b"], "Elf");
}

#[test]
fn the_limit_on_rows_applies_after_only() {
    let folder = drafted("beasts.csv", &bestiary(5_000));
    folder.edit("game.toml", "me.row % 13 == 0", "me.row <= 3 and me.cr == 0.25");
    assert_eq!(folder.exact().len(), 9);
    folder.edit("game.toml", "me.row <= 3", "me.row <= 1001");
    folder.run("run game.toml").refuses(&["1,001 rows", "`only`"]);
}

#[test]
fn a_scenario_sets_its_own_duels() {
    let folder = Folder::with(&format!("duels = 300\n{}", duel("foe.hp -= d4")));
    assert_eq!(folder.table("run game.toml")[0]["duels"], "300");
    assert_eq!(folder.table("run game.toml --duels 1k")[0]["duels"], "1000");
}

#[test]
fn a_crowd_is_told_by_size_with_the_rows_that_stand_out() {
    let row =
        |at: usize| format!("Beast {at},{},{}\n", ["Small", "Large"][at % 2], if at == 6 { 40 } else { 5 * (at % 2) });
    let top = "sizes = 'beasts.csv'\nsize_order = ['Small', 'Large']";
    let folder = Folder::with(&coin_game(top, "50 + a.might - b.might"));
    folder.write("beasts.csv", format!("name,size,might\n{}", (0..40).map(row).collect::<String>()));
    // The mean might is 3.5, and that of the small is 2.
    folder
        .run("run game.toml --engine exact")
        .exits(0)
        .says(&["Beast 6 scores 86.5% overall, against 48.5% for Small", "Large beats every other size"]);
    assert!(!folder.read("reports/game/heatmap.svg").contains("Beast"));
}
