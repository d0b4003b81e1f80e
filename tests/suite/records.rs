//! Cells that are records or lists of records, that have units, or that are blank.

use crate::support::*;

const TOML: &str = "[sizes.Wolf]\nspeed = { walk = '40 ft.' }\narmor_class = [{ value = 13 }, { value = 15 }]\n\
    actions = [{ name = 'Howl' }, { name = 'Nip', bonus = 2, damage = 'd4' }, { name = 'Bite', bonus = 4, damage = '2d4+2 phy' }]\n";
const JSON: &str = r#"[{"name": "Wolf", "Speed": {"Walk": "40 ft."}, "armor_class": [{"value": 13}, {"value": 15}], "breath": null,
    "actions": [{"name": "Howl"}, {"name": "Nip", "bonus": 2, "damage": "d4"}, {"name": "Bite", "bonus": 4, "damage": "2d4+2 phy"}]}]"#;

fn measured(roster: &str, value: &str) -> Folder {
    let folder = Folder::with(&format!("{roster}\n[[measure]]\nname = 'M'\nvalue = '{value}'"));
    folder.write("list.json", JSON);
    folder
}

#[test]
fn records_read_alike_in_toml_and_json() {
    for (value, right) in [
        ("me.speed.walk", 40.0),
        ("me.speed.fly ?? 7", 7.0),
        ("me.armor_class[2].value", 15.0),
        ("has(me.actions[1].damage)", 0.0),
        ("count(x in me.actions where has(x.damage))", 2.0),
        ("let dealt = 0; for x in me.actions where has(x.damage) by x.bonus take 1 { dealt += x.damage }; dealt", 7.0),
        ("round(10 * average(me.actions[2].damage))", 25.0),
        ("round(100 * average(2d20kh))", 1383.0),
    ] {
        for roster in [TOML, "sizes = 'list.json'"] {
            assert_close(number(&measured(roster, value).exact()[0], "value"), right);
        }
    }
}

#[test]
fn a_field_that_is_missing_or_misspelt_is_an_error() {
    measured(TOML, "me.speed.wlak").run("run game.toml").refuses(&["wlak", "walk"]);
    measured(TOML, "me.actions[1].damage").run("run game.toml").refuses(&["damage"]);
    measured(TOML, "me.speed + 1").run("run game.toml").refuses(&["record"]);
}

#[test]
fn a_blank_leaves_its_row_out_unless_the_script_expects_it() {
    let folder = measured("sizes = 'list.csv'\npairs = 'a.row == b.row'", "me.hp");
    folder.write("list.csv", "name,hp,notes\nElf,3,\nGhost,,boo\nOrc,5,\n");
    let ran = folder.run("run game.toml --format csv").exits(0).says(&["a blank `hp` leaves out 1 row: Ghost"]);
    assert_eq!(rows(&ran.out).iter().map(|row| &*row["a"]).collect::<Vec<_>>(), ["Elf", "Orc"]);
    folder.edit("game.toml", "me.hp", "me.hp ?? 1");
    assert_eq!(folder.exact().iter().map(|row| number(row, "value")).collect::<Vec<_>>(), [3.0, 1.0, 5.0]);
}

#[test]
fn words_that_change_a_number_are_no_unit() {
    for cell in ["2 million", "1d6 per level", "3 or 4"] {
        measured(&format!("[sizes.Wolf]\nhp = '{cell}'"), "me.hp").run("run game.toml").refuses(&[cell]);
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let folder = measured("sizes = 'list.json'", "1");
    for depth in [40, 100_000] {
        folder.write(
            "list.json",
            format!(r#"[{{"name": "Wolf", "deep": {}1{}}}]"#, "[".repeat(depth), "]".repeat(depth)),
        );
        folder.run("run game.toml").refuses(&["nested past the limit of 32"]);
    }
}
