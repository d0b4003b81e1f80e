//! Reactions, conditions, standing up, arrivals and series, against answers that were worked out apart from sizeup.

use crate::support::*;

const ENGINES: [(&str, u32); 4] = [("exact", 1), ("tables", 100_000), ("columns", 100_000), ("dice", 20_000)];

/// Five standard errors of a share.
fn noise(engine: &str, duels: u32, share: f64) -> f64 {
    if engine == "exact" {
        1e-9
    } else {
        5.0 * (share * (1.0 - share) / f64::from(duels)).sqrt() + 4.0 / f64::from(duels)
    }
}

/// `places` is how closely the share is known.
#[track_caller]
fn wins(folder: &Folder, share: f64, places: i32) {
    for (engine, duels) in ENGINES {
        let found = number(
            &folder.table(&format!("run game.toml --scrutiny none --engine {engine} --duels {duels}"))[0],
            "win",
        );
        assert!((found - share).abs() <= noise(engine, duels, share) + 0.5 * 0.1_f64.powi(places), "{engine}: {found}");
    }
}

#[test]
fn a_healed_fighter_stands_up() {
    let folder = fault("revive");
    wins(&folder, 0.311265, 6);
    folder.run("replay game.toml --verbose Pair Brute --winner Brute").says(&["Guard falls.", "Guard stands up."]);
}

#[test]
fn a_raider_joins_in_its_round_and_is_no_casualty_before() {
    let folder = Folder::with(&case("waves.toml"));
    wins(&folder, number(&rows(&case("waves.results.csv"))[0], "win"), 6);
    folder.run("replay game.toml --verbose Hero Raid").says(&["Round 4\n  Late arrives."]);
    folder.edit("game.toml", "[duel]", "[duel]\nmax_rounds = 3");
    folder.run("run game.toml").exits(0);
    assert!(folder.read("reports/game/index.html").contains("Late 100%"));
}

#[test]
fn a_day_of_fights_meets_its_answers() {
    let folder = Folder::with(&case("day.toml"));
    for (engine, duels) in [("columns", 200_000), ("dice", 30_000)] {
        folder.run(&format!("run game.toml --scrutiny none --engine {engine} --duels {duels}")).exits(0);
        let [results, fights] =
            ["results", "fights"].map(|table| rows(&folder.read(&format!("reports/game/{table}.csv"))));
        for (found, table, columns) in
            [(&results, "results", &["win", "loss", "draw", "timeout"][..]), (&fights, "fights", &["reached", "won"])]
        {
            let expected = rows(&case(&format!("day.{table}.csv")));
            assert_eq!(found.len(), expected.len());
            for ((found, expected), column) in
                found.iter().zip(&expected).flat_map(|both| columns.iter().map(move |column| (both, column)))
            {
                let share = number(expected, column);
                assert!(
                    found["b"] == expected["b"] && (number(found, column) - share).abs() <= noise(engine, duels, share),
                    "{found:?}"
                );
            }
        }
        for (found, expected) in results.iter().zip(rows(&case("day.results.csv"))) {
            let own = fights.iter().filter(|fight| fight["b"] == found["b"]);
            assert_close(
                own.map(|fight| number(fight, "reached") * number(fight, "mean_rounds")).sum(),
                number(found, "mean_rounds"),
            );
            assert!((number(found, "mean_rounds") - number(&expected, "mean_rounds")).abs() < 0.1);
        }
    }
    let page = folder.read("reports/game/index.html");
    assert!(page.contains("Still going after each fight") && page.contains("What is left: Party against Troll first"));
    folder
        .run("replay game.toml --verbose Party 'Troll last' --winner Party")
        .says(&["Fight 2: Ambush", "Fight 1 is won.\n  Catch breath"]);
}

