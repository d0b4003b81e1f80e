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

/// A mean of 0.1 that rests on one roll in 10,000.
const LOOT: &str = r#"
sizes = "1..1"
[[measure]]
name = "Loot"
value = "if d10000 == 1 { 1000 } else { 0 }"
"#;

fn main() {
    let trials: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    let scratch = tempfile::tempdir().expect("a scratch folder");
    for (name, text) in [("game.toml", GAME), ("loot.toml", LOOT)] {
        fs::write(scratch.path().join(name), text).expect("a scratch file");
    }
    let fails = |arguments: String| {
        let mut sizeup = Command::new(env!("CARGO_BIN_EXE_sizeup"));
        let status = sizeup.args(arguments.split(' ')).current_dir(scratch.path()).stdout(Stdio::null()).status();
        let status = status.expect("sizeup starts");
        assert!(matches!(status.code(), Some(0 | 1)), "`sizeup {arguments}` broke");
        u64::from(!status.success())
    };
    let (mut nudged, mut loot) = ([0; 3], [0; 2]);
    for seed in (0..trials).map(|trial| 4 * trial) {
        fails(format!("baseline game.toml --engine auto --seed {seed}"));
        for (nudge, count) in (0..).zip(&mut nudged) {
            *count += fails(format!("check game.toml --engine auto --seed {} --set nudge={nudge}", seed + 1 + nudge));
        }
        for (engine, count) in ["exact", "dice"].iter().zip(&mut loot) {
            fails(format!("baseline loot.toml --engine {engine} --seed {seed}"));
            *count += fails(format!("check loot.toml --engine dice --seed {}", seed + 1));
        }
    }
    println!("With the default tolerance and duels, in {trials} trials, the gate failed:");
    let lines = [
        (nudged[0], "no change in 100 pairings (the aim is at most 1 in 1,000)"),
        (nudged[1], "one pairing moved by just the tolerance"),
        (nudged[2], "one pairing moved by twice the tolerance (the aim is at least 99 in 100)"),
        (loot[0], "no change in a rare, large value, against an exact baseline (at most 1 in 1,000)"),
        (loot[1], "no change in it, against a sampled baseline (at most 1 in 1,000)"),
    ];
    lines.iter().for_each(|(count, change)| println!("  {count:>5} times with {change}"));
}
