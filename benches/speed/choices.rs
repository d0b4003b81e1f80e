//! Best play: Pig against value iteration written for it alone, and the shipped games against their habits.

use std::path::Path;

use sizeup::{Engine, Options};

use crate::timing::Aim::AtMost;
use crate::timing::{peak_megabytes, program, report, seconds};
use crate::{column, load};

const PIG: &str = "tests/cases/pig.toml";
const GOAL: usize = 100;
/// Neller and Presser's 53.06%, to more places.
const FIRST_PLAYER: f64 = 0.530_592_725;
const GAMES: [&str; 3] = ["yin-yang-called-shots", "dragon-ball-universe-maneuvers", "the-fade-maneuvers"];

/// The mover's chance for each two scores and pot, swept in place, in the order given, until none moves by 10⁻⁹.
fn pig_by_hand(order: fn(usize, usize) -> usize) -> f64 {
    let mut wins = vec![0.0_f64; GOAL * GOAL * GOAL];
    let at = |own: usize, other: usize, pot: usize| (own * GOAL + other) * GOAL + pot;
    loop {
        let mut moved = 0.0_f64;
        for own in (0..GOAL).map(|own| order(own, GOAL)) {
            for other in (0..GOAL).map(|other| order(other, GOAL)) {
                for pot in (0..GOAL - own).map(|pot| order(pot, GOAL - own)) {
                    let rolled =
                        |die: usize| if own + pot + die >= GOAL { 1.0 } else { wins[at(own, other, pot + die)] };
                    let roll = (1.0 - wins[at(other, own, 0)] + (2..=6).map(rolled).sum::<f64>()) / 6.0;
                    let best = roll.max(1.0 - wins[at(other, own + pot, 0)]);
                    moved = moved.max((best - std::mem::replace(&mut wins[at(own, other, pot)], best)).abs());
                }
            }
        }
        if moved < 1e-9 {
            return wins[0];
        }
    }
}

pub fn choices(out: &Path) {
    let mut scores = [0.0; 3];
    let by_hand = seconds(3, || scores[0] = pig_by_hand(|at, _| at));
    let from_the_goal = seconds(2, || scores[2] = pig_by_hand(|at, count| count - 1 - at));
    let solved = seconds(1, || {
        let results =
            load(PIG).run(&Options::default().threads(2).engine(Engine::Exact)).and_then(|results| results.pairings());
        scores[1] = column(&results.expect("an exact answer"), "score")[0];
    });
    assert!(scores.iter().all(|score| (score - FIRST_PLAYER).abs() < 1e-6), "{scores:?} is not Pig's score");
    let run = format!("run {PIG} --engine exact");
    let [on_one, on_two] = [1, 2].map(|threads| program(3, &format!("{run} --threads {threads}"), out));
    println!("  seconds for Pig: by hand {by_hand:.2}, or {from_the_goal:.2} swept from the goal down");
    println!("  solved {solved:.2}; with its report {on_one:.2}, or {on_two:.2} on two threads");
    report("a whole run of Pig on one thread, against the loop", on_one / by_hand, AtMost(3.0));
    report("its exact values, against the loop swept from the goal down", solved / from_the_goal, AtMost(10.0));
    peak_megabytes(&run, out).inspect(|&peak| report("peak MB for Pig", peak, AtMost(1_000.0)));
    for game in GAMES {
        let [best, habit] =
            ["best", "habit"].map(|way| program(1, &format!("run scenarios/{game}.toml --play {way}"), out));
        report(
            &format!("best play's time against habit's, {game} ({best:.1} s, {habit:.1} s)"),
            best / habit,
            AtMost(10.0),
        );
    }
}
