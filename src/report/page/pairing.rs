//! The panel of one pairing: its outcomes, lengths, measures and a replayed duel.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::choices;
use super::matrix::{counts, panel_id};
use super::render::render;
use crate::balance::Dossier;
use crate::diagnostic::Result;
use crate::engine::{Losses, Replay, Summary};
use crate::program::Ending;
use crate::report::charts::short;
use crate::report::views::replay;
use crate::report::wording::fighter_names;
use crate::results::{Estimate, Metric, Run};
use crate::scenario::Pairing;

/// All the panels of a page stay within this.
pub const MOST_BYTES: usize = 640_000;
const MOST_MEASURES: usize = 24;
const MOST_FALLERS: usize = 8;
/// A replay longer than its share of the page keeps its start and its end.
const REPLAY_BYTES: usize = 250_000;

/// Each panel's pairing and HTML, for as many as fit.
pub fn panels(dossier: &Dossier) -> Result<Vec<(Pairing, String)>> {
    let room = (REPLAY_BYTES / dossier.shown.len().max(1)).clamp(1_200, 12_000);
    let (mut panels, mut bytes) = (Vec::new(), 0);
    for batch in dossier.shown.chunks(32) {
        let written = batch
            .par_iter()
            .map(|(pairing, told)| Ok((*pairing, panel(&dossier.review.run, *pairing, told.as_ref(), room)?)));
        for (pairing, html) in written.collect::<Result<Vec<_>>>()? {
            bytes += html.len();
            if bytes > MOST_BYTES {
                return Ok(panels);
            }
            panels.push((pairing, html));
        }
    }
    Ok(panels)
}

fn panel(run: &Run, pairing: Pairing, told: Option<&Replay>, replay_room: usize) -> Result<String> {
    let (scenario, outcome) = (run.scenario(), &run.outcomes[&pairing]);
    let (duel, [a, b]) =
        (outcome.duel.as_ref().expect("a run with a duel"), scenario.pairing(pairing).map(|row| row.label()));
    let endings = [
        (Ending::Win, format!("{a} wins")),
        (Ending::Draw, "draw".to_owned()),
        (Ending::Timeout, "timeout".to_owned()),
        (Ending::Loss, format!("{b} wins")),
    ];
    let is_told = |ending: Ending| duel.share(ending) > 0.0 || matches!(ending, Ending::Win | Ending::Loss);
    let shares = endings.into_iter().filter(|(ending, _)| is_told(*ending)).map(|(ending, name)| {
        json!({
            "name": name,
            "class": ending as usize,
            "text": Metric::Share(ending).of(outcome).to_string(),
            "width": (1000.0 * duel.share(ending)).round() as u32,
        })
    });
    let mut histograms: Vec<Value> =
        histogram(&format!("Rounds: {} on average", Metric::MeanRounds.of(outcome)), &duel.rounds)
            .into_iter()
            .collect();
    let (mut figures, mut first_losses, line_ups) = (Vec::new(), Vec::new(), run.game.line_ups(pairing, None)?);
    for ((side, team), losses) in
        [&a, &b].into_iter().enumerate().zip(outcome.losses.iter().flat_map(|losses| &losses[..]))
    {
        let name = if a == b { format!("side {}", ["a", "b"][side]) } else { team.clone() };
        let (mean, fighters) = (Estimate::of(&losses.survivors, false), losses.fighters);
        histograms.extend(
            histogram(&format!("Survivors of {name}: {mean} of {fighters} on average"), &losses.survivors)
                .filter(|_| fighters > 1),
        );
        first_losses.extend(
            first_to_fall(losses, line_ups.rows(side).into_iter().map(|row| scenario.row(row).label()))
                .map(|told| [name, told]),
        );
    }
    for (index, measure) in scenario.measures.iter().enumerate().take(MOST_MEASURES) {
        let (name, figure, summary) =
            (&measure.name.value, Metric::measure(&run.game, index).of(outcome), &outcome.measures[index]);
        match histogram(&format!("{name}: {figure} on average"), summary)
            .filter(|_| !figure.is_share && summary.least < summary.most)
        {
            Some(histogram) => histograms.push(histogram),
            None => figures.push(json!([&**name, figure.to_string()])),
        }
    }
    let told = told.or(outcome.tactics.as_ref().and_then(|tactics| tactics.replay.as_ref()));
    let told =
        told.map(|told| replay::lines(told, &run.game, pairing)).transpose()?.map(|lines| abridged(lines, replay_room));
    let choices = outcome
        .tactics
        .as_ref()
        .map(|tactics| choices::of_pairing(tactics, scenario, &fighter_names(&line_ups, scenario)));
    let values = json!({
        "id": panel_id(run, pairing),
        "name": scenario.pairing_name(pairing),
        "counts": counts(run, pairing),
        "shares": shares.collect::<Value>(),
        "histograms": histograms,
        "figures": figures,
        "first_losses": first_losses,
        "replay": told,
        "choices": choices,
        "a": a,
    });
    render("pairing.html", &values)
}

/// "Healer 52%, Knight 21%, nobody 27%".
fn first_to_fall(losses: &Losses, rows: impl Iterator<Item = String>) -> Option<String> {
    let mut shares: Vec<(String, f64)> = rows.zip(losses.first.iter().copied()).collect();
    shares.sort_by(|one, other| other.1.total_cmp(&one.1));
    let unharmed = 1.0 - shares.iter().map(|(_, share)| share).sum::<f64>();
    shares.first()?;
    let all = shares.into_iter().take(MOST_FALLERS).chain([("nobody".to_owned(), unharmed)]);
    let told = all.filter(|(_, share)| *share >= 0.005).map(|(name, share)| format!("{name} {:.0}%", 100.0 * share));
    Some(told.collect::<Vec<_>>().join(", "))
}

fn histogram(title: &str, summary: &Summary) -> Option<Value> {
    let histogram = summary.histogram.as_ref()?;
    let tallest = histogram.shares.iter().copied().fold(0.0, f32::max);
    // One path of steps, each a unit wide and up to 40 high.
    let steps: String =
        histogram.shares.iter().map(|share| format!("V{}h1", 40 - (40.0 * (share / tallest)).ceil() as u32)).collect();
    let [from, to] = histogram.ends.map(short);
    Some(json!({
        "title": title,
        "steps": steps,
        "bars": histogram.shares.len(),
        "from": from,
        "to": to,
        "peak": format!("{:.0}%", 100.0 * tallest),
    }))
}

fn abridged(lines: Vec<String>, room: usize) -> String {
    let fitting = |lines: &mut dyn Iterator<Item = &String>, room: usize| {
        let mut used = 0;
        lines
            .take_while(|line| {
                used += line.len() + 1;
                used <= room
            })
            .count()
    };
    let (head, tail) =
        (fitting(&mut lines.iter(), room * 3 / 5), fitting(&mut lines.iter().rev(), room * 2 / 5).max(1));
    if head + tail >= lines.len() {
        return lines.join("\n");
    }
    format!(
        "{}\n… {} lines left out …\n{}",
        lines[..head].join("\n"),
        lines.len() - head - tail,
        lines[lines.len() - tail..].join("\n")
    )
}
