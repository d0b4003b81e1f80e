//! Rows that are much stronger or weaker than their rating or cost.

use super::finding::{Fact, Finding, Outlier};
use crate::analysis::standings::Standings;
use crate::ordering::Order;
use crate::results::{Estimate, Run};

/// A row is far from its rating when it wins, or loses, four fights in five against its like.
const FAR: f64 = 0.3;
/// Ratings are alike within this share of the higher.
const ALIKE: f64 = 0.1;
const FEWEST_OPPONENTS: usize = 2;
/// Of the strongest, and of the weakest.
const MOST_NAMED: usize = 5;

pub fn far_from_rating(run: &Run, Standings { rows, confidence, .. }: &Standings) -> Option<Finding> {
    let (scenario, column) = (run.scenario(), &run.scenario().rating.as_ref()?.value);
    let ratings = [0, 1].map(|side| {
        let cells = rows.sides[side].iter().map(|entrant| &scenario.rosters()[side][entrant.rows[0]]);
        cells.map(|row| row.cells[row.column(column)?].amount()).collect::<Vec<_>>()
    });
    // Whole steps, such as levels, are alike only if equal, unless few rows share one.
    let scores = rows.sides[0].iter().enumerate().filter_map(|(a, entrant)| {
        let own = ratings[0][a]?;
        let within = |share: f64| -> Vec<usize> {
            let is_alike = |other: f64| (other - own.to_f64()).abs() <= share * other.max(own.to_f64());
            let met = (0..ratings[1].len()).filter(|&b| (!rows.is_shared || a != b) && rows.score(a, b).is_some());
            met.filter(|&b| ratings[1][b].is_some_and(|other| is_alike(other.to_f64()))).collect()
        };
        let alike = [0.0, ALIKE].map(within).into_iter().find(|alike| alike.len() >= FEWEST_OPPONENTS)?;
        let score = rows.mean_against(a, alike.into_iter())?;
        Some(Outlier {
            name: entrant.label.clone(),
            size: format!("{column} {own}"),
            own: score,
            usual: Estimate::share(0.5, 0.0, 0),
        })
    });
    let is_far = |row: &Outlier| {
        row.own.gap(&row.usual, *confidence).iter().all(|bound| bound * (row.own.value - 0.5).signum() > FAR)
    };
    let mut far: Vec<Outlier> = scores.filter(is_far).collect();
    far.highest_first(|outlier| (outlier.own.value - 0.5).abs());
    let (severity, count) = (1.6 * (far.first()?.own.value - 0.5).abs(), far.len());
    let (mut stronger, mut weaker): (Vec<Outlier>, Vec<Outlier>) = far.into_iter().partition(|row| row.own.value > 0.5);
    [&mut stronger, &mut weaker].into_iter().for_each(|rows| rows.truncate(MOST_NAMED));
    Some(Fact::FarFromRating { stronger, weaker, count }.found(severity, None))
}
