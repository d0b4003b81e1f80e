//! Which engine plays a game, and that it makes no difference to the answer.

use crate::support::{Folder, duel, number, repository};

fn slow_game(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("benches/games/{name}.toml"))).unwrap()
}

fn one_pairing(script: &str) -> String {
    duel(script).replace("1..2", "1..1")
}

#[test]
fn the_engine_column_names_the_engine_that_played() {
    let engine = |script: &str, flags: &str| {
        let folder = Folder::with(&one_pairing(script).replace("hp = 6", "hp = 3000"));
        folder.table(&format!("run game.toml {flags}"))[0]["engine"].clone()
    };
    // Each side reads its own 3,000 healths, which makes too many nodes to list.
    let (plain, stateful) = ("foe.hp -= count(6d6 >= me.size) + (d4)d100 + 200", "foe.hp -= d100 + me.hp % 7");
    assert_eq!(engine(plain, "--duels 200k"), "tables");
    assert_eq!(engine(plain, "--duels 200k --engine columns"), "columns");
    assert_eq!(engine(stateful, "--duels 20k"), "columns");
    assert_eq!(engine(stateful, "--duels 20k --engine tables"), "columns");
    assert_eq!(engine(stateful, "--duels 10"), "dice");
}

#[test]
fn too_much_state_to_solve_is_named() {
    let folder = Folder::with(&one_pairing("foe.hp -= d100 + (me.hp < 500)").replace("hp = 6", "hp = 3000"));
    folder.run("run game.toml --engine exact").refuses(&["too large", "`a.hp`"]);
}

/// Osborne, "Markov chains for the RISK board game revisited" (2003), gives the odds of each throw.
#[test]
fn armies_are_solved_as_a_chain_of_the_published_odds() {
    let odds = |attackers: usize, defenders: usize| match (attackers.min(3), defenders.min(2)) {
        (1, 1) => vec![(0, 1, 15.0 / 36.0), (1, 0, 21.0 / 36.0)],
        (1, 2) => vec![(0, 1, 55.0 / 216.0), (1, 0, 161.0 / 216.0)],
        (2, 1) => vec![(0, 1, 125.0 / 216.0), (1, 0, 91.0 / 216.0)],
        (3, 1) => vec![(0, 1, 855.0 / 1296.0), (1, 0, 441.0 / 1296.0)],
        (2, 2) => vec![(0, 2, 295.0 / 1296.0), (1, 1, 420.0 / 1296.0), (2, 0, 581.0 / 1296.0)],
        _ => vec![(0, 2, 2890.0 / 7776.0), (1, 1, 2611.0 / 7776.0), (2, 0, 2275.0 / 7776.0)],
    };
    let mut wins = [[0.0; 51]; 51];
    for a in 1..=50 {
        wins[a][0] = 1.0;
        for b in 1..=50 {
            wins[a][b] = odds(a, b).iter().map(|&(lost, slain, chance)| chance * wins[a - lost][b - slain]).sum();
        }
    }
    let solved = Folder::with(&slow_game("armies")).table("run game.toml --engine exact").remove(0);
    assert!((number(&solved, "score") - wins[50][50]).abs() < 1e-9, "{solved:?}");
}

#[test]
fn games_with_state_are_solved_and_sampled_alike() {
    for (game, only) in [("wild", "a.size == 4 and b.size == 0"), ("counters", "a.size == 1 and b.size == 2")] {
        let folder = Folder::with(&format!("pairs = '{only}'\n{}", slow_game(game)));
        let score = |flags: &str| number(&folder.table(&format!("run game.toml {flags}"))[0], "score");
        let exact = score("--engine exact");
        for (flags, noise) in
            [("tables --duels 400k", 0.004), ("columns --duels 400k", 0.004), ("dice --duels 25k", 0.016)]
        {
            assert!((score(&format!("--engine {flags}")) - exact).abs() < noise, "{game} by {flags}");
        }
    }
}

/// Two sums of dice tie as often as one sum of twice as many hits its middle, which the normal curve gives closely.
#[test]
fn two_large_rolls_can_be_compared() {
    let deviation = (200.0 * (100.0 * 100.0 - 1.0) / 12.0_f64).sqrt();
    let tie = 1.0 / (deviation * std::f64::consts::TAU.sqrt());
    for roll in ["100d100 > 100d100", "100d100 - 100d100 >= 1"] {
        let rows = Folder::new().table(&format!("odds '{roll}'"));
        assert!((number(&rows[1], "chance") - (1.0 - tie) / 2.0).abs() < 1e-6, "{rows:?}");
    }
}

