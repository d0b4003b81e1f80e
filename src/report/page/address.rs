//! Names as they stand in a link.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::scenario::{Pairing, Scenario};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn of_name(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

/// "Small-vs-Large", or "Small-vs-Large,level=5". It is what its row gives, and then its column, and then its setting.
pub fn of_pairing(scenario: &Scenario, pairing: Pairing) -> String {
    let [a, b] = scenario.pairing(pairing).map(|row| of_row(&row.name));
    format!("{a}-vs-{b}{}", of_setting(scenario, pairing.setting))
}

/// No name can then be taken for the word between two.
pub fn of_row(name: &str) -> String {
    of_name(name).replace("-vs", "-v%73").replace("vs-", "v%73-")
}

pub fn of_setting(scenario: &Scenario, setting: usize) -> String {
    scenario
        .values_in(setting)
        .map(|(param, value)| format!(",{}={}", of_name(param), of_name(&value.to_string())))
        .collect()
}
