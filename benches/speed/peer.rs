//! `exact` and `odds` against icepool, on the same questions, each timed inside its own process.

use std::path::Path;
use std::process::Command;

use sizeup::Engine;

use crate::timing::{Aim, report, seconds};
use crate::{KEEP_DICE, column, load, one_thread};

fn ours(question: &str, scenario: &Path) -> f64 {
    if question == "keep-dice" {
        let results = load(scenario).run(&one_thread().engine(Engine::Exact)).and_then(|results| results.pairings());
        let wins = column(&results.expect("an exact answer"), "win");
        return (0..9).filter(|pairing| pairing / 3 < pairing % 3).map(|pairing| wins[pairing]).sum();
    }
    let odds = sizeup::odds(question).expect("an exact answer");
    let values = odds.column("value").and_then(|column| column.i64()).expect("a column of values");
    values.iter().flatten().zip(column(&odds, "chance")).map(|(value, chance)| value as f64 * chance).sum()
}

pub fn against_icepool(out: &Path) {
    // All ten sizes would take icepool minutes.
    let scenario = out.join("three-sizes.toml");
    let text = std::fs::read_to_string(KEEP_DICE).expect("the case");
    std::fs::write(&scenario, text.replace("1..10", "5..7")).expect("a scratch file");
    for question in ["100d100", "10k5!", "40d10kh20", "keep-dice"] {
        let output = Command::new("python3").args(["benches/speed/icepool_peer.py", question]).output();
        let printed = output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
        let [theirs, answer] = printed.split_whitespace().flat_map(str::parse).collect::<Vec<f64>>()[..] else {
            println!("  {question}: icepool is not installed, or went past its cap");
            continue;
        };
        assert!((ours(question, &scenario) - answer).abs() < 1e-8, "the answers to {question} differ");
        let time = seconds(20, || ours(question, &scenario));
        report(
            &format!("{question}: {:.2} ms against {:.0} ms", time * 1e3, theirs * 1e3),
            theirs / time,
            Aim::AtLeast(100.0),
        );
    }
}
