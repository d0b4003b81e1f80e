//! Each kind of finding has a scenario that raises it, and a fair one raises none.

use crate::support::*;

fn kinds(folder: &Folder, flags: &str) -> Vec<String> {
    let printed = folder.run(&format!("run game.toml {flags}")).exits(0).out;
    let record: serde_json::Value = serde_json::from_str(&folder.read("reports/game/run.json")).unwrap();
    let findings = record["findings"].as_array().unwrap();
    // A missed target stands among the targets, under its own name.
    let told = |finding: &serde_json::Value| {
        finding[if finding["kind"] == "missed_target" { "detail" } else { "headline" }].as_str().unwrap().to_owned()
    };
    assert!(findings.iter().all(|finding| printed.contains(&told(finding))));
    findings.iter().map(|finding| finding["kind"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn raises(scenario: &str, expected: &[&str]) {
    for flags in ["--duels 50k", "--engine exact"] {
        let mut found = kinds(&Folder::with(scenario), flags);
        found.sort();
        assert_eq!(found, expected, "{flags}");
    }
}

/// Each point of strength is worth one point of score.
fn with_strengths(strengths: &[i32]) -> String {
    let rows: String = strengths
        .iter()
        .enumerate()
        .map(|(size, strength)| format!("S{size} = {{ size = {size}, strength = {strength} }}\n"))
        .collect();
    coin_game(&format!("[sizes]\n{rows}"), "50 + a.strength - b.strength")
}

#[test]
fn a_best_and_a_worst_size() {
    raises(&with_strengths(&[0, 5, 10]), &["beats_all", "loses_to_all"]);
}

#[test]
fn a_missed_target() {
    raises(&(with_strengths(&[0, 0]) + "[[target]]\nname = 'Uphill'\nbetween = [0.6, 0.7]"), &["missed_target"]);
}

#[test]
fn a_reversal() {
    raises(&with_strengths(&[0, 15, 8, 20]), &["beats_all", "loses_to_all", "reversal"]);
}

#[test]
fn twenty_cliffs_are_told_as_one() {
    raises(&coin_game("sizes = '0..20'", "50 + 40 * (a.size - b.size)"), &["beats_all", "cliff", "loses_to_all"]);
}

#[test]
fn sizes_that_play_alike() {
    raises(&with_strengths(&[0, 5, 5, 10]), &["alike", "beats_all", "loses_to_all"]);
}

#[test]
fn a_cycle_and_its_even_mix() {
    let scenario = coin_game("sizes = '0..2'", "[50, 70, 30][(a.size - b.size) % 3 + 1]");
    raises(&scenario, &["cycle"]);
    let folder = Folder::with(&scenario);
    folder.exact();
    assert_eq!(folder.read("reports/game/picks.svg").matches(">33%<").count(), 3);
}

#[test]
fn a_lone_row_is_no_pick() {
    for (strengths, has_section) in [(&[5][..], false), (&[0, 5], true)] {
        let folder = Folder::with(&with_strengths(strengths));
        folder.exact();
        assert_eq!(folder.read("reports/game/index.html").contains("What players would pick"), has_section);
    }
}

#[test]
fn identical_sizes_share_their_weight() {
    let folder = Folder::with(&with_strengths(&[0, 9, 9]));
    folder.run("run game.toml --duels 2k").exits(0);
    let page = folder.read("reports/game/index.html");
    assert!(page.contains("mix S1 (50%) and S2 (50%)") && page.contains("Nobody would take S0."));
}

#[test]
fn a_stalemate() {
    raises(&duel("foe.hp -= 0"), &["stalemate"]);
}

#[test]
fn an_edge_from_the_side() {
    raises(&coin_game("sizes = '1..2'", "60"), &["side_edge"]);
}

#[test]
fn an_edge_from_acting_first() {
    raises(&duel("foe.hp -= d6"), &["first_edge"]);
}

#[test]
fn a_rule_that_never_fires() {
    for when in ["me.size > 9", "d6 > 6", "round > 1"] {
        raises(
            &(with_strengths(&[0, 0]) + &format!("[[rule]]\nname = 'Idle'\nwhen = '{when}'\ndo = 'stop'")),
            &["idle_rule"],
        );
    }
}

#[test]
fn a_fair_game_raises_nothing_over_many_seeds() {
    let folder = Folder::with(&(with_strengths(&[0; 6]) + "[[target]]\nname = 'Even'\nbetween = [0.49, 0.51]"));
    for seed in 0..60 {
        folder.run(&format!("baseline game.toml --engine auto --duels 300 --seed {seed}")).exits(0);
        assert!(!folder.read("game.baseline.csv").contains("\nfinding,"), "seed {seed}");
    }
}
