//! Options, and the three ways of choosing among them.

use crate::support::*;

fn tactics() -> Folder {
    Folder::with(&case("tactics.toml"))
}

fn choices(folder: &Folder) -> Vec<Row> {
    rows(&folder.read("reports/game/choices.csv"))
}

fn option<'r>(rows: &'r [Row], [a, b, option]: [&str; 3]) -> &'r Row {
    rows.iter().find(|row| row["a"] == a && row["b"] == b && row["option"] == option).unwrap()
}

#[test]
fn every_way_of_playing_meets_its_answers_on_every_engine() {
    let (folder, expected) = (tactics(), rows(&case("tactics.scores.csv")));
    for expected in expected.chunk_by(|one, other| one["play"] == other["play"]) {
        for (engine, noise) in [
            ("exact", 1e-9),
            ("tables --duels 10k", 2.5 / 100.0),
            ("columns --duels 10k", 2.5 / 100.0),
            ("dice --duels 2500", 2.5 / 50.0),
        ] {
            let found = folder.table(&format!("run game.toml --play {} --engine {engine}", expected[0]["play"]));
            for expected in expected {
                let found = pairing(&found, &expected["a"], &expected["b"]);
                assert!((number(found, "score") - number(expected, "score")).abs() <= noise, "{found:?}");
                assert_eq!(format!("{},{}", found["play_a"], found["play_b"]), expected["play"]);
            }
        }
    }
}

#[test]
fn each_options_score_without_meets_its_answer() {
    let folder = tactics();
    folder.run("run game.toml --duels 100").exits(0).says(&["with best play"]);
    assert!(folder.read("reports/game/choices.csv").starts_with("a,b,rule,option,taken,score_without\n"));
    let found = choices(&folder);
    for expected in rows(&case("tactics.without.csv")) {
        let found = option(&found, ["a", "b", "option"].map(|column| &*expected[column]));
        assert_close(number(found, "score_without"), number(&expected, "score_without"));
    }
}

#[test]
fn pig_meets_its_answers() {
    let folder = Folder::with(&case("pig.toml"));
    for expected in &rows(&case("pig.scores.csv"))[..2] {
        let found = folder.table(&format!("run game.toml --engine exact --set goal={}", expected["goal"]));
        assert_close(number(&found[0], "score"), number(expected, "score"));
    }
}

/// Side a takes one option, and wins with the chance that it gives.
fn gamble(options: &[(&str, &str, &str)]) -> String {
    let options = options.iter().map(|(name, extra, chance)| {
        format!("[[rule.option]]\nname = '{name}'\n{extra}\ndo = 'if d100 <= {chance} {{ foe.hp = 0 }} else {{ me.hp = 0 }}'\n")
    });
    duel("let omen = d4").replace("[duel]", "[duel]\ninitiative = '-me.side'") + &options.collect::<String>()
}

#[test]
fn taken_counts_the_times_that_an_option_was_allowed() {
    let game = gamble(&[
        ("Bold", "when = 'omen > 1'\nhabit = 'omen == 4'", "20 * omen"),
        ("Safe", "", "50"),
        ("Never", "when = 'omen > 4'", "0"),
    ]);
    let folder = Folder::with(&game.replace("1..2", "1..1"));
    // By omen, Bold wins 40, 60 and 80 times in 100. For each way: how often each option is taken.
    for (play, bold, safe) in [("best", 2.0 / 3.0, 0.5), ("habit", 1.0 / 3.0, 0.75), ("random", 0.5, 0.625)] {
        for (engine, noise) in [("exact", 1e-9), ("auto", 0.02)] {
            folder.run(&format!("run game.toml --play {play} --engine {engine} --duels 20k")).exits(0);
            let found = choices(&folder);
            let [of_bold, of_safe, never] = ["Bold", "Safe", "Never"].map(|name| option(&found, ["1", "1", name]));
            assert!(
                (number(of_bold, "taken") - bold).abs() < noise && (number(of_safe, "taken") - safe).abs() < noise,
                "{play}: {found:?}"
            );
            assert!((number(of_bold, "score_without") - 0.5).abs() < noise && never["taken"].is_empty());
        }
    }
    folder.run("run game.toml --duels 100").exits(0);
    assert!(folder.read("reports/game/index.html").contains("“Safe” when omen is 2 or less; otherwise “Bold”"));
}

