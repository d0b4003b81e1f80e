//! Bringing a baseline of format 1 up to date as it loads. Nothing else knows of that format.
//!
//! Format 1 stored each finding as an English sentence. The patterns here are those sentences, and stay as they are
//! however findings are worded now.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::baseline::{Baseline, RecordedValue};
use super::design::CELL_SEPARATOR;
use super::subject::Subject;
use crate::analysis::findings::{FindingKey, Kind, STALEMATE};
use crate::fraction::Fraction;
use crate::ordering::Order;

/// A group named `rows` is a list of rows, and one named `step` is "X to Y".
const SENTENCES: [(Kind, &str); 12] = [
    (Kind::MissedTarget, "The target “(?<word>.*)” is missed"),
    (Kind::IdleRule, "The rule “(?<word>.*)” never fires"),
    (Kind::Reversal, "Growing (?<word>hurts|helps) from (?<step>.*), against the trend"),
    (Kind::Cliff, "There is a cliff from (?<step>.*?)"),
    (Kind::Alike, "The rules cannot tell (?<rows>.*) apart"),
    (Kind::Stalemate, "Some duels end in stalemate"),
    (Kind::SideEdge, "Side (?<word>a|b) has an edge, whoever plays it"),
    (Kind::FirstEdge, "Acting (?<word>first|second) is an edge"),
    (Kind::BeatsAll, "(?<rows>.*) beats? every (?:other size|opponent)"),
    (Kind::LosesToAll, "(?<rows>.*) loses? to every (?:other size|opponent)"),
    (Kind::Cycle, "(?<rows>.*) beat each other in a cycle"),
    (Kind::StandsOut, "(?<word>.*) stands out from its size"),
];

pub fn from_format_1<'s>(baseline: &mut Baseline, sentences: impl Iterator<Item = &'s str>) {
    let patterns = SENTENCES.map(|(kind, pattern)| {
        (
            kind,
            Regex::new(&format!("^{pattern}(?:, (?<scope>only|except) (?<settings>.*))?$")).expect("a valid pattern"),
        )
    });
    let key = |sentence: &str| {
        let (kind, found) = patterns.iter().find_map(|(kind, pattern)| Some((*kind, pattern.captures(sentence)?)))?;
        let part = |name: &str| found.name(name).map(|part| part.as_str());
        let mut subjects = part("step").map(|step| split(step, &[" to "], baseline)).unwrap_or_default();
        subjects.extend(part("rows").into_iter().flat_map(|list| rows(list, baseline)));
        subjects.extend(part("word").map(str::to_owned));
        let settings = part("settings").map(|phrase| settings(phrase, part("scope") == Some("only"), baseline));
        Some(FindingKey { kind, subjects, settings: settings.unwrap_or_default() })
    };
    baseline.findings = sentences.filter_map(key).collect();

    // The first layout has no timeouts. If it found no stalemate, none was above that finding's threshold.
    let has_timeouts = baseline.values.iter().any(|entry| entry.of == Subject::Timeout);
    if !has_timeouts && baseline.findings.iter().all(|key| key.kind != Kind::Stalemate) {
        let ceilings = baseline.values.iter().filter(|entry| entry.of == Subject::Score).map(|score| RecordedValue {
            of: Subject::Timeout,
            value: STALEMATE,
            is_ceiling: true,
            ..score.clone()
        });
        baseline.values.extend(ceilings.collect::<Vec<_>>());
    }
}

fn label(name: &str) -> String {
    if name.parse::<i64>().is_ok() { format!("size {name}") } else { name.to_owned() }
}

/// A row's name may hold a separator, so the longest known name is taken first.
fn split(list: &str, separators: &[&str], baseline: &Baseline) -> Vec<String> {
    let known: BTreeSet<String> = baseline.rosters[0].iter().map(|member| label(&member.name)).collect();
    let (mut rest, mut labels) = (list, Vec::new());
    while !rest.is_empty() {
        let cuts = separators.iter().flat_map(|separator| rest.match_indices(separator));
        let cuts: BTreeSet<(usize, &str)> = cuts.chain([(rest.len(), "")]).collect();
        let &(at, separator) =
            cuts.iter().rfind(|(at, _)| known.contains(&rest[..*at])).or(cuts.first()).expect("the end is a cut");
        // A numbered size has a capital at the start of a sentence.
        let number = rest[..at]
            .strip_prefix("Size ")
            .filter(|number| number.parse::<i64>().is_ok() && !known.contains(&rest[..at]));
        labels.push(number.map_or_else(|| rest[..at].to_owned(), label));
        rest = &rest[at + separator.len()..];
    }
    labels
}

/// A long list ended in "and 3 more". Its rows play alike, so those are the later rows whose values are nearest to the first's.
fn rows(list: &str, baseline: &Baseline) -> Vec<String> {
    let mut labels = split(list, &[", ", " and "], baseline);
    let Some(more) = labels.last().and_then(|last| last.strip_suffix(" more")?.parse::<usize>().ok()) else {
        return labels;
    };
    labels.pop();
    let values =
        |row: String| baseline.values.iter().filter(move |entry| label(&entry.a) == row).map(|entry| entry.value);
    let distance = |row: &String| {
        values(row.clone()).zip(values(labels[0].clone())).map(|(one, other)| (one - other).abs()).sum::<f64>()
    };
    let others = baseline.rosters[0].iter().map(|member| label(&member.name)).filter(|row| !labels.contains(row));
    let mut others: Vec<(f64, usize, String)> =
        others.zip(0..).map(|(row, place)| (distance(&row), place, row)).collect();
    others.lowest_first(|other| other.0);
    others.truncate(more);
    others.order_by_key(|(_, place, _)| *place);
    labels.extend(others.into_iter().map(|(.., row)| row));
    labels
}

/// The labels of the settings that fit a phrase such as "with weapon axe, from level 5", or with `fit` false that do not.
/// "In 3 of the 9 combinations" names none, and is kept as it is.
fn settings(phrase: &str, fit: bool, baseline: &Baseline) -> Vec<String> {
    let fits =
        |label: &&str| phrase.split("; or ").any(|block| block.split(", ").all(|clause| is_true(clause, label))) == fit;
    let labels: BTreeSet<&str> = baseline.values.iter().map(|entry| &*entry.setting).collect();
    let found: Vec<String> = labels.into_iter().filter(fits).map(str::to_owned).collect();
    if found.is_empty() { vec![phrase.trim_start_matches("in ").to_owned()] } else { found }
}

fn is_true(clause: &str, label: &str) -> bool {
    label.split(CELL_SEPARATOR).filter_map(|cell| cell.split_once('=')).any(|(param, value)| {
        let after = |lead: &str| clause.strip_prefix(&format!("{lead} {param} "));
        let bound = |lead: &str| Some(Fraction::parse(value)?.cmp(&Fraction::parse(after(lead)?)?));
        clause == format!("{} {param}", if value == "true" { "with" } else { "without" })
            || ["with", "at"]
                .into_iter()
                .filter_map(after)
                .any(|values| values.split(" or ").any(|named| named == value))
            || bound("from").is_some_and(|order| order.is_ge())
            || bound("up to").is_some_and(|order| order.is_le())
    })
}
