//! Line-ups: their known answers, their limits, and what is told of them.

use crate::support::*;

fn meets(name: &str, engine: &str, duels: u32) {
    let folder = Folder::with(&case(&format!("{name}.toml")));
    let found = folder.table(&format!("run game.toml --engine {engine} --duels {duels}"));
    // Five standard errors, for a value whose deviation is at most `spread`.
    let noise = |spread: f64| if engine == "exact" { 1e-9 } else { 5.0 * spread / f64::from(duels).sqrt() };
    for expected in rows(&case(&format!("{name}.results.csv"))) {
        let found = pairing(&found, &expected["a"], &expected["b"]);
        for (column, spread) in [("win", 0.5), ("loss", 0.5), ("draw", 0.1), ("timeout", 0.1), ("mean_rounds", 2.0)] {
            assert!((number(found, column) - number(&expected, column)).abs() <= noise(spread), "{column}: {found:?}");
        }
    }
    let measures = rows(&folder.read("reports/game/measures.csv"));
    for expected in rows(&case(&format!("{name}.measures.csv"))) {
        let own: Vec<Row> = measures.iter().filter(|row| row["measure"] == expected["measure"]).cloned().collect();
        let found = pairing(&own, &expected["a"], &expected["b"]);
        assert!((number(found, "value") - number(&expected, "value")).abs() <= noise(3.5), "{found:?}");
    }
}

#[test]
fn the_skirmish_meets_its_answers() {
    [("exact", 1), ("tables", 100_000), ("columns", 100_000), ("dice", 10_000)]
        .into_iter()
        .for_each(|(engine, duels)| meets("skirmish", engine, duels));
}

#[test]
fn the_party_meets_its_answers() {
    [("exact", 1), ("auto", 20_000), ("dice", 10_000)]
        .into_iter()
        .for_each(|(engine, duels)| meets("party", engine, duels));
}

/// Everyone fells one enemy a turn, and side a's all act first.
fn volley(a: &str, b: &str) -> String {
    duel("foe.hp = 0").replace("1..2", "1..1").replace(
        "[duel]",
        &format!("[duel]\ninitiative = '-me.side'\nnumber = 'if me.side == 1 {{ {a} }} else {{ {b} }}'"),
    ) + "[[measure]]\nname = 'Left'\non = 'end'\nvalue = 'count(everyone)'\n"
}

#[test]
fn two_hundred_a_side_fight_and_more_are_refused() {
    // 130 fell 130 of 200; the 70 fell 70; 60 fell 60; the 10 fell 10; and 50 fell the last 10.
    for focus in ["0", "random", "foe.place % 7"] {
        let folder = Folder::with(&volley("130", "200").replace("[duel]", &format!("[duel]\nfocus = '{focus}'")));
        let row = &folder.table("run game.toml --duels 20")[0];
        assert_eq!([number(row, "win"), number(row, "mean_rounds")], [1.0, 3.0]);
        assert_eq!(number(&rows(&folder.read("reports/game/measures.csv"))[0], "value"), 50.0);
        folder.run("run game.toml --engine exact").refuses(&["330 fighters", "--engine auto"]);
    }
    Folder::with(&volley("1", "201")).run("run game.toml").refuses(&["201 fighters", "limit of 200", "game.toml:6"]);
}

#[test]
fn a_random_focus_is_even_over_a_horde() {
    let script = "field.picked = foe.place\n'''\nwhen = 'me.side == 1'\n[field]\npicked = 0\n#";
    let game = volley("1", "150").replace("foe.hp = 0\n", script).replace("count(everyone)", "field.picked");
    let folder = Folder::with(&game.replace("[duel]", "[duel]\nfocus = 'Random'\nmax_rounds = 1"));
    folder.run("run game.toml --duels 4k").exits(0);
    // Uniform on 1 to 150: a mean of 75.5, and a deviation of 43.3.
    let mean = number(&rows(&folder.read("reports/game/measures.csv"))[0], "value");
    assert!((mean - 75.5).abs() < 5.0 * 43.3 / 4_000_f64.sqrt(), "{mean}");
}

#[test]
fn one_against_one_keeps_its_figures_when_it_speaks_of_groups() {
    let figures = |script: &str| Folder::with(&duel(script)).exact();
    let plain = figures("foe.hp -= d(2 + me.size)");
    for (plain, grouped) in plain.iter().zip(figures("for x in foes { x.hp -= d(2 + me.size) }")) {
        ["win", "mean_rounds"]
            .into_iter()
            .for_each(|column| assert_close(number(&grouped, column), number(plain, column)));
    }
}

