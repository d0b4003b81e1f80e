//! The edits that the studio's forms write into a scenario's files.

use serde_json::{Value, json};

use crate::studio::Studio;
use crate::support::*;

fn set(knob: &str, value: &str) -> Value {
    json!({ "kind": "set", "knob": knob, "value": value })
}

fn at(kind: &str, path: &str) -> Value {
    json!({ "kind": kind, "path": path.split('/').collect::<Vec<_>>() })
}

fn put(path: &str, value: &str) -> Value {
    json!({ "kind": "put", "path": at("", path)["path"], "value": value })
}

fn rename(path: &str, name: &str) -> Value {
    json!({ "kind": "rename", "path": at("", path)["path"], "name": name })
}

fn cell(row: usize, column: usize, value: &str) -> Value {
    json!({ "kind": "cell", "side": "sizes", "row": row, "column": column, "value": value })
}

fn paste(row: usize, column: usize, text: &str) -> Value {
    json!({ "kind": "paste", "side": "sizes", "row": row, "column": column, "text": text })
}

fn remove_row(row: usize) -> Value {
    json!({ "kind": "remove_row", "side": "sizes", "row": row })
}

#[track_caller]
fn changed(text: &str, changes: Value) -> String {
    Studio::of(Folder::with(text)).change(changes).read("game.toml")
}

fn rules() -> String {
    duel("foe.hp -= 1").replace("sizes = '1..2'\n", "")
}

fn child_of(base: &str, own: &str) -> Folder {
    let folder = Folder::with(&format!("extends = 'lib/base.toml'\n{own}"));
    folder.write("lib/base.toml", base);
    folder
}

#[test]
fn a_save_keeps_comments_layout_and_line_endings() {
    let params = "[params]\nbonus   =  1   # why\nfar.value = 1\nhalf = { value = 0.5 }\nfar.about = 'Apart.'";
    let text = format!("\u{feff}# Mine.\n{}{params}", duel("foe.hp -= d6 + bonus")).replace('\n', "\r\n");
    let changes =
        json!([set("bonus", "-2"), set("half", "2"), put("rule/Hit/off", "true"), put("rule/Hit/off", "false")]);
    assert_eq!(changed(&text, changes), text.replace("=  1 ", "=  -2 ").replace("0.5", "2.0"));
}

#[test]
fn a_variant_is_edited_as_the_flags_would_and_its_parent_is_left_alone() {
    let base = duel("foe.hp -= blow(me, foe)")
        + "[[rule.option]]\nname = 'Press'\ndo = 'foe.hp -= 1'\n[[rule.option]]\nname = 'Rest'\n\
           [params]\nbonus = 1\n[move.blow]\ndo = 'd4 + bonus * me.size + extra(me, foe)'\n[move.extra]\ndo = 'd2'";
    let switches = |off: &str| json!([put("rule/Hit/option/Press/off", off), put("move/extra/off", off)]);
    for own in ["", "rule = [{ name = 'Spare', do = 'stop', off = true }]\n"] {
        let studio = Studio::of(child_of(&base, own));
        let before = studio.folder.read("game.toml");
        let expected = studio
            .folder
            .table("run game.toml --engine exact --set bonus=0 --set 2.size=5 --off Hit.Press --off extra");
        studio.change(switches("true"));
        assert_eq!(studio.change(switches("false")).read("game.toml"), before);
        studio.change(switches("true"));
        let folder = studio.change(json!([set("bonus", "0"), set("2.size", "5")]));
        assert_eq!((folder.exact(), folder.read("lib/base.toml")), (expected, base.clone()));
    }
}

#[test]
fn a_grid_keeps_the_bytes_of_every_cell_that_it_does_not_change() {
    let list = "\u{feff}My list\r\n\r\nName;Size;Note\r\nImp; 1 ;\"two\nlines\";\r\nOrc;2\r\nElf;3;\"also\ntwo\"\r\n";
    let folder = Folder::with(&format!("sizes = 'list.csv'\n{}", rules()));
    folder.write("list.csv", list);
    let studio = Studio::of(folder);
    let folder = studio.change(json!([cell(2, 1, "5"), cell(3, 1, "4"), cell(1, 0, "Imp; small")]));
    let expected = list.replace("Orc;2", "Orc;5").replace("Elf;3", "Elf;4").replace("Imp;", "\"Imp; small\";");
    assert_eq!(folder.read("list.csv"), expected);
}

#[test]
fn comments_stay_with_their_own_rows() {
    let rows = |open: &str, comma: &str, close: &str| {
        let row = |name: &str, size: u8| {
            format!("  # Above {name}.\n  {name} = {{ size = {size},  fist = 'd4' }}{comma} # After {name}.\n")
        };
        let all = [("Imp", 1), ("Orc", 2), ("Ogre", 3)].map(|(name, size)| row(name, size));
        (all, format!("{open}\nROWS{close}{}", rules()))
    };
    for ([imp, orc, ogre], frame) in [rows("[sizes]", "", ""), rows("sizes = { # Mine.", ",", "}\n")] {
        let with = |rows: &[&str]| frame.replace("ROWS", &rows.concat());
        let text = with(&[&imp, &orc, &ogre]);
        assert_eq!(changed(&text, json!([cell(2, 1, "7")])), text.replace("size = 2", "size = 7"));
        assert_eq!(changed(&text, json!([cell(2, 0, "Elf")])), text.replace("Orc =", "Elf ="));
        assert_eq!(changed(&text, json!([remove_row(2)])), with(&[&imp, &ogre]));
        assert_eq!(
            changed(&text, json!([paste(2, 1, "Creature\tSize\tFist\nOgre\t3\td4\nImp\t1\td4\n")])),
            with(&[&ogre, &imp])
        );
    }
}

