//! How well lookahead plays: against best play where that fits, and against written habits where it does not.

use std::fs;
use std::path::{Path, PathBuf};

use sizeup::Options;

use crate::timing::Aim::{AtLeast, AtMost};
use crate::timing::{peak_megabytes, program, report};
use crate::{column, load};

/// Each with the pairings that are played.
const SOLVED: [(&str, &str); 7] = [
    ("tests/cases/targets.toml", "true"),
    ("tests/cases/retreat.toml", "true"),
    ("tests/cases/tactics.toml", "a.size != b.size"),
    ("scenarios/pig.toml", "true"),
    ("scenarios/the-fade-maneuvers.toml", "a.size in [4, 7] and b.size == 6"),
    ("scenarios/dragon-ball-universe-maneuvers.toml", "a.size in [2, 4] and b.size == 4"),
    ("scenarios/yin-yang-called-shots.toml", "a.size == 0 and b.size in [2, 3]"),
];

/// Each has a param `habit`, which picks among so many ways for side `a` to choose its targets.
const LARGE: [(&str, u32); 3] = [("horde-tactics", 3), ("six-a-side", 4), ("skirmish-board", 3)];

fn with_pairs(game: &str, pairs: &str, out: &Path) -> PathBuf {
    let path = out.join("narrowed.toml");
    fs::write(&path, format!("extends = {:?}\npairs = '{pairs}'", fs::canonicalize(game).unwrap())).unwrap();
    path
}

/// Side `a`'s mean score, or that of the goal.
fn payoff(path: &Path, settings: &[String], play: &str, duels: u64) -> f64 {
    let scenario =
        settings.iter().fold(load(path), |scenario, setting| scenario.set(setting).unwrap()).play(play).unwrap();
    let results = scenario.run(&Options::default().duels(duels)).unwrap();
    let has_goal = fs::read_to_string(path).unwrap().contains("retreat");
    let values = if has_goal {
        column(&results.measures().unwrap(), "value")
    } else {
        column(&results.pairings().unwrap(), "score")
    };
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn lookahead(out: &Path) {
    for (game, pairs) in SOLVED {
        let path = with_pairs(game, pairs, out);
        let [habit, learnt, best] =
            ["habit", "lookahead,habit", "best,habit"].map(|play| payoff(&path, &[], play, 400_000));
        report(
            &format!("percent of best play's gain in {}", game.rsplit('/').next().unwrap()),
            100.0 * (learnt - habit) / (best - habit),
            AtLeast(90.0),
        );
    }
    for (game, habits) in LARGE {
        let path = PathBuf::from(format!("benches/games/{game}.toml"));
        let habit =
            (1..=habits).map(|habit| payoff(&path, &[format!("habit={habit}")], "habit", 50_000)).fold(0.0, f64::max);
        // The noise of that difference is about half a point.
        report(
            &format!("points over the best habit in {game}"),
            100.0 * (payoff(&path, &[], "lookahead,habit", 50_000) - habit),
            AtLeast(-0.6),
        );
        let run = format!("run {} --duels 10k", path.display());
        report("seconds for its report, to ±1 point", program(1, &run, out), AtMost(60.0));
        peak_megabytes(&run, out).into_iter().for_each(|peak| report("its peak in MB", peak, AtMost(500.0)));
    }
}
