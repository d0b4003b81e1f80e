//! `fit`, and playtests in a report.

use crate::support::*;

fn heft() -> Folder {
    let folder = Folder::with(&case("heft.toml"));
    folder.write("fights.csv", case("heft.simulated-fights.csv"));
    folder
}

#[test]
fn the_posterior_meets_its_answer_and_is_saved_as_a_variant() {
    let folder = heft();
    folder.run("fit game.toml fights.csv --write fitted.toml").exits(0).says(&["these 60 fights", "The next playtest"]);
    let found = rows(&folder.read("reports/game/fit.csv"));
    for expected in rows(&case("heft.fit.csv")) {
        let found =
            found.iter().find(|row| row["param"] == expected["param"] && row["value"] == expected["value"]).unwrap();
        assert!((number(found, "chance") - number(&expected, "chance")).abs() < 1e-6, "{found:?}");
    }
    let fitted = folder.read("fitted.toml");
    assert!(
        fitted.contains("dodge = { range = [2, 3] }") && fitted.contains("heft = { value = 3, range = [2, 4] }"),
        "{fitted}"
    );
    folder.run("run fitted.toml --duels 1k").exits(0);
}

/// Side a wins 30, 50 or 70 times in a hundred. `idle` does nothing.
fn coin(record: &str) -> Folder {
    let top = "[params]\nedge = { value = 50, options = [30, 50, 70], assumed = 'Unknown.' }\nidle = { value = true, assumed = 'Unknown.' }\n\
        bonus = 0\n[sizes]\nElf = { size = 1 }\n'Cave Orc' = { size = 2 }";
    let folder = Folder::with(&coin_game(top, "edge + bonus + 0 * idle"));
    folder.write("fights.csv", record);
    folder
}

#[test]
fn a_record_gives_the_same_however_it_is_saved() {
    let likelihoods = [0.3_f64, 0.5, 0.7].map(|win| win * win * (1.0 - win));
    for record in [
        "a,b,winner\nElf,Cave Orc,Elf\nElf,Cave Orc,Elf\nElf,Cave Orc,Cave Orc",
        "\u{feff}Friday's games;;;\r\n\r\nNotes;A;B;Winner\r\nclose; elf ;CAVE ORC;a\r\n;;;\r\n;Elf;Cave Orc;ELF\r\n;Elf;Cave Orc;B\r\n",
        "a\tb\tWins\tLosses\nElf\tCave Orc\t2\t1",
        "a,b,winner,rounds,Bonus\nElf,Cave Orc,a,1,0\nElf,Elf,a,,\nElf,Cave Orc,b,1,",
    ] {
        let found = coin(record).table("fit game.toml fights.csv");
        (0..3).for_each(|at| {
            assert_close(number(&found[at], "chance"), likelihoods[at] / likelihoods.iter().sum::<f64>())
        });
    }
}

#[test]
fn it_says_what_the_record_cannot_tell_and_what_nothing_explains() {
    let fit = |record: &str| coin(&format!("a,b,wins,losses,bonus\n{record}")).run("fit game.toml fights.csv");
    fit("Elf,Cave Orc,140,60,0").exits(0).says(&[
        "they narrow edge.",
        "cannot tell idle",
        "The fitted values explain that.",
    ]);
    fit("Elf,Cave Orc,140,60,20").exits(0).says(&["Luck can explain every difference"]);
    fit("Elf,Cave Orc,190,10,0").exits(1).says(&["No values of the assumptions explain"]);
    // Each row has a value that explains it, but no value explains both.
    fit("Elf,Cave Orc,140,60,0\nCave Orc,Elf,60,140,0").exits(1).says(&["No values of the assumptions explain"]);
    coin("a,b,winner,rounds\nElf,Cave Orc,a,2")
        .run("fit game.toml fights.csv")
        .exits(1)
        .says(&["cannot give the result of 1 fight"]);
}

#[test]
fn a_bad_record_names_its_row() {
    for (record, cause) in [
        ("a,b,winner\nElf,Cave Ork,Elf", "`Cave Orc`"),
        ("a,b,winner\nElf,Cave Orc,Elff", "was not in this fight"),
        ("a,b,winner\nElf,Elf,Elf", "write `a` or `b`"),
        ("a,b,winner\nElf,Elf,", "who won"),
        ("a,b,winner,rounds\nElf,Elf,a,2.5", "no number of rounds"),
        ("a,b,wins,losses\nElf,Elf,-1,2", "no number of wins"),
    ] {
        coin(record).run("fit game.toml fights.csv").refuses(&["fights.csv:2:", cause]);
    }
    coin("a,b,result\nElf,Elf,a").run("fit game.toml fights.csv").refuses(&["fights.csv:1:", "`winner`"]);
}

#[test]
fn a_report_shows_the_playtests_and_weighs_by_them() {
    let folder = coin("a,b,wins,losses\nElf,Cave Orc,2,1");
    let target = "[[target]]\nname = 'Fair'\nbetween = [0.4, 0.6]";
    folder.write("game.toml", format!("playtests = 'fights.csv'\n{}{target}", folder.read("game.toml")));
    folder.run("run game.toml").exits(0).says(&["weighted by how well each explains the playtests"]);
    let share = number(rows(&folder.read("reports/game/sensitivity.csv")).last().unwrap(), "share");
    assert_close(share, 0.125 / (0.063 + 0.125 + 0.147));
    assert!(folder.read("reports/game/index.html").contains("Elf against Cave Orc</td><td class=\"plain\">3</td>"));
}
