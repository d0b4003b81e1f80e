//! What each routine does, keyed only by the state that it reads and built when first met.

use std::sync::Arc;

use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

use super::enumerate::{Enumerator, Halt, Worlds};
use super::unsolved::Unsolved;
use crate::dice::{Budget, OverBudget, Values, Weighted};
use crate::program::liveness::{Live, LiveStep, Walk};
use crate::program::{Fault, Program, Question, RoutineId, RuleSet, Slot};

/// How a routine depends on the state and acts on it.
pub struct Footprint<'p> {
    steps: Vec<LiveStep<'p>>,
    entry: Live,
    /// The slots on which its outcome depends.
    pub key: Live,
    /// The slots of an outcome's row.
    pub written: Live,
    /// Those of them that it only adds to. The row holds the change, so one table serves any value.
    pub added: Live,
}

impl Footprint<'_> {
    pub fn key_of(&self, slots: &[i64]) -> Values {
        self.key.iter().map(|&slot| slots[slot]).collect()
    }

    /// Applies one outcome. `None` is an overflow.
    #[inline]
    pub fn apply(&self, row: &[i64], slots: &mut [i64]) -> Option<()> {
        for (&slot, &value) in self.written.iter().zip(row) {
            slots[slot] = if self.added.contains(&slot) { slots[slot].checked_add(value)? } else { value };
        }
        Some(())
    }
}

/// All that a routine can do from one state.
pub struct Spread {
    /// The chances sum to 1.
    pub rows: Vec<(Values, f64)>,
    pub fired: RuleSet,
    pub cut: f64,
    cumulative: Vec<f64>,
}

impl Spread {
    #[inline]
    pub fn sample(&self, rng: &mut impl Rng) -> &Values {
        if self.rows.len() == 1 {
            return &self.rows[0].0;
        }
        let point: f64 = rng.random();
        &self.rows[self.cumulative[..self.rows.len() - 1].partition_point(|&below| below <= point)].0
    }
}

pub struct Transitions<'p> {
    pub program: &'p Program,
    enumerator: Enumerator,
    footprints: FxHashMap<RoutineId, Arc<Footprint<'p>>>,
    spreads: FxHashMap<(RoutineId, Values), Result<Arc<Spread>, Fault>>,
}

impl<'p> Transitions<'p> {
    pub fn new(program: &'p Program, budget: Budget) -> Self {
        Self {
            program,
            enumerator: Enumerator::new(program.slots, budget),
            footprints: FxHashMap::default(),
            spreads: FxHashMap::default(),
        }
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.enumerator.budget
    }

    pub fn held(&self, dice: &[i64]) -> Option<i64> {
        self.enumerator.held(dice)
    }

    /// Works out how the routine acts, given what matters after it.
    pub fn prepare(&mut self, id: RoutineId, after: &Live) -> Result<Arc<Footprint<'p>>, Unsolved> {
        let program = self.program;
        let mut walked = |live: &mut Live| -> Result<_, OverBudget> {
            let mut walk = Walk::new(program, self.budget());
            let steps = walk.routine(id, live)?;
            let sets = [walk.read, walk.assigned, walk.changed].map(|mut slots| {
                slots.sort_unstable();
                slots
            });
            Ok((steps, sets))
        };
        let has = |slots: &[Slot], slot: Slot| slots.binary_search(&slot).is_ok();
        let footprint = walked(&mut after.clone()).and_then(|(_, [_, assigned, changed])| {
            // What the routine leaves alone need not be carried through it.
            let written = after.only(|slot| has(&assigned, slot) || has(&changed, slot));
            let mut entry = written.clone();
            let (steps, [read, assigned, _]) = walked(&mut entry)?;
            let added = written.only(|slot| !has(&read, slot) && !has(&assigned, slot));
            let key = entry.only(|slot| !added.has(slot) && (written.has(slot) || has(&read, slot)));
            Ok(Footprint { steps, entry, key, written, added })
        });
        let footprint = Arc::new(footprint.map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))?);
        self.footprints.insert(id, Arc::clone(&footprint));
        Ok(footprint)
    }

    pub fn prepare_question(&mut self, question: &Question) -> Result<Arc<Footprint<'p>>, Unsolved> {
        let mut answer = Live::default();
        answer.insert(question.answer);
        self.prepare(question.routine, &answer)
    }

    /// Each row is one answer to a question about fresh fighters.
    pub fn fresh_answers(&mut self, question: &Question) -> Result<Arc<Spread>, Unsolved> {
        let key = self.prepare_question(question)?.key.iter().map(|_| 0).collect();
        self.spread(question.routine, key)
    }

    pub fn footprint(&self, id: RoutineId) -> &Arc<Footprint<'p>> {
        &self.footprints[&id]
    }

    pub fn spread(&mut self, id: RoutineId, key: Values) -> Result<Arc<Spread>, Unsolved> {
        let key = (id, key);
        if let Some(spread) = self.spreads.get(&key) {
            return Ok(spread.clone()?);
        }
        let spread = match self.enumerate(id, &key.1) {
            Ok(spread) => Ok(Arc::new(spread)),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::OverBudget) => return Err(Unsolved::TooLarge(self.blame())),
        };
        self.spreads.insert(key, spread.clone());
        Ok(spread?)
    }

    fn enumerate(&mut self, id: RoutineId, key: &[i64]) -> Result<Spread, Halt> {
        let (footprint, enumerator) = (&self.footprints[&id], &mut self.enumerator);
        (enumerator.cut, enumerator.steps, enumerator.latest) = (0.0, 0, None);
        let start =
            footprint.entry.iter().map(|slot| footprint.key.binary_search(slot).map_or(0, |at| key[at])).collect();
        let worlds = enumerator.run(
            &footprint.steps,
            Worlds { slots: &footprint.entry, rows: Weighted::certain(start) },
            &footprint.written,
        );
        let fired = std::mem::take(&mut enumerator.fired);
        let worlds = worlds?.rows;
        let total = worlds.total();
        let rows: Vec<(Values, f64)> = worlds.into_iter().map(|(row, chance)| (row, chance / total)).collect();
        enumerator.budget.keep(rows.len() * (8 + footprint.written.len().saturating_sub(4)) + 30)?;
        let mut below = 0.0;
        let cumulative = rows.iter().map(|(_, chance)| {
            below += chance;
            below
        });
        Ok(Spread { cumulative: cumulative.collect(), rows, fired, cut: enumerator.cut })
    }

    fn blame(&self) -> String {
        match self.enumerator.latest.map(|site| &self.program.sites[site.0]) {
            Some((span, holder)) if !holder.is_empty() => {
                format!("the outcomes of `{}` in {holder} ({span:?})", span.text())
            }
            Some((span, _)) => format!("the outcomes of `{}`", span.text()),
            None => "a long loop".to_owned(),
        }
    }
}
