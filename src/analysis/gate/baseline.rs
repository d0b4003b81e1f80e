//! A record of a scenario's balance, in an order that does not depend on how its file is laid out.

use std::path::{Path, PathBuf};

use super::design::{self, Member, Part};
use super::digests;
use super::subject::Subject;
use crate::analysis::findings::FindingKey;
use crate::analysis::{JudgedTarget, Review, TargetStatus};
use crate::diagnostic::{Error, Result, grouped, plural};
use crate::limits;
use crate::ordering::Order;
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario};

#[derive(Default)]
pub struct Baseline {
    pub parts: Vec<Part>,
    /// Side `b`'s is empty if it is the same as side `a`'s.
    pub rosters: [Vec<Member>; 2],
    pub values: Vec<RecordedValue<Subject>>,
    /// Each is named for its target, and its value is how far outside the band it lay.
    pub misses: Vec<RecordedValue<String>>,
    pub findings: Vec<FindingKey>,
    /// For each pairing that is slow to work out, a digest of its program and its values.
    pub programs: Vec<RecordedValue<String>>,
    /// Each is named for its target. It has a digest of the pairings that the target picks as `a`, and their number as its value.
    pub scopes: Vec<RecordedValue<String>>,
    /// How far rounding may have moved a value.
    pub rounding: f64,
}

#[derive(Clone, Default)]
pub struct RecordedValue<T> {
    pub of: T,
    pub a: String,
    pub b: String,
    /// As `level=5 | weapon=axe`, or empty.
    pub setting: String,
    pub value: f64,
    /// The standard error, which is 0 for an exact value.
    pub noise: f64,
    /// Whether the value is only known to have been at most this.
    pub is_ceiling: bool,
}

impl<T> RecordedValue<T> {
    /// With no value yet.
    pub(super) fn of_pairing(of: T, scenario: &Scenario, pairing: Pairing) -> Self {
        let [a, b] = scenario.pairing(pairing).map(|row| row.name.clone());
        Self { of, a, b, setting: scenario.setting_label(pairing.setting), value: 0.0, noise: 0.0, is_ceiling: false }
    }

    pub(super) fn names(&self) -> [&str; 3] {
        [&self.setting, &self.a, &self.b]
    }
}

impl Baseline {
    pub const SUFFIX: &str = ".baseline.csv";

    pub fn path_for(scenario: &Path) -> PathBuf {
        scenario.with_file_name(format!(
            "{}{}",
            scenario.file_stem().unwrap_or_default().to_string_lossy(),
            Self::SUFFIX
        ))
    }

    /// The name that the scenario of this file would have, if it is a baseline.
    pub fn stem_of(file: &Path) -> Option<&str> {
        file.file_name()?.to_str()?.strip_suffix(Self::SUFFIX)
    }

    /// A target is found again by its meaning, in case its name was reworded. `parts` are today's.
    pub(super) fn name_of_target<'b>(&'b self, name: &'b str, parts: &[Part]) -> &'b str {
        let meaning = parts.iter().find(|part| part.kind == "target" && part.name == name).map(|part| &part.value);
        let alike = self.parts.iter().filter(|part| part.kind == "target" && Some(&part.value) == meaning);
        alike.min_by_key(|part| part.name != name).map_or(name, |part| &part.name)
    }

    /// Refuses, before any work, a scenario with too many values to record.
    pub fn can_hold(game: &Game) -> Result<()> {
        let scenario = &game.scenario;
        let values = game.pairings.len() * (usize::from(scenario.duel.is_some()) + scenario.measures.len());
        if values <= limits::BASELINE_VALUES {
            return Ok(());
        }
        let (values, most) = (plural(values, "figure"), grouped(limits::BASELINE_VALUES as u64));
        let message = format!("{} has {values}, past the limit of {most} for a baseline", scenario.path.display());
        Err(Error::new(message).hint("use a shorter roster or fewer measures"))
    }

    pub fn of(review: &Review) -> Self {
        let (run, scenario) = (&review.run, review.run.scenario());
        let [a, b] = scenario.rosters();
        let settings: &Vec<String> = &(0..scenario.settings()).map(|setting| scenario.setting_label(setting)).collect();
        let mut pairings: Vec<Pairing> = run.outcomes.keys().copied().collect();
        pairings.order_by_key(|&pairing| {
            (&settings[pairing.setting], scenario.pairing(pairing).map(|row| (row.size, &row.name)))
        });
        let subjects = Subject::all(&run.game);
        let values = subjects.iter().flat_map(|(subject, metric)| {
            pairings.iter().filter_map(move |&pairing| {
                let estimate = Subject::value(*metric, &run.outcomes[&pairing])?;
                Some(RecordedValue {
                    value: estimate.value,
                    noise: estimate.error(),
                    ..RecordedValue::of_pairing(subject.clone(), scenario, pairing)
                })
            })
        });
        let scopes = review.targets.iter().map(|JudgedTarget { resolved, .. }| {
            let picked = resolved.pairings.iter().map(|&pairing| RecordedValue::of_pairing((), scenario, pairing));
            let (a, value) = (
                digests::of_scope(picked.collect::<Vec<_>>().iter().map(RecordedValue::names)),
                resolved.pairings.len() as f64,
            );
            RecordedValue { of: resolved.name.to_string(), a, value, ..RecordedValue::default() }
        });
        let mut scopes: Vec<RecordedValue<String>> = scopes.collect();
        scopes.order_by(|one, other| one.of.cmp(&other.of));
        // A case that noise hides is recorded too, or another seed could later find it as new.
        let misses = review.targets.iter().flat_map(|target| {
            target.cases.iter().filter(|(_, status)| *status != TargetStatus::Met).map(|(case, _)| RecordedValue {
                of: target.resolved.name.to_string(),
                a: a[case.a].name.clone(),
                b: case.b.map(|at| b[at].name.clone()).unwrap_or_default(),
                setting: settings[case.setting].clone(),
                value: target.resolved.miss(case),
                noise: case.estimate.error(),
                is_ceiling: false,
            })
        });
        let mut misses: Vec<RecordedValue<String>> = misses.collect();
        misses.order_by(|one, other| {
            (&one.of, &one.setting, &one.a, &one.b).cmp(&(&other.of, &other.setting, &other.a, &other.b))
        });
        let mut findings = review.keys();
        findings.order();
        Self {
            parts: design::parts(scenario),
            rosters: design::members(&run.game),
            values: values.collect(),
            misses,
            findings,
            programs: Vec::new(),
            scopes,
            rounding: 0.0,
        }
    }
}
