//! Measures of the finished duel, from where in the chain it ended.

use std::sync::Arc;

use super::{Chain, DuelPhases};
use crate::engine::chunks::Unsolved;
use crate::engine::order::PhaseId;
use crate::engine::phases::Table;
use crate::rules::ROUND;

/// Where a duel ended. What a measure does not need is left at 0, so that like ends merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub node: usize,
    pub distances: [i64; 2],
    pub round: u32,
}

/// Which parts of an [`End`] one measure reads.
#[derive(Clone, Copy)]
pub struct EndReads {
    pub measure: usize,
    pub node: bool,
    pub distances: [bool; 2],
    pub round: bool,
}

impl Chain {
    pub fn needs(&self, prepared: &DuelPhases<'_>) -> Vec<EndReads> {
        let needs = prepared.end_measures().into_iter().map(|measure| {
            let key = &prepared.phases.phase(PhaseId::Measure(measure)).expect("a prepared measure").key;
            let distances = self.meters.map(|meter| meter.is_some_and(|meter| key.has(meter.slot)));
            let round = key.has(ROUND);
            EndReads {
                measure,
                node: key.len() > distances.iter().chain([&round]).filter(|needed| **needed).count(),
                distances,
                round,
            }
        });
        needs.collect()
    }

    /// The measure's answers at this end. `slots` is room to work in.
    pub fn answers(
        &self,
        prepared: &mut DuelPhases<'_>,
        measure: usize,
        end: End,
        slots: &mut [i64],
    ) -> Result<Arc<Table>, Unsolved> {
        self.load(end.node, slots);
        for (meter, distance) in self.meters.iter().zip(end.distances) {
            meter.iter().for_each(|meter| slots[meter.slot] = meter.value(distance));
        }
        slots[ROUND] = end.round.into();
        let id = PhaseId::Measure(measure);
        let key = prepared.phases.phase(id).expect("a prepared measure").key_of(slots);
        prepared.phases.table(id, key)
    }
}
