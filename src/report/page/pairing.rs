//! The panel of one pairing: its outcomes, lengths, measures and a typical duel.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::matrix::counts;
use super::render::render;
use super::{address, board, choices};
use crate::analysis::ReportData;
use crate::analysis::findings::Fact;
use crate::diagnostic::{Result, grouped};
use crate::engine::{Replay, Summary};

use crate::program::{Ending, Statistic};
use crate::report::Request;
use crate::report::views::replay;

use crate::report::wording::{breakdown, capitalised, fighter_names, short, side_names, sides, story};
use crate::results::{Estimate, Metric, Run};
use crate::scenario::Pairing;

/// If a page's panels take more than this, only the first few stand in it as HTML. The rest are compressed, for its script to unpack.
const MOST_PLAIN_BYTES: usize = 190_000;
const FIRST_FEW_BYTES: usize = 25_000;
/// Before they are compressed, which leaves about a tenth.
const MOST_BYTES: usize = 2_500_000;

const MOST_MEASURES: usize = 24;

/// A longer fight is left to the command, since half of one would mislead.
const LONGEST_STORY: usize = 24_000;

#[derive(Clone, Copy)]
pub(super) struct Fight<'r> {
    pub replay: Option<&'r Replay>,
    /// Where the side does not matter, a pairing and its reverse share one story and one breakdown.
    pub is_told_by_reverse: bool,
}

/// What follows the typical fight, for a reader who wants more.
#[derive(Clone, Copy)]
pub(super) enum FurtherDetail<'r> {
    Command(&'r Request),
    EveryDie,
}

pub struct Panels {
    pub plain: Vec<(Pairing, String)>,
    /// The HTML of the others, as gzip in Base64.
    pub packed: Option<String>,
    pub count: usize,
}

impl Panels {
    pub fn new(report_data: &ReportData, request: &Request) -> Result<Self> {
        let mut plain = panels(report_data, request)?;
        let ends: Vec<usize> =
            plain.iter().scan(0, |end, (_, html)| Some(*end + html.len()).inspect(|next| *end = *next)).collect();
        let packed = (ends.last() > Some(&MOST_PLAIN_BYTES)).then(|| {
            let others = plain.split_off(ends.partition_point(|&end| end <= FIRST_FEW_BYTES).max(1));
            let mut packer = GzEncoder::new(Vec::new(), Compression::default());
            let written = others.iter().try_for_each(|(_, html)| packer.write_all(html.as_bytes()));
            BASE64_STANDARD.encode(written.and_then(|()| packer.finish()).expect("memory can be written to"))
        });
        Ok(Self { plain, packed, count: ends.len() })
    }
}

