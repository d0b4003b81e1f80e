//! Findings about how duels go, whoever fights them.

use super::finding::{Finding, Kind};
use crate::balance::TOLERANCE;
use crate::diagnostic::{listed, plural};
use crate::program::Ending;
use crate::results::{Confidence, Estimate, Metric, Run};

/// A pairing stalls when more than one duel in twenty times out.
const STALEMATE: f64 = 0.05;
/// Striking first nearly always helps a little. It is told from a score of 55%.
const FIRST_EDGE: f64 = 0.05;

/// The pairings whose figure is clearly above `floor`, and the highest of them.
fn above(
    figures: impl Iterator<Item = (usize, Estimate)>,
    floor: f64,
    confidence: Confidence,
) -> Option<(usize, usize, Estimate)> {
    let clear: Vec<(usize, Estimate)> = figures.filter(|(_, figure)| figure.bounds(confidence)[0] > floor).collect();
    let &(pairing, figure) = clear.iter().max_by(|one, other| one.1.value.total_cmp(&other.1.value))?;
    Some((clear.len(), pairing, figure))
}

pub fn stalemates(run: &Run, confidence: Confidence) -> Option<Finding> {
    let timeouts = run.outcomes.iter().map(|outcome| Metric::Share(Ending::Timeout).of(outcome)).enumerate();
    let (count, worst, share) = above(timeouts, STALEMATE, confidence)?;
    let (scenario, all) = (run.scenario(), plural(run.outcomes.len(), "pairing"));
    let rounds = plural(scenario.duel.as_ref()?.max_rounds as usize, "round");
    let detail = format!(
        "In {count} of {all}, more than 1 duel in 20 has no winner after {rounds}. The worst is {}, at {share}.",
        scenario.pairing_name(worst)
    );
    Some(Finding {
        pairing: Some(worst),
        ..Finding::new(Kind::Stalemate, 0.2 + 0.6 * share.value, "Some duels end in stalemate", &detail)
    })
}

/// Side `a`'s score over a pairing and its reverse, which is a half if sides do not matter.
pub fn side_edge(run: &Run, confidence: Confidence) -> Option<Finding> {
    let sizes = run.scenario().opponents.is_none().then(|| run.shape()[0])?;
    let both_ways =
        |a: usize, b: usize| if a == b { run.score(a, a) } else { Estimate::mean([run.score(a, b), run.score(b, a)]) };
    let scores = || (0..sizes).flat_map(move |a| (a..sizes).map(move |b| (a * sizes + b, both_ways(a, b))));
    let for_a = above(scores(), 0.5 + TOLERANCE, confidence).map(|edge| ("a", edge));
    let for_b = above(scores().map(|(pairing, score)| (pairing, score.opposite())), 0.5 + TOLERANCE, confidence)
        .map(|edge| ("b", edge));
    let (side, (_, worst, score)) =
        for_a.into_iter().chain(for_b).max_by(|one, other| one.1.2.value.total_cmp(&other.1.2.value))?;
    let detail =
        format!("With {}, taking turns on each side, side {side} scores {score}.", run.scenario().pairing_name(worst));
    Some(Finding {
        pairing: Some(worst),
        ..Finding::new(
            Kind::SideEdge,
            2.0 * (score.value - 0.5),
            &format!("Side {side} has an edge, whoever plays it"),
            &detail,
        )
    })
}

/// Judged in mirror matches, where nothing else differs.
pub fn first_edge(run: &Run, confidence: Confidence) -> Option<Finding> {
    let scenario = run.scenario();
    if scenario.duel.as_ref()?.reroll_initiative {
        return None;
    }
    let mirrors =
        (0..run.outcomes.len()).filter(|&pairing| matches!(scenario.pairing(pairing), [a, b] if a.name == b.name));
    let scores = mirrors.filter_map(|pairing| {
        let duel = run.outcomes[pairing].duel.as_ref()?;
        Some((
            pairing,
            Metric::score(
                duel.first[0],
                duel.first[1],
                duel.share(Ending::Draw) + duel.share(Ending::Timeout),
                duel.duels(),
            ),
        ))
    });
    let first = above(scores.clone(), 0.5 + FIRST_EDGE, confidence).map(|edge| ("first", edge));
    let second = || {
        above(scores.map(|(pairing, score)| (pairing, score.opposite())), 0.5 + FIRST_EDGE, confidence)
            .map(|edge| ("second", edge))
    };
    let (place, (_, worst, score)) = first.or_else(second)?;
    let detail =
        format!("When {} meets itself, whoever acts {place} scores {score}.", scenario.pairing(worst)[0].label());
    Some(Finding {
        pairing: Some(worst),
        ..Finding::new(Kind::FirstEdge, 1.2 * (score.value - 0.5), &format!("Acting {place} is an edge"), &detail)
    })
}

pub fn idle_rules(run: &Run) -> Option<Finding> {
    let rules = run.scenario().rules.iter().enumerate();
    let idle =
        rules.filter(|(index, rule)| !rule.off && !run.outcomes.iter().any(|outcome| outcome.fired.contains(*index)));
    let names: Vec<String> = idle.map(|(_, rule)| format!("“{}”", rule.name.value)).collect();
    let claim = |name: &String| format!("The rule {name} never fires");
    let headline =
        if names.len() > 1 { format!("The rules {} never fire", listed(&names, 4)) } else { claim(names.first()?) };
    let detail = if run.is_exact() {
        "No pairing can meet the condition."
    } else {
        "None of the duels fought, in any pairing, met the condition."
    };
    Some(Finding { claims: names.iter().map(claim).collect(), ..Finding::new(Kind::IdleRule, 0.1, &headline, detail) })
}
