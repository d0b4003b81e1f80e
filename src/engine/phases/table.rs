//! Tables of what each phase does, keyed only by the state that it reads and built when first met.

use std::sync::Arc;

use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

use super::enumerate::{Enumerator, Halt, Worlds};
use super::liveness::{Live, Step, Walk};
use crate::dice::{Budget, OverBudget, Values, Weighted};
use crate::engine::chunks::Unsolved;
use crate::engine::order::PhaseId;
use crate::engine::outcome::RuleSet;
use crate::rules::{Program, Slot};

/// How a phase depends on the state and acts on it.
pub struct Phase<'p> {
    steps: Vec<Step<'p>>,
    entry: Live,
    /// The slots on which its outcome depends.
    pub key: Live,
    /// The slots of an outcome's row.
    pub written: Live,
    /// Those of them that it only adds to. The row holds the change, so one table serves any value.
    pub added: Live,
}

impl Phase<'_> {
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

pub struct Table {
    /// The chances sum to 1.
    pub rows: Vec<(Values, f64)>,
    pub fired: RuleSet,
    pub cut: f64,
    cumulative: Vec<f64>,
}

impl Table {
    #[inline]
    pub fn sample(&self, rng: &mut impl Rng) -> &Values {
        if self.rows.len() == 1 {
            return &self.rows[0].0;
        }
        let point: f64 = rng.random();
        &self.rows[self.cumulative[..self.rows.len() - 1].partition_point(|&below| below <= point)].0
    }
}

pub struct Phases<'p> {
    pub program: &'p Program,
    enumerator: Enumerator,
    phases: FxHashMap<PhaseId, Arc<Phase<'p>>>,
    tables: FxHashMap<(PhaseId, Values), Result<Arc<Table>, crate::rules::Fault>>,
}

impl<'p> Phases<'p> {
    pub fn new(program: &'p Program, budget: Budget) -> Self {
        Self {
            program,
            enumerator: Enumerator::new(program.slots, budget),
            phases: FxHashMap::default(),
            tables: FxHashMap::default(),
        }
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.enumerator.budget
    }

    /// Works out how the phase acts, given what matters after it.
    pub fn prepare(&mut self, id: PhaseId, after: &Live) -> Result<Arc<Phase<'p>>, Unsolved> {
        let program = self.program;
        let mut walked = |live: &mut Live| -> Result<_, OverBudget> {
            let mut walk = Walk::new(program, self.budget());
            let steps = walk.phase(id.statements(program), live)?;
            let sets = [walk.read, walk.assigned, walk.changed].map(|mut slots| {
                slots.sort_unstable();
                slots
            });
            Ok((steps, sets))
        };
        let has = |slots: &[Slot], slot: Slot| slots.binary_search(&slot).is_ok();
        let phase = walked(&mut after.clone()).and_then(|(_, [_, assigned, changed])| {
            // What the phase leaves alone need not be carried through it.
            let written = after.only(|slot| has(&assigned, slot) || has(&changed, slot));
            let mut entry = written.clone();
            let (steps, [read, assigned, _]) = walked(&mut entry)?;
            let added = written.only(|slot| !has(&read, slot) && !has(&assigned, slot));
            let key = entry.only(|slot| !added.has(slot) && (written.has(slot) || has(&read, slot)));
            Ok(Phase { steps, entry, key, written, added })
        });
        let phase = Arc::new(phase.map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))?);
        self.phases.insert(id, Arc::clone(&phase));
        Ok(phase)
    }

    pub fn prepare_measure(&mut self, measure: usize) -> Result<Arc<Phase<'p>>, Unsolved> {
        let mut answer = Live::default();
        answer.insert(self.program.measures[measure].answer);
        self.prepare(PhaseId::Measure(measure), &answer)
    }

    /// The table of a measure of fresh fighters. Each row is one answer.
    pub fn fresh_measure(&mut self, measure: usize) -> Result<Arc<Table>, Unsolved> {
        let key = self.prepare_measure(measure)?.key.iter().map(|_| 0).collect();
        self.table(PhaseId::Measure(measure), key)
    }

    pub fn phase(&self, id: PhaseId) -> Option<&Arc<Phase<'p>>> {
        self.phases.get(&id)
    }

    pub fn table(&mut self, id: PhaseId, key: Values) -> Result<Arc<Table>, Unsolved> {
        let key = (id, key);
        if let Some(table) = self.tables.get(&key) {
            return Ok(table.clone()?);
        }
        let table = match self.enumerate(id, &key.1) {
            Ok(table) => Ok(Arc::new(table)),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::OverBudget) => return Err(Unsolved::TooLarge(self.blame())),
        };
        self.tables.insert(key, table.clone());
        Ok(table?)
    }

    fn enumerate(&mut self, id: PhaseId, key: &[i64]) -> Result<Table, Halt> {
        let (phase, enumerator) = (&self.phases[&id], &mut self.enumerator);
        (enumerator.cut, enumerator.steps, enumerator.latest) = (0.0, 0, None);
        let start = phase.entry.iter().map(|slot| phase.key.binary_search(slot).map_or(0, |at| key[at])).collect();
        let worlds = enumerator.run(
            &phase.steps,
            Worlds { slots: &phase.entry, rows: Weighted::certain(start) },
            &phase.written,
        );
        let fired = std::mem::take(&mut enumerator.fired);
        let worlds = worlds?.rows;
        let total = worlds.total();
        let rows: Vec<(Values, f64)> = worlds.into_iter().map(|(row, chance)| (row, chance / total)).collect();
        enumerator.budget.keep(rows.len() * (8 + phase.written.len().saturating_sub(4)) + 30)?;
        let mut below = 0.0;
        let cumulative = rows.iter().map(|(_, chance)| {
            below += chance;
            below
        });
        Ok(Table { cumulative: cumulative.collect(), rows, fired, cut: enumerator.cut })
    }

    fn blame(&self) -> String {
        match self.enumerator.latest.map(|site| &self.program.sites[site.0]) {
            Some((span, holder)) if !holder.is_empty() => {
                format!("the outcomes of `{}` in {holder} ({span:?})", span.text())
            }
            Some((span, _)) => format!("the outcomes of `{}`", span.text()),
            None => "a long `repeat`".to_owned(),
        }
    }
}
