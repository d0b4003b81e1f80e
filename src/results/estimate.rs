//! A value with its uncertainty.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::engine::Summary;
use crate::eval::{Refinement, Worth};

#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// How many standard errors an interval spans on each side.
    errors: f64,
    /// The chance that the truth lies past one end.
    tail: f64,
}

impl Confidence {
    /// The chance that any of `comparisons` intervals misses is at most `risk` (Bonferroni).
    pub fn overall(risk: f64, comparisons: usize) -> Self {
        let tail = risk / 2.0 / comparisons.max(1) as f64;
        Self { errors: -Normal::standard().inverse_cdf(tail), tail }
    }

    /// How many standard errors an interval spans on each side.
    pub fn errors(self) -> f64 {
        self.errors
    }

    pub fn ninety_five() -> Self {
        static ONCE: std::sync::LazyLock<Confidence> = std::sync::LazyLock::new(|| Confidence::overall(0.05, 1));
        *ONCE
    }

    /// For a verdict: one false alarm in 2,000 runs, however many comparisons it makes.
    pub fn verdict(comparisons: usize) -> Self {
        Self::overall(0.0005, comparisons)
    }

    /// The same, for comparisons that are made again at each look of a refinement.
    pub fn at_every_look(comparisons: usize) -> Self {
        Self::verdict(comparisons * Refinement::LOOKS)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub is_share: bool,
    /// Of one observation.
    variance: f64,
    /// 0 if the value is exact.
    samples: f64,
    /// The least and the most that an observation could be.
    range: [f64; 2],
    /// Whether all that is known is that the value lies in that range.
    pub is_open: bool,
}

impl Estimate {
    pub fn share(value: f64, variance: f64, samples: u64) -> Self {
        Self { value, is_share: true, variance, samples: samples as f64, range: [0.0, 1.0], is_open: false }
    }

    pub fn of(summary: &Summary, is_share: bool) -> Self {
        if summary.share == 0.0 {
            return Self {
                value: 0.0,
                is_share,
                variance: 0.0,
                samples: 0.0,
                range: [f64::NEG_INFINITY, f64::INFINITY],
                is_open: true,
            };
        }
        if is_share {
            return Self::share(summary.mean, summary.variance, summary.counted());
        }
        // A value never seen may still come up, so the range reaches one past those that were.
        let range = [summary.least - 1.0, summary.most + 1.0];
        Self {
            value: summary.mean,
            is_share,
            variance: summary.variance,
            samples: summary.counted() as f64,
            range,
            is_open: false,
        }
    }

    /// A value known only by its standard error.
    pub fn with_error(value: f64, error: f64, is_share: bool) -> Self {
        const MANY: f64 = 1e18;
        Self {
            value,
            is_share,
            variance: error * error * MANY,
            samples: if error > 0.0 { MANY } else { 0.0 },
            range: [value; 2],
            is_open: false,
        }
    }

    pub fn of_worth(worth: &Worth) -> Self {
        let point = Self::with_error(worth.value, worth.error, false);
        if worth.is_found() { point } else { Self { range: worth.interval, is_open: true, ..point } }
    }

    /// An open value as if it lay at the limit that it is known to be past.
    pub fn as_point(self) -> Self {
        Self { is_open: false, ..self }
    }

    /// Of a worth whose fights do not end, or of a measure whose `when` never holds.
    pub fn has_no_value(&self) -> bool {
        self.is_open && self.range[0] <= 0.0 && self.range[1] == f64::INFINITY
    }

    /// The mean of independent values, if there are any.
    pub fn mean(estimates: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::weighted_mean(estimates.into_iter().map(|estimate| (estimate, 1.0)))
    }

    pub fn weighted_mean(estimates: impl IntoIterator<Item = (Self, f64)>) -> Option<Self> {
        let mut estimates = estimates.into_iter().peekable();
        let first = estimates.peek()?.0;
        let mut estimates = estimates.filter(|(estimate, _)| !estimate.has_no_value()).peekable();
        let Some(&(Self { is_share, mut range, .. }, _)) = estimates.peek() else { return Some(first) };
        let (mut weights, mut sum, mut of_sum, mut spread, mut samples) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for (estimate, weight) in estimates {
            weights += weight;
            sum += weight * estimate.value;
            spread += weight * estimate.variance;
            samples += estimate.samples;
            of_sum += if estimate.is_exact() { 0.0 } else { weight * weight * estimate.variance / estimate.samples };
            range = [range[0].min(estimate.range[0]), range[1].max(estimate.range[1])];
        }
        let variance = if samples > 0.0 { of_sum / (weights * weights) * samples } else { spread / weights };
        Some(Self { value: sum / weights, is_share, variance, samples, range, is_open: false })
    }

