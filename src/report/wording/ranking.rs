//! Who is strongest and who weakest, which is the first thing that a reader asks.

use super::claims::capitalised;
use super::fighters::side_name;
use crate::diagnostic::listed;
use crate::results::{Estimate, Matrix, Metric, Run};
use crate::scenario::Pairing;

/// `None` with no duel.
pub fn ranking(run: &Run) -> Option<String> {
    let rows = run.has_duel().then(|| Matrix::mean(run, Metric::Score))?;
    let matrix = if rows.is_crowded() { rows.by_size() } else { rows };
    let name = |side: usize, at: usize| {
        let entrant = &matrix.sides[side][at];
        entrant.only_row().and_then(|row| with_its_number(run, side, row)).unwrap_or_else(|| entrant.label.clone())
    };
    let is_alone = matrix.shape()[0] == 1;
    let scores: Vec<(usize, Estimate)> = match is_alone {
        true => matrix.estimates().map(|(_, b, score)| (b, score)).collect(),
        false => {
            (0..matrix.shape()[0]).map(|a| (a, matrix.overall(a))).filter(|(_, all)| !all.has_no_value()).collect()
        }
    };
    let values = || scores.iter().map(|(_, score)| *score);
    let by_value = |one: &Estimate, other: &Estimate| one.value.total_cmp(&other.value);
    let (best, worst) = (values().max_by(by_value)?, values().min_by(by_value)?);
    let [strongest, weakest] = [best, worst].map(|end| {
        let tied = scores.iter().filter(|(_, score)| score.ties(&end));
        listed(&tied.map(|(at, _)| name(usize::from(is_alone), *at)).collect::<Vec<_>>(), 3)
    });
    let mean = if run.settings_fought().len() > 1 { " These are means over all the settings." } else { "" };
    let overall = if matrix.shape()[1] == 1 { format!("against {}", name(1, 0)) } else { "overall".to_owned() };
    let ranking = match (is_alone, best.ties(&worst)) {
        (true, true) if strongest == name(0, 0) => format!("{strongest} (a) scores {best} against {strongest} (b)."),
        (true, true) => format!("{} scores {best} against {strongest}.", name(0, 0)),
        (true, false) => format!("{} scores {best} against {strongest}, and {worst} against {weakest}.", name(0, 0)),
        (false, true) => format!("None is stronger than another: each scores about {best} {overall}."),
        (false, false) => {
            format!("Strongest: {strongest}, scoring {best} {overall}. Weakest: {weakest}, scoring {worst}.")
        }
    };
    Some(capitalised(&ranking) + mean)
}

/// "8 × size 1", if the scenario gives each row a `number`.
pub fn with_its_number(run: &Run, side: usize, row: usize) -> Option<String> {
    let pairing: Pairing =
        *run.outcomes.keys().take_while(|_| run.scenario().has_numbers()).find(|pairing| pairing.row(side) == row)?;
    Some(side_name(run.scenario().pairing(pairing)[side], run.game.line_ups(pairing).ok()?.sides[side].count()))
}
