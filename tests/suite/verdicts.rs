//! A verdict is decided before it is given, and is never won by a stalemate.

use crate::support::*;

#[test]
fn timeouts_meet_no_target_unless_it_allows_them() {
    let folder = fault("tune-stalemate");
    folder.run("tune game.toml").exits(1);
    folder.run("run game.toml --set armour=8").exits(0).says(&["Unbalanced", "draws or timeouts", "allow_draws"]);
    folder.run("check game.toml --strict --set armour=8").exits(1).says(&["nobody wins 100%"]);
    folder.run("compare game.toml game.toml --set armour=8").exits(0).says(&["Worse", "now time out"]);
    folder.edit("game.toml", "between =", "allow_draws = true\nbetween =");
    folder.run("check game.toml --strict --set armour=8").exits(0);
}

#[test]
fn run_and_check_agree_however_few_the_duels() {
    for (low, verdict, status) in [("0.3999", "It meets its target", 0), ("0.4001", "Unbalanced", 1)] {
        let folder = Folder::with(
            &(coin_game("sizes = '1..2'", "50 + 10 * (a.size - b.size)")
                + &format!("[[target]]\nname = 't'\nbetween = [{low}, 1]")),
        );
        for flags in ["", "--duels 20", "--engine dice --duels 1k --seed 3"] {
            folder.run(&format!("run game.toml {flags}")).exits(0).says(&[verdict]);
        }
        folder.run("check game.toml").exits(status);
    }
    fault("edge-of-band").run("run game.toml --scrutiny none").exits(0).says(&["It meets its target"]);
    fault("rare-payout").run("run game.toml").exits(0).says(&["It meets its target"]);
}

#[test]
fn a_melee_is_sampled_until_its_verdict_is_decided() {
    let game = coin_game("sizes = '1..1'", "42")
        .replace("[duel]", "[duel]\nnumber = 3")
        .replace("b.down = true", "for x in everyone { x.down = x.side == 2 }");
    let game = game.replace("a.down = true", "for x in everyone { x.down = x.side == 1 }");
    for (low, verdict) in [(0.41, "It meets its target"), (0.43, "Unbalanced")] {
        let folder = Folder::with(&format!("{game}[[target]]\nname = 't'\nbetween = [{low}, 1]"));
        folder.run("run game.toml --duels 20").exits(0).says(&[verdict]);
        assert_eq!(rows(&folder.read("reports/game/results.csv"))[0]["duels"], "20");
    }
}

#[test]
fn a_sizes_overall_score_is_the_mean_of_its_pairings() {
    // The one strong row of size 1 meets one of size 2, and wins. The other 19 of size 2 meet only each other.
    let rows = (0..40)
        .map(|at| format!("R{at} = {{ size = {}, club = {} }}\n", 1 + at % 2, if at < 2 { 0 } else { 1 + at % 2 }));
    let roster = format!("pairs = 'a.club == b.club'\n[sizes]\n{}", rows.collect::<String>());
    let folder = Folder::with(&coin_game(&roster, "50 + 50 * (b.size - a.size)"));
    let told = folder.run("run game.toml --engine exact").exits(0).says(&["Pairings in each mean", "362", "363"]).out;
    // 362 even fights and a loss.
    assert!(told.contains(&format!("{:.1}\n", 100.0 * 181.0 / 363.0)) && !told.contains("every other size"), "{told}");
}

#[test]
fn a_size_never_loses_to_all_while_it_ties_with_one_that_is_not_named() {
    let game = coin_game("sizes = '2..9'", "50 + 5 * (a.size / 2 - b.size / 2)");
    for seed in 0..8 {
        let told =
            Folder::with(&game).run(&format!("run game.toml --duels 1500 --seed {seed} --scrutiny none")).exits(0).out;
        assert!(!told.contains("loses to every") && !told.contains("beats every"), "{told}");
    }
}

#[test]
fn each_message_gives_the_true_reason() {
    let starter = Folder::new();
    starter.run("new game.toml").exits(0);
    starter.run("explain game.toml --set crush=1").exits(0).says(&["No single change helps much"]);
    let folder = fault("edge-of-band");
    folder.write("other.toml", folder.read("game.toml"));
    folder.run("run game.toml other.toml --set crush=1 --scrutiny none").exits(0);
    for page in ["reports/game/index.html", "reports/index.html"] {
        assert!(folder.read(page).contains("not the game as written"), "{page}");
    }
    folder.run("run game.toml --set crush=4 --scrutiny none").exits(0).says(&["No change was looked for"]);
    folder.write(
        "more.toml",
        folder.read("game.toml").replace("[sizes]", "[sizes]\nTitan = { size = 'Huge', dodge = 9, fist = '4d6' }"),
    );
    folder.run("compare game.toml more.toml").exits(0).says(&["with the new pairings, the imbalance is"]);
    folder.edit("game.toml", "range = [0, 6], ", "");
    folder.run("tune game.toml").refuses(&["is assumed", "--vary health"]);
}