#[test]
fn a_designers_own_names_win() {
    let game = duel("for x in foes { foe.hp -= x + me.place }")
        .replace("sizes = '1..2'", "[params]\nfoes = [1, 2]\nplace = 0\n[sizes]\nOne = {}");
    assert_close(number(&Folder::with(&game).exact()[0], "mean_rounds"), 2.0);
}

#[test]
fn lists_may_differ_in_length_between_the_rows_of_a_side() {
    let game = "[sizes]\nMage = { weak = [] }\nImp = { weak = ['ice'] }\nTroll = { weak = ['acid', 'fire', 'sun'] }\n\
        [teams]\nMage = ['Mage']\n[rivals]\nPack = ['Imp', { Troll = 2 }]\n[[measure]]\nname = 'Burnt'\nvalue = '''\n\
        let n = 0\nfor x in foes { n += count(x.weak); if 'fire' in x.weak { n += 100 } }\nn\n'''";
    assert_close(number(&Folder::with(game).exact()[0], "value"), 207.0);
}

#[test]
fn a_replay_names_each_fighter_its_pick_and_the_fallen() {
    let folder = Folder::with(&case("party.toml"));
    folder.run("replay game.toml --verbose Party Rats --winner Party").exits(0).says(&[
        "Rat 3: hp = 2; cures = 0",
        "Order: ",
        "Knight acts",
        "Focus: picks Rat ",
        "Rat 1 falls.",
        "Rat 2 falls.",
        "Party wins",
    ]);
}

#[test]
fn a_panel_tells_who_survives_and_who_falls_first() {
    // The giant acts first and fells the weakest, and is then felled.
    let game = volley("1", "1")
        .replace("sizes = '1..1'", "[sizes]\nTank = { hp0 = 9 }\nMage = { hp0 = 1 }\nGiant = { hp0 = 5 }");
    let game = game
        .replace("number = 'if me.side == 1 { 1 } else { 1 }'", "focus = '-foe.hp0'")
        .replace("-me.side", "me.side");
    let folder = Folder::with(&(game + "[teams]\nParty = ['Tank', 'mage', 'Tank']\n[rivals]\nOne = ['Giant']\n"));
    folder.run("run game.toml --engine exact").exits(0);
    let page = folder.read("reports/game/index.html");
    assert!(
        page.contains("Survivors of Party: 2 of 3 on average")
            && page.contains("First to fall in Party:</b> Mage 100%.")
    );
}

#[test]
fn mistakes_in_line_ups_teach() {
    let party = case("party.toml");
    for (from, to, phrases) in [
        ("\"Knight\", \"Healer\"", "\"Knight\", \"Heeler\"", &["no roster has a row named `Heeler`", "`Healer`"][..]),
        ("horde = 3", "horde = 0", &["no fighter", "max(count, 1)"]),
        ("horde = 3", "horde = -1", &["cannot be -1 fighters"]),
        ("horde = 3", "horde = 2.5", &["found a fraction", "floor"]),
        ("horde = 3", "horde = 'd4'", &["cannot depend on dice"]),
        ("max_rounds = 12", "number = 2", &["`number` cannot go with [teams]"]),
        ("\"random\"", "\"randm\"", &["unknown name `randm`", "\"random\""]),
        ("count(allies)", "allies", &["`allies` is a group"]),
        ("friend.hp <= 2", "friend <= 2", &["found a fighter", "x.size"]),
        ("friend in allies", "friend in 1..3", &["belong to a loop over fighters"]),
        ("when = \"me.cures > 0\"", "on = 'round'", &["could be either side", "everyone"]),
    ] {
        assert!(party.contains(from), "{from}");
        Folder::with(&party.replace(from, to)).run("run game.toml").exits(2).says(phrases).says(&["game.toml:"]);
    }
}

#[test]
fn every_study_works_on_teams() {
    let target = "[[target]]\nname = 'Close'\npairs = 'b.name == \"A troll\"'\nbetween = [0.5, 0.8]\n";
    let folder = Folder::with(&format!("only = 'me.name != \"Rat\"'\n{}{target}", case("party.toml")));
    assert_eq!(folder.exact().len(), 1);
    folder.run("baseline game.toml").exits(0);
    folder.run("check game.toml --locked").exits(0);
    folder.run("check game.toml --set Troll.health=12").exits(1).says(&["Troll.health went from 8 to 12"]);
    folder.run("explain game.toml").exits(0).says(&["without “Heal”"]);
    let sweep = folder.table("sweep game.toml --vary Knight.health=3,5");
    assert_close(number(&sweep[1], "win"), 0.943015261042);
    folder.run("tune game.toml --vary Troll.health=8..14 --write tuned.toml").exits(0);
    folder.run("check tuned.toml").exits(0);
}
