//! Findings about one step up in size.

use super::finding::{Finding, Kind, capitalised};
use crate::balance::TOLERANCE;
use crate::diagnostic::{listed, plural};
use crate::results::{Confidence, Estimate, Run};

/// Neighbours are a cliff apart when one wins three duels in four.
const CLIFF: f64 = 0.25;

/// The places from which the next row is larger.
fn steps(run: &Run) -> impl Iterator<Item = usize> {
    let sizes = &run.scenario().sizes;
    (0..sizes.len() - 1).filter(|&at| sizes[at].size < sizes[at + 1].size)
}

fn step_name(run: &Run, at: usize) -> String {
    format!("from {} to {}", run.scenario().sizes[at].label(), run.scenario().sizes[at + 1].label())
}

/// Steps at which the overall score moves against its trend.
pub fn reversals(run: &Run, confidence: Confidence) -> Option<Finding> {
    let overall: Vec<Estimate> = (0..run.shape()[0]).map(|size| run.overall(size)).collect();
    let moving = |sign: f64| -> Vec<(usize, f64)> {
        let is_clear =
            |at: &usize| overall[at + 1].gap(&overall[*at], confidence).iter().all(|bound| bound * sign > TOLERANCE);
        steps(run).filter(is_clear).map(|at| (at, (overall[at + 1].value - overall[at].value).abs())).collect()
    };
    let (rising, falling) = (moving(1.0), moving(-1.0));
    let travel = |steps: &[(usize, f64)]| steps.iter().map(|(_, change)| change).sum::<f64>();
    let (trend, odd, against) =
        if travel(&rising) >= travel(&falling) { ("helps", "hurts", falling) } else { ("hurts", "helps", rising) };
    let &(worst, change) = against.iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
    let names: Vec<String> = against.iter().map(|(at, _)| step_name(run, *at)).collect();
    let headline = format!("Growing mostly {trend}, but it {odd} {}", listed(&names, 3));
    let detail = format!(
        "The overall score goes from {} to {} in the step {}.",
        overall[worst],
        overall[worst + 1],
        step_name(run, worst)
    );
    let claims = names.iter().map(|step| format!("Growing {odd} {step}, against the trend")).collect();
    Some(Finding { claims, ..Finding::new(Kind::Reversal, (0.3 + change).min(1.0), &headline, &detail) })
}

pub fn cliffs(run: &Run, confidence: Confidence) -> Option<Finding> {
    let meet = run.scenario().opponents.is_none();
    // Neighbours that never meet are compared by their overall scores.
    let figures = |at: usize| {
        if meet {
            [run.score(at + 1, at), Estimate::share(0.5, 0.0, 0)]
        } else {
            [run.overall(at + 1), run.overall(at)]
        }
    };
    let height = |at: usize| {
        let [larger, smaller] = figures(at);
        let [low, high] = larger.gap(&smaller, confidence);
        low.max(-high)
    };
    let cliffs: Vec<usize> = steps(run).filter(|&at| height(at) > CLIFF).collect();
    let &worst = cliffs.iter().max_by(|one, other| height(**one).total_cmp(&height(**other)))?;
    let names: Vec<String> = cliffs.iter().map(|&at| step_name(run, at)).collect();
    let headline = match names.as_slice() {
        [only] => format!("There is a cliff {only}"),
        _ => format!("There are cliffs at {} of the {} in size", cliffs.len(), plural(steps(run).count(), "step")),
    };
    let ([larger, smaller], sizes) = (figures(worst), &run.scenario().sizes);
    let lead = if cliffs.len() > 1 { "At the steepest, " } else { "" };
    let detail = match (meet, larger.value > 0.5) {
        (false, _) => {
            format!("The overall score goes from {smaller} to {larger} in the step {}.", step_name(run, worst))
        }
        (true, true) => format!(
            "{lead}{} scores {larger} against {}, one step smaller.",
            sizes[worst + 1].label(),
            sizes[worst].label()
        ),
        (true, false) => format!(
            "{lead}{} scores {} against {}, one step larger.",
            sizes[worst].label(),
            larger.opposite(),
            sizes[worst + 1].label()
        ),
    };
    let claims = names.iter().map(|step| format!("There is a cliff {step}")).collect();
    let pairing = meet.then(|| (worst + 1) * sizes.len() + worst);
    Some(Finding {
        claims,
        pairing,
        ..Finding::new(Kind::Cliff, (1.6 * height(worst)).min(1.0), &headline, &capitalised(&detail))
    })
}
