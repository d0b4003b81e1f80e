//! A run in the terminal: the matrix, the targets and the findings.

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use super::words::marked_item;
pub use super::words::{robustness_mark, tested_target_item, tone};
use crate::analysis::Review;
use crate::analysis::findings::{Fact, Finding};
use crate::analysis::sensitivity::Sensitivity;
use crate::diagnostic::{one_line, plural};
use crate::report::Document;
use crate::report::document::padded;
use crate::report::wording;
use crate::results::{Estimate, Matrix, Metric, Run};

const LINE: usize = 110;
const MOST_COLUMNS: usize = 32;
const MOST_SETTINGS: usize = 12;
const LONGEST_NAME: usize = 22;
const MOST_ROWS: usize = 60;

/// The matrix, the measures and the options, which are printed before the findings are tested.
pub fn values(review: &Review) -> String {
    let (run, scenario) = (&review.run, review.run.scenario());
    let mut top = Document::new(&scenario.title);
    top.paragraph(format!("{}, {}.", plural(run.outcomes.len(), "pairing"), run.method()));
    let mut rest = Document::default();
    rest.table(
        "Measures",
        &["Measure", "Lowest", "Highest"],
        (0..scenario.measures.len()).map(|index| measure_row(run, index)),
        30,
    );
    rest.table(
        "Options of side a",
        &["Option", "Taken", "Points lost without"],
        wording::options_summary(run).into_iter().map(|line| line.map(Into::into).into()),
        30,
    );
    format!(
        "{}{}{}{}",
        top.for_terminal(),
        if run.has_duel() { matrices(review) } else { String::new() },
        super::groups::pooled(run).for_terminal(),
        rest.for_terminal()
    )
}

/// The targets, the findings and the verdict. `command` repeats the run.
pub fn conclusions(review: &Review, sensitivity: &Sensitivity, command: &str) -> String {
    let mut rest = Document::default();
    rest.list(
        "Targets",
        review
            .targets
            .iter()
            .zip(&sensitivity.of_targets)
            .map(|(target, robustness)| tested_target_item(target, robustness, review.run.scenario())),
        30,
    );
    sensitivity.fit.iter().for_each(|fit| super::fit::compare(&mut rest, fit));
    tell_findings(&mut rest, review, sensitivity, command);
    let mut end = Document::default();
    wording::ranking(&review.run).into_iter().for_each(|ranking| end.paragraph(ranking));
    end.verdict(tone(review.status()), wording::verdict(review));
    format!("{}\n{}", rest.for_terminal(), end.for_terminal())
}

fn tell_findings(document: &mut Document, review: &Review, sensitivity: &Sensitivity, command: &str) {
    let (scenario, mut findings) = (review.run.scenario(), sensitivity.findings(review));
    // A missed target has just been told in full, but for the settings in which it is missed.
    findings.retain(|(finding, _)| !matches!(finding.fact, Fact::MissedTarget { .. }) || !finding.settings.is_empty());
    let said =
        |finding: &Finding| format!("{}. {}", wording::headline(finding, scenario), wording::detail(finding, review));
    document.list(
        "Findings",
        findings.iter().map(|(finding, robustness)| marked_item(&said(finding), robustness, scenario)),
        60,
    );
    if review.findings.is_empty() && sensitivity.sample.assumptions.is_empty() {
        return;
    }
    document.heading("Assumptions and causes");
    document.paragraph(wording::sensitivity::testing(
        &sensitivity.sample,
        sensitivity.of_findings.iter().chain(&sensitivity.of_targets),
    ));
    sensitivity
        .cause
        .iter()
        .for_each(|cause| document.paragraph(wording::sensitivity::cause(cause, review.run.scenario())));
    if let Some(command) = wording::sensitivity::further_test(sensitivity, command) {
        document.paragraph("For a fuller and slower test, run:");
        document.verbatim(command);
    }
}

fn measure_row(run: &Run, index: usize) -> Vec<crate::report::document::Toned> {
    let estimates = || {
        run.estimates(Metric::measure(&run.game, index))
            .map(|(_, estimate)| estimate)
            .filter(|estimate| !estimate.has_no_value())
    };
    let by_value = |one: &Estimate, other: &Estimate| one.value.total_cmp(&other.value);
    let ends = [estimates().min_by(by_value), estimates().max_by(by_value)]
        .map(|end| end.map_or("no value".to_owned(), |estimate| estimate.to_string()).into());
    [run.scenario().measures[index].name.value.to_string().into()].into_iter().chain(ends).collect()
}