#[test]
fn best_play_knows_that_time_runs_out() {
    // Waiting is safe and scores a half. A lunge wins 4 in 10, or 7 in 10 in the third round, and otherwise loses.
    let game = gamble(&[("Lunge", "when = 'me.side == 1'", "if round == 3 { 70 } else { 40 }")])
        + "[[rule.option]]\nname = 'Wait'\n";
    for (rounds, score, length) in [(2, 0.5, 2.0), (5, 0.7, 3.0)] {
        let found = Folder::with(&game.replace("[duel]", &format!("[duel]\nmax_rounds = {rounds}"))).exact();
        assert_close(number(&found[0], "score"), score);
        assert_close(number(&found[0], "mean_rounds"), length);
    }
}

/// Either side may `Try` this script, or `Jab`, which only side a can land.
fn long_game(script: &str, rounds: u32) -> Folder {
    Folder::with(&format!(
        "sizes = '1..1'\n[fighter]\nhp = 6\nstance = 0\n[duel]\nout = 'me.hp <= 0'\ninitiative = '-me.side'\nmax_rounds = {rounds}\n\
         [[rule]]\nname = 'Act'\n[[rule.option]]\nname = 'Try'\ndo = '''{script}'''\n\
         [[rule.option]]\nname = 'Jab'\ndo = 'if me.side == 1 and d3 == 1 {{ foe.hp -= 1 }}'"
    ))
}

#[test]
fn a_long_fight_lasts_as_long_as_its_hits_take() {
    // Six hits at one in three take 18 rounds on average. Harming itself never pays, so it is never tried.
    let found = long_game("me.hp -= 6 * (2 - me.side)", 2_000).exact();
    assert_close(number(&found[0], "score"), 1.0);
    assert_close(number(&found[0], "mean_rounds"), 18.0);
}

/// Under 200 rounds a fight is solved and played out round by round, and otherwise one component at a time.
#[test]
fn a_limit_of_rounds_that_is_never_reached_changes_nothing() {
    for script in [
        "if d2 == 1 { foe.hp -= 1 } else if d4 == 1 { me.hp -= 2 }",
        "me.stance += d3; if d4 == 1 { me.stance = 0 } else if me.stance > 3 { foe.hp -= me.stance - 2; me.stance = 0 }",
        "me.stance = (me.stance + d2) % 3; if d4 <= me.stance + 1 { foe.hp -= 1 } else if d6 == 1 { me.hp = min(me.hp + 1, 6) }",
    ] {
        for play in ["best", "best,random", "habit,best"] {
            let [near, far] = [199, 2_000].map(|rounds| {
                let folder = long_game(script, rounds);
                folder.run(&format!("run game.toml --engine exact --scrutiny none --play {play}")).exits(0);
                (rows(&folder.read("reports/game/results.csv")).remove(0), choices(&folder).remove(0))
            });
            for column in ["score", "mean_rounds"] {
                assert!(
                    (number(&near.0, column) - number(&far.0, column)).abs() < 1e-7,
                    "{script}, {play}: {near:?} {far:?}"
                );
            }
            assert!(
                (number(&near.1, "taken") - number(&far.1, "taken")).abs() < 1e-6,
                "{script}, {play}: {near:?} {far:?}"
            );
        }
    }
}

