//! One suite for every engine, against answers that were worked out apart from sizeup.

use sizeup::{Engine, Options, Scenario};

use crate::support::*;

fn meets(name: &str, engine: &str, used: &str, duels: u32) {
    let folder = Folder::with(&case(&format!("{name}.toml")));
    let found = folder.table(&format!("run game.toml --engine {engine} --duels {duels}"));
    let expected = rows(&case(&format!("{name}.results.csv")));
    // Five standard errors, and room for a few duels of a rare outcome.
    let noise = |variance: f64| {
        if engine == "exact" { 1e-9 } else { 5.0 * (variance / f64::from(duels)).sqrt() + 4.0 / f64::from(duels) }
    };
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert_eq!((&found["a"], &found["b"], &*found["engine"]), (&expected["a"], &expected["b"], used));
        for outcome in ["win", "loss", "draw", "timeout"] {
            let share = number(expected, outcome);
            assert!((number(found, outcome) - share).abs() <= noise(share * (1.0 - share)), "{outcome} in {found:?}");
        }
        // In these games a duel's length varies by less than its mean.
        let rounds = number(expected, "mean_rounds");
        assert!((number(found, "mean_rounds") - rounds).abs() <= noise(rounds * rounds), "{found:?}");
    }

    let found = rows(&folder.read("reports/game/measures.csv"));
    let expected = if found.is_empty() { Vec::new() } else { rows(&case(&format!("{name}.measures.csv"))) };
    assert_eq!(found.is_empty(), !repository(&format!("tests/cases/{name}.measures.csv")).exists());
    for expected in expected {
        let found = pairing(&found, &expected["a"], &expected["b"]);
        let width = number(found, "high") - number(found, "low");
        assert!((number(found, "value") - number(&expected, "value")).abs() <= 1.25 * width + 1e-9, "{found:?}");
    }
}

macro_rules! suite {
    ($module:ident, $engine:literal, $duels:literal) => {
        suite!($module, $engine, $duels, brawl "brawl", deck "deck", duelists "duelists", keep_dice "keep-dice", weight_bag "weight-bag", wounds "wounds", yang "yang");
    };
    ($module:ident, $engine:literal, $duels:literal, $($test:ident $name:literal),*) => {
        mod $module {
            $(#[test] fn $test() { super::meets($name, $engine, stringify!($module), $duels) })*
        }
    };
}

mod on_a_board {
    #[test]
    fn the_cases_are_met() {
        for name in ["hold", "shove"] {
            super::meets(name, "dice", "dice", 20_000);
            super::meets(name, "columns", "columns", 100_000);
        }
    }
}

suite!(dice, "dice", 6_000);
suite!(columns, "columns", 50_000);
suite!(tables, "tables", 200_000);
suite!(exact, "exact", 1);

/// A roll may be a short script, whose value is its last part.
fn reaches_threshold(roll: &Row) -> String {
    let (before, last) = roll["roll"].split_at(roll["roll"].rfind(';').map_or(0, |at| at + 1));
    format!("{before}({last}) >= {}", roll["threshold"])
}

#[test]
fn rolls_are_solved_exactly() {
    for roll in rows(&case("rolls.csv")) {
        assert_close(mean(&roll["roll"]), number(&roll, "mean"));
        assert_close(mean(&reaches_threshold(&roll)), number(&roll, "at_least"));
    }
}

#[test]
fn rolls_are_thrown_fairly() {
    let expected = rows(&case("rolls.csv"));
    let measures = expected
        .iter()
        .map(|roll| format!("[[measure]]\nname = '{}'\nvalue = '{}'\n", roll["roll"], reaches_threshold(roll)));
    let found = Folder::with(&format!("sizes = '1..1'\n{}", measures.collect::<String>()))
        .table("run game.toml --engine dice --duels 40k");
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        let chance = number(expected, "at_least");
        assert!(
            (number(found, "value") - chance).abs() < 5.0 * (chance * (1.0 - chance) / 40_000.0).sqrt(),
            "{found:?}"
        );
    }
}

#[test]
fn intervals_cover_the_answer_95_times_in_100() {
    let scenario = Scenario::load(repository("tests/cases/brawl.toml")).unwrap();
    let answers: Vec<f64> = rows(&case("brawl.results.csv")).iter().map(|row| number(row, "win")).collect();
    for engine in [Engine::Auto, Engine::Dice] {
        let mut covered = 0;
        for seed in 0..150 {
            let results =
                scenario.run(&Options::default().engine(engine).duels(400).seed(seed)).unwrap().pairings().unwrap();
            let (lows, highs) = (column(&results, "score_low"), column(&results, "score_high"));
            covered += (0..9).filter(|&at| (lows[at]..=highs[at]).contains(&answers[at])).count();
        }
        // Of 1,350 intervals, 1,282 should, give or take 8.
        assert!((1_255..=1_310).contains(&covered), "{engine:?}: {covered}");
    }
}

#[test]
fn a_rare_event_is_never_a_flat_zero() {
    let folder = Folder::with(&coin_game("sizes = '1..1'", "if d1000 == 1 { 1 } else { 0 }"));
    let row = &folder.table("run game.toml --duels 1000")[0];
    assert!(number(row, "score") == 0.0 && number(row, "score_high") > 0.0);
    for engine in ["auto", "exact"] {
        folder.run(&format!("run game.toml --duels 1000 --engine {engine}")).says(&["<0.1"]);
    }
}

#[test]
fn a_new_row_changes_no_other_figure() {
    let folder = Folder::with(&case("brawl.toml"));
    let before = folder.table("run game.toml --duels 5k");
    folder.edit("game.toml", "[sizes]\n", "[sizes]\nTiny = { size = 0, dodge = 3, fist = '1' }\n");
    let after = folder.table("run game.toml --duels 5k");
    assert!(before.iter().all(|row| after.contains(row)));
}
