//! The picture of a game, first rough and then refined.

use super::form::Form;
use super::protocol::{Picture, Preview, Project, Stage};
use crate::analysis::gate::{Baseline, Gate};
use crate::analysis::sensitivity::{Sensitivity, SensitivityLevel};
use crate::analysis::{Review, TOLERANCE, typical_duel};
use crate::diagnostic::{Error, Result, grouped, plural};
use crate::report::page::{address, live};
use crate::report::views::gate::Checked;
use crate::report::views::run::tone;
use crate::report::wording;
use crate::scenario::{Scenario, Texts};
use crate::service::{Detail, Service};

pub fn preview(project: &Project, service: &Service) -> Result<Preview> {
    let scenario = project.scenario()?;
    let form = Form::of(&scenario, &project.files)?;
    Ok(match rough(scenario, project, service) {
        Ok(picture) => Preview { form, picture: Some(picture), error: None },
        Err(error) => Preview { form, picture: None, error: Some(error.into()) },
    })
}

fn rough(scenario: Scenario, project: &Project, service: &Service) -> Result<Picture> {
    let (has_strong_play, targets) = (scenario.has_strong_play(), scenario.targets.len());
    let review = service.preview(scenario, project.options())?;
    let (run, mut picture) = (&review.run, picture(&review, &Sensitivity::untested(&review))?);
    let shortcuts = [
        (!run.is_exact()).then(|| format!("from {} duels a pairing", grouped(run.query.duels))),
        has_strong_play.then(|| "with habits in place of strong play".to_owned()),
        (run.scenario().targets.len() < targets).then(|| "without the targets of worth".to_owned()),
    ];
    let shortcuts: Vec<String> = shortcuts.into_iter().flatten().collect();
    if !shortcuts.is_empty() {
        (picture.is_rough, picture.method) = (true, format!("Rough figures, {}.", shortcuts.join(", ")));
    }
    Ok(picture)
}

pub fn refined(project: Project, stage: Stage, saved: Option<Texts>, service: &Service) -> Result<Picture> {
    let job = project.open(service)?;
    let review = job.look(if stage == Stage::Full { Detail::Full } else { Detail::Values })?;
    let (level, part, html) = match (stage, saved) {
        (Stage::Full, _) => (SensitivityLevel::Quick, "details", live::details(&review.run)?),
        (Stage::Fine, Some(files)) => {
            (SensitivityLevel::None, "moved", moved(&Project { files, ..project }, &review, service)?)
        }
        (Stage::Fine, None) => (SensitivityLevel::None, "moved", "<p>Nothing has been edited.</p>".to_owned()),
    };
    let mut picture =
        Picture { warnings: Some(job.warnings()), ..picture(&review, &job.sensitivity(&review, level)?)? };
    picture.parts.insert(part.to_owned(), html);
    Ok(picture)
}

fn picture(review: &Review, sensitivity: &Sensitivity) -> Result<Picture> {
    let parts = [("matrix", live::matrix(review)?), ("findings", live::findings(review, sensitivity)?)];
    Ok(Picture {
        verdict: wording::verdict(review),
        tone: tone(review.status()),
        method: format!("{}, {}.", plural(review.run.outcomes.len(), "pairing"), review.run.method()),
        is_rough: false,
        has_duel: review.run.has_duel(),
        parts: parts.into_iter().map(|(id, html)| (id.to_owned(), html)).collect(),
        warnings: None,
    })
}

fn moved(saved: &Project, review: &Review, service: &Service) -> Result<String> {
    let Ok(before) =
        saved.open(service).and_then(|job| Baseline::can_hold(&job.game).and_then(|()| job.look(Detail::Values)))
    else {
        return Ok("<p>The saved game cannot be played, or is too large to compare.</p>".to_owned());
    };
    live::moves(&Checked::of_edit(Gate::compare(&Baseline::of(&before), review, TOLERANCE)).document(false))
}

pub fn pairing(project: &Project, wanted: &str, service: &Service) -> Result<String> {
    let job = project.open(service)?;
    let mut fought = job.game.pairings.iter().filter(|_| job.scenario().duel.is_some());
    let &pairing = fought
        .find(|&&pairing| address::of_pairing(job.scenario(), pairing) == wanted)
        .ok_or_else(|| Error::new("that pairing is no longer fought"))?;
    let run = job.look_at(pairing)?;
    live::pairing(&run, pairing, typical_duel(&run, pairing)?.as_ref())
}