/// Only some chunks meet the large numbers, and any thread may be the first to need a table.
#[test]
fn the_threads_change_no_figure_of_the_columns() {
    let script = "foe.hp -= d6! + (if d1000 == 1 and d400 == 1 { 30000 + d6 * 1000 } else { 0 })";
    let folder = Folder::with(&one_pairing(script));
    let [one, four] =
        [1, 4].map(|threads| folder.table(&format!("run game.toml --engine columns --duels 600k --threads {threads}")));
    assert_eq!(one, four);
}

#[test]
fn every_vector_width_gives_the_same_results() {
    let folder = Folder::new();
    for (game, engine) in [
        ("counters", "tables"),
        ("counters", "columns"),
        ("horde", "columns"),
        ("wild", "columns"),
        ("armies", "columns"),
    ] {
        let run = format!(
            "run {} --engine {engine} --duels 20k --scrutiny none --format csv",
            crate::support::shipped(&format!("benches/games/{game}.toml"))
        );
        let [narrow, middling, wide] = ["128", "256", "512"]
            .map(|bits| folder.command(&run).env("SIZEUP_VECTOR_BITS", bits).output().unwrap().stdout);
        assert!(!narrow.is_empty() && narrow == middling && narrow == wide, "{game} on {engine}");
    }
}

/// The file's own first line gives the answer, which was worked out apart from sizeup.
#[test]
fn a_battle_with_no_turns_is_solved_however_many_fight() {
    let solved = Folder::with(&slow_game("land")).table("run game.toml --engine exact --scrutiny none").remove(0);
    assert!((number(&solved, "win") - 0.47291).abs() < 5e-6, "{solved:?}");
}

/// Everyone hits and fells a foe, so the one who is drawn next decides each step.
#[test]
fn an_order_that_is_shuffled_each_round_is_solved() {
    /// For each side, whether each who stands has yet to act. The first of them is the one to be hit.
    fn wins(sides: [Vec<bool>; 2]) -> f64 {
        let waiting: Vec<(usize, usize)> = (0..2)
            .flat_map(|side| (0..sides[side].len()).map(move |at| (side, at)))
            .filter(|&(side, at)| sides[side][at])
            .collect();
        if sides.iter().any(Vec::is_empty) {
            return f64::from(sides[1].is_empty());
        }
        if waiting.is_empty() {
            return wins(sides.map(|side| vec![true; side.len()]));
        }
        let after = |&(side, at): &(usize, usize)| {
            let mut next = sides.clone();
            next[side][at] = false;
            next[1 - side].remove(0);
            wins(next)
        };
        waiting.iter().map(after).sum::<f64>() / waiting.len() as f64
    }
    let game = slow_game("three-a-side").replace("Guard = 3", "Guard = 5").replace("Raider = 3", "Raider = 4");
    let folder = Folder::with(&game.replace("if d20 >= 14 - foe.size * 2 { foe.hp -= d6 }", "foe.hp = 0"));
    for (engine, noise) in [("exact", 1e-9), ("columns", 0.006), ("dice", 0.006)] {
        let row = folder.table(&format!("run game.toml --engine {engine} --duels 100k --scrutiny none")).remove(0);
        assert!((number(&row, "win") - wins([vec![true; 5], vec![true; 4]])).abs() < noise, "{row:?}");
    }
}

/// With a far limit, the solver first ignores it. That must not hide a limit that a loser can play for.
#[test]
fn a_far_limit_of_rounds_counts_where_a_side_can_stall() {
    let game = "sizes = '1..1'\n[fighter]\nhp = 1\n[duel]\nout = 'me.hp <= 0'\nmax_rounds = 300\n\
        [[rule]]\nname = 'Act'\nwhen = 'me.side == 1'\n\
        [[rule.option]]\nname = 'Fight'\ndo = 'if d10 <= 3 { foe.hp = 0 } else { me.hp = 0 }'\n\
        [[rule.option]]\nname = 'Hide'\ndo = 'if d1000 == 1 { me.hp = 0 }'\n";
    let row = Folder::with(game).table("run game.toml --engine exact --scrutiny none").remove(0);
    assert!((number(&row, "score") - 0.5 * 0.999_f64.powi(300)).abs() < 1e-9, "{row:?}");
}
