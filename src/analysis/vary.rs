//! The values that `--vary NAME=…` asks for, and the variants of a game that studies try.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Error, Result, Text, grouped};
use crate::fraction::Fraction;
use crate::limits;
use crate::rules::Game;
use crate::scenario::{Knob, Pairing, Param, PlayPolicy, Scenario, Value};

/// A knob with no range of its own is tried this many steps on each side of its value.
const DEFAULT_REACH: i64 = 5;

pub struct Vary {
    /// As it was typed.
    pub name: String,
    /// Several, for `*.column`.
    pub knobs: Vec<Knob>,
    pub values: Vec<Value>,
}

impl Vary {
    /// Reads `NAME`, `NAME=1..8`, `NAME=1..2:0.25` or `NAME=1d4,1d6`.
    pub fn parse(argument: &str, game: &Game) -> Result<Self> {
        let scenario = &game.scenario;
        let (name, stated) =
            argument.split_once('=').map_or((argument, None), |(name, values)| (name, Some(values.trim())));
        let knobs = in_play(scenario.knobs(name)?, game);
        let text = Text::standalone(&format!("--vary {}", name.trim()), stated.unwrap_or(argument));
        let values = match stated {
            Some(range) if range.contains("..") => range_of(&text)?,
            Some(_) => list_of(&knobs[0], &text)?,
            None => own_values(&knobs, scenario, &text)?,
        };
        Ok(Self { name: name.trim().to_owned(), knobs, values })
    }

    /// The ends and the step of a slider for a param that is a number.
    pub fn slider(param: &Param) -> Option<[f64; 3]> {
        let (own, step) = (param.value.amount()?, step_of(&param.value, param.range.into_iter().flatten()));
        let around = || {
            let low = own.plus(-DEFAULT_REACH, step)?;
            Some([if own.top >= 0 { low.max(0.into()) } else { low }, own.plus(DEFAULT_REACH, step)?])
        };
        let [low, high] = param.range.or_else(around)?;
        Some([low.min(own), high.max(own), step].map(Fraction::to_f64))
    }

    /// Of the value that all its knobs have now.
    pub fn place_of_present(&self, scenario: &Scenario) -> Option<usize> {
        let is_same = |one: &Value, other: &Value| match one.amount() {
            Some(amount) => Some(amount) == other.amount(),
            None => one.to_string().eq_ignore_ascii_case(&other.to_string()),
        };
        self.values.iter().position(|value| self.knobs.iter().all(|knob| is_same(scenario.value_of(knob), value)))
    }

    /// Each param that has a range and is the game's own: not a guess, nor one of `[across]`.
    pub fn unassumed(game: &Game) -> Result<Vec<Self>> {
        let scenario = &game.scenario;
        let own = scenario.params.iter().filter(|(_, param)| param.range.is_some() && param.notes.assumed.is_none());
        match own.map(|(name, _)| name.clone()).filter(|name| !scenario.is_across(name)).collect::<Vec<_>>() {
            names if names.is_empty() && let Some((name, _)) = scenario.params.iter().find(|(_, param)| param.range.is_some()) => {
                Err(Error::new("there is nothing to vary: each param with a `range` is assumed or in [across], and so is not the game's own")
                    .hint(format!("name a knob, as in `--vary {name}`")))
            }
            names if names.is_empty() => Err(Error::new("there is nothing to vary")
                .hint("name a knob, as in `--vary health=10..30`, or give a param a `range`")),
            names => Self::all(&names, game),
        }
    }

    pub fn all(arguments: &[String], game: &Game) -> Result<Vec<Self>> {
        let varied: Vec<Self> = arguments.iter().map(|argument| Self::parse(argument, game)).collect::<Result<_>>()?;
        let knobs: Vec<&Knob> = varied.iter().flat_map(|vary| &vary.knobs).collect();
        match knobs.iter().enumerate().find(|(at, knob)| knobs[..*at].contains(knob)) {
            Some((_, twice)) => {
                Err(Error::new(format!("`{twice}` is varied twice")).hint("give all its values in one `--vary`"))
            }
            None => Ok(varied),
        }
    }
}

/// Of a whole column, only the cells of rows that are fought.
fn in_play(knobs: Vec<Knob>, game: &Game) -> Vec<Knob> {
    let names: FxHashSet<&String> = game.fighters_in_play().into_iter().flatten().map(|row| &row.name).collect();
    let is_fought = |knob: &&Knob| !matches!(knob, Knob::Cell { row, .. } if !names.contains(row));
    let fought: Vec<Knob> = knobs.iter().filter(is_fought).cloned().collect();
    if fought.is_empty() { knobs } else { fought }
}

/// The natural step among these numbers. A fraction that happens to be whole moves by quarters.
pub(super) fn step_of(value: &Value, others: impl IntoIterator<Item = Fraction>) -> Fraction {
    match Fraction::grain(value.amount().into_iter().chain(others)) {
        Fraction { bottom: 1, .. } if matches!(value, Value::Fraction(_)) => Fraction { top: 1, bottom: 4 },
        grain => grain,
    }
}

const FORMS: &str = "write a range `1..8`, a stepped range `0..20:5` or `1..2:0.25`, or a list `1d4,1d6,2d4`";

fn range_of(text: &Text) -> Result<Vec<Value>> {
    let plain = text.value.replace('−', "-").replace("..=", "..").replace("step", ":").replace("..", ":");
    let numbers: Option<Vec<Fraction>> = plain.split(':').map(|number| Fraction::parse(number.trim())).collect();
    match numbers.as_deref() {
        Some(&[low, high]) => stepped(low, high, Fraction::grain([low, high]), text),
        Some(&[low, high, step]) => stepped(low, high, step, text),
        _ => Err(text.span.error(format!("`{}` is not a range of numbers", text.value)).hint(FORMS)),
    }
}

