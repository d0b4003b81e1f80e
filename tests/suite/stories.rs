//! Why the winner wins, and a fight as a player would tell it.

use crate::support::{Folder, Row, number, rows, shipped};

/// No dice: the Giant acts first, and deals 6 - 1 three times. The Imp deals 3 - 2 twice.
const PLAIN: &str = r#"
[sizes]
Imp = { size = 1, health = 15, blow = 3, hide = 1 }
Giant = { size = 2, health = 16, blow = 6, hide = 2 }
[fighter]
hp = { value = "me.health", label = "vigour" }
steps = { value = 0, quiet = true }
tally = 0
[duel]
out = "me.hp <= 0"
initiative = "me.size"
[[rule]]
name = "Bookkeeping"
quiet = true
do = "me.tally += 1"
[[rule]]
name = "Swing"
do = "let damage = me.blow; me.steps += 1"
[[rule]]
name = "Hide"
do = "damage -= foe.hide"
[[rule]]
name = "Wound"
do = """
foe.hp -= 1
foe.hp -= damage - 1
if foe.hp <= 0 { say "<Down it goes>" }"""
"#;

fn lines_of<'r>(table: &'r [Row], [a, b, side]: [&'r str; 3]) -> impl Iterator<Item = &'r Row> {
    table.iter().filter(move |row| row["a"] == a && row["b"] == b && row["side"] == side)
}

#[test]
fn the_breakdown_of_a_fight_with_no_dice_is_what_can_be_counted_on_paper() {
    let folder = Folder::with(PLAIN);
    folder.run("run game.toml --duels 100").exits(0).says(&["Strongest: Giant, scoring", "Weakest: Imp, scoring"]);
    let table = rows(&folder.read("reports/game/breakdown.csv"));
    let cell = |side, rule: &str, state: &str, column| {
        let line = lines_of(&table, ["Giant", "Imp", side]).find(|row| row["rule"] == rule && row["state"] == state);
        number(line.unwrap(), column)
    };
    assert_eq!([cell("a", "(turns)", "", "times"), cell("b", "(turns)", "", "times")], [3.0, 2.0]);
    assert_eq!([cell("a", "Wound", "hp", "change"), cell("b", "Wound", "hp", "change")], [-2.0, -15.0]);
    let page = folder.read("reports/game/index.html");
    assert!(page.contains("The largest difference: Giant deals 5 damage with each hit, against 1 for Imp."));
    assert!(page.contains("Change in its damage from “Hide”<td>-3<td>-4"));
    assert!(page.contains("&lt;Down it goes&gt;"));
}

#[test]
fn the_changes_add_up_to_the_mean_change() {
    let folder = Folder::with(
        r#"sizes = "1..2"
        [fighter]
        hp = 20
        [condition.burning]
        fades = "turn_end"
        [duel]
        out = "me.hp <= 0"
        [move.strike]
        do = "foe.hp -= d6 + me.size"
        [[rule]]
        name = "Attack"
        do = "if me.burning > 0 { me.hp -= 1 }; strike(me, foe)"
        [[rule]]
        name = "Thorns"
        on = "after strike"
        do = "if d2 == 1 { me.hp -= 2; me.burning = 2 }"
        [[measure]]
        name = "hp"
        on = "end"
        value = "me.hp - 20"
        [[measure]]
        name = "burning"
        on = "end"
        value = "me.burning""#,
    );
    folder.run("run game.toml --engine exact").exits(0);
    let [table, exact] = ["breakdown", "measures"].map(|name| rows(&folder.read(&format!("reports/game/{name}.csv"))));
    for mean in &exact {
        let of_state = lines_of(&table, [&mean["a"], &mean["b"], "a"]).filter(|row| row["state"] == mean["measure"]);
        // The spread of what is left is under 6, so 2,000 fights are good to 0.14.
        assert!(
            (of_state.map(|row| number(row, "change")).sum::<f64>() - number(mean, "value")).abs() < 0.5,
            "{mean:?}"
        );
    }
    assert!(table.iter().any(|row| row["rule"] == "Thorns" && row["state"] == "hp"));
}

#[test]
fn a_story_has_the_designers_words_and_no_bookkeeping() {
    let folder = Folder::with(PLAIN);
    let story = folder.run("replay game.toml Giant Imp").exits(0).says(&[
        "• Giant. Hide: damage falls from 6 to 5. Wound: Imp’s vigour falls from 15 to 10.\n",
        "Imp’s vigour falls to 0; <Down it goes>.\nGiant wins in round 3.",
    ]);
    assert!(!story.out.contains("tally") && !story.out.contains("steps"));
    folder.run("replay game.toml Giant Imp --verbose").says(&["tally 0 → 1", "steps 0 → 1"]);
    folder.write("variant.toml", "extends = 'game.toml'\n[fighter]\nhp = 5");
    folder.run("replay variant.toml Giant Imp").says(&["Imp’s vigour falls from 5 to 0"]);
    folder.edit("game.toml", r#"say "<Down it goes>""#, r#"say "Down" + 1"#);
    folder.run("run game.toml").refuses(&["`say` takes one text"]);
}

#[test]
fn a_roll_that_is_tested_three_times_is_told_once() {
    let script = "let roll = d20; if roll == 20 { foe.hp -= 9 } else if roll >= 9 { foe.hp -= 3 } else if roll == 1 { me.hp -= 1 }";
    let game = format!(
        "sizes = '1..2'\n[fighter]\nhp = 30\n[duel]\nout = 'me.hp <= 0'\n[[rule]]\nname = 'Hit'\ndo = '{script}'"
    );
    let story =
        Folder::with(&game).run("replay game.toml 1 2").exits(0).says(&["needing 9 or more", "but needs 9 or more"]);
    assert!(story.out.lines().filter(|line| line.starts_with('•')).all(|line| line.matches("rolls").count() == 1));
}

#[test]
fn replay_tells_the_fight_of_the_page() {
    for (game, pairing, flags) in [
        ("the-fade", "4 5", "--seed 3"),
        ("yin-yang-called-shots", "0 0", "--play habit"),
        ("yin-yang-called-shots", "0 0", ""),
    ] {
        let folder = Folder::with(&format!(
            "extends = {:?}\npairs = 'a.size in [0, 4] and b.size in [0, 5]'",
            crate::support::repository(&format!("scenarios/{game}.toml"))
        ));
        folder.run(&format!("run game.toml --duels 100 --scrutiny none {flags}")).exits(0);
        let told = folder.run(&format!("replay game.toml {pairing} {flags}")).exits(0).out;
        let story = told.split_once("\n\n").unwrap().1.trim_end();
        assert!(
            story.lines().count() > 2 && folder.read("reports/game/index.html").contains(story),
            "{game} {flags}: {story}"
        );
    }
}

#[test]
fn the_gallery_puts_variants_under_their_game() {
    let (folder, games) = (
        Folder::new(),
        ["the-fade-mended", "the-fade", "secret-wars"].map(|name| shipped(&format!("scenarios/{name}.toml"))),
    );
    folder.run(&format!("run {} --duels 100 --scrutiny none", games.join(" "))).exits(0);
    let gallery = folder.read("reports/index.html");
    let cards: Vec<&str> = gallery.split("<article>").skip(1).collect();
    assert!(
        cards.len() == 2 && cards[0].contains("the-fade/index.html") && cards[0].contains("the-fade-mended/index.html")
    );
}