/// A caster and a friend against a target who fells the caster on its first turn.
fn cursed(fades: &str, first: &str) -> Folder {
    Folder::with(&format!(
        "[sizes]\nCaster = {{ speed = 3 }}\nFriend = {{ speed = 1 }}\nTarget = {{ speed = 2 }}\n[teams]\nUs = ['Caster', 'Friend']\n[rivals]\nThem = ['Target']
[fighter]\nhp = 1\nsuffered = 0\n[condition.cursed]\nfades = '{fades}'\n[duel]\nout = 'me.hp <= 0'\ninitiative = 'me.speed'\nmax_rounds = 5
[[rule]]\nname = 'Act'\ndo = 'if me.speed == 3 {{ {first} }} else if me.speed == 2 {{ me.suffered += me.cursed > 0; if round == 1 {{ foe.hp = 0 }} }}'
[[measure]]\nname = 'Turns cursed'\non = 'end'\nvalue = 'foe.suffered'"
    ))
}

#[test]
fn a_condition_fades_at_its_time_even_when_its_source_has_fallen() {
    for (fades, turns) in
        [("source_start", 3), ("source_end", 2), ("turn_start", 2), ("turn_end", 3), ("round_end", 3), ("never", 5)]
    {
        let folder = cursed(fades, "foe.cursed = 3");
        for (engine, _) in ENGINES {
            folder.run(&format!("run game.toml --scrutiny none --engine {engine} --duels 100")).exits(0);
            assert_close(number(&rows(&folder.read("reports/game/measures.csv"))[0], "value"), turns.into());
        }
    }
    let folder = cursed("turn_end", "foe.cursed = 2");
    folder.run("replay game.toml --verbose Us Them").says(&[
        "Target gains cursed 2",
        "Target's cursed 2 → 1",
        "Fading: Target loses cursed",
    ]);
    folder.run("run game.toml").exits(0);
    assert!(folder.read("reports/game/index.html").contains("cursed 40%"));
    folder.run("run game.toml --off cursed").exits(0);
    assert_close(number(&rows(&folder.read("reports/game/measures.csv"))[0], "value"), 0.0);
}

#[test]
fn a_random_pick_is_even() {
    let rule = "for x in foes by x.place > 0, random take 1 { if x.place == 1 { for y in foes { y.hp = 0 } } }";
    let text = duel(rule)
        .replace("1..2", "1..1")
        .replace("[duel]", "[duel]\nnumber = '3 * me.side - 2'\ninitiative = '-me.side'\nmax_rounds = 1");
    wins(&Folder::with(&text.replace("name = 'Hit'", "name = 'Hit'\nwhen = 'me.side == 1'")), 0.25, 12);
}

#[test]
fn conditions_and_reactions_are_told_ranked_and_guarded() {
    let folder = Folder::with(&case("duelists.toml"));
    folder
        .run("replay game.toml --verbose Guard Fencer")
        .says(&["reaction “Shield block” (", "reaction “Riposte” (strike by Fencer"]);
    folder.run("explain game.toml").exits(0);
    let causes = rows(&folder.read("reports/game/causes.csv"));
    assert!(causes.iter().any(|cause| cause["kind"] == "condition" && cause["name"] == "bleeding"), "{causes:?}");
    folder.run("baseline game.toml").exits(0);
    folder.edit("game.toml", "fades = \"turn_start\"", "fades = \"never\"");
    folder.run("check game.toml").exits(1).says(&["[condition.bleeding]"]);
}

#[test]
fn a_measure_whose_fights_never_come_has_no_value() {
    let measure = "[params]\nblow = 6\n[[measure]]\nname = 'Left'\nwhen = 'won'\nvalue = 'me.hp / 2.0'\n[[target]]\nname = 'T'\nmetric = 'Left'\nbetween = [0, 9]";
    let folder = Folder::with(&(duel("if me.size > foe.size { foe.hp -= blow }") + measure));
    folder.run("run game.toml").says(&["holds in no fight"]);
    let values: Vec<String> =
        rows(&folder.read("reports/game/measures.csv")).into_iter().map(|row| row["value"].clone()).collect();
    assert_eq!(values, ["", "", "3.0", ""]);
    for command in [
        "sweep game.toml --vary blow=0..2",
        "explain game.toml",
        "baseline game.toml",
        "check game.toml",
        "run game.toml --set blow=0",
    ] {
        assert!(matches!(folder.run(command).status, Some(0 | 1)), "{command}");
    }
}

