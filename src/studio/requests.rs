//! Answering the page's requests, by way of the service.

use serde::Serialize;
use serde_json::json;

use super::protocol::{Answer, Problem, Question};
use super::{edit, export, import, look, studies};
use crate::analysis::sensitivity::SensitivityLevel;
use crate::cancellation::Cancellation;
use crate::diagnostic::{Error, Result};
use crate::engine::Progress;
use crate::eval::Odds;
use crate::report::views;
use crate::service::Service;

/// `send` is given each line: those of progress, and then the reply.
pub fn answer(
    request: &[u8],
    service: &Service,
    cancellation: Cancellation,
    send: impl Fn(String) + Clone + Send + Sync + 'static,
) {
    let send_progress = send.clone();
    let progress =
        Progress::new(cancellation.clone(), move |percent| send_progress(json!({ "progress": percent }).to_string()));
    let question = serde_json::from_slice(request).map_err(|cause| Error::new(format!("this is no request: {cause}")));
    let answer = question.and_then(|question| reply(question, &service.reporting_to(progress)));
    send(line(cancellation.check().and(answer)));
}

pub(super) fn line(reply: Result<impl Serialize>) -> String {
    reply.map_or_else(|error| json!({ "error": Problem::from(error) }), |answer| json!(answer)).to_string()
}

fn reply(question: Question, service: &Service) -> Result<Answer> {
    Ok(match question {
        Question::Edit { project, changes } => Answer::Edit(edit::edited(project, &changes)?),
        Question::Preview { project } => Answer::Preview(look::preview(&project, service)?.into()),
        Question::Look { project, stage, saved } => Answer::Look(look::refined(project, stage, saved, service)?),
        Question::Pairing { project, address } => Answer::Pairing(look::pairing(&project, &address, service)?),
        Question::Odds { project, expression } => {
            let odds = Odds::within(&project.scenario().unwrap_or_default(), expression.trim(), service.progress())?;
            let warnings = odds.warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>();
            Answer::Odds(warnings + &anstream::adapter::strip_str(&views::odds::for_terminal(&[odds])).to_string())
        }
        Question::Explain { project } => {
            Answer::Explain(studies::shown(&project.open(service)?.explain(None, None, SensitivityLevel::Quick)?)?)
        }
        Question::Tune { project, vary } => Answer::Tune(studies::tune(&project.open(service)?, vary)?),
        Question::Fit { project, record } => Answer::Fit(studies::fit(&project.open(service)?, &record)?),
        Question::Worth { project, names } => Answer::Worth(studies::worth(&project, names, service)?),
        Question::Report { project } => Answer::Report(studies::report(&project.open(service)?)?),
        Question::Open { files, main, columns } => Answer::Open(import::open(files, main.as_deref(), &columns)?),
        Question::AddFiles { project, files } => Answer::AddFiles(import::add(files, project)?),
        Question::FilesInUse { project } => Answer::FilesInUse(export::files_in_use(&project)),
        Question::Download { project, originals } => Answer::Download(export::download(&project, &originals)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes the requests that follow an edit, and says how many pairings they solved or sampled.
    fn work_after_edit(service: &Service, text: &str) -> u64 {
        let (before, project) = (service.worked_out(), json!({ "main": "game.toml", "files": { "game.toml": text } }));
        for stage in [None, Some("fine"), Some("full")] {
            let request = json!({ "ask": stage.map_or("preview", |_| "look"), "project": project, "stage": stage });
            answer(request.to_string().as_bytes(), service, Cancellation::default(), |line| {
                assert!(!line.starts_with("{\"error"), "{line}")
            });
        }
        service.worked_out() - before
    }

    #[test]
    fn an_edit_that_changes_no_program_and_an_undo_fight_nothing_again() {
        let games = [
            crate::scenario::STARTER,
            include_str!("../../tests/cases/tactics.toml"),
            include_str!("../../tests/cases/party.toml"),
        ];
        for text in games {
            let service = Service::default();
            assert!(work_after_edit(&service, text) > 0);
            assert_eq!(work_after_edit(&service, &format!("# A comment.\n{text}")), 0);
            assert!(work_after_edit(&service, &text.replace("me.hp <= 0", "me.hp <= 1")) > 0);
            assert_eq!(work_after_edit(&service, text), 0);
        }
    }
}
