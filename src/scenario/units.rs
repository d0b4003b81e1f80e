//! Numbers and rolls that are followed by words, such as `30 ft.` and `1d12+2 phy`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::value::{Commas, Value};
use crate::diagnostic::Text;

const ROLL: &str = r"[0-9]*d[0-9]+( *[+-] *([0-9]*d)?[0-9]+)*";

static WITH_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    let unit = r#"( *\([^()]*\))?(( +\(?[a-zà-ÿ]+[.,)]?){1,3}|(ft|cm|m|kg|lbs?|pts?)\.?|['"’”″′])?"#;
    Regex::new(&format!(r"(?i)^(?<amount>{ROLL}|[+−-]?[0-9][0-9.,/]*){unit}$")).expect("a valid pattern")
});

/// With one of these after it, the number is not the cell's value.
const NO_UNITS: [&str; 17] = [
    "and", "or", "plus", "minus", "times", "x", "per", "each", "to", "if", "half", "k", "hundred", "thousand",
    "million", "d", "dice",
];

impl Value {
    /// The number or the roll that a cell starts with, if the rest is only a unit or a remark.
    pub fn without_unit(text: &Text) -> Option<Self> {
        let written = text.value.trim();
        let amount = WITH_UNIT.captures(written)?.name("amount")?;
        let rest = written[amount.end()..].to_lowercase();
        let mut words = rest.rsplit(')').next().unwrap_or_default().split(|letter: char| !letter.is_alphabetic());
        let amount = Text::new(amount.as_str(), &text.span);
        (!words.any(|word| NO_UNITS.contains(&word))).then(|| Self::from_sheet(amount, Commas::MayBeDecimal))
    }

    /// Whether it is a number or a plain roll, with or without a unit.
    pub fn is_number_or_roll(&self) -> bool {
        match self {
            Self::Formula(text) => {
                Self::without_unit(text).is_some_and(|bare| bare.amount().is_some() || bare.is_roll())
            }
            other => other.amount().is_some(),
        }
    }

    pub fn is_roll(&self) -> bool {
        static STARTS_AS_ROLL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!("(?i)^{ROLL}")).expect("a valid pattern"));
        matches!(self, Self::Formula(text) if STARTS_AS_ROLL.is_match(text.value.trim()))
    }
}