#[test]
fn every_study_takes_a_series() {
    let folder = Folder::with(&format!(
        "duels = 2_000\n{}\n[params]\nspare = 1",
        case("day.toml").replace("+ fight", "+ fight * spare")
    ));
    for command in [
        "explain game.toml",
        "sweep game.toml --vary spare=0..1",
        "worth game.toml Knight Rat",
        "baseline game.toml --duels 2k",
    ] {
        folder.run(command).exits(0);
    }
    folder.edit("game.toml", "[\"Ambush\"]", "[\"Troll\"]");
    folder.run("check game.toml --duels 2k").exits(1).says(&["One fight"]);
}

#[test]
fn each_mistake_has_a_cause_and_a_hint() {
    let rule = |on: &str, script: &str| format!("[[rule]]\nname = 'X'\non = '{on}'\ndo = '{script}'\n");
    let hit = "[move.hit]\ndo = 'foe.hp -= 1'\n";
    let mistakes = [
        (format!("{hit}{}", rule("after hits", "stop")), "no move `hits`", "did you mean `hit`"),
        (rule("turn end", "stop"), "cannot be `turn end`", "turn_end"),
        (rule("rest", "stop"), "has no [series]", "A hard day"),
        (rule("turn", "for x in waiting allies { summon(x) }"), "nobody waits", "arrives"),
        (rule("turn", "for x in foes by random, x.hp { stop }"), "leaves no tie", "put `random` last"),
        (rule("turn", "me.hp = foe"), "not a fighter", "\"nobody\""),
        (rule("turn", "me.mark = 3"), "holds a fighter", "`nobody`"),
        (rule("turn", "me.hp = me.mark.size"), "`me.mark` is `nobody` here", "me.mark != nobody"),
        (rule("turn", "me.slots[3] = 1"), "index 3 is outside", "count from 1"),
        (rule("turn", "me.slots = [1]"), "has 1 item, and the state has 2", "keeps its length"),
        (rule("turn", "if won { stop }"), "unknown name `won`", "on = \"end\""),
        (rule("turn", "me.hp = abs(x.hp for x in foes)"), "cannot go over a group", "sum(x.hp for x in foes)"),
        (format!("[condition.c]\nfades = 'source_end'\n{}", rule("round", "a.c = 1")), "no `me` here", "round_end"),
        (format!("{}[[rule.option]]\nname = 'O'\n", rule("fall", "stop")), "cannot have options", "`when`"),
        ("[rivals]\nRats = ['1']\n[series]\nDay = ['Rat']".to_owned(), "no team named `Rat`", "did you mean `Rats`"),
    ];
    for (more, cause, hint) in mistakes {
        let text = duel("foe.hp -= 1").replace("hp = 6", "hp = 6\nmark = 'nobody'\nslots = [1, 2]") + &more;
        Folder::with(&text).run("run game.toml").refuses(&["game.toml:", cause, hint]);
    }
}

#[test]
fn reactions_cannot_run_away() {
    let echoes: String =
        (0..40).map(|at| format!("[[rule]]\nname = 'E{at}'\non = 'after hit'\ndo = 'hit(foe, me)'\n")).collect();
    let hit = "[move.hit]\ndo = 'foe.hp -= 1'\n";
    Folder::with(&(duel("hit(me, foe)") + hit + &echoes))
        .run("run game.toml")
        .refuses(&["limit of 1,000", "merge them"]);
    let endless = duel("while true { hit(me, foe) }") + hit + "[[rule]]\nname = 'B'\non = 'before hit'\ndo = 'stop'";
    Folder::with(&endless).run("run game.toml").refuses(&["past the limit of 1,000,000 steps"]);
}
