//! Holding each engine to the naive answer: to 10⁻⁹ if it is exact, and within noise if not.

use std::fs;
use std::path::Path;
use std::process::Command;

use sizeup::{DataFrame, Engine, Options, Scenario};

use crate::naive::{Answer, Moments};

const ENGINES: [(Engine, &str, u32); 4] = [
    (Engine::Exact, "exact", 0),
    (Engine::Tables, "tables", 40_000),
    (Engine::Columns, "columns", 40_000),
    (Engine::Dice, "dice", 4_000),
];

/// Bernstein's inequality, at a risk of 2 in 10⁹ for each value.
fn noise(moments: &Moments, duels: u32) -> f64 {
    const LOG_RISK: f64 = 21.0;
    let (variance, duels) = ((moments.square - moments.mean.powi(2)).max(0.0), f64::from(duels) * moments.share);
    let sampled = (2.0 * LOG_RISK * variance / duels).sqrt() + 2.0 * LOG_RISK * moments.reach.max(1.0) / duels;
    if duels == 0.0 { 1e-9 / moments.share } else { sampled }
}

fn value(frame: &DataFrame, column: &str, row: usize) -> Option<f64> {
    frame.column(column).unwrap().f64().unwrap().get(row)
}

/// Only the last two play on a board.
pub fn engines(text: &str, answer: &Answer, has_board: bool) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    fs::write(&path, text).unwrap();
    let scenario = Scenario::load(&path).map_err(|error| error.to_string())?;
    for (engine, name, duels) in ENGINES.into_iter().skip(if has_board { 2 } else { 0 }) {
        let options = Options::default().engine(engine).duels(duels.max(1).into()).threads(1);
        // A thread of its own, or this one would take up other games while it waits.
        let results = std::thread::scope(|scope| scope.spawn(|| scenario.run(&options)).join().unwrap());
        let results = results.map_err(|error| format!("{name}: {error}"))?;
        let (pairings, measures) = (results.pairings().unwrap(), results.measures().unwrap());
        let of_duels =
            answer.results.iter().map(|(column, right)| (column.to_string(), value(&pairings, column, 0), right));
        let measures = answer
            .measures
            .iter()
            .enumerate()
            .map(|(at, right)| (format!("M{at}"), value(&measures, "value", at), right));
        for (what, found, right) in of_duels.chain(measures) {
            let is_wrong = match found {
                Some(found) => right.share == 0.0 || (found - right.mean).abs() > noise(right, duels),
                None => right.share > surely_seen(duels),
            };
            if is_wrong {
                return Err(format!("{name} gives {what} as {found:?}, and it is {}", right.mean));
            }
        }
        if !answer.fired.is_empty() {
            fired_rules(&path, name, duels, answer)?;
        }
    }
    Ok(())
}

/// What has this chance comes up.
fn surely_seen(duels: u32) -> f64 {
    if duels == 0 { 1e-10 } else { 25.0 / f64::from(duels) }
}

/// A baseline lists the findings, and so the rules that never fire.
fn fired_rules(path: &Path, engine: &str, duels: u32, answer: &Answer) -> Result<(), String> {
    let flags = ["--engine", engine, "--duels", &duels.max(1).to_string(), "--threads", "1"];
    let recorded = Command::new(env!("CARGO_BIN_EXE_sizeup")).arg("baseline").arg(path).args(flags).output().unwrap();
    assert!(recorded.status.success(), "{}", String::from_utf8_lossy(&recorded.stderr));
    let baseline = fs::read_to_string(path.with_extension("baseline.csv")).unwrap();

    for (rule, &chance) in &answer.fired {
        let is_idle = baseline.lines().any(|row| row.starts_with("finding,idle_rule,") && row.contains(rule));
        if if is_idle { chance > surely_seen(duels) } else { chance == 0.0 } {
            return Err(format!("{engine} is wrong about whether {rule} fires, which has a chance of {chance}"));
        }
    }
    Ok(())
}