#[test]
fn findings_name_options_that_are_no_choice() {
    let run =
        |options: &[(&str, &str, &str)]| Folder::with(&gamble(options)).run("run game.toml --engine exact").exits(0);
    run(&[("Good", "", "60"), ("Poor", "", "40"), ("Worse", "", "30")]).says(&[
        "The option “Good” is always right, so there is no choice",
        "loses 20.0 points",
        "The option “Poor” is never worth taking",
    ]);
    let ran = run(&[("Crush", "", "40 * me.size - 10"), ("Jab", "", "45")]);
    assert!(!ran.out.contains("always right") && !ran.out.contains("never worth"));
    ran.says(&[
        "Size 2 wins only by the option “Crush”",
        "scores 70.0% against the others, and 45.0%",
        "Skill hardly matters",
    ]);
    // The mean of the case's four gains, from its answers: 5.78, 3.37, 6.83 and 8.17 points.
    tactics().run("run game.toml --duels 100").says(&[
        "Skill matters",
        "loses 6.0 points on average by keeping to fixed habits",
        "the favourite of a pairing scores 72% on average",
        "keep to fixed habits, it scores 68%",
    ]);
}

#[test]
fn a_replay_shows_each_options_score() {
    let folder = Folder::with(&gamble(&[("Good", "", "60"), ("Poor", "", "40")]));
    folder.run("replay game.toml --verbose 1 2").exits(0).says(&["Size 1 takes “Good” (Good 60.0%, Poor 40.0%)"]);
    folder.edit("game.toml", "name = 'Hit'", "name = 'Hit'\nchooser = 'foe'");
    folder.run("replay game.toml --verbose 1 2").exits(0).says(&["Size 2 takes “Poor” (Good 40.0%, Poor 60.0%)"]);
    folder
        .run("replay game.toml --verbose 1 2 --play habit")
        .exits(0)
        .says(&["Size 2 takes “Good” (Good 40.0%, Poor 60.0%)"]);
}

#[test]
fn an_option_can_be_banned_explained_and_varied() {
    let folder = Folder::with(&gamble(&[("Good", "", "90"), ("Fair", "", "55")]));
    assert_close(number(&folder.table("run game.toml --engine exact --off Hit.Good")[0], "score"), 0.55);
    folder.run("run game.toml --off Good").refuses(&["`Hit.Good`"]);
    folder
        .run("explain game.toml")
        .exits(0)
        .says(&["helps most: drop the option “Hit.Good”", "55.0% on average, not 90.0%"]);
    folder.write(
        "new.toml",
        "extends = 'game.toml'\n[[rule]]\nname = 'Hit'\n[[rule.option]]\nname = 'Good'\nwhen = 'omen == 1'\n",
    );
    assert_close(number(&folder.table("run new.toml --engine exact")[0], "score"), (0.9 + 3.0 * 0.55) / 4.0);
}

#[test]
fn the_gate_records_the_way_of_playing() {
    let folder = tactics();
    folder.run("baseline game.toml --play habit").exits(0);
    folder.run("check game.toml --play habit --locked").exits(0);
    folder.run("check game.toml").exits(1).says(&["The way of playing went from habit to best"]);
}

#[test]
fn best_play_of_too_much_is_refused_and_habit_is_not() {
    let crowd = Folder::with(&case("tactics.toml").replace("[duel]", "[duel]\nnumber = 20"));
    crowd.run("run game.toml --play best").refuses(&[
        "too large to solve for best play",
        "40 fighters",
        "--play habit",
    ]);
    for play in ["habit", "random"] {
        assert_eq!(crowd.table(&format!("run game.toml --play {play} --duels 20"))[0]["engine"], "dice");
    }
}

