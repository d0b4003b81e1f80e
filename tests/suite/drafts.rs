//! `new --roster`: a first scenario for a list as it stands.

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
    // Six of one rating, and one of another.
    assert_eq!(rows(&ran.out).len(), 37);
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
    folder.edit("game.toml", "me.row % 5 == 0", "me.row <= 3 and me.cr == 0.25");
    assert_eq!(folder.exact().len(), 9);
    folder.edit("game.toml", "me.row <= 3", "me.row <= 1001");
    folder.run("run game.toml").refuses(&["1,001 rows", "`only`"]);
}

/// Each fells the other with one hit, and a coin says who is first.
fn first_hit_wins(own: f64, other: f64) -> f64 {
    let either = 1.0 - (1.0 - own) * (1.0 - other);
    (own + (1.0 - other) * own) / 2.0 / either
}

#[test]
fn a_draft_fights_with_the_lists_own_values_under_any_usual_headings() {
    for (file, list) in [
        ("a.csv", "name,hp,ac,attack bonus,damage\nElf,1,16,5,d6\nOrc,1,11,1,d8"),
        ("b.csv", "Name;hitdice;armorclass;attackbonus;dmg\nElf;1d1;16;5;1d6\nOrc;1d1;11;1;1d8"),
        (
            "c.csv",
            "Name,Title Size,HP,Difficulty,ATK,Damage,Range\nElf,12,1,16,+5,1d12+2 phy,30 ft.\nOrc,14,1,11,+1,2d4 mag,5 ft.",
        ),
        (
            "d.json",
            r#"[{"name": "Elf", "hp": {"max": 1}, "armor_class": [{"value": 16}], "actions": [{"name": "Jab", "attack_bonus": 9, "damage": "1"}, {"name": "Bow", "attack_bonus": 5, "damage": "d6"}]},
                {"name": "Orc", "hp": {"max": 1}, "armor_class": [{"value": 11}], "actions": [{"name": "Roar"}, {"name": "Axe", "attack_bonus": 1, "damage": "d8"}]}]"#,
        ),
    ] {
        let folder = drafted(file, list);
        assert!(!folder.read("game.toml").contains("size_column = \"title"));
        // The elf needs 6, and the orc 15.
        assert_close(number(pairing(&folder.exact(), "Elf", "Orc"), "score"), first_hit_wins(0.75, 0.3));
    }
}

#[test]
fn a_draft_makes_each_attack_of_a_multiattack() {
    let row = |name: &str, more: &str| {
        format!(
            r#"{{"name": "{name}", "hp": 1, "ac": 11, "actions": [{more}{{"name": "Claw", "attack_bonus": 0, "damage": [{{"dice": "d4"}}]}}]}}"#
        )
    };
    let twice = r#"{"name": "Multiattack", "actions": [{"action_name": "Claw", "count": 1}, {"action_name": "Claws", "count": 1}]}, {"name": "Fire Breath"}, "#;
    let folder = Folder::new();
    folder.write("list.json", format!("[{}, {}]", row("Cat", twice), row("Rat", "")));
    folder.run("new game.toml --roster list.json").exits(0).says(&["Fire Breath", "spells"]);
    assert_close(number(pairing(&folder.exact(), "Cat", "Rat"), "score"), first_hit_wins(0.75, 0.5));
}

#[test]
fn what_a_draft_invents_is_an_assumption_on_every_page() {
    let folder = drafted("list.csv", "name,hp,level\nElf,9,1\nOrc,14,1\nImp,3,2");
    assert_eq!(folder.exact().len(), 5, "only equal levels meet");
    folder.run("explain game.toml").exits(0);
    for page in ["index", "explain"] {
        assert!(folder.read(&format!("reports/game/{page}.html")).contains("The list gives no damage"), "{page}");
    }
}

#[test]
fn a_list_with_too_little_for_a_fight_asks_and_takes_a_correction() {
    let folder = Folder::new();
    folder.write("list.csv", "name,win rate,Grit\nElf,0.6,9\nOrc,0.4,14");
    folder.run("new game.toml --roster list.csv").refuses(&["no health and no damage", "--column health="]);
    assert!(!folder.path("game.toml").exists());
    folder.run("new game.toml --roster list.csv --column health=Grt").refuses(&["Grt", "grit"]);
    folder.run("new game.toml --roster list.csv --column health=Grit").exits(0);
    assert!(folder.read("game.toml").contains("\"me.grit\""));
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    for (file, format) in [("list.yaml", "YAML"), ("list.XML", "XML"), ("list.xls", "workbook of another kind")] {
        let folder = Folder::with(&coin_game(&format!("sizes = '{file}'"), "50"));
        folder.write(file, "name,size,hp\nElf,1,3\n");
        folder.run("run game.toml").refuses(&[format]);
        folder.run(&format!("new other.toml --roster {file}")).refuses(&[format]);
    }
}

#[test]
fn a_draft_finds_sizes_in_a_record_and_orders_halves() {
    let row = |name: &str, size: f64| {
        format!(r#"{{"name": "{name}", "bonus": {{"hp": 1}}, "stats": {{"size": {size}, "hp": 9}}}}"#)
    };
    let text = drafted("list.json", &format!("[{}, {}]", row("Tank", 2.0), row("Drone", 0.5))).read("game.toml");
    assert!(text.contains(r#"size_order = ["0.5", "2"]"#) && text.contains("\"me.stats.hp\""), "{text}");
}
