//! What causes the imbalance, found by undoing one thing at a time, and which findings rest on a guess.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::sweep::imbalance;
use super::vary::{check_size, lean, step_of, variant};
use super::{Reach, Review, TOLERANCE};
use crate::diagnostic::{Error, Result};
use crate::engine::{Progress, Solver};
use crate::fraction::Fraction;
use crate::program::Ending;
use crate::results::{Confidence, Estimate, Frame, Metric, Run, numbers, texts, with_settings};
use crate::rules::Game;
use crate::scenario::{Knob, Pairing, Param, Scenario, Value};

/// An assumed param is tried at this many values across its range.
const DOUBTS: u64 = 5;

const STEPS_PER_DUEL: u64 = 8;
const LEAST_STEPS: u64 = 1_000_000;

#[derive(Clone)]
pub enum Edit {
    /// Or a move.
    Rule(String),
    /// As `Rule.Option`. Neither side may take it.
    Option(String),
    Column(String, Value),
    Param(String, Value),
}

impl Edit {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Rule(_) => "rule",
            Self::Option(_) => "option",
            Self::Column(..) => "column",
            Self::Param(..) => "param",
        }
    }

    pub fn name(&self) -> &str {
        let (Self::Rule(name) | Self::Option(name) | Self::Column(name, _) | Self::Param(name, _)) = self;
        name
    }

    /// Making `size` equal undoes every size rule at once, so it says less than any other edit.
    pub fn evens_out_size(&self) -> bool {
        matches!(self, Self::Column(name, _) if name == "size")
    }

    pub fn leaves_out(&self) -> bool {
        matches!(self, Self::Rule(_) | Self::Option(_))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Rule(name) | Self::Option(name) => format!("without “{name}”"),
            Self::Column(name, value) => format!("{name} = {value} for all"),
            Self::Param(name, value) => format!("{name} = {value}"),
        }
    }

    fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        match self {
            Self::Rule(name) | Self::Option(name) => scenario.switch_off(name),
            Self::Param(name, value) => scenario.turn(&Knob::Param(name.clone()), value),
            Self::Column(column, value) => scenario.turn_cells(|_| true, column, value),
        }
    }
}

pub struct Effect {
    pub edit: Edit,
    pub imbalance: f64,
    /// Below 0 if the edit evens things out.
    pub change: f64,
    /// How much of the change could be noise.
    pub margin: f64,
    pub scores: Vec<(Pairing, f64)>,
}

impl Effect {
    pub fn is_real(&self) -> bool {
        self.change.abs() > self.margin + 1e-9
    }
}

pub struct Explanation {
    /// With one pairing only, if one was asked about.
    pub run: Run,
    pub imbalance: f64,
    /// The greatest relief first.
    pub causes: Vec<Effect>,
    /// Edits that the game cannot run with, and why.
    pub needed: Vec<(Edit, String)>,
    /// Each claim, with the values of assumed params at which it no longer holds.
    pub claims: Vec<(String, Vec<String>)>,
    /// The values of assumed params that were tried, and those at which the rules fail.
    pub doubts: [Vec<String>; 2],
}

impl Explanation {
    /// The game is fought again for every edit, and an imbalance is a mean over many pairings.
    pub const DEFAULT_DUELS: u64 = 100_000;

