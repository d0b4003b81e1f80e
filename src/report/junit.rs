//! The gate's verdicts as JUnit XML, as GitLab and Jenkins read it.

use std::collections::HashSet;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::views::gate::{Checked, GateReport, changes_text, gap_text, orphan_text, target_detail};
use crate::analysis::gate::{Gap, Status};
use crate::diagnostic::{listed, one_line, plural};

use crate::seal;

struct TestCase {
    name: String,
    /// `failure`, `error` or `skipped`, with a short message.
    result: Option<(&'static str, String)>,
    text: String,
}

fn cases(checked: &Checked) -> Vec<TestCase> {
    let verdict = match &checked.verdict {
        Ok(verdict) => verdict,
        Err(error) => {
            return vec![TestCase {
                name: "scenario".to_owned(),
                result: Some(("error", error.brief())),
                text: error.to_string(),
            }];
        }
    };
    let (advice, command) = checked.remedy();
    let case = |name: String, fails: bool, message: String, text: String| match fails {
        true => TestCase { name, result: Some(("failure", message)), text: format!("{text}\n{advice}\n{command}") },
        false => TestCase { name, result: None, text },
    };
    let targets = verdict.targets.iter().map(|target| {
        let detail = format!("{}: {}", target.status().name(), target_detail(target, verdict.run.scenario()));
        let fails =
            target.status().fails() || (target.status() == Status::Undecided && verdict.fails_on(&Gap::Undecided(1)));
        let mut case = case(target.resolved.name.to_string(), fails, detail.clone(), detail.clone());
        case.result = case.result.or((target.status() != Status::Met).then_some(("skipped", detail)));
        case
    });
    let baseline = match &verdict.changes {
        Some(changes) => {
            let gaps = verdict.gaps().into_iter().filter(|gap| !verdict.gate.locked && verdict.fails_on(gap));
            let mut problems: Vec<String> = gaps.map(|gap| gap_text(&gap)).collect();
            problems.extend(changes.has_lost_duel.then(|| "the duel is gone".to_owned()));
            problems
                .extend((!changes.moved.is_empty()).then(|| format!("{} moved", plural(changes.moved.len(), "value"))));
            case("baseline".to_owned(), !problems.is_empty(), listed(&problems, 4), changes_text(changes, verdict))
        }
        None => TestCase {
            name: "baseline".to_owned(),
            result: Some(("skipped", format!("no baseline: run {command}"))),
            text: String::new(),
        },
    };
    let locked = verdict.gate.locked.then(|| {
        let gaps = listed(&verdict.gaps().iter().map(gap_text).collect::<Vec<_>>(), 2);
        case("locked".to_owned(), !gaps.is_empty(), gaps.clone(), gaps)
    });
    let warnings = (!checked.warnings.is_empty()).then(|| TestCase {
        name: "warnings".to_owned(),
        result: Some(("skipped", plural(checked.warnings.len(), "warning"))),
        text: checked.warnings.join("\n"),
    });
    let mut cases: Vec<TestCase> = targets.chain([baseline]).chain(locked).chain(warnings).collect();
    // GitLab shows only the first of two cases with one name. The gate's own come last, and keep theirs.
    let mut taken = HashSet::new();
    for case in cases.iter_mut().rev() {
        while !taken.insert(one_line(&case.name)) {
            case.name += " (target)";
        }
    }
    cases
}

fn counts<'a>(cases: impl Iterator<Item = &'a TestCase> + Clone) -> [(&'static str, String); 4] {
    let count = |tag: &str| {
        cases.clone().filter(|case| case.result.as_ref().is_some_and(|result| result.0 == tag)).count().to_string()
    };
    [
        ("tests", cases.clone().count().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
}

pub fn xml(gate_report: &GateReport) -> String {
    let mut suites: Vec<(String, Vec<TestCase>)> =
        gate_report.checked.iter().map(|checked| (one_line(&checked.name), cases(checked))).collect();
    let orphan = |path: &String| TestCase {
        name: path.clone(),
        result: Some(("failure", orphan_text(path))),
        text: String::new(),
    };
    if !gate_report.orphans.is_empty() {
        suites.push(("orphaned baselines".to_owned(), gate_report.orphans.iter().map(orphan).collect()));
    }
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut writer, &suites).expect("memory takes any text");
    seal::sealed(&format!("{}\n<!-- {} -->\n", String::from_utf8_lossy(&writer.into_inner()), seal::BLANK))
}

fn write(writer: &mut Writer<Vec<u8>>, suites: &[(String, Vec<TestCase>)]) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // Jenkins's schema has no `skipped` on the root.
    let totals = counts(suites.iter().flat_map(|(_, cases)| cases));
    let root = writer
        .create_element("testsuites")
        .with_attribute(("name", "sizeup"))
        .with_attributes(totals[..3].iter().map(|(key, count)| (*key, count.as_str())));
    root.write_inner_content(|writer| {
        suites.iter().try_for_each(|(name, cases)| {
            let counts = counts(cases.iter());
            let suite = writer
                .create_element("testsuite")
                .with_attribute(("name", name.as_str()))
                .with_attributes(counts.iter().map(|(key, count)| (*key, count.as_str())));
            suite
                .write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, name, case)))
                .map(drop)
        })
    })?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, suite: &str, case: &TestCase) -> io::Result<()> {
    // XML has no way to write most control characters.
    let text: String =
        case.text.chars().filter(|&c| c == '\n' || !(c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'))).collect();
    let element =
        writer.create_element("testcase").with_attributes([("classname", suite), ("name", &one_line(&case.name))]);
    element.write_inner_content(|writer| {
        let inner = match &case.result {
            Some((tag, message)) => writer.create_element(*tag).with_attribute(("message", one_line(message).as_str())),
            None => writer.create_element("system-out"),
        };
        inner.write_text_content(BytesText::new(text.trim())).map(drop)
    })?;
    Ok(())
}
