//! The table of every value that each measure takes.

use super::{Frame, Run, numbers, texts, with_settings};
use crate::engine::Chance;
use crate::scenario::Pairing;

pub const DISTRIBUTIONS: &str = "distributions.csv";

impl Run {
    /// A very large run keeps none.
    pub fn has_distributions(&self) -> bool {
        self.outcomes
            .values()
            .flat_map(|outcome| &outcome.measures)
            .next()
            .is_some_and(|first| first.histogram.is_some())
    }

    /// One part for each measure.
    pub fn distributions(&self) -> impl Iterator<Item = Frame> {
        let scenario = self.scenario();
        scenario.measures.iter().enumerate().map(move |(index, measure)| {
            let kept = self
                .outcomes
                .iter()
                .filter_map(|(&pairing, outcome)| Some((pairing, outcome.measures[index].histogram.as_ref()?)));
            let rows: Vec<(Pairing, &Chance)> =
                kept.flat_map(|(pairing, kept)| kept.chances.iter().map(move |chance| (pairing, chance))).collect();
            let [a, b] = [0, 1].map(|side| {
                texts(["a", "b"][side], rows.iter().map(|(pairing, _)| &scenario.pairing(*pairing)[side].name))
            });
            let columns = vec![
                texts("measure", rows.iter().map(|_| &measure.name.value)),
                a,
                b,
                numbers("value", rows.iter().map(|(_, chance)| chance.value)),
                numbers("up_to", rows.iter().map(|(_, chance)| chance.up_to)),
                numbers("chance", rows.iter().map(|(_, chance)| chance.chance)),
            ];
            Frame(with_settings(columns, scenario, rows.iter().map(|(pairing, _)| (scenario, pairing.setting))))
        })
    }
}
