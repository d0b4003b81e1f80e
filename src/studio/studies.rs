//! The long work that the page asks for: the studies, and the report.

use std::collections::BTreeSet;

use super::protocol::{Offer, Project, StudyPage};
use crate::analysis::ReportData;
use crate::analysis::sensitivity::SensitivityLevel;
use crate::analysis::tune::Answer;
use crate::diagnostic::{Result, Source};
use crate::report::page::{self, RunCharts, SmallTables, live};
use crate::report::views;
use crate::scenario::rewrite::Change;
use crate::service::{Detail, Job, Service, Study, TuneRequest, WorthRequest};

pub fn shown(study: &Study) -> Result<StudyPage> {
    Ok(StudyPage { html: live::document(&study.document)?, offers: Vec::new() })
}

pub fn tune(job: &Job, vary: Vec<String>) -> Result<StudyPage> {
    let (study, tuning) = job.tune(&TuneRequest { vary, ..TuneRequest::default() })?;
    // Each answer sets every knob that any of them turns, so that applying it replaces one that was applied before.
    let turned: BTreeSet<usize> = tuning.answers.iter().flat_map(|answer| &answer.turned).copied().collect();
    let offer = |answer: &Answer| {
        let change =
            |&at: &usize| Change::Set { knob: tuning.knobs[at].to_string(), value: answer.values[at].to_string() };
        Offer { label: views::tune::edits(answer), is_met: answer.met, changes: turned.iter().map(change).collect() }
    };
    let offers = tuning.answers.iter().filter(|answer| !answer.turned.is_empty()).map(offer).collect();
    Ok(StudyPage { offers, ..shown(&study)? })
}

pub fn fit(job: &Job, record: &str) -> Result<StudyPage> {
    let own = &job.scenario().playtests;
    let playtests = if record.trim().is_empty() && !own.is_empty() {
        own.clone()
    } else {
        job.scenario().playtests_in(&Source::new("the pasted record", record), None)?
    };
    shown(&job.fit(&playtests)?.0)
}

pub fn worth(project: &Project, names: Option<[String; 2]>, service: &Service) -> Result<StudyPage> {
    let request = WorthRequest { names: names.as_ref().map(|[a, b]| [&**a, &**b]), ..WorthRequest::default() };
    let mut scenario = project.scenario()?;
    // Two rows can be weighed whether or not the scenario pairs them.
    scenario.pairs.take_if(|_| names.is_some());
    shown(&service.open_for_worth(scenario, project.options(), &request)?.worth(&request)?)
}

/// The page that `sizeup run` would write.
pub fn report(job: &Job) -> Result<String> {
    let review = job.run(Detail::Full)?;
    let sensitivity = job.sensitivity(&review, SensitivityLevel::Quick)?;
    let data = ReportData::new(review, sensitivity)?;
    page::report(&data, &RunCharts::new(&data)?, &SmallTables::of(&data.review.run)?, &job.request(String::new()))
}
