//! The value of a knob at which a value crosses a value, or the same value of another row.

use std::sync::Arc;

use crate::analysis::Vary;
use crate::analysis::vary::{check_size, variant};
use crate::diagnostic::{Error, Result, suggest};
use crate::eval::{Crossing, CrossingSearch, Evaluator, Query, Reading, Worth, WorthKind};
use crate::fraction::Fraction;
use crate::limits;
use crate::ordering::Order;
use crate::results::{Confidence, Estimate, Metric};
use crate::rules::{Game, PairingOverride};
use crate::scenario::{Knob, Pairing, Row, Value};

pub enum Goal {
    Value(f64),
    /// The value with this row of a side in place of the pairing's own.
    Row {
        side: usize,
        at: usize,
    },
}

pub struct KnobSearch {
    pub vary: Vary,
    pub metric: Metric,
    pub metric_name: String,
    pub goal: Goal,
}

pub struct Reached {
    pub pairing: Pairing,
    /// The knob's value. If the goal is not reached, it is the last that was tried.
    pub at: Worth,
    /// The value and its goal, at the knob's first value.
    pub start: [Estimate; 2],
    /// The knob's value at which it crosses back, if it does.
    pub returns_at: Option<f64>,
}

/// A value may rise and fall, so this many of the knob's values are tried in turn, and then so many past the crossing.
pub const POINTS: usize = 200;
const POINTS_AFTER: usize = 20;

const FORMS: &str = "write `--until \"score=0.5\"`, or name another row, as in `--until \"Health lost=Giant\"`";

impl KnobSearch {
    pub fn parse(vary: &str, until: &str, game: &Game) -> Result<Self> {
        let (name, value) =
            until.split_once('=').ok_or_else(|| Error::new(format!("`--until {until}` gives no value")).hint(FORMS))?;
        let mut metrics = Metric::named(game);
        metrics.retain(|(name, metric)| *name != "overall" && !matches!(metric, Metric::ScoreBound(_)));
        let &(metric_name, metric) =
            metrics.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
                Error::new(format!("this scenario has no metric `{}`", name.trim()))
                    .hint(suggest(name.trim(), metrics.iter().map(|(name, _)| name)))
            })?;
        let goal = goal(value.trim(), game)?;
        if matches!(goal, Goal::Value(value) if metric.is_share() && !(0.0..=1.0).contains(&value)) {
            return Err(
                Error::new(format!("`{metric_name}` lies between 0 and 1")).hint("write a share, as `0.5` or `50%`")
            );
        }
        Ok(Self { vary: values(vary, game)?, metric, metric_name: metric_name.to_owned(), goal })
    }

    /// A pairing that holds the goal's own row is left out.
    pub fn run(&self, game: &Game, pairings: &[Pairing], evaluator: &Evaluator) -> Result<Vec<Reached>> {
        check_size(pairings)?;
        let pairings: Vec<Pairing> =
            pairings.iter().copied().filter(|&pairing| self.rival(pairing) != Some(pairing)).collect();
        if pairings.is_empty() {
            return Err(Error::new("this sets a pairing against itself").hint(FORMS));
        }
        evaluator.progress.expect(pairings.len() as u64);
        evaluator.each_variant(game, &pairings, |evaluator, &pairing| self.reach(game, pairing, evaluator))
    }

    fn rival(&self, pairing: Pairing) -> Option<Pairing> {
        match self.goal {
            Goal::Value(_) => None,
            Goal::Row { side: 0, at } => Some(Pairing { a: at, ..pairing }),
            Goal::Row { at, .. } => Some(Pairing { b: at, ..pairing }),
        }
    }

    fn reach(&self, game: &Game, pairing: Pairing, evaluator: &Evaluator) -> Result<Reached> {
        let estimates = |step: i64, query: Query| {
            let (value, evaluator) = (&self.vary.values[step as usize], evaluator.with(query));
            let noted = |error: Error| error.note(format!("with {}={value}", self.vary.name));
            let game = turned(game, &self.vary, value).map_err(noted)?;
            let estimate = |pairing: Pairing| match self.metric {
                Metric::Worth => evaluator.worth(&game, pairing).map(|worth| Estimate::of_worth(&worth).as_point()),
                metric => {
                    evaluator.trial(&game, pairing, PairingOverride::default()).map(|outcome| metric.of(&outcome))
                }
            };
            let goal = match self.goal {
                Goal::Value(value) => Estimate::with_error(value, 0.0, self.metric.is_share()),
                Goal::Row { .. } => estimate(self.rival(pairing).unwrap_or(pairing)).map_err(noted)?,
            };
            Ok([estimate(pairing).map_err(noted)?, goal])
        };
        let start = estimates(0, evaluator.query)?;
        let sign = if start[0].value >= start[1].value { 1.0 } else { -1.0 };
        let last = self.vary.values.len() - 1;
        let search = |from: usize, sign: f64, points: usize| {
            let search = CrossingSearch {
                steps: 0..=(last - from) as i64,
                stride: Some((last - from).div_ceil(points).max(1) as i64),
                full_query: &|_| evaluator.query,
                read: &|step, look| {
                    let [estimate, goal] = estimates(from as i64 + step, look)?;
                    let [low, high] = estimate.gap(&goal, Confidence::ninety_five());
                    Ok(Reading::within(sign * (estimate.value - goal.value), high - low))
                },
            };
            let shifted = |crossing: Crossing| {
                if let Crossing::At(step, share) = crossing {
                    Crossing::At(from as i64 + step, share)
                } else {
                    crossing
                }
            };
            search.crossings().map(|crossings| crossings.map(shifted))
        };
        let knob = |step: usize| self.vary.values[step].amount().map_or(0.0, Fraction::to_f64);
        let value = |crossing: Crossing, beyond: f64| match crossing {
            Crossing::BelowAll => knob(0),
            Crossing::At(step, share) => knob(step as usize) * (1.0 - share) + knob(step as usize + 1) * share,
            Crossing::AboveAll => beyond,
        };
        let [found, low, high] = search(0, sign, POINTS)?;
        let at = value(found, knob(last));
        let interval = [value(low, knob(last)).min(at), value(high, f64::INFINITY).max(at)];
        let kind = if found == Crossing::AboveAll { WorthKind::PastTheLimit } else { WorthKind::Found };
        let returns = match found {
            // Values past the answer may be more than the rules allow, which does not spoil the answer.
            Crossing::At(step, _) => search(step as usize + 1, -sign, POINTS_AFTER).ok(),
            _ => None,
        };
        let returns_at = returns
            .filter(|all| all.iter().all(|crossing| matches!(crossing, Crossing::At(..))))
            .map(|[back, ..]| value(back, at));
        Ok(Reached { pairing, at: Worth { value: at, interval, error: 0.0, kind }, start, returns_at })
    }
}

