//! What must hold for any input.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::generate::{Generator, engines_agree};
use crate::support::*;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

const PIECES: &[&str] = &[
    "1",
    "2",
    "6",
    "d",
    "k",
    "kh",
    "dl",
    "ro",
    "rr",
    "!",
    "F",
    "!o",
    "..",
    " in ",
    "1.5",
    "\"x\"",
    "for i in 1..",
    "while ",
    "break",
    "chance(",
    "round(",
    "{d4, d6}",
    "%",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ".",
    " ",
    "\n",
    ";",
    "#",
    "+",
    "-",
    "*",
    "/",
    "=",
    "<",
    ">",
    "let x = ",
    "x",
    "if ",
    " else ",
    "repeat ",
    "stop",
    " and ",
    "not ",
    "true",
    "count",
    "matches",
    "max",
    "me",
    "d6",
    "9223372036854775807",
    "é",
    "−",
    "語",
];

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn any_script_gets_an_answer_or_a_placed_error(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..10)) {
        match sizeup::odds(&pieces.concat()) {
            Ok(odds) => prop_assert!((column(&odds, "chance").iter().sum::<f64>() - 1.0).abs() < 1e-9),
            Err(error) => prop_assert!(error.to_string().contains("expression") && error.to_string().contains("hint")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_damaged_scenario_loads_or_names_its_file(at: prop::sample::Index, cut in 0usize..12, inserted in "\\PC{0,3}") {
        let mut text = case("weight-bag.toml");
        let start = at.index(text.len());
        text.replace_range(start..text.len().min(start + cut), &inserted);
        if let Err(error) = sizeup::Scenario::load(Folder::with(&text).path("game.toml")) {
            prop_assert!(error.to_string().contains("game.toml"), "{error}");
        }
    }
}

#[test]
fn the_engines_agree_and_swapping_sides_mirrors() {
    let solved = Cell::new(0);
    let outcome = TestRunner::new(seeded(24)).run(&prop::collection::vec(any::<u8>(), 150), |choices| {
        solved.set(solved.get() + u32::from(engines_agree(&Generator(choices.iter()).scenario())));
        Ok(())
    });
    outcome.unwrap();
    assert!(solved.get() >= 20, "only {} scenarios could be compared", solved.get());
}
