//! The values that `--vary NAME=…` asks for, and the variants of a game that studies try.

use std::sync::Arc;

use crate::diagnostic::{Error, Result, Text, grouped};
use crate::limits;
use crate::rules::Game;
use crate::scenario::{Knob, Pairing, Scenario, Value};

/// A knob with no range of its own is tried this far on each side of its value.
const DEFAULT_REACH: i64 = 5;

pub struct Vary {
    /// As it was typed.
    pub name: String,
    /// Several, for `*.column`.
    pub knobs: Vec<Knob>,
    pub values: Vec<Value>,
}

impl Vary {
    /// Reads `NAME`, `NAME=1..8`, `NAME=0..20:5` or `NAME=1d4,1d6`.
    pub fn parse(argument: &str, scenario: &Scenario) -> Result<Self> {
        let (name, stated) =
            argument.split_once('=').map_or((argument, None), |(name, values)| (name, Some(values.trim())));
        let knobs = scenario.knobs(name)?;
        let text = Text::standalone(&format!("--vary {}", name.trim()), stated.unwrap_or(argument));
        let values = match stated {
            Some(range) if range.contains("..") => range_of(&text)?,
            Some(_) => list_of(&text)?,
            None => own_values(&knobs, scenario, &text)?,
        };
        Ok(Self { name: name.trim().to_owned(), knobs, values })
    }

    /// Each param that has a range and is the game's own, not a guess.
    pub fn unassumed(scenario: &Scenario) -> Result<Vec<Self>> {
        let own = scenario.params.iter().filter(|(_, param)| param.range.is_some() && param.notes.assumed.is_none());
        match own.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            names if names.is_empty() => Err(Error::new("there is nothing to vary")
                .hint("name a knob, as in `--vary health=10..30`, or give a param a `range`")),
            names => Self::all(&names, scenario),
        }
    }

    pub fn all(arguments: &[String], scenario: &Scenario) -> Result<Vec<Self>> {
        let varied: Vec<Self> =
            arguments.iter().map(|argument| Self::parse(argument, scenario)).collect::<Result<_>>()?;
        let knobs: Vec<&Knob> = varied.iter().flat_map(|vary| &vary.knobs).collect();
        match knobs.iter().enumerate().find(|(at, knob)| knobs[..*at].contains(knob)) {
            Some((_, twice)) => {
                Err(Error::new(format!("`{twice}` is varied twice")).hint("give all its values in one `--vary`"))
            }
            None => Ok(varied),
        }
    }
}

const FORMS: &str = "write a range `1..8`, a stepped range `0..20:5`, or a list `1d4,1d6,2d4`";

fn range_of(text: &Text) -> Result<Vec<Value>> {
    let plain = text.value.replace('−', "-").replace("..=", "..").replace("step", ":").replace("..", ":");
    let numbers: Option<Vec<i64>> = plain.split(':').map(|number| number.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[low, high]) => stepped(low, high, 1, text),
        Some(&[low, high, step]) => stepped(low, high, step, text),
        _ => Err(text.span.error(format!("`{}` is not a range of whole numbers", text.value)).hint(FORMS)),
    }
}

fn stepped(low: i64, high: i64, step: i64, text: &Text) -> Result<Vec<Value>> {
    if low > high {
        return Err(text.span.error("this range runs backward").hint(format!("write `{high}..{low}`")));
    }
    if step < 1 {
        return Err(text.span.error("a range's step must be 1 or more").hint(FORMS));
    }
    let count = (high.abs_diff(low) / step as u64).saturating_add(1);
    if count > limits::SWEEP_POINTS as u64 {
        let message = format!(
            "this range has {} values, past the limit of {}",
            grouped(count),
            grouped(limits::SWEEP_POINTS as u64)
        );
        return Err(text.span.error(message).hint("narrow it, or give a step, as in `0..1000:50`"));
    }
    Ok((low..=high).step_by(step as usize).map(Value::Number).collect())
}

/// Splits at the commas that stand outside brackets.
fn list_of(text: &Text) -> Result<Vec<Value>> {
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
        let value = Value::typed(Text::new(item, &text.span));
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
        return stepped(low, high, 1, text);
    }
    if let Value::Truth(_) = scenario.value_of(&knobs[0]) {
        return Ok(vec![Value::Truth(false), Value::Truth(true)]);
    }
    let numbers: Option<Vec<i64>> = knobs.iter().map(|knob| scenario.value_of(knob).number()).collect();
    let ends = numbers.and_then(|numbers| Some((*numbers.iter().min()?, *numbers.iter().max()?)));
    let (low, high) =
        ends.ok_or_else(|| text.span.error("this is not a number, so it needs its values").hint(FORMS))?;
    stepped(low.saturating_sub(DEFAULT_REACH), high.saturating_add(DEFAULT_REACH), 1, text)
}

/// The game after an edit.
pub(super) fn variant(game: &Game, edit: impl FnOnce(&mut Scenario) -> Result<()>) -> Result<Arc<Game>> {
    let mut scenario = game.scenario.clone();
    edit(&mut scenario)?;
    Ok(Arc::new(Game::new(scenario)?))
}

/// The game without the measures that no target reads, which a search need not pay for.
pub(super) fn lean(game: &Game) -> Result<Arc<Game>> {
    variant(game, |scenario| {
        let metrics: Vec<Arc<str>> =
            scenario.targets.iter().filter_map(|target| Some(target.metric.as_ref()?.value.clone())).collect();
        scenario.measures.retain(|measure| metrics.contains(&measure.name.value));
        Ok(())
    })
}

/// `explain` and `tune` hold many runs at once.
pub(super) fn check_size(pairings: &[Pairing]) -> Result<()> {
    if pairings.len() <= limits::STUDY_PAIRINGS {
        return Ok(());
    }
    let message = format!("this command has a limit of {} pairings", grouped(limits::STUDY_PAIRINGS as u64));
    Err(Error::new(message).hint("study a variant that `extends` the scenario with a shorter roster"))
}