fn turned(game: &Game, vary: &Vary, value: &Value) -> Result<Arc<Game>> {
    variant(game, |scenario| vary.knobs.iter().try_for_each(|knob| scenario.turn(knob, value)))
}

/// A number, or a row of side `b`, or failing that of side `a`. A numbered row is written `size 3`.
fn goal(value: &str, game: &Game) -> Result<Goal> {
    if let Some(number) = Fraction::parse(value) {
        return Ok(Goal::Value(number.to_f64()));
    }
    let (rosters, is_named) =
        (game.scenario.rosters(), |row: &Arc<Row>| row.label().to_lowercase() == value.to_lowercase());
    let found = [1, 0].into_iter().find_map(|side| {
        Some(Goal::Row {
            side,
            at: game.rows_in_play()[side].iter().copied().find(|&at| is_named(&rosters[side][at]))?,
        })
    });
    found.ok_or_else(|| {
        Error::new(format!("`{value}` is neither a number nor a row that is fought"))
            .hint(suggest(value, rosters[1].iter().map(|row| row.label())))
    })
}

/// In rising order, and only as far as the scenario holds. A whole number with no range is tried from 1 up.
fn values(argument: &str, game: &Game) -> Result<Vary> {
    let mut vary = Vary::parse(argument, game)?;
    let has_range = argument.contains('=')
        || matches!(&vary.knobs[..], [Knob::Param(name)] if game.scenario.params[name].range.is_some());
    if let Some(own) = game.scenario.value_of(&vary.knobs[0]).number().filter(|&own| own >= 0 && !has_range) {
        let most = own.saturating_mul(10).clamp(limits::FIGHTERS as i64, limits::SWEEP_POINTS as i64);
        vary.values = (own.min(1)..=most.max(own.min(1))).map(Value::Number).collect();
    }
    if vary.values.len() < 2 || vary.values.iter().any(|value| value.amount().is_none()) {
        let message = format!("`{}` needs at least two values, all of them numbers", vary.name);
        return Err(Error::new(message).hint(format!("write `--vary {}=1..20`", vary.name)));
    }
    vary.values.order_by_key(Value::amount);
    let sound = vary.values.partition_point(|value| turned(game, &vary, value).is_ok());
    vary.values.truncate(sound.max(2));
    Ok(vary)
}