fn matrices(review: &Review) -> String {
    let by_size = if review.standings[0].is_crowded { ", as the mean for each size" } else { "" };
    let mut text =
        format!("\nThe row's score against the column{by_size}, in percent (wins, plus half of draws and timeouts):\n");
    for standings in review.standings.iter().take(MOST_SETTINGS) {
        let name = review.run.scenario().setting_name(standings.setting);
        text += &format!(
            "{}{}",
            if name.is_empty() { name } else { format!("\nWith {}:", one_line(&name)) },
            matrix(standings.told())
        );
        if standings.is_crowded && standings.sizes.shape()[1] <= 14 {
            let (mut counts, mut lines) = (Document::default(), wording::pairing_counts(&standings.sizes).into_iter());
            let headings = lines.next().unwrap_or_default();
            counts.table(
                "Pairings in each mean",
                &headings,
                lines.map(|line| line.into_iter().map(Into::into).collect()),
                MOST_ROWS,
            );
            text += &counts.for_terminal();
        }
    }
    if review.standings.len() > MOST_SETTINGS {
        text += &format!("\nThe report has {} more.\n", review.standings.len() - MOST_SETTINGS);
    }
    text
}

fn matrix(scores: &Matrix) -> String {
    let [rows, columns] = &scores.sides;
    if columns.len() > MOST_COLUMNS || rows.len() > MOST_ROWS {
        return "\nThe matrix is too large for a terminal: the report has it.\n".to_owned();
    }
    let decimals = usize::from(columns.len() <= 14);
    let least = 4 + 2 * decimals;
    let [mut names, mut headings] = [rows, columns].map(|side| {
        let names = wording::distinct_abbreviations(side.iter().map(|entrant| &*entrant.name), LONGEST_NAME);
        names.iter().map(|name| one_line(name)).collect::<Vec<String>>()
    });
    let widest = |names: &[String]| names.iter().map(|name| name.width()).max().unwrap_or(0);
    let mut key = String::new();
    if widest(&headings) >= least
        && widest(&names) + headings.iter().map(|heading| least.max(heading.width() + 1)).sum::<usize>() + 10 > LINE
    {
        let numbered = |names: &[String]| {
            names.iter().zip(1..).map(|(name, number)| format!("#{number} {name}")).collect::<Vec<_>>()
        };
        if !scores.is_shared {
            key = format!("\nColumns: {}\n", numbered(&headings).join(", "))
        } else {
            names = numbered(&names)
        }
        headings = (1..=columns.len()).map(|number| format!("#{number}")).collect();
    }
    let widths: Vec<usize> = headings.iter().map(|heading| least.max(heading.width() + 1)).collect();
    let first = widest(&names).max(5);
    let mut text = format!("{key}\n{}", padded("a \\ b", first, false));
    text.extend(headings.iter().zip(&widths).map(|(heading, &width)| padded(heading, width, true)));
    text += "  overall\n";
    for (a, name) in names.iter().enumerate() {
        text += &padded(name, first, false);
        for (b, &width) in widths.iter().enumerate() {
            let (estimate, style) = scores
                .cell(a, b)
                .map_or(("·".to_owned(), Style::new()), |score| (score.points(decimals), shade(score.value)));
            text += &format!("{style}{}{style:#}", padded(&estimate, width, true));
        }
        text += &format!("{:>9}\n", scores.overall(a).points(1));
    }
    text
}

/// Orange to blue, from the 256 colours that nearly every terminal has.
fn shade(score: f64) -> Style {
    const GROUNDS: [u8; 7] = [130, 208, 223, 255, 153, 75, 25];
    let step = [0.1, 0.3, 0.45, 0.55, 0.7, 0.9].iter().filter(|&&edge| score > edge).count();
    let ink = if step == 0 || step == 6 { 231 } else { 16 };
    Style::new().bg_color(Some(Ansi256Color(GROUNDS[step]).into())).fg_color(Some(Ansi256Color(ink).into()))
}
