//! Every engine against a naive solver that shares no code with sizeup, on generated games.
//!
//! `forms`, `groups` and `events` give each form of the language as text beside its meaning, `generate` builds games
//! from them, `fight` plays one on a `state`, and `naive` solves it by following every throw of every die, which `throws` lists.
//! Where fighters choose, `best` looks ahead first.
//! `JUDGED_GAMES=10000 cargo test --test judge` makes a longer run.

mod best;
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

#[test]
fn every_engine_agrees_with_the_naive_solver() {
    let games: u64 = std::env::var("JUDGED_GAMES").map_or(200, |games| games.parse().unwrap());
    let verdicts: Vec<Result<(), String>> = (0..games)
        .into_par_iter()
        .filter_map(|seed| {
            let game = generate::Generator::new(seed).game();
            let answer = naive::solve(&game)?;
            Some(compare::engines(&game.text, &answer).map_err(|fault| format!("game {seed}: {fault}\n{}", game.text)))
        })
        .collect();
    let faults: Vec<&String> = verdicts.iter().filter_map(|verdict| verdict.as_ref().err()).collect();
    println!("{} of {games} games were small enough to judge", verdicts.len());
    assert!(faults.is_empty(), "{} games went wrong. The first is {}", faults.len(), faults[0]);
    assert!(verdicts.len() as u64 >= games * 2 / 3);
}
