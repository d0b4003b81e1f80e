//! What causes the imbalance, found by undoing one thing at a time, and how sure each finding is.

use super::assumptions::Assumptions;
use super::edit::{Edit, edited, edits};
use super::effect::{Effect, Original, Unplayable};
use super::findings::{Finding, FindingKey, Kind};
use super::fit::Fit;
use super::sensitivity::{Assertion, Reruns, Robustness, Sample, Sensitivity, SensitivityLevel, Tester};
use super::vary::{check_size, without_unused_measures};
use super::{PairingScope, Review, TOLERANCE};
use crate::diagnostic::{Error, Result};
use crate::eval::Evaluator;
use crate::results::{Confidence, Estimate, Frame, Metric, Run, numbers, texts, with_settings};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

pub struct Explanation {
    /// With one pairing only, if one was asked about.
    pub run: Run,
    pub imbalance: f64,
    /// The greatest relief first.
    pub causes: Vec<Effect>,
    /// Edits that the game cannot do with.
    pub needed: Vec<(Edit, Unplayable)>,
    /// What is found of the whole game, or who wins each pairing that was asked about.
    pub claims: Vec<(Claim, Robustness)>,
    pub sample: Sample,
}

pub enum Claim {
    Found(Box<Finding>),
    Winner(FindingKey),
}

impl Explanation {
    pub fn new(game: &Game, asked: Option<&[Pairing]>, scope: PairingScope, evaluator: &Evaluator) -> Result<Self> {
        if game.scenario.duel.is_none() {
            return Err(Error::new(format!("{} has no duel to explain", game.scenario.path.display()))
                .hint("`sizeup sweep` shows how its measures move"));
        }
        let game = without_unused_measures(game)?;
        let pairings = asked.map_or_else(|| scope.pairings(&game), |asked| Ok(asked.to_vec()))?;
        check_size(&pairings)?;
        let edits = edits(&game, &pairings);
        evaluator.progress.expect(edits.len() as u64);
        let mut reruns = Reruns::unlimited(&game, pairings.clone(), evaluator)?;
        let original = Original::new(reruns.fight(None)?);
        let tried = evaluator.with(reruns.evaluator.query).each_variant(&game, &edits, |evaluator, edit| {
            let after = edited(&game, edit, &pairings).and_then(|game| Run::of_some(&game, &pairings, evaluator));
            Ok(Effect::of(edit, &original, after).map_err(|why| (edit.clone(), why)))
        })?;
        let Original { run, imbalance, .. } = original;
        let needed = tried.iter().filter_map(|tried| tried.as_ref().err().cloned()).collect();
        let mut causes: Vec<Effect> = tried.into_iter().flatten().collect();
        Effect::rank(&mut causes);

        evaluator.progress.cancellation.check()?;
        Ok(Self { run, imbalance, causes, needed, claims: Vec::new(), sample: Sample::default() })
    }

    /// Takes over what a report says, so that the two never disagree.
    pub fn add_findings(&mut self, review: &Review, sensitivity: Sensitivity) {
        let findings = sensitivity.findings(review).into_iter();
        self.claims =
            findings.map(|(finding, robustness)| (Claim::Found(finding.clone().into()), robustness.clone())).collect();
        self.sample = sensitivity.sample;
    }

    /// Tests who wins each pairing that was asked about.
    pub fn add_winners(&mut self, level: SensitivityLevel, evaluator: &Evaluator) -> Result<()> {
        let (run, allowance) = (&self.run, level.allowance(&self.run));
        let assumptions = Assumptions::of(&run.game, evaluator)?;
        let fit = Fit::of_scenario(&run.game, &assumptions, allowance, evaluator)?;
        self.sample = Sample::new(assumptions, fit.as_ref().map(|fit| &fit.posterior), run.query.seed);
        let claims = winners(run.clone())?;
        let assertions: Vec<Assertion> = claims
            .iter()
            .map(|winner| Assertion { statements: vec![winner.clone()], ..Assertion::default() })
            .collect();
        let robustness = Tester { run, sample: &self.sample, evaluator, statements: winners, allowance, halves: false }
            .test(&assertions)?;
        self.claims = claims.into_iter().map(Claim::Winner).zip(robustness).collect();
        Ok(())
    }

    /// One row for each rule or option that can be left out, and each pairing.
    pub fn frame(&self) -> Frame {
        let rows = || {
            self.causes
                .iter()
                .filter(|cause| cause.edit.leaves_out())
                .flat_map(|cause| cause.scores.iter().map(move |&(pairing, score)| (cause, pairing, score)))
        };
        let scenario = self.run.scenario();
        let columns = vec![
            texts("rule", rows().map(|(cause, ..)| cause.edit.name())),
            texts("a", rows().map(|(_, pairing, _)| &scenario.pairing(pairing)[0].name)),
            texts("b", rows().map(|(_, pairing, _)| &scenario.pairing(pairing)[1].name)),
            numbers("score", rows().map(|(_, pairing, _)| Metric::Score.of(&self.run.outcomes[&pairing]).value)),
            numbers("score_without", rows().map(|(.., without)| without)),
        ];
        Frame(with_settings(columns, scenario, rows().map(|(_, pairing, _)| (scenario, pairing.setting))))
    }

    /// The ranking itself.
    pub fn causes_frame(&self) -> Frame {
        let causes = || self.causes.iter();
        Frame(vec![
            texts("kind", causes().map(|cause| cause.edit.kind())),
            texts("name", causes().map(|cause| cause.edit.name())),
            texts("edit", causes().map(|cause| cause.edit.describe())),
            numbers("imbalance", causes().map(|cause| cause.imbalance)),
            numbers("change", causes().map(|cause| cause.change)),
            numbers("margin", causes().map(|cause| cause.margin)),
        ])
    }
}

fn winners(run: Run) -> Result<Vec<FindingKey>> {
    Ok(run.estimates(Metric::Score).map(|(pairing, score)| winner(run.scenario(), pairing, score)).collect())
}

fn winner(scenario: &Scenario, pairing: Pairing, score: Estimate) -> FindingKey {
    let [a, b] = scenario.pairing(pairing).map(|row| row.label());
    let subjects: &[&str] = match score.bounds(Confidence::verdict(1)) {
        [low, _] if low > 0.5 + TOLERANCE => &[&a, &b, &a],
        [_, high] if high < 0.5 - TOLERANCE => &[&a, &b, &b],
        _ => &[&a, &b],
    };
    let settings = Vec::from_iter((scenario.settings() > 1).then(|| scenario.setting_label(pairing.setting)));
    FindingKey { settings, ..FindingKey::new(Kind::Winner, subjects) }
}
