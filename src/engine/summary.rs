//! The distribution of a number, in brief.

use crate::ordering::Order;
use crate::program::Unit;

#[derive(Clone, Debug)]
pub struct Summary {
    pub mean: f64,
    pub variance: f64,
    pub least: f64,
    pub most: f64,
    /// 0 if it is exact.
    pub samples: u64,
    /// The share of the fights that it is about, which is 1 unless it is a measure with a `when`.
    pub share: f64,
    pub histogram: Option<Box<Histogram>>,
}

impl Summary {
    /// From answers with their weights, in any order.
    pub fn new(answers: impl Iterator<Item = (i64, f64)>, unit: Unit, samples: u64, detail: bool) -> Self {
        let mut values: Vec<(f64, f64)> =
            answers.filter(|(_, weight)| *weight > 0.0).map(|(answer, weight)| (unit.read(answer), weight)).collect();
        let all: f64 = values.iter().map(|(_, weight)| weight).sum();
        let left_out = values.extract_if(.., |(value, _)| value.is_nan()).count();
        values.order_by(|one, other| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let total: f64 = values.iter().map(|(_, weight)| weight).sum();
        let (least, most) = (values.first().map_or(0.0, |first| first.0), values.last().map_or(0.0, |last| last.0));
        let average = |of: &dyn Fn(f64) -> f64| {
            values.iter().map(|&(value, weight)| of(value) * weight).sum::<f64>() / total.max(f64::MIN_POSITIVE)
        };
        let mean = if least == most { least } else { average(&|value| value) };
        let variance = average(&|value| (value - mean).powi(2));
        Self {
            mean,
            variance,
            least,
            most,
            samples,
            share: if left_out == 0 { 1.0 } else { total / all },
            histogram: (detail && !values.is_empty()).then(|| Box::new(Histogram::new(&values, total, unit))),
        }
    }

    /// How many of the samples it is about.
    pub fn counted(&self) -> u64 {
        (self.samples as f64 * self.share).round() as u64
    }

    /// Adds an earlier, independent sample, by the pairwise update of Chan, Golub and LeVeque. Histograms are not merged.
    pub fn extend(&mut self, earlier: &Self) {
        if self.samples == 0 {
            return;
        }
        let (own, more) = (self.counted(), earlier.counted());
        self.samples += earlier.samples;
        self.share = (own + more) as f64 / self.samples as f64;
        if own == 0 {
            (self.least, self.most) = (earlier.least, earlier.most);
        }
        if more == 0 {
            return;
        }
        let (weight, gap) = (more as f64 / (own + more) as f64, earlier.mean - self.mean);
        self.variance += weight * (earlier.variance - self.variance + (1.0 - weight) * gap * gap);
        self.mean += weight * gap;
        (self.least, self.most) = (self.least.min(earlier.least), self.most.max(earlier.most));
    }
}

/// Bars of equal width. The thinnest tails are left out, so that the bulk can be seen.
#[derive(Clone, Debug)]
pub struct Histogram {
    /// The least and the most that the bars hold.
    pub ends: [f64; 2],
    pub shares: Vec<f32>,
    /// The whole distribution, in order.
    pub chances: Vec<Chance>,
}

/// Of a value, or of all from `value` to `up_to`.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub value: f64,
    pub up_to: f64,
    pub chance: f64,
}

impl Histogram {
    const MOST_BARS: f64 = 24.0;
    const TAIL: f64 = 0.001;

    fn new(values: &[(f64, f64)], total: f64, unit: Unit) -> Self {
        let past_tail = |values: &mut dyn Iterator<Item = &(f64, f64)>| {
            let mut passed = 0.0;
            let mut values = values.skip_while(|(_, weight)| {
                passed += weight;
                passed < Self::TAIL * total
            });
            values.next().map_or(0.0, |(value, _)| *value)
        };
        let (start, end) = match unit {
            Unit::Place => (0.0, values.last().map_or(0.0, |last| last.0)),
            _ => (past_tail(&mut values.iter()), past_tail(&mut values.iter().rev())),
        };
        let width = match unit {
            Unit::Place => 1.0,
            Unit::Fraction if end > start => (end - start) / (Self::MOST_BARS - 1.0),
            _ => ((end - start) / Self::MOST_BARS).floor() + 1.0,
        };
        // Fractions lie on the edges of bars, where rounding must not move them.
        let bar = |value: f64| ((value - start) / width + 1e-9) as usize;
        let mut shares = vec![0.0; bar(end) + 1];
        for &(value, weight) in values.iter().filter(|(value, _)| *value >= start) {
            if let Some(share) = shares.get_mut(bar(value)) {
                *share += (weight / total) as f32;
            }
        }
        let last = if unit == Unit::Fraction { end } else { start + width * shares.len() as f64 - 1.0 };
        let chances = values.chunk_by(|one, other| one.0 == other.0).map(|same| Chance {
            value: same[0].0,
            up_to: same[0].0,
            chance: same.iter().map(|(_, weight)| weight).sum::<f64>() / total,
        });
        Self { ends: [start, last], shares, chances: chances.collect() }
    }

    /// Gathers neighbouring values until there are no more than `most` chances.
    pub fn coarsen(&mut self, most: usize) {
        let gathered = self.chances.chunks(self.chances.len().div_ceil(most).max(1)).map(|near| Chance {
            value: near[0].value,
            up_to: near[near.len() - 1].up_to,
            chance: near.iter().map(|each| each.chance).sum(),
        });
        self.chances = gathered.collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values 2, 4, 4, 4, 5, 5, 7, 9 have a mean of 5 and a variance of 4.
    #[test]
    fn two_samples_merge_into_the_summary_of_both() {
        let of = |values: &[i64]| {
            Summary::new(values.iter().map(|&value| (value, 1.0)), Unit::Whole, values.len() as u64, false)
        };
        let mut merged = of(&[4, 5, 5, 7, 9]);
        merged.extend(&of(&[2, 4, 4]));
        assert!((merged.mean - 5.0).abs() < 1e-12 && (merged.variance - 4.0).abs() < 1e-12, "{merged:?}");
        assert_eq!((merged.least, merged.most, merged.samples), (2.0, 9.0, 8));
    }
}