#[test]
fn a_paste_is_read_by_what_it_holds() {
    let with = |top: &str, rows: &str| format!("{top}[sizes]\n{rows}{}", rules());
    let text = with("", "Imp = { size = 1 }\nOrc = { size = 2 }\n");
    assert_eq!(
        changed(&text, json!([paste(0, 0, "Elf\t4\r\nOrc\t5\r\nEnt\t6")])),
        with("", "Elf = { size = 4 }\nOrc = { size = 5 }\nEnt = { size = 6 }\n")
    );
    assert_eq!(
        changed(&text, json!([paste(1, 1, "Name\tSize\nOrc\tLarge\nImp\tTiny")])),
        with("size_order = [\"Tiny\", \"Large\"]\n", "Orc = { size = \"Large\" }\nImp = { size = \"Tiny\" }\n")
    );
}

const NAMED: &str = r#"
[params]
guard = 3   # guard
twice = "2 * guard"
[across]
guard = [3, 4]
[sizes]
Imp = { size = 1, fist = "d4 + guard", note = "on guard" }
Orc = { size = 2, fist = "d6", note = "" }
[teams]
Band = ["Imp", { Imp = "guard", Orc = 1 }]
[fighter]
hp = "twice"
[duel]
out = "me.hp <= 0"
[move.hit]
do = "foe.hp -= me.fist"
[[rule]]
name = "Attack"
do = "if d6 >= foe.guard or me.name == \"Imp\" { hit(me, foe) } # guard"
[[rule]]
name = "Spare"
before = "Attack"
off = true
do = "for i in 1..guard { me.hp += 1 }"
[[measure]]
name = "Left"
on = "end"
value = "me.hp"
[[target]]
name = "Open"
metric = "Left"
pairs = "a.name == 'Band'"
between = [0, 9]
"#;

#[test]
fn a_rename_follows_every_use_and_nothing_else() {
    let ward = NAMED.replace("guard", "ward").replace("# ward", "# guard").replace("on ward", "on guard");
    assert_eq!(changed(NAMED, json!([rename("params/guard", "ward")])), ward);
    let others = [
        (rename("fighter/hp", "life"), "hp", "life"),
        (rename("move/hit", "strike"), "hit", "strike"),
        (rename("rule/Attack", "Big swing"), "Attack", "Big swing"),
        (rename("measure/Left", "Kept"), "Left", "Kept"),
        (rename("teams/Band", "Gang"), "Band", "Gang"),
        (cell(1, 0, "Elf"), "Imp", "Elf"),
        (cell(0, 2, "claw"), "fist", "claw"),
    ];
    for (change, old, new) in others {
        assert_eq!(changed(NAMED, json!([change])), NAMED.replace(old, new));
    }
}

#[test]
fn a_change_that_would_break_a_name_is_refused() {
    let studio = Studio::of(Folder::with(NAMED));
    let refused = [
        (rename("params/guard", "twice"), "in use"),
        (rename("params/guard", "i"), "in use"),
        (rename("params/guard", "two words"), "cannot name a param"),
        (cell(1, 0, "Orc"), "two rows"),
        (remove_row(1), "no roster has a row named `Imp`"),
        (put("rule/Attack/do", ""), "has no `do`"),
        (put("target/Open/between", "5"), "two numbers"),
    ];
    for (change, cause) in refused {
        let reply = studio.ask(json!({ "ask": "edit", "changes": [change] }));
        assert!(reply["error"]["summary"].as_str().is_some_and(|summary| summary.contains(cause)), "{change}: {reply}");
    }
}

#[test]
fn each_template_runs_and_can_be_removed_again() {
    let text = duel("foe.hp -= d6");
    let lists = [
        ("params", "new_param"),
        ("fighter", "new_state"),
        ("field", "new_state"),
        ("rule", "New rule"),
        ("rule/Hit/option", "New option"),
        ("move", "new_move"),
        ("measure", "New measure"),
        ("target", "New target"),
        ("teams", "New team"),
    ];
    let studio = Studio::of(Folder::with(&text));
    assert_eq!(studio.change(lists.iter().map(|(list, _)| at("add", list)).collect()).exact().len(), 1);
    let removals = lists.iter().map(|(list, name)| at("remove", &format!("{list}/{name}")));
    assert_eq!(studio.change(removals.collect()).read("game.toml"), text);
}

#[test]
fn entries_change_places_with_their_comments_and_options() {
    let [one, two] = ["One", "Two"]
        .map(|name| format!("\n# About {name}.\n[[rule]]\nname = '{name}'\n[[rule.option]]\nname = 'Of {name}'\n"));
    let [p, q] = ["p = 1 # P.\n", "# Q.\nq = 2\n"];
    let text = |parts: [&str; 4]| format!("{}[params]\n{}", duel("foe.hp -= 1"), parts.concat());
    let moves = json!([at("move_up", "rule/Two"), at("move_up", "params/q")]);
    assert_eq!(changed(&text([p, q, &one, &two]), moves), text([q, p, &two, &one]));
}

#[test]
fn inherited_rules_and_teams_are_edited_in_the_variant() {
    let base = duel("foe.hp -= 1") + "[[rule]]\nname = 'Last'\ndo = 'stop'\n[teams]\nFew = ['1']\nMany = { 1 = 3 }\n";
    let studio = Studio::of(child_of(&base, ""));
    let folder = studio.change(json!([at("move_up", "rule/Last"), put("teams/Few", "['2']")]));
    let own = "\n[[rule]]\nname = \"Last\"\nbefore = \"Hit\"\n\n[teams]\nFew = ['2']\nMany = { 1 = 3 }\n";
    assert_eq!(
        (folder.read("game.toml"), folder.read("lib/base.toml")),
        (format!("extends = 'lib/base.toml'\n{own}"), base)
    );
}
