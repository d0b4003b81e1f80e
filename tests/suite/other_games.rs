//! Two games that the language was not designed around, each against a calculation of its own.

use std::collections::HashMap;

use crate::support::*;

/// The chance that `attackers` take a territory, by listing every throw of the dice.
fn conquest(attackers: u32, defenders: u32, known: &mut HashMap<(u32, u32), f64>) -> f64 {
    if attackers == 0 || defenders == 0 {
        return f64::from(defenders == 0);
    }
    if let Some(&chance) = known.get(&(attackers, defenders)) {
        return chance;
    }
    let (ours, theirs) = (attackers.min(3), defenders.min(2));
    let throws = 6_u32.pow(ours + theirs);
    let mut sum = 0.0;
    for throw in 0..throws {
        let mut dice: Vec<u32> = (0..ours + theirs).map(|die| throw / 6_u32.pow(die) % 6).collect();
        let (attack, defence) = dice.split_at_mut(ours as usize);
        attack.sort_unstable();
        defence.sort_unstable();
        let kills = attack.iter().rev().zip(defence.iter().rev()).filter(|(ours, theirs)| ours > theirs).count() as u32;
        sum += conquest(attackers - (ours.min(theirs) - kills), defenders - kills, known);
    }
    known.insert((attackers, defenders), sum / f64::from(throws));
    sum / f64::from(throws)
}

#[test]
fn armies_lose_pieces() {
    let (rows, mut known) =
        (Folder::new().table(&format!("run {} --engine exact", shipped("tests/games/risk.toml"))), HashMap::new());
    assert_close(number(pairing(&rows, "1", "1"), "win"), 15.0 / 36.0);
    for row in &rows {
        assert_close(number(row, "win"), conquest(number(row, "a") as u32, number(row, "b") as u32, &mut known));
    }
}

/// The Acolyte's chance against the Knight with so many turns left.
fn acolyte_wins(state: (i32, i32, i32, bool, u32), known: &mut HashMap<(i32, i32, i32, bool, u32), f64>) -> f64 {
    let (acolyte, slots, knight, acolytes_turn, turns) = state;
    if acolyte <= 0 || knight <= 0 || turns == 0 {
        return f64::from(knight <= 0);
    }
    if let Some(&chance) = known.get(&state) {
        return chance;
    }
    let mut then = |acolyte, slots, knight| acolyte_wins((acolyte, slots, knight, !acolytes_turn, turns - 1), known);
    let chance = if acolytes_turn && slots > 0 && acolyte <= 4 {
        (1..=8).map(|healed| then((acolyte + healed).min(8), slots - 1, knight)).sum::<f64>() / 8.0
    } else {
        let hits = (1..=6).map(|damage| {
            if acolytes_turn { then(acolyte, slots, knight - damage) } else { then(acolyte - damage, slots, knight) }
        });
        0.6 * hits.sum::<f64>() / 6.0 + 0.4 * then(acolyte, slots, knight)
    };
    known.insert(state, chance);
    chance
}

#[test]
fn healing_spends_a_limited_resource() {
    let expected =
        [true, false].map(|first| acolyte_wins((8, 2, 12, first, 150), &mut HashMap::new()) / 2.0).iter().sum::<f64>();
    for (engine, noise) in [("exact", 1e-9), ("auto", 0.01), ("dice", 0.01)] {
        let rows =
            Folder::new().table(&format!("run {} --duels 50k --engine {engine}", shipped("tests/games/healers.toml")));
        assert!((number(pairing(&rows, "Acolyte", "Knight"), "win") - expected).abs() < noise, "{engine}");
    }
}
