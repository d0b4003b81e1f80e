//! Exact fractions, as scenarios and scripts write them.

use std::cmp::Ordering;
use std::fmt;

/// In lowest terms, with a bottom above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub top: i64,
    pub bottom: i64,
}

/// Never 0, so that it can always be divided by.
pub fn gcd(one: i64, other: i64) -> i64 {
    let (mut one, mut other) = (one.unsigned_abs(), other.unsigned_abs());
    while other != 0 {
        (one, other) = (other, one % other);
    }
    i64::try_from(one).unwrap_or(1).max(1)
}

impl From<i64> for Fraction {
    fn from(top: i64) -> Self {
        Self { top, bottom: 1 }
    }
}

impl Fraction {
    /// `None`, here and below, if it divides by zero or does not fit.
    pub fn new(top: i64, bottom: i64) -> Option<Self> {
        let divisor = gcd(top, bottom) * bottom.signum();
        Some(Self { top: top.checked_div(divisor)?, bottom: bottom.checked_div(divisor)? })
    }

    /// Reads `3`, `-1.5`, `.25`, `2.5e-3` or `35%`.
    pub fn parse(text: &str) -> Option<Self> {
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |number| (number.trim_end(), -2));
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let decimals = Some(decimals).filter(|decimals| decimals.bytes().all(|c| c.is_ascii_digit()))?;
        let top: i64 = format!("{whole}{decimals}").parse().ok()?;
        let power = exponent.parse::<i32>().ok()?.checked_add(shift - decimals.len().min(99) as i32)?;
        let scale = 10_i64.checked_pow(power.unsigned_abs())?;
        if power < 0 { Self::new(top, scale) } else { top.checked_mul(scale).map(Self::from) }
    }

    pub fn whole(self) -> Option<i64> {
        (self.bottom == 1).then_some(self.top)
    }

    pub fn to_f64(self) -> f64 {
        self.top as f64 / self.bottom as f64
    }

    /// `self + times * step`.
    pub fn plus(self, times: i64, step: Self) -> Option<Self> {
        let bottom = (self.bottom / gcd(self.bottom, step.bottom)).checked_mul(step.bottom)?;
        let [own, step] = [self, step].map(|part| i128::from(part.top) * i128::from(bottom / part.bottom));
        Self::new(step.checked_mul(times.into())?.checked_add(own)?.try_into().ok()?, bottom)
    }

    /// The longest step, of 1 or less, that leads from 0 to each of them.
    pub fn grain(all: impl IntoIterator<Item = Self>) -> Self {
        let bottom =
            all.into_iter().fold(1, |bottom, one| (bottom / gcd(bottom, one.bottom)).saturating_mul(one.bottom));
        Self { top: 1, bottom }
    }

    /// How many whole steps lie between the two.
    pub fn steps_to(self, other: Self, step: Self) -> u64 {
        let apart = (i128::from(other.top) * i128::from(self.bottom) - i128::from(self.top) * i128::from(other.bottom))
            .unsigned_abs();
        let each = [self.bottom, other.bottom, step.top]
            .map(|part| u128::from(part.unsigned_abs()))
            .into_iter()
            .fold(1, u128::saturating_mul);
        (apart.saturating_mul(step.bottom as u128) / each.max(1)).try_into().unwrap_or(u64::MAX)
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        (i128::from(self.top) * i128::from(other.bottom)).cmp(&(i128::from(other.top) * i128::from(self.bottom)))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As a decimal if one is exact, and otherwise as `1/3`.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = self.to_f64().to_string();
        match self.whole() {
            Some(whole) => write!(f, "{whole}"),
            None if Self::parse(&decimal) == Some(*self) => f.write_str(&decimal),
            None => write!(f, "{}/{}", self.top, self.bottom),
        }
    }
}
