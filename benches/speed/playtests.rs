//! Whether `fit`'s intervals cover the truth as often as they say, and how long a large fit takes.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::timing::Aim::{AtLeast, AtMost};
use crate::timing::{program, report};

const RECORDS: u32 = 200;
const NAMES: [&str; 3] = ["Small", "Medium", "Large"];

/// A fight of `tests/cases/heft.toml`, as a line of a record.
fn simulated([base, heft, dodge]: [i32; 3], sizes: [i32; 2], rng: &mut Pcg64Mcg) -> String {
    let (mut health, first) = (sizes.map(|size| base + heft * size), rng.random_range(0..2));
    for turn in 0.. {
        let (me, foe) = ((first + turn) % 2, (first + turn + 1) % 2);
        if rng.random_range(1..=20) >= 8 + dodge * (3 - sizes[foe]) {
            health[foe] -= rng.random_range(1..=6) + sizes[me];
        }
        if health[foe] <= 0 {
            let [a, b] = sizes.map(|size| NAMES[size as usize - 1]);
            return format!("{a},{b},{},{}\n", ["a", "b"][me], turn / 2 + 1);
        }
    }
    unreachable!("somebody falls")
}

/// The chance that the posterior gives to the values below the truth, and to the truth.
fn around(table: &str, param: &str, truth: i32) -> [f64; 2] {
    let cells = table.lines().filter_map(|line| line.strip_prefix(param)?.strip_prefix(',')?.split_once(','));
    let chances: Vec<(i32, f64)> =
        cells.map(|(value, chance)| (value.parse().unwrap(), chance.parse().unwrap())).collect();
    [i32::lt, i32::eq].map(|is: fn(&i32, &i32) -> bool| {
        chances.iter().filter(|(value, _)| is(value, &truth)).map(|(_, chance)| chance).sum()
    })
}

pub fn playtests(out: &Path) {
    let (mut rng, record, mut covered) = (Pcg64Mcg::seed_from_u64(0), out.join("simulated.csv"), [0.0; 2]);
    for _ in 0..RECORDS {
        let truth = [rng.random_range(10..=20), rng.random_range(0..=4), rng.random_range(0..=4)];
        let fights: String = (0..30).map(|at| simulated(truth, [[1, 2], [3, 1], [2, 3]][at % 3], &mut rng)).collect();
        fs::write(&record, format!("a,b,winner,rounds\n{fights}")).unwrap();
        program(1, &format!("fit tests/cases/heft.toml {}", record.display()), out);
        let table = fs::read_to_string(out.join("heft/fit.csv")).unwrap();
        for (param, truth) in ["base", "heft", "dodge"].into_iter().zip(truth) {
            let [below, own] = around(&table, param, truth);
            covered[0] += f64::from(below + own > 0.05 && below < 0.95);
            covered[1] += ((below + own).min(0.95) - below.max(0.05)).max(0.0) / own;
        }
    }
    let [whole, cut] = covered.map(|times| 100.0 * times / f64::from(3 * RECORDS));
    // An interval of whole values holds more than 90% of the chance, so it covers the truth more often too.
    report("percent of the 90% intervals that cover the truth", whole, AtLeast(88.0));
    report("the same, with their end values cut to just 90%", cut, AtLeast(87.0));
    report("the same", cut, AtMost(93.0));

    let fights: String = (0..100)
        .map(|at| {
            let (a, gap) = (2 + at % 7, at % 3 - 1);
            let wins = rng.random_bool([0.2, 0.5, 0.8][(1 - gap) as usize]);
            format!("{a},{},{},{}\n", a + gap, ["b", "a"][usize::from(wins)], rng.random_range(3..9))
        })
        .collect();
    fs::write(&record, format!("a,b,winner,rounds\n{fights}")).unwrap();
    let seconds = program(1, &format!("fit scenarios/the-fade.toml {}", record.display()), out);
    report("seconds to fit 100 fights to The Fade's assumptions", seconds, AtMost(60.0));
}
