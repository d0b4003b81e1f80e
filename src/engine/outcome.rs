//! What an engine finds out about one pairing.

use crate::program::{Ending, RuleSet};

/// The engine that did the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EngineUsed {
    Tables,
    Dice,
    Exact,
}

impl EngineUsed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tables => "tables",
            Self::Dice => "dice",
            Self::Exact => "exact",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub duel: Option<DuelOutcome>,
    pub measures: Box<[Summary]>,
    pub fired: RuleSet,
    /// Equal for pairings that fight alike or, with no duel, that measure alike.
    pub fingerprint: u64,
}

/// What an engine learns from a pairing's fights.
pub struct Solution {
    pub duel: DuelOutcome,
    /// The measures of the finished duel, each with its place among all the measures.
    pub measures: Vec<(usize, Summary)>,
    pub fired: RuleSet,
}

#[derive(Clone, Debug)]
pub struct DuelOutcome {
    pub engine: EngineUsed,
    /// By [`Ending`].
    pub shares: [f64; 4],
    /// The shares won and lost by whoever acted first.
    pub first: [f64; 2],
    pub rounds: Summary,
}

impl DuelOutcome {
    /// `endings` are weights, by who acted first and by [`Ending`]; `lengths` by round.
    pub fn new(
        engine: EngineUsed,
        endings: [[f64; 4]; 2],
        lengths: impl Iterator<Item = f64>,
        duels: u64,
        detail: bool,
    ) -> Self {
        let total: f64 = endings.as_flattened().iter().sum();
        let [a_first, b_first] = endings;
        let (win, loss) = (Ending::Win as usize, Ending::Loss as usize);
        Self {
            engine,
            shares: std::array::from_fn(|ending| (a_first[ending] + b_first[ending]) / total),
            first: [(a_first[win] + b_first[loss]) / total, (a_first[loss] + b_first[win]) / total],
            rounds: Summary::new((0..).zip(lengths).collect(), duels, detail),
        }
    }

    /// 0 if the pairing was solved exactly.
    pub fn duels(&self) -> u64 {
        self.rounds.samples
    }

    pub fn share(&self, ending: Ending) -> f64 {
        self.shares[ending as usize]
    }
}

/// The distribution of a whole number, in brief.
#[derive(Clone, Debug)]
pub struct Summary {
    pub mean: f64,
    pub variance: f64,
    pub least: i64,
    pub most: i64,
    /// 0 if it is exact.
    pub samples: u64,
    pub histogram: Option<Box<Histogram>>,
}

impl Summary {
    /// From values with their weights, in any order.
    pub fn new(mut values: Vec<(i64, f64)>, samples: u64, detail: bool) -> Self {
        values.retain(|(_, weight)| *weight > 0.0);
        values.sort_by_key(|(value, _)| *value);
        let total: f64 = values.iter().map(|(_, weight)| weight).sum();
        let (least, most) = (values.first().map_or(0, |first| first.0), values.last().map_or(0, |last| last.0));
        let average = |of: &dyn Fn(f64) -> f64| {
            values.iter().map(|&(value, weight)| of(value as f64) * weight).sum::<f64>() / total
        };
        let mean = if least == most { least as f64 } else { average(&|value| value) };
        let variance = average(&|value| (value - mean).powi(2));
        Self {
            mean,
            variance,
            least,
            most,
            samples,
            histogram: detail.then(|| Box::new(Histogram::new(&values, total))),
        }
    }
}

/// Bars of equal width. The thinnest tails are left out, so that the bulk can be seen.
#[derive(Clone, Debug)]
pub struct Histogram {
    pub start: i64,
    pub width: i128,
    pub shares: Vec<f32>,
}

impl Histogram {
    const MOST_BARS: i128 = 24;
    const TAIL: f64 = 0.001;

    fn new(values: &[(i64, f64)], total: f64) -> Self {
        let past_tail = |values: &mut dyn Iterator<Item = &(i64, f64)>| {
            let mut passed = 0.0;
            let mut values = values.skip_while(|(_, weight)| {
                passed += weight;
                passed < Self::TAIL * total
            });
            values.next().map_or(0, |(value, _)| *value)
        };
        let (start, end) = (past_tail(&mut values.iter()), past_tail(&mut values.iter().rev()));
        let offset = |value: i64| i128::from(value) - i128::from(start);
        let width = offset(end) / Self::MOST_BARS + 1;
        let mut shares = vec![0.0; (offset(end) / width) as usize + 1];
        for &(value, weight) in values.iter().filter(|(value, _)| *value >= start) {
            if let Some(share) = shares.get_mut((offset(value) / width) as usize) {
                *share += (weight / total) as f32;
            }
        }
        Self { start, width, shares }
    }
}
