//! `[across]`: each combination of its params' values is a *setting* of the whole study.

use indexmap::IndexMap;

use super::model::{Axis, Param, Scenario};
use super::tree::Item;
use super::value::{Value, as_word};
use crate::diagnostic::{Result, grouped, one_line, suggest};
use crate::limits;
use crate::ordering::Order;

/// The axis of the `maps` comes last, unless `[across]` has its own.
pub(super) fn read(item: Option<&Item>, params: &IndexMap<String, Param>, maps: Option<Axis>) -> Result<Vec<Axis>> {
    let Some(item) = item else { return Ok(Vec::from_iter(maps)) };
    let mut axes: Vec<Axis> =
        item.table()?.iter().map(|(name, values)| axis(name, values, params)).collect::<Result<_>>()?;
    axes.extend(maps.filter(|maps| item.at(&[&maps.param]).is_none()));
    if axes.iter().map(|axis| axis.values.len()).fold(1, usize::saturating_mul) > limits::SETTINGS {
        let message = format!("[across] is past the limit of {} combinations", grouped(limits::SETTINGS as u64));
        return Err(item.key.error(message).hint("give its params fewer values"));
    }
    Ok(axes)
}

fn axis(name: &str, item: &Item, params: &IndexMap<String, Param>) -> Result<Axis> {
    if !params.contains_key(name) {
        let hint = format!("declare it under [params] too; {}", suggest(name, params.keys()));
        return Err(item.key.error(format!("`{name}` is not a param")).hint(hint));
    }
    let mut values: IndexMap<String, Value> = IndexMap::new();
    for written in item.list()? {
        let value = written.value(Value::Formula)?;
        if values.insert(as_word(&value.to_string()), value).is_some() {
            return Err(written.span.error("this value stands twice").hint("remove one"));
        }
    }
    if values.is_empty() {
        return Err(item.span.error(format!("`{name}` has no values")).hint(format!("write `{name} = [1, 5, 10]`")));
    }
    // One fraction makes them all fractions, so that `/` means the same in every setting.
    let values: Vec<Value> = values.into_values().collect();
    let like = values.iter().find(|value| matches!(value, Value::Fraction(_))).unwrap_or(&params[name].value).clone();
    Ok(Axis { param: name.to_owned(), values: values.iter().map(|value| value.in_place_of(&like)).collect() })
}

impl Scenario {
    /// There is always at least one.
    pub fn settings(&self) -> usize {
        self.across.iter().map(|axis| axis.values.len()).product()
    }

    /// For each axis, the place of its value. The last varies fastest.
    pub fn places_in(&self, mut setting: usize) -> Vec<usize> {
        let mut places = vec![0; self.across.len()];
        for (place, axis) in places.iter_mut().zip(&self.across).rev() {
            (*place, setting) = (setting % axis.values.len(), setting / axis.values.len());
        }
        places
    }

    pub fn values_in(&self, setting: usize) -> impl Iterator<Item = (&str, &Value)> {
        self.across.iter().zip(self.places_in(setting)).map(|(axis, at)| (axis.param.as_str(), &axis.values[at]))
    }

    /// The value that a param has in a setting.
    pub fn param_in(&self, setting: usize, name: &str) -> &Value {
        self.values_in(setting).find(|(param, _)| *param == name).map_or(&self.params[name].value, |(_, value)| value)
    }

    /// As text: those of `[across]`, or the param's one value.
    pub fn values_of(&self, param: &str) -> Vec<String> {
        let axis = self.across.iter().find(|axis| axis.param == param);
        axis.map_or(std::slice::from_ref(&self.params[param].value), |axis| &axis.values)
            .iter()
            .map(Value::to_string)
            .collect()
    }

    /// "level=5, weapon=axe", or nothing.
    pub fn setting_name(&self, setting: usize) -> String {
        self.values_in(setting).map(|(param, value)| format!("{param}={value}")).collect::<Vec<_>>().join(", ")
    }

    /// "level=5 | weapon=axe". It does not depend on the order of the params, so baselines and findings are keyed by it.
    pub fn setting_label(&self, setting: usize) -> String {
        let mut values: Vec<String> =
            self.values_in(setting).map(|(param, value)| one_line(&format!("{param}={value}"))).collect();
        values.order();
        values.join(" | ")
    }

    /// Adds the setting in brackets, if there are settings.
    pub fn in_setting(&self, name: String, setting: usize) -> String {
        if self.across.is_empty() { name } else { format!("{name} ({})", self.setting_name(setting)) }
    }

    pub fn is_across(&self, param: &str) -> bool {
        self.across.iter().any(|axis| axis.param == param)
    }
}
