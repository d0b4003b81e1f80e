//! Strong play that is learnt.

use crate::support::*;

/// Five standard errors of a score from 20,000 fights.
const NOISE: f64 = 0.018;

#[test]
fn it_gets_nearly_all_of_the_gain_from_habit_to_best_play() {
    let answers = rows(&case("targets.scores.csv"));
    let [habit, best] = ["habit,habit", "best,habit"]
        .map(|play| number(answers.iter().find(|row| row["play"] == play).unwrap(), "score"));
    let found = &Folder::with(&case("targets.toml")).table("run game.toml --play lookahead,habit --scrutiny none")[0];
    assert_eq!([&*found["play_a"], &*found["duels"]], ["lookahead", "20000"]);
    assert!((habit + 0.9 * (best - habit)..best + NOISE).contains(&number(found, "score")), "{found:?}");
}

/// Side a calls a coin before it is tossed, and nine fighters look on.
const LUCK: &str =
    "sizes = '1..1'\n[fighter]\nlost = false\n[duel]\nout = 'me.lost'\nnumber = 5\ninitiative = '-me.side'
[[rule]]\nname = 'Call'\ndo = 'let call = 1'
[[rule.option]]\nname = 'Heads'\n[[rule.option]]\nname = 'Tails'\ndo = 'call = 2'
[[rule]]\nname = 'Toss'\ndo = 'let is_right = d2 == call; for x in everyone { x.lost = (x in allies) != is_right }'";

#[test]
fn it_gains_nothing_in_a_game_of_luck_and_stands_in_where_best_play_does_not_fit() {
    let folder = Folder::with(LUCK);
    let ran = folder.run("run game.toml --threads 1").exits(0).says(&["with lookahead play"]);
    let (results, page) = (folder.read("reports/game/results.csv"), folder.read("reports/game/index.html"));
    assert!((number(&rows(&results)[0], "score") - 0.5).abs() < NOISE, "{results}");
    assert!(!page.to_lowercase().contains("best play") && !ran.out.contains("best play"));
    assert_eq!(folder.run("run game.toml --threads 3 --format csv").out, results);
    folder.run("run game.toml --play best").refuses(&["too large", "--play lookahead"]);
    folder.run("run game.toml --play lookahead --engine exact").refuses(&["cannot be solved exactly"]);
}

/// One square in the row is out of the blast, and habit takes another.
const SHELTER: &str = "sizes = '1..1'\n[board]\nmaps = { row = 'a....#b' }\n[fighter]\nhp = 1\n[duel]\nout = 'me.hp <= 0'\ninitiative = '-me.side'
[[rule]]\nname = 'Run'\nwhen = 'me.side == 1'\ndo = 'choose spot in squares where distance(me, spot) <= 4 by distance(foe, spot) { walk 4 by -distance(me, spot) }'
[[rule]]\nname = 'Blast'\nwhen = 'me.side == 2'\ndo = 'if distance(me, foe) == 4 { me.hp = 0 } else { foe.hp = 0 }'";

#[test]
fn it_chooses_a_square_on_a_board() {
    let folder = Folder::with(SHELTER);
    for (play, score) in [("--play habit", 0.0), ("--play random", 0.2), ("", 1.0)] {
        let found = folder.table(&format!("run game.toml --duels 20k --scrutiny none {play}"));
        assert!((number(&found[0], "score") - score).abs() < NOISE, "{found:?}");
    }
    folder.run("replay game.toml --verbose 1 1").exits(0).says(&[
        "picks column 3 of row 1 (",
        "column 3 of row 1 100.0%",
        "column 1 of row 1 0.0%",
    ]);
}

#[test]
fn the_gate_guards_it() {
    let folder = Folder::with(&case("targets.toml").replace("[duel]", "[duel]\nplay = 'lookahead'"));
    folder.run("baseline game.toml --tolerance 0.03").exits(0);
    folder.edit("game.toml", "health = 5, aim = 2", "health = 50, aim = 4");
    folder.run("check game.toml --tolerance 0.03").exits(1).says(&["score"]);
}