    /// Whether one observation can differ from another.
    pub fn varies(&self) -> bool {
        self.variance > 0.0
    }

    pub fn is_exact(&self) -> bool {
        self.samples == 0.0
    }

    /// The Agresti–Coull interval, extended to any bounded number.
    ///
    /// It adds z²/2 imagined observations at each end of the range and takes the normal interval
    /// of the whole. It uses the real variance, so draws narrow it, and it never has zero width.
    pub fn bounds(&self, Confidence { errors: z, tail }: Confidence) -> [f64; 2] {
        if self.is_exact() {
            return if self.is_open { self.range } else { [self.value; 2] };
        }
        let (imagined, all) = (z * z / 2.0, self.samples + z * z);
        let offsets = self.range.map(|end| end - self.value);
        let shift = imagined * (offsets[0] + offsets[1]) / all;
        let square = (self.samples * self.variance + imagined * (offsets[0].powi(2) + offsets[1].powi(2))) / all;
        let half = z * ((square - shift * shift) / all).sqrt();
        let bounds = [self.value + (shift - half).min(0.0), self.value + (shift + half).max(0.0)];
        if !self.is_share {
            return bounds;
        }
        // What was seen can happen: by Markov's inequality, a share is seldom many times its chance.
        [bounds[0].max(self.value * tail), bounds[1].min(1.0 - (1.0 - self.value) * tail)]
    }

    pub fn interval(&self) -> [f64; 2] {
        self.bounds(Confidence::ninety_five())
    }

    /// A standard error that stays safe for a verdict, even near 0 or 100%.
    pub fn error(&self) -> f64 {
        let [low, high] = self.as_point().bounds(Confidence { errors: 5.0, tail: 0.0 });
        (self.value - low).max(high - self.value) / 5.0
    }

    /// Bounds on `self - other`, for independent values: each side's margins add in quadrature.
    pub fn gap(&self, other: &Self, confidence: Confidence) -> [f64; 2] {
        let ([low, high], [other_low, other_high]) = (self.bounds(confidence), other.bounds(confidence));
        let gap = self.value - other.value;
        [
            gap - (self.value - low).hypot(other_high - other.value),
            gap + (high - self.value).hypot(other.value - other_low),
        ]
    }

    /// Whether a reader would see the two as one value.
    pub fn ties(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }

    /// The same share, from the other side.
    pub fn opposite(&self) -> Self {
        Self { value: 1.0 - self.value, ..*self }
    }

    /// A share in points, with no sign. It is a flat 0 or 100 only if nothing else can happen.
    pub fn points(&self, decimals: usize) -> String {
        let (points, unit) = (100.0 * self.value, 0.1_f64.powi(decimals as i32));
        match points {
            0.0 | 100.0 if self.is_exact() && self.variance == 0.0 => format!("{points}"),
            _ if points < unit / 1.999 => format!("<{unit:.decimals$}"),
            _ if points > 100.0 - unit / 1.999 => format!(">{:.decimals$}", 100.0 - unit),
            _ => format!("{points:.decimals$}"),
        }
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.range {
            [0.0, _] if self.has_no_value() => return f.write_str("no worth"),
            _ if self.has_no_value() => return f.write_str("no value"),
            [0.0, _] if self.is_open => return write!(f, "less than 1/{:.0}", 1.0 / self.value),
            _ if self.is_open => return write!(f, "more than {}", self.as_point()),
            _ => {}
        }
        if self.is_share {
            return write!(f, "{}%", self.points(1));
        }
        let digits = format!("{:.2}", self.value);
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        match digits {
            "0" | "-0" if self.value.abs() > 1e-12 => f.write_str(if self.value > 0.0 { "<0.01" } else { ">-0.01" }),
            "-0" => f.write_str("0"),
            _ => f.write_str(digits),
        }
    }
}
