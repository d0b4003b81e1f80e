//! A scenario's card in the gallery.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::analysis::ReportData;

use crate::report::charts::palette::{Scale, in_hex};
use crate::report::views::run::{robustness_mark, tone};
use crate::report::{Request, wording};
use crate::results::Matrix;

const MOST_FINDINGS: usize = 3;
const MOST_CELLS: usize = 1_600;
/// The cells of one shade make one path.
const SHADES: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Card(Value);

impl Card {
    /// Whether its scenario extends that of the other, which itself extends none.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        let (base, name) = (&self.0["base"], &other.0["name"]);
        base == name && *base != self.0["name"] && other.0["base"] == *name
    }

    pub fn new(ReportData { review, sensitivity, scores, .. }: &ReportData, request: &Request) -> Self {
        let (scenario, findings) = (review.run.scenario(), sensitivity.findings(review));
        let told = findings.iter().take(MOST_FINDINGS).map(|(finding, robustness)| {
            let often = (robustness.tried > 0).then(|| format!("True in {}.", wording::sensitivity::how_often(robustness)));
            json!({ "mark": robustness_mark(robustness), "headline": wording::headline(finding, scenario), "how_often": often })
        });
        let mut toml_files = scenario.files.iter().filter(|file| file.extension().is_some_and(|kind| kind == "toml"));
        let base = toml_files.next_back().and_then(|file| file.file_stem()).map(|stem| stem.to_string_lossy());
        Self(json!({
            "title": scenario.title,
            "changes": request.changes(),
            "verdict": wording::verdict(review),
            "tone": tone(review.status()),
            "findings": told.collect::<Value>(),
            "more": findings.len().saturating_sub(MOST_FINDINGS),
            "ranking": wording::ranking(&review.run),
            "name": scenario.name,
            "base": base,
            "map": scores.as_ref().and_then(|scores| map(&scores.mean)),
        }))
    }
}

/// The colours of the matrix. At this size its values could not be read.
fn map(scores: &Matrix) -> Option<Value> {
    let [rows, columns] = scores.shape();
    let mut paths = vec![String::new(); SHADES + 1];
    for (a, b, score) in scores.estimates() {
        paths[(score.value * SHADES as f64).round() as usize] += &format!("M{b} {a}h1v1h-1z");
    }
    let areas = paths.iter().enumerate().filter(|(_, path)| !path.is_empty());
    let areas = areas.map(|(shade, path)| json!([in_hex(Scale::Diverging.at(shade as f64 / SHADES as f64)), path]));
    (rows.min(columns) > 1 && rows * columns <= MOST_CELLS)
        .then(|| json!({ "rows": rows, "columns": columns, "areas": areas.collect::<Value>() }))
}