    pub fn new(
        game: &Game,
        asked: Option<&[Pairing]>,
        reach: Reach,
        solver: &Solver,
        progress: &Progress,
    ) -> Result<Self> {
        if game.scenario.duel.is_none() {
            return Err(Error::new(format!("{} has no duel to explain", game.scenario.path.display()))
                .hint("`sizeup sweep` shows how its measures move"));
        }
        let game = lean(game)?;
        let pairings = asked.map_or_else(|| reach.pairings(&game), |asked| Ok(asked.to_vec()))?;
        check_size(&pairings)?;
        let (edits, doubts) = (edits(&game, &pairings), doubts(&game.scenario));
        progress.expect((edits.len() + doubts.len()) as u64);
        // Solving may cost each edit about what sampling would. If that is too little here, it is not tried again.
        let sparing = solver.settings.sparing(solver.settings.duels.saturating_mul(STEPS_PER_DUEL).max(LEAST_STEPS));
        let run = Run::of_some(&game, &pairings, &solver.with(sparing))?;
        let solver = &solver.with(sparing.again(sparing.duels, run.duels() > 0));
        let attempt = |edit: &Edit| {
            let run = variant(&game, |scenario| edit.apply(scenario)).and_then(|game| {
                if !pairings.iter().all(|&pairing| game.fights(pairing)) {
                    return Err(Error::new("`only` or `pairs` would leave pairings out"));
                }
                Run::of_some(&game, &pairings, solver)
            });
            progress.advance(1);
            run
        };
        let claims_of = |run: Run| {
            if asked.is_some() {
                Ok((
                    run.figures(Metric::Score).map(|(pairing, score)| winner(run.scenario(), pairing, score)).collect(),
                    run,
                ))
            } else {
                Review::new(run).map(|review| (review.claims(), review.run))
            }
        };
        let (claims, run) = claims_of(run)?;
        let tried: Vec<Result<Effect, String>> =
            edits.par_iter().map(|edit| cause(edit, &run, attempt(edit))).collect();
        let doubted: Vec<Option<Vec<String>>> =
            doubts.par_iter().map(|edit| attempt(edit).and_then(claims_of).map(|(claims, _)| claims).ok()).collect();

        let needed = edits
            .iter()
            .zip(&tried)
            .filter_map(|(edit, tried)| Some((edit.clone(), tried.as_ref().err()?.clone())))
            .collect();
        let mut causes: Vec<Effect> = tried.into_iter().flatten().collect();
        // On a tie the narrower cause leads.
        let rank = |cause: &Effect| match &cause.edit {
            _ if !cause.is_real() => 0.0,
            Edit::Rule(_) => cause.change - cause.margin - 1e-9,
            edit if edit.evens_out_size() => cause.change + cause.margin + 1e-9,
            _ => cause.change,
        };
        causes.sort_by(|one, other| rank(one).total_cmp(&rank(other)));
        let where_ = |wanted: &dyn Fn(&Option<Vec<String>>) -> bool| {
            doubts
                .iter()
                .zip(&doubted)
                .filter(|(_, claims)| wanted(claims))
                .map(|(edit, _)| edit.describe())
                .collect::<Vec<_>>()
        };
        let claims = claims
            .into_iter()
            .map(|claim| {
                (claim.clone(), where_(&|claims| claims.as_ref().is_some_and(|claims| !claims.contains(&claim))))
            })
            .collect();
        Ok(Self {
            imbalance: imbalance(&run).0,
            run,
            causes,
            needed,
            claims,
            doubts: [where_(&Option::is_some), where_(&Option::is_none)],
        })
    }

    /// One row for each rule or option that can be left out, and each pairing.
    pub fn frame(&self) -> Result<Frame> {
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
        Frame::new(with_settings(columns, scenario, rows().map(|(_, pairing, _)| (scenario, pairing.setting))))
    }

    /// The ranking itself.
    pub fn causes_frame(&self) -> Result<Frame> {
        let causes = || self.causes.iter();
        Frame::new(vec![
            texts("kind", causes().map(|cause| cause.edit.kind())),
            texts("name", causes().map(|cause| cause.edit.name())),
            texts("edit", causes().map(|cause| cause.edit.describe())),
            numbers("imbalance", causes().map(|cause| cause.imbalance)),
            numbers("change", causes().map(|cause| cause.change)),
            numbers("margin", causes().map(|cause| cause.margin)),
        ])
    }
}

fn winner(scenario: &Scenario, pairing: Pairing, score: Estimate) -> String {
    let [a, b] = scenario.pairing(pairing).map(|row| row.label());
    let claim = match score.bounds(Confidence::verdict(1)) {
        [low, _] if low > 0.5 + TOLERANCE => format!("The winner is {a}"),
        [_, high] if high < 0.5 - TOLERANCE => format!("The winner is {b}"),
        _ => format!("Neither {a} nor {b} clearly wins"),
    };
    scenario.in_setting(claim, pairing.setting)
}

