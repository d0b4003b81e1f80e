//! What `sweep` says.

use super::words::{list_skipped, note_scope, tone};
use crate::analysis::sweep::{Point, Sweep};
use crate::analysis::{JudgedTarget, TargetStatus};
use crate::diagnostic::{grouped, listed};
use crate::report::Document;
use crate::report::charts::{Picture, of_sweep};
use crate::report::document::{Tone, Toned};
use crate::report::wording::ranking;

const MOST_ROWS: usize = 100;
const FEW_ROWS: usize = 30;
const MOST_TARGETS: usize = 4;

pub fn document(sweep: &Sweep) -> Document {
    let (first, names): (&Point, Vec<&str>) =
        (&sweep.points[0], sweep.varied.iter().map(|vary| vary.name.as_str()).collect());
    let mut document = Document::new(format!("{}: sweeping {}", first.run.scenario().title, listed(&names, 2)));
    let passing: Vec<String> =
        sweep.points.iter().filter(|point| point.holds()).map(|point| sweep.name(&point.at)).collect();
    let nearest = sweep.points.iter().min_by(|one, other| one.miss().total_cmp(&other.miss())).unwrap_or(first);
    match passing.len() {
        _ if first.targets.is_empty() => document.verdict(Tone::Plain, "No targets are set, so no value is marked."),
        0 => document
            .verdict(Tone::Bad, format!("No value meets every target. The nearest is {}.", sweep.name(&nearest.at))),
        _ => document.verdict(
            Tone::Good,
            format!(
                "Every target is met at {}.",
                if names.len() == 1 {
                    listed(&passing, 8)
                } else {
                    listed(&passing.iter().map(|name| format!("({name})")).collect::<Vec<_>>(), 5)
                }
            ),
        ),
    }
    let mut charts = Some(charts(sweep));
    // A long table would push them out of sight.
    if sweep.points.len() > FEW_ROWS {
        document.show(charts.take().into_iter().flatten());
    }
    let targets = &first.targets[..first.targets.len().min(MOST_TARGETS)];
    let mut header: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    header.extend((first.targets.len() > 1).then(|| "All targets".to_owned()));
    header.extend(first.run.has_duel().then(|| "Imbalance".to_owned()));
    header.extend((first.run.has_duel() && targets.is_empty()).then(|| "Who wins".to_owned()));
    header.extend(targets.iter().map(|target| target.resolved.name.to_string()));
    let rows = sweep.points.iter().map(|point| row(sweep, point, targets));
    document.table("Each value, with each target's worst result", &header, rows, MOST_ROWS);
    if first.run.has_duel() {
        document.paragraph("Imbalance is how far the mean pairing's score is from 50%, in percentage points.");
    }
    document.paragraph(if sweep.points.iter().all(|point| point.run.is_exact()) {
        "Solved exactly.".to_owned()
    } else {
        format!("Sampled where need be, with {} duels a pairing.", grouped(first.run.query.duels))
    });
    note_scope(&mut document, &first.run);
    list_skipped(&mut document, &sweep.skipped);
    charts.into_iter().for_each(|charts| document.show(charts));
    document
}

fn row(sweep: &Sweep, point: &Point, targets: &[JudgedTarget]) -> Vec<Toned> {
    let (first, now) = (&sweep.points[0], if sweep.is_present(point) { " (now)" } else { "" });
    let values = sweep.varied.iter().zip(&point.at).map(|(vary, &at)| format!("{}{now}", vary.values[at]).into());
    let all = (first.targets.len() > 1).then(|| tone(point.status()).of(point.status().map_or("", TargetStatus::name)));
    let imbalance = point.imbalance.map(|imbalance| format!("{:.1}", 100.0 * imbalance).into());
    let status = |target: &JudgedTarget| {
        tone(Some(target.status())).of(format!("{} ({})", target.status().name(), target.worst().estimate))
    };
    let winner = targets.is_empty().then(|| ranking(&point.run)).flatten().map(Toned::from);
    let each = targets.iter().map(|like| point.target_like(like).map_or("no pairing".into(), status));
    values.chain(all).chain(imbalance).chain(winner).chain(each).collect()
}

fn charts(sweep: &Sweep) -> Vec<(String, Picture)> {
    let charts = if sweep.varied.len() == 1 { of_sweep::curves(sweep) } else { of_sweep::maps(sweep) };
    let stem = |number: usize| if number == 1 { "sweep".to_owned() } else { format!("sweep-{number}") };
    (1..).map(stem).zip(charts).collect()
}
