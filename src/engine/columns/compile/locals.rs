//! Finding the *locals*: slots that are set in one place, and read only on the way on from there.

use rustc_hash::FxHashMap;

use crate::dice::{Budget, OverBudget};
use crate::program::liveness::{Live, Liveness, Touch, Walk, touches};
use crate::program::{Fight, Program, Slot, Stmt};

/// Locals only save a little time in each duel, so the search may take no more than this.
const DUELS_PER_STEP: u64 = 4;
const FEWEST_STEPS: u64 = 1_000;
const MOST_STEPS: u64 = 200_000;

pub fn locals(program: &Program, fight: &Fight, duels: u64) -> Result<Live, OverBudget> {
    let steps = (duels / DUELS_PER_STEP).min(MOST_STEPS);
    let mut budget = Budget::new(if steps < FEWEST_STEPS { 0 } else { steps });
    let (liveness, mut locals) = (Liveness::new(program, fight, &mut budget)?, Vec::new());
    for routine in fight.routines() {
        let mut writes: FxHashMap<Slot, usize> = FxHashMap::default();
        let mut write = |slot: Slot, times: usize| *writes.entry(slot).or_default() += times;
        // A statement that nothing needs is still played, so these are counted among all of them.
        for body in program.statements(routine) {
            Stmt::each(body, &mut |statement| match statement {
                Stmt::Set(slot, _) => write(*slot, 1),
                Stmt::Roll(roll) => program.rolls[*roll].readings.iter().for_each(|(slot, _)| write(*slot, 1)),
                _ => {}
            });
        }
        let (mut before, after) = (liveness.after[routine.0].clone(), &liveness.after[routine.0]);
        for touch in touches(&Walk::new(program, &mut budget).routine(routine, &mut before)?) {
            if let Touch::Assigns(slot) | Touch::Adds(slot) | Touch::Carries(slot) = touch {
                write(slot, 2);
            }
        }
        locals.extend(
            writes.into_iter().map(|(slot, times)| (slot, times == 1 && !before.has(slot) && !after.has(slot))),
        );
    }
    let others: Live = locals.iter().filter(|(_, is_local)| !is_local).map(|(slot, _)| *slot).collect();
    let is_carried = |slot: Slot| others.has(slot) || liveness.before.iter().any(|live| live.has(slot));
    Ok(locals.iter().map(|(slot, _)| *slot).filter(|&slot| !is_carried(slot)).collect())
}