fn stepped(low: Fraction, high: Fraction, step: Fraction, text: &Text) -> Result<Vec<Value>> {
    if low > high {
        return Err(text.span.error("this range runs backward").hint(format!("write `{high}..{low}`")));
    }
    if step.top < 1 {
        return Err(text.span.error("a range's step must be above 0").hint(FORMS));
    }
    let count = low.steps_to(high, step).saturating_add(1);
    if count > limits::SWEEP_POINTS as u64 {
        let message = format!(
            "this range has {} values, past the limit of {}",
            grouped(count),
            grouped(limits::SWEEP_POINTS as u64)
        );
        return Err(text.span.error(message).hint("narrow it, or give a step, as in `0..1000:50`"));
    }
    // One fraction makes them all fractions, so that `/` means the same at every value.
    let value = if low.bottom == 1 && step.bottom == 1 { Value::from } else { Value::Fraction };
    let values: Option<Vec<Value>> = (0..count as i64).map(|times| low.plus(times, step).map(value)).collect();
    values.ok_or_else(|| {
        text.span.error("this range has too many digits to be exact").hint("round its ends and its step")
    })
}

/// Splits at the commas that stand outside brackets.
fn list_of(knob: &Knob, text: &Text) -> Result<Vec<Value>> {
    let mut depth = 0;
    let items = text.value.split(|c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    let mut values: Vec<Value> = Vec::new();
    for item in items.map(str::trim) {
        if item.is_empty() {
            return Err(text.span.error("this list is empty, or has an empty value").hint(FORMS));
        }
        let value = knob.read(Text::new(item, &text.span));
        if values.iter().all(|earlier| earlier.to_string() != value.to_string()) {
            values.push(value);
        }
    }
    Ok(values)
}

fn own_values(knobs: &[Knob], scenario: &Scenario, text: &Text) -> Result<Vec<Value>> {
    if let [Knob::Param(name)] = knobs
        && let Some([low, high]) = scenario.params[name].range
    {
        return stepped(low, high, step_of(&scenario.params[name].value, [low, high]), text);
    }
    if let [Knob::Param(name)] = knobs
        && !scenario.params[name].options.is_empty()
    {
        return Ok(scenario.params[name].options.clone());
    }
    if let Value::Truth(_) = scenario.value_of(&knobs[0]) {
        return Ok(vec![Value::Truth(false), Value::Truth(true)]);
    }
    let numbers: Option<Vec<Fraction>> = knobs.iter().map(|knob| scenario.value_of(knob).amount()).collect();
    let range = numbers.and_then(|numbers| {
        let step = step_of(scenario.value_of(&knobs[0]), numbers.iter().copied());
        Some((
            numbers.iter().min()?.plus(-DEFAULT_REACH, step)?,
            numbers.iter().max()?.plus(DEFAULT_REACH, step)?,
            step,
        ))
    });
    let (low, high, step) =
        range.ok_or_else(|| text.span.error("this is not a number, so it needs its values").hint(FORMS))?;
    stepped(low, high, step, text)
}

/// The game after an edit.
pub(super) fn variant(game: &Game, edit: impl FnOnce(&mut Scenario) -> Result<()>) -> Result<Arc<Game>> {
    let mut scenario = game.scenario.clone();
    edit(&mut scenario)?;
    Ok(Arc::new(Game::variant(scenario)?))
}

/// The game without the measures that no target reads, which a search need not pay for.
pub(super) fn without_unused_measures(game: &Game) -> Result<Arc<Game>> {
    variant(game, |scenario| {
        drop_unused_measures(scenario);
        Ok(())
    })
}

pub(super) fn without_worth_targets(game: &Game) -> Result<Arc<Game>> {
    variant(game, |scenario| {
        drop_unbounded_work(scenario);
        Ok(())
    })
}

/// Strong play is never quick.
pub(super) fn use_habits(scenario: &mut Scenario) {
    scenario.play = scenario.play.map(|policy| if policy.is_strong() { PlayPolicy::Habit } else { policy });
}

pub(super) fn on_habit(game: &Game) -> Result<Arc<Game>> {
    variant(game, |scenario| {
        use_habits(scenario);
        Ok(())
    })
}

/// For work with a time limit. The search for a worth may reach fights of hundreds, so its cost cannot be bounded.
/// Unused measures go too, unless there is no duel: the findings are then about the measures.
pub(super) fn drop_unbounded_work(scenario: &mut Scenario) {
    let kept = (0..scenario.targets.len()).filter(|&at| !scenario.is_about_worth(at));
    scenario.targets = kept.map(|at| scenario.targets[at].clone()).collect();
    if scenario.duel.is_some() {
        drop_unused_measures(scenario);
    }
}

fn drop_unused_measures(scenario: &mut Scenario) {
    let metrics: Vec<Arc<str>> = scenario
        .targets
        .iter()
        .filter_map(|target| target.metric.as_ref())
        .chain(scenario.duel.iter().flat_map(|duel| &duel.goal))
        .map(|name| name.value.clone())
        .collect();

    scenario.measures.retain(|measure| metrics.contains(&measure.name.value));
}

/// `explain` and `tune` hold many runs at once.
pub(super) fn check_size(pairings: &[Pairing]) -> Result<()> {
    if pairings.len() <= limits::STUDY_PAIRINGS {
        return Ok(());
    }
    let message = format!("this command has a limit of {} pairings", grouped(limits::STUDY_PAIRINGS as u64));
    Err(Error::new(message).hint("narrow the targets' `pairs`, or keep fewer rows with `only`"))
}