#[test]
fn mistakes_in_options_teach() {
    let game = case("tactics.toml");
    for (from, to, phrases) in [
        ("me.potions > 0", "d6 > 3", &["cannot depend on dice", "`let`"][..]),
        ("name = \"Act\"", "name = \"Act\"\non = \"round\"", &["nobody could choose"]),
        ("chooser = \"foe\"", "chooser = \"them\"", &["cannot be `them`", "`foe`"]),
        ("name = \"Wound\"", "name = \"Wound\"\nchooser = \"foe\"", &["no options to choose from"]),
        ("max_rounds = 12", "play = \"habbit\"", &["no way of playing", "`habit`"]),
        ("max_rounds = 12", "play = [\"best\"]", &["one way of playing here, or two"]),
        ("name = \"Strike\"", "name = \"Drink\"", &["already", "`Drink`"]),
        ("habit = \"me.hp <= 3\"", "habbit = \"me.hp <= 3\"", &["unknown key", "`habit`"]),
        ("habit = \"me.hp <= 3\"", "habit = \"me.hp\"", &["expected a condition"]),
    ] {
        assert!(game.contains(from), "{from}");
        Folder::with(&game.replace(from, to)).run("run game.toml").exits(2).says(phrases).says(&["game.toml:"]);
    }
    tactics().run("run game.toml --play bets").refuses(&["did you mean `best`"]);
}

#[test]
fn choosing_targets_in_a_loop_meets_its_answers() {
    let folder = Folder::with(&case("targets.toml"));
    for expected in rows(&case("targets.scores.csv")) {
        for (engine, noise) in [("exact", 1e-9), ("dice --duels 10k", 0.025), ("columns --duels 10k", 0.025)] {
            let found = folder.table(&format!("run game.toml --play {} --engine {engine}", expected["play"]));
            assert!((number(&found[0], "score") - number(&expected, "score")).abs() <= noise, "{found:?}");
        }
    }
    folder.run("run game.toml --play best,habit").exits(0);
    assert!(folder.read("reports/game/index.html").contains("Pick Sniper first, then Squire."));
    folder.run("replay game.toml --verbose Heroes Screened").exits(0).says(&["Archer picks ", "Sniper "]);
}

#[test]
fn best_play_aims_at_a_goal() {
    let folder = Folder::with(&case("retreat.toml"));
    for (play, profit) in [("best", -3.371122994652), ("habit", -5.775101457399)] {
        folder.run(&format!("run game.toml --engine exact --play {play}")).exits(0);
        assert_close(number(&rows(&folder.read("reports/game/measures.csv"))[0], "value"), profit);
    }
    folder.run("run game.toml").exits(0).says(&["of Profit"]);
    assert_close(number(option(&choices(&folder), ["Tanks", "Foot", "Go"]), "score_without"), -5.775101457399);
    folder.edit("game.toml", "goal = \"Profit\"", "goal = \"Proft\"");
    folder.run("run game.toml").refuses(&["no measure named `Proft`", "Profit"]);
}

#[test]
fn a_moves_options_are_changed_by_a_variant_and_banned_by_name() {
    let options = "[[move.act.option]]\nname = 'Tap'\ndo = 'foe.hp -= 1'\n[[move.act.option]]\nname = 'Smash'\ndo = 'foe.hp -= 2'\n";
    let folder = Folder::new();
    folder.write("base.toml", duel("repeat 3 { act(me, foe) }") + options);
    folder.write("game.toml", "extends = 'base.toml'\n[[move.act.option]]\nname = 'Tap'\ndo = 'foe.hp -= 0'\n");
    assert_close(number(&folder.exact()[0], "mean_rounds"), 1.0);
    assert_close(number(&folder.table("run game.toml --engine exact --off act.Smash")[0], "timeout"), 1.0);
}

#[test]
fn mistakes_in_a_choice_teach() {
    for (script, cause) in [
        ("choose x in foes take 2 { x.hp -= 1 }", "no `take`"),
        ("choose x in 1..3 { foe.hp -= x }", "fighters or squares"),
        ("while foe.hp > 0 { choose x in everyone { foe.hp -= d2 - 1 } }", "come back to the same choice"),
    ] {
        Folder::with(&duel(script)).run("run game.toml --play best").refuses(&[cause]);
    }
    Folder::with(&duel("choose x in foes { x.hp -= 1 }"))
        .run("run game.toml --play best,lookahead")
        .refuses(&["cannot play against"]);
}
