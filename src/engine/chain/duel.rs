//! All the phases of one duel, prepared together.

use crate::dice::Budget;
use crate::engine::chunks::Unsolved;
use crate::engine::order::{Part, PhaseId};
use crate::engine::phases::{Carried, Phases};
use crate::rules::{DuelProgram, Program};

pub struct DuelPhases<'p> {
    pub duel: &'p DuelProgram,
    pub phases: Phases<'p>,
    pub carried: Carried,
}

impl<'p> DuelPhases<'p> {
    pub fn new(program: &'p Program, duel: &'p DuelProgram, steps: u64) -> Result<Self, Unsolved> {
        let mut phases = Phases::new(program, Budget::new(steps));
        let carried = Carried::new(program, duel, phases.budget())
            .map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))?;
        for id in Part::all(duel).iter().map(|part| part.phase(0)).chain([PhaseId::Start]) {
            phases.prepare(id, carried.after(id))?;
        }
        for measure in end_measures(program) {
            phases.prepare_measure(measure)?;
        }
        Ok(Self { duel, phases, carried })
    }

    pub fn end_measures(&self) -> Vec<usize> {
        end_measures(self.phases.program).collect()
    }
}

fn end_measures(program: &Program) -> impl Iterator<Item = usize> {
    (0..program.measures.len()).filter(|&measure| program.measures[measure].at_end)
}
