//! Games with more state than health: those of `benches/games/`. All is timed on one thread, as a whole program.

use std::fs;
use std::path::Path;

use sizeup::Options;

use crate::timing::Aim::{AtLeast, AtMost};
use crate::timing::{program, report, seconds};
use crate::{KEEP_DICE, by_hand, column, load};

/// Each duel that has no loop, with as many duels as take its dice about a second.
const OTHERS: [(&str, u64); 8] = [
    ("iteratives", 100_000),
    ("deck", 100_000),
    ("bloodied", 50_000),
    ("regeneration", 100_000),
    ("big-health", 1_000),
    ("rolled-health", 2_000),
    ("huge-numbers", 100_000),
    ("armies", 100_000),
];

type Loop = fn(u64) -> Vec<f64>;

const LOOPS: [(&str, Loop, u64, f64); 8] = [
    ("wild", by_hand::wild::win_rates, 50_000, 8.0),
    ("counters", by_hand::counters::win_rates, 500_000, 8.0),
    ("horde", by_hand::horde::win_rates, 200_000, 2.5),
    ("mechs", by_hand::mechs::win_rates, 200_000, 5.0),
    ("fencers", by_hand::fencers::win_rates, 200_000, 5.0),
    ("wizards", by_hand::wizards::win_rates, 200_000, 5.0),
    ("wrestlers", by_hand::wrestlers::win_rates, 200_000, 5.0),
    ("room", by_hand::room::win_rates, 30_000, 5.0),
];

pub fn game(name: &str) -> String {
    format!("benches/games/{name}.toml")
}

fn run(tries: usize, path: &str, engine: &str, duels: u64, out: &Path) -> f64 {
    program(tries, &format!("run {path} --threads 1 --engine {engine} --duels {duels}"), out)
}

pub fn against_loops_and_dice(out: &Path) {
    for (name, by_hand, duels, aim) in LOOPS {
        let mut rates = Vec::new();
        let loop_time = seconds(3, || rates = by_hand(duels)) * 1e6 / duels as f64;
        let results = load(game(name)).run(&Options::default()).and_then(|results| results.pairings());
        let (wins, noise) = (column(&results.expect("an answer"), "win"), 2.5 / (duels as f64).sqrt());
        let agrees = wins.len() == rates.len() && wins.iter().zip(&rates).all(|(win, rate)| (win - rate).abs() < noise);
        assert!(agrees, "the loop for {name} plays another game");
        let (auto, pairings) = (run(3, &game(name), "auto", 1_000_000, out), wins.len() as f64);
        println!("  {name}, million fights a second: by hand {:.2}, auto {:.1}", pairings / loop_time, pairings / auto);
        report("  auto against the loop", loop_time / auto, AtLeast(aim));
    }
    for (name, duels) in OTHERS {
        let (dice, auto) = (run(2, &game(name), "dice", duels, out), run(2, &game(name), "auto", 10 * duels, out));
        let start_up = run(2, &game(name), "dice", 1, out);
        report(&format!("auto against dice, {name}"), (start_up + 10.0 * (dice - start_up)) / auto, AtLeast(10.0));
    }
}

pub fn events_against_by_hand(out: &Path) {
    let [events, by_hand] =
        ["three-actions", "three-actions-by-hand"].map(|name| run(3, &game(name), "auto", 200_000, out));
    report("time with events, against the same game by hand", events / by_hand, AtMost(1.0));
    for name in ["three-actions", "land"] {
        println!("  {name}, million fights a second: {:.2}", 0.5 / run(2, &game(name), "auto", 500_000, out));
    }
}

/// A way that has fallen far behind is not tried with more duels, unless its tables may yet pay.
pub fn auto_against_each_way(out: &Path) {
    let paths = LOOPS[..3].iter().map(|(name, ..)| *name).chain(OTHERS.map(|(name, _)| name)).map(game);
    for path in paths.chain([KEEP_DICE.to_owned()]) {
        let (mut worst, mut ways) = ((0.0, 0), vec!["dice", "columns", "tables"]);
        for duels in [100, 1_000, 10_000, 100_000, 1_000_000] {
            let auto = run(3, &path, "auto", duels, out);
            let times: Vec<f64> =
                ways.iter().map(|way| run(if auto < 0.5 { 2 } else { 1 }, &path, way, duels, out)).collect();
            let ratio = auto / times.iter().copied().fold(f64::MAX, f64::min);
            worst = if ratio > worst.0 { (ratio, duels) } else { worst };
            ways = ways
                .into_iter()
                .zip(times)
                .filter(|&(way, time)| time < if way == "dice" { 3.0 * auto } else { 3.0 * auto + 3.0 })
                .map(|(way, _)| way)
                .collect();
            if auto > 1.0 {
                break;
            }
        }
        report(&format!("{path}, at its worst: {} duels", worst.1), worst.0, AtMost(1.3));
    }
}

pub fn solving_and_studies(out: &Path) {
    for (name, pairings) in [("wild", 25.0), ("counters", 9.0), ("armies", 1.0), ("land", 1.0), ("three-a-side", 1.0)] {
        report(
            &format!("seconds to solve a pairing of {name}"),
            run(1, &game(name), "exact", 1, out) / pairings,
            AtMost(1.0),
        );
    }
    report("seconds for the odds of 100d100 > 100d100", program(2, "odds 100d100>100d100", out), AtMost(1.0));
    for name in ["wild", "iteratives"] {
        // Nothing meets this target, so `tune` must try every candidate.
        let (text, path) = (fs::read_to_string(game(name)).expect("a game"), out.join("aimed.toml"));
        fs::write(&path, format!("{text}\n[[target]]\nname = 'Short'\nmetric = 'mean_rounds'\nbetween = [0.1, 0.2]\n"))
            .expect("a scratch file");
        let time =
            |tries: usize, command: &str| program(tries, &format!("{command} {} --threads 1", path.display()), out);
        let default_run = time(3, "run");
        report(&format!("explain on {name}, in default runs"), time(1, "explain") / default_run, AtMost(10.0));
        report(&format!("tune on {name}, in default runs"), time(1, "tune") / default_run, AtMost(30.0));
    }
}
