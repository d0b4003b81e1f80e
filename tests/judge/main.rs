//! Every engine against a naive solver that shares no code with sizeup, on generated games.
//!
//! `forms`, `groups`, `events` and `choices` give each form of the language as text beside its meaning, `generate` builds games
//! from them, `fight` plays one on a `state`, and `naive` solves it by following every throw of every die, which `throws` lists.
//! Where fighters choose, `best` looks ahead first.
//! `board` is a naive board, on which `board_games` plays.
//! `JUDGED_GAMES=10000 cargo test --test judge` makes a longer run.

mod best;
mod board;
mod board_games;
mod choices;
mod compare;
mod events;
mod fight;
mod forms;
mod generate;
mod groups;
mod naive;
mod state;
mod throws;

use rayon::prelude::*;

/// `judge` gives `None` for a game that is too large.
fn judge_games(judge: impl Fn(u64) -> Option<Result<(), String>> + Sync) {
    let games: u64 = std::env::var("JUDGED_GAMES").map_or(200, |games| games.parse().unwrap());
    let verdicts: Vec<(u64, Result<(), String>)> =
        (0..games).into_par_iter().filter_map(|seed| Some((seed, judge(seed)?))).collect();
    let faults: Vec<String> = verdicts
        .iter()
        .filter_map(|(seed, verdict)| Some(format!("game {seed}: {}", verdict.as_ref().err()?)))
        .collect();
    println!("{} of {games} games were small enough to judge", verdicts.len());
    assert!(faults.is_empty(), "{} games went wrong:\n{}", faults.len(), faults[..faults.len().min(4)].join("\n"));
    assert!(verdicts.len() as u64 >= games * 2 / 3);
}

#[test]
fn every_engine_agrees_with_the_naive_solver() {
    judge_games(|seed| {
        let game = generate::Generator::new(seed).game();
        Some(
            compare::engines(&game.text, &naive::solve(&game)?, false)
                .map_err(|fault| format!("{fault}\n{}", game.text)),
        )
    });
}

/// The engines get each map in one of its eight mirror images and rotations, and the naive board gets it as it was drawn.
#[test]
fn a_board_agrees_with_the_naive_one_however_it_is_turned() {
    judge_games(|seed| {
        let game = board_games::Game::new(seed);
        let text = game.text(seed % 8);
        Some(compare::engines(&text, &game.solve()?, true).map_err(|fault| format!("{fault}\n{text}")))
    });
}
