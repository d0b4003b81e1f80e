//! What `compare` and `watch` say of an edit.

use rustc_hash::FxHashMap;

use super::moves;
use super::words::tone;
use crate::analysis::findings::FindingKey;
use crate::analysis::gate::{Changes, Comparison, Move, Shift, Trend, Verdict};
use crate::diagnostic::{listed, plural};
use crate::ordering::Order;
use crate::report::charts::Picture;
use crate::report::document::{Tone, Toned};
use crate::report::{Document, wording};
use crate::results::Metric;
use crate::scenario::{Pairing, Scenario};

const MOST_MOVES: usize = 10;
const MOST_LISTED: usize = 40;

pub fn tell(document: &mut Document, verdict: &Verdict, comparison: &Comparison, map: Option<(String, Picture)>) {
    let (scenario, Some(changes)) = (verdict.run.scenario(), &verdict.changes) else { return };
    let (tone, headline) = headline(comparison, changes);
    document.verdict(tone, headline);
    document.sentences("The edit", changes.roster.iter().chain(&changes.edits).cloned(), MOST_LISTED);
    let mut targets: Vec<&Shift> = comparison.targets.iter().collect();
    targets.order_by_key(|shift| shift.before == Some(shift.now.status()));
    document.list("Targets", targets.into_iter().map(|shift| target_item(shift, scenario)), MOST_LISTED);
    map.into_iter().for_each(|map| document.show([map]));

    let [moved, undecided] = [&changes.moved, &changes.undecided].map(|values| each_once(values, verdict));
    moves::tabulate(document, [&moved, &undecided], verdict, MOST_MOVES);
    let once = if moved.len() < changes.moved.len() { " A pairing and its reverse are told once." } else { "" };
    document.paragraph(match moves::counts(&moved) {
        counts if counts.is_empty() => format!("No value moved ({}).", verdict.run.method()),
        counts => format!("In all, {} ({}).{once}", listed(&counts, 3), verdict.run.method()),
    });
    let signed = |keys: &[FindingKey], lead: Toned| -> Vec<(Toned, String)> {
        keys.iter().map(|key| (lead.clone(), format!("{}.", wording::claim(key, scenario)))).collect()
    };
    let findings = [signed(&comparison.came, Tone::Bad.of("new:")), signed(&comparison.went, Tone::Good.of("gone:"))];
    document.list("Findings that came or went", findings.concat(), MOST_LISTED);
}

fn headline(
    Comparison { trend, targets, imbalance, whole_imbalance, new_stalemates, .. }: &Comparison,
    changes: &Changes,
) -> (Tone, String) {
    let turned = |verb: &str, has_turned: fn(&Shift) -> bool| {
        let names = targets.iter().filter(|shift| has_turned(shift)).map(|shift| shift.now.resolved.name.to_string());
        let names: Vec<String> = names.collect();
        (!names.is_empty()).then(|| format!("it now {verb} {}", wording::sensitivity::quoted(&names, 2)))
    };
    let mut reasons: Vec<String> =
        turned("meets", Shift::is_fixed).into_iter().chain(turned("misses", Shift::is_broken)).collect();
    if reasons.is_empty() && targets.iter().any(Shift::has_moved) && *trend != Trend::Level {
        reasons.push(format!("it is {} its targets", if *trend == Trend::Better { "nearer" } else { "farther from" }));
    }
    reasons.extend(
        (*new_stalemates > 0).then(|| format!("most fights now time out in {}", plural(*new_stalemates, "pairing"))),
    );
    let whole =
        whole_imbalance.map(|whole| format!("with the new pairings, the imbalance is {:.1} points", 100.0 * whole));
    let among = if whole.is_some() { "in the pairings that both have, " } else { "" };
    reasons.extend(imbalance.map(|both| match both.map(|imbalance| format!("{:.1}", 100.0 * imbalance)) {
        [before, after] if before == after => format!("{among}the imbalance stays at {after} points"),
        [before, after] => format!(
            "{among}the imbalance {} from {before} to {after} points",
            if both[1] < both[0] { "falls" } else { "rises" }
        ),
    }));
    reasons.extend(whole.clone());
    let is_at_odds = imbalance.is_some_and(|[before, after]| {
        (after < before) == (*trend == Trend::Worse) && (after - before).abs() >= 0.0005
    });
    let conflict = if is_at_odds && matches!(trend, Trend::Better | Trend::Worse) && !targets.is_empty() {
        " The targets decide this, and the imbalance is only a mean over all pairings."
    } else {
        ""
    };
    reasons.extend(changes.has_lost_duel.then(|| "the duel is gone".to_owned()));
    let (tone, lead) = match trend {
        Trend::Better => (Tone::Good, "Better"),
        Trend::Worse => (Tone::Bad, "Worse"),
        Trend::Mixed => (Tone::Unsure, "Better and worse"),
        Trend::Level if changes.moved.is_empty() && !changes.has_lost_duel => {
            return (
                Tone::Plain,
                format!(
                    "Nothing moved beyond the tolerance{}.",
                    whole.map(|whole| format!("; {whole}")).unwrap_or_default()
                ),
            );
        }
        Trend::Level => (Tone::Plain, "Neither better nor worse"),
    };
    (tone, if reasons.is_empty() { format!("{lead}.") } else { format!("{lead}: {}.{conflict}", reasons.join("; ")) })
}

fn target_item(shift: &Shift, scenario: &Scenario) -> (Toned, String) {
    let status = shift.now.status();
    let when = match shift.before {
        None => "new, and",
        Some(before) if before == status => "still",
        Some(_) => "now",
    };
    let lead = tone(Some(status)).of(format!("{when} {}:", status.name()));
    (lead, format!("{}. {}", shift.now.resolved.name, wording::summary(&shift.now, scenario)))
}

/// Without the values of duels that only repeat those of the reverse pairing.
fn each_once(values: &[Move], verdict: &Verdict) -> Vec<Move> {
    let of_duels = values.iter().filter(|entry| !matches!(entry.metric, Metric::Measure { .. } | Metric::Worth));
    let mut by_pairing: FxHashMap<Pairing, Vec<&Move>> = FxHashMap::default();
    of_duels.for_each(|entry| by_pairing.entry(entry.pairing).or_default().push(entry));
    let repeats = |entry: &Move, reverse: &Move| {
        let change = if entry.metric == Metric::Score { -reverse.change() } else { reverse.change() };
        let noise = 4.0 * [entry.before, entry.after].iter().map(|entry| entry.error()).sum::<f64>();
        entry.metric == reverse.metric
            && (entry.change() - change).abs() <= verdict.gate.tolerance * entry.scale() + noise + 1e-6
    };
    let is_repeat = |entry: &&Move| {
        let mut reverses = by_pairing.get(&entry.pairing.reversed()).into_iter().flatten();
        verdict.run.scenario().is_shared()
            && entry.pairing.a > entry.pairing.b
            && reverses.any(|reverse| repeats(entry, reverse))
    };
    values.iter().filter(|entry| !is_repeat(entry)).copied().collect()
}
