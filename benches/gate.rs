//! How often the gate cries wolf, and how often it catches a real change, with sampling forced.
//!
//! `cargo bench --bench gate` makes 1,000 trials, and `-- N` makes N. Each trial records a baseline
//! from one seed and checks from others, so the baseline's own noise is part of the measurement.

use std::fs;
use std::process::{Command, Stdio};

/// One roll settles a duel, so each score is known by hand: 0.5 + (a.size - b.size) / 25.
/// `nudge` adds that many hundredths to one pairing, at an even score, where noise is greatest.
const GAME: &str = r#"
sizes = "1..10"
[params]
nudge = 0
[fighter]
down = false
[duel]
out = "me.down"
[[rule]]
name = "Settle it"
on = "round"
do = '''
let chance = 50 + 4 * (a.size - b.size) + if a.size == 5 and b.size == 5 { nudge } else { 0 }
if d100 <= chance { b.down = true } else { a.down = true }
'''
"#;

fn main() {
    let trials: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    let scratch = tempfile::tempdir().expect("a scratch folder");
    fs::write(scratch.path().join("game.toml"), GAME).expect("a scratch file");
    let fails = |command: &str, seed: u64, nudge: i32| {
        let arguments = format!("{command} game.toml --engine auto --seed {seed} --set nudge={nudge}");
        let mut sizeup = Command::new(env!("CARGO_BIN_EXE_sizeup"));
        let status = sizeup
            .args(arguments.split(' '))
            .current_dir(scratch.path())
            .stdout(Stdio::null())
            .status()
            .expect("sizeup starts");
        assert!(matches!(status.code(), Some(0 | 1)), "`sizeup {arguments}` broke");
        u64::from(!status.success())
    };
    let mut failures = [0; 3];
    for trial in 0..trials {
        fails("baseline", 4 * trial, 0);
        for (nudge, count) in (0..).zip(&mut failures) {
            *count += fails("check", 4 * trial + 1 + nudge as u64, nudge);
        }
    }
    println!("100 pairings, the default tolerance and duels, {trials} trials. The gate failed:");
    println!("  {:>5} times with no change (the aim is at most 1 in 1,000)", failures[0]);
    println!("  {:>5} times with one pairing moved by just the tolerance", failures[1]);
    println!(
        "  {:>5} times with one pairing moved by twice the tolerance (the aim is at least 99 in 100)",
        failures[2]
    );
}