/// Each panel's pairing and HTML, for as many as fit.
fn panels(report_data: &ReportData, request: &Request) -> Result<Vec<(Pairing, String)>> {
    let (run, mut panels, mut bytes) = (&report_data.review.run, Vec::new(), 0);
    let places: FxHashMap<Pairing, usize> =
        report_data.shown.iter().zip(0..).map(|((pairing, _), place)| (*pairing, place)).collect();
    let has_side_edge = report_data.review.findings.iter().any(|finding| matches!(finding.fact, Fact::SideEdge { .. }));
    let is_reversible = run.scenario().is_shared()
        && run.scenario().board.is_none()
        && !has_side_edge
        && run.scenario().play[0] == run.scenario().play[1];
    let written = |(pairing, told): &(Pairing, Option<Replay>)| {
        let follows_reverse = places.get(&pairing.reversed()).is_some_and(|reverse| *reverse < places[pairing]);
        let fight = Fight { replay: told.as_ref(), is_told_by_reverse: is_reversible && follows_reverse };
        Ok((*pairing, panel(run, *pairing, fight, FurtherDetail::Command(request))?))
    };
    for batch in report_data.shown.chunks(32) {
        let written = batch.par_iter().map(written);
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

pub(super) fn panel(
    run: &Run,
    pairing: Pairing,
    fight: Fight<'_>,
    further_detail: FurtherDetail<'_>,
) -> Result<String> {
    let (scenario, outcome) = (run.scenario(), &run.outcomes[&pairing]);
    let (duel, line_ups) = (outcome.duel.as_ref().expect("a run with a duel"), run.game.line_ups(pairing)?);
    let sides @ [a, b] = &side_names(&line_ups, scenario, pairing);
    let endings = [
        (Ending::Win, capitalised(&format!("{a} wins"))),
        (Ending::Draw, "draw".to_owned()),
        (Ending::Timeout, "timeout".to_owned()),
        (Ending::Loss, capitalised(&format!("{b} wins"))),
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
    let (mut estimates, mut remarks) = (Vec::new(), Vec::new());
    for (side, name) in sides.iter().enumerate() {
        let fighters = line_ups.sides[side].count();
        if let Some(survivors) = outcome.statistic(Statistic::Survivors(side)).filter(|_| fighters > 1) {
            let mean = Estimate::of(survivors, false);
            histograms.extend(histogram(&format!("Survivors of {name}: {mean} of {fighters} on average"), survivors));
        }
        remarks.extend(sides::remarks(outcome, side, name, &line_ups, scenario));
    }
    for (index, measure) in scenario.measures.iter().enumerate().take(MOST_MEASURES) {
        let (name, estimate, summary) =
            (&measure.name.value, Metric::measure(&run.game, index).of(outcome), &outcome.measures[index]);
        match histogram(&format!("{name}: {estimate} on average"), summary)
            .filter(|_| !estimate.is_share && summary.least < summary.most && !fight.is_told_by_reverse)
        {
            Some(histogram) => histograms.push(histogram),
            None => estimates.push(json!([&**name, estimate.to_string()])),
        }
    }
    let replay = fight.replay.or(outcome.tactics.as_ref().and_then(|tactics| tactics.replay.as_ref()));
    let told = replay.filter(|_| !fight.is_told_by_reverse);
    let reverse = fight.is_told_by_reverse.then(|| address::of_pairing(scenario, pairing.reversed()));
    let why = replay.and_then(|replay| replay.breakdown.as_ref()).map(|counted| {
        let difference = breakdown::largest_difference(counted, Metric::Score.of(outcome).value, sides, scenario);
        let rows = told.map(|_| breakdown::rows(counted, scenario));
        json!({ "difference": difference, "rows": rows, "fights": grouped(counted.fights) })
    });
    let (command, dice) = match further_detail {
        FurtherDetail::Command(request) => {
            (reverse.is_none().then(|| request.replay(scenario, pairing, run.query.seed)), None)
        }
        FurtherDetail::EveryDie => (None, told.map(|told| replay::lines(told, &run.game, pairing)).transpose()?),
    };
    let story = told
        .map(|told| story(told, &run.game, pairing))
        .transpose()?
        .flatten()
        .filter(|story| story.text.len() <= LONGEST_STORY);
    let names = fighter_names(&line_ups, scenario);
    let board = told.filter(|told| !told.is_cut_short).zip(scenario.map_in(pairing.setting)?).map(|(told, map)| {
        board::fight(told, &map.board, &line_ups, &names, story.as_ref().map_or(&[], |story| &story.turn_lines))
    });
    let choices =
        outcome.tactics.as_ref().map(|tactics| choices::of_pairing(tactics, run.play_in(outcome)[0], scenario, &names));
    let name = match scenario.has_numbers() {
        true => scenario.in_setting(format!("{a} against {b}"), pairing.setting),
        false => scenario.pairing_name(pairing),
    };
    let values = json!({
        "id": address::of_pairing(scenario, pairing),
        "name": name,
        "counts": counts(run, pairing),
        "shares": shares.collect::<Value>(),
        "why": why,
        "histograms": histograms,
        "figures": estimates,
        "remarks": remarks,
        "story": story.map(|story| story.text),
        "board": board,
        "reverse": reverse,
        "command": command,
        "dice": dice.map(|lines| lines.join("\n")),
        "choices": choices,
        "a": a,
        "b": b,
    });
    render("pairing.html", &values)
}

fn histogram(title: &str, summary: &Summary) -> Option<Value> {
    let histogram = summary.histogram.as_ref()?;
    let tallest = histogram.shares.iter().copied().fold(0.0, f32::max);
    // One path of steps, each a unit wide and up to 40 high.
    let tops: Vec<u32> = histogram.shares.iter().map(|share| 40 - (40.0 * (share / tallest)).ceil() as u32).collect();
    let steps: String =
        tops.chunk_by(|one, next| one == next).map(|level| format!("V{}h{}", level[0], level.len())).collect();
    let [from, to] = histogram.ends.map(short);
    Some(json!({
        "title": title,
        "steps": steps,
        "bars": histogram.shares.len(),
        "from": from,
        "to": to,

    }))
}
