//! Solving one duel, and the measures of its end.

use super::grid;
use super::ledger::Ledger;
use super::race::Race;
use crate::dice::{OverBudget, Values, Weighted};
use crate::engine::chain::{Chain, DuelPhases};
use crate::engine::chunks::Unsolved;
use crate::engine::order::Part;
use crate::engine::outcome::{DuelOutcome, EngineUsed, RuleSet, Summary};
use crate::rules::{DuelProgram, Fault, Program};

pub struct Solution {
    pub duel: DuelOutcome,
    /// The measures of the finished duel, each with its place among all the measures.
    pub measures: Vec<(usize, Summary)>,
    pub fired: RuleSet,
}

pub enum Failure {
    Fault(Fault),
    OverBudget,
}

impl From<OverBudget> for Failure {
    fn from(_: OverBudget) -> Self {
        Self::OverBudget
    }
}

impl Failure {
    /// A node's fault counts only here, where a duel is known to play it.
    pub fn at(chain: &Chain, node: usize) -> Result<(), Self> {
        chain.nodes[node].fault.clone().map_or(Ok(()), |fault| Err(Self::Fault(fault)))
    }
}

pub fn solve(program: &Program, duel: &DuelProgram, steps: u64, detail: bool) -> Result<Solution, Unsolved> {
    let mut prepared = DuelPhases::new(program, duel, steps)?;
    let solved = Chain::new(&mut prepared, true, usize::MAX).and_then(|chain| solution(&chain, &mut prepared, detail));
    let Err(Unsolved::TooLarge(_)) = solved else { return solved };
    // Huge numbers that take few values defeat meters, and are easy without them.
    let mut prepared = DuelPhases::new(program, duel, steps / 8)?;
    match Chain::new(&mut prepared, false, usize::MAX).and_then(|chain| solution(&chain, &mut prepared, detail)) {
        Err(Unsolved::TooLarge(_)) => solved,
        second => second,
    }
}

pub fn push(chain: &Chain, prepared: &mut DuelPhases<'_>) -> Result<Ledger, Unsolved> {
    let mut ledger = Ledger::new(chain.needs(prepared));
    let pushed = match Race::of(chain) {
        Some(race) => race.push(chain, prepared.duel, &mut ledger, prepared.phases.budget()),
        None => grid::push(chain, prepared.duel, &mut ledger, prepared.phases.budget()),
    };
    match pushed {
        Ok(()) => Ok(ledger),
        Err(Failure::Fault(fault)) => Err(Unsolved::Fault(fault)),
        Err(Failure::OverBudget) => Err(chain.too_large(prepared.phases.program)),
    }
}

fn solution(chain: &Chain, prepared: &mut DuelPhases<'_>, detail: bool) -> Result<Solution, Unsolved> {
    let ledger = push(chain, prepared)?;
    let program = prepared.phases.program;
    let mut slots = vec![0; program.slots];
    let mut measures = Vec::new();
    for (needs, ends) in &ledger.ends {
        let mut values = Weighted::default();
        for (end, chance) in ends {
            for (answer, share) in &chain.answers(prepared, needs.measure, *end, &mut slots)?.rows {
                values
                    .add(Values::from_elem(answer[0], 1), chance * share, prepared.phases.budget())
                    .map_err(|_| chain.too_large(program))?;
            }
        }
        measures.push((
            needs.measure,
            Summary::new(values.into_iter().map(|(row, chance)| (row[0], chance)).collect(), 0, detail),
        ));
    }
    let duel = DuelOutcome::new(EngineUsed::Exact, ledger.endings, ledger.lengths.iter().copied(), 0, detail);
    let fired = chain.fired(duel.rounds.most as u32 * Part::all(prepared.duel).len() as u32);
    Ok(Solution { duel, measures, fired })
}
