//! All the routines of one fight, prepared together.

use super::transitions::Transitions;
use super::unsolved::Unsolved;
use crate::dice::Budget;
use crate::program::liveness::Liveness;
use crate::program::{Fight, Program};

pub struct FightModel<'p> {
    pub program: &'p Program,
    pub fight: &'p Fight,

    pub transitions: Transitions<'p>,
    pub liveness: Liveness,
}

impl<'p> FightModel<'p> {
    pub fn new(program: &'p Program, fight: &'p Fight, budget: Budget) -> Result<Self, Unsolved> {
        let mut transitions = Transitions::new(program, budget);
        let liveness = Liveness::new(program, fight, transitions.budget())
            .map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))?;
        for routine in fight.routines() {
            transitions.prepare(routine, &liveness.after[routine.0])?;
        }
        for (_, question) in program.end_questions() {
            transitions.prepare_question(question)?;
        }
        Ok(Self { program, fight, transitions, liveness })
    }
}