fn cause(edit: &Edit, before: &Run, after: Result<Run>) -> Result<Effect, String> {
    let after = after.map_err(|error| match edit {
        Edit::Rule(_) => format!("other rules depend on it ({})", error.message()),
        _ => format!("the rules fail ({})", error.message()),
    })?;
    // Duels that never end all score a half, which is no cure.
    let stalled = |run: &Run| {
        run.outcomes
            .values()
            .filter_map(|outcome| outcome.duel.as_ref())
            .map(|duel| duel.share(Ending::Timeout))
            .sum::<f64>()
            / run.outcomes.len() as f64
    };
    if stalled(&after) > (1.0 + stalled(before)) / 2.0 {
        return Err("most duels depend on it to end".to_owned());
    }
    let ((was, noise), (imbalance, more_noise)) = (imbalance(before), imbalance(&after));
    Ok(Effect {
        edit: edit.clone(),
        imbalance,
        change: imbalance - was,
        margin: noise.hypot(more_noise),
        scores: after.figures(Metric::Score).map(|(pairing, score)| (pairing, score.value)).collect(),
    })
}

fn edits(game: &Game, pairings: &[Pairing]) -> Vec<Edit> {
    let scenario = &game.scenario;
    let moves = scenario.moves.iter().filter(|found| !found.off).map(|found| &found.name);
    let rules = scenario
        .rules
        .iter()
        .filter(|rule| !rule.off)
        .map(|rule| &rule.name)
        .chain(moves)
        .map(|name| Edit::Rule(name.value.to_string()));
    let [sizes, opponents] = [0, 1].map(|side| {
        let entries: Vec<usize> = pairings.iter().map(|pairing| pairing.row(side)).collect();
        scenario.members_of(side, &entries).into_iter().map(|row| scenario.row(row)).collect::<Vec<_>>()
    });
    let middle = sizes[(sizes.len() - 1) / 2];
    let differs = |column: &String| {
        sizes
            .iter()
            .chain(&opponents)
            .filter_map(|row| row.cells.get(column))
            .map(Value::to_string)
            .collect::<IndexSet<_>>()
            .len()
            > 1
    };
    let columns = middle
        .cells
        .iter()
        .filter(|(column, _)| game.reads_column(column) && differs(column))
        .map(|(column, value)| Edit::Column(column.clone(), value.clone()));
    let params = scenario
        .params
        .iter()
        .filter(|(name, _)| !scenario.is_across(name))
        .flat_map(|(name, param)| nudges(param).into_iter().map(|value| Edit::Param(name.clone(), value)));
    let options = scenario.options().into_iter().map(|option| Edit::Option(scenario.option_path(option)));
    rules.chain(options).chain(columns).chain(params).collect()
}

fn nudges(param: &Param) -> Vec<Value> {
    if let Value::Truth(truth) = param.value {
        return vec![Value::Truth(!truth)];
    }
    let Some(own) = param.value.amount() else { return Vec::new() };
    let step = step_of(&param.value, param.range.into_iter().flatten());
    let allowed =
        |nudged: &Fraction| param.range.is_none_or(|[low, high]| (low.min(own)..=high.max(own)).contains(nudged));
    [-1, 1].into_iter().filter_map(|times| own.plus(times, step)).filter(allowed).map(Value::from).collect()
}

/// The other values of each assumed param: across its range, or with none a step each way.
fn doubts(scenario: &Scenario) -> Vec<Edit> {
    let values = |param: &Param| match (param.range, &param.value) {
        (Some([low, high]), Value::Number(_) | Value::Fraction(_) | Value::Formula(_)) => {
            let step = step_of(&param.value, [low, high]);
            let times = |at: u64| {
                i64::try_from(u128::from(low.steps_to(high, step)) * u128::from(at) / u128::from(DOUBTS - 1)).ok()
            };
            let spread: BTreeSet<Fraction> = (0..DOUBTS).filter_map(|at| low.plus(times(at)?, step)).collect();
            spread.into_iter().filter(|&value| Some(value) != param.value.amount()).map(Value::from).collect()
        }
        _ => nudges(param),
    };
    let assumed =
        scenario.params.iter().filter(|(name, param)| param.notes.assumed.is_some() && !scenario.is_across(name));
    assumed.flat_map(|(name, param)| values(param).into_iter().map(|value| Edit::Param(name.clone(), value))).collect()
}
