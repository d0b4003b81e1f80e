//! What each routine does, keyed only by the state that it reads and built when first met.

use std::sync::Arc;

use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

use super::enumerate::{EnumerationError, Enumerator, Worlds};
use super::unsolved::Unsolved;
use crate::dice::{Budget, OverBudget, Values, Weighted};
use crate::program::liveness::{Dependence, Live, LiveStep, Walk, pending, with_segments};
use crate::program::{Program, Question, RoutineId, RuleSet, Slot};

/// How a routine depends on the state and acts on it.
pub struct Footprint<'p> {
    steps: Vec<LiveStep<'p>>,
    entry: Live,
    pending: Live,
    dependence: Dependence<'p>,

    /// The slots of an outcome's row.
    pub written: Live,
    /// Those of them that it only adds to. The row holds the change, so one table serves many values.
    pub added: Live,
}

impl Footprint<'_> {
    /// The slots on which its outcome depends.
    pub fn key(&self) -> &Live {
        &self.dependence.key
    }

    pub fn key_of(&self, slots: &[i64]) -> Values {
        self.key().iter().map(|&slot| slots[slot]).collect()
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
    /// By routine.
    footprints: Vec<Option<Arc<Footprint<'p>>>>,
    /// By the likeness of the state.
    spreads: FxHashMap<(RoutineId, Values), Arc<Spread>>,
    segments: usize,
}

impl<'p> Transitions<'p> {
    pub fn new(program: &'p Program, budget: Budget) -> Self {
        Self {
            program,
            enumerator: Enumerator::new(program.slots, budget),
            footprints: vec![None; program.routines.len()],
            spreads: FxHashMap::default(),
            segments: 0,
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
        let footprint =
            self.find_footprint(id, after).map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))?;
        let footprint = Arc::new(footprint);
        self.footprints[id.0] = Some(Arc::clone(&footprint));
        Ok(footprint)
    }

    fn find_footprint(&mut self, id: RoutineId, after: &Live) -> Result<Footprint<'p>, OverBudget> {
        let (mut entry, none) = (after.clone(), Live::default());
        let steps = Walk::new(self.program, self.budget()).routine(id, &mut entry)?;
        // What the routine leaves alone need not be carried through it.
        let touched = Dependence::of(&steps, &none, &none).written;
        let written = after.only(|slot| touched.has(slot));
        entry.clone_from(&written);
        let steps = Walk::new(self.program, self.budget()).routine(id, &mut entry)?;
        let pending = pending(&steps, &entry.iter().chain(&*written).copied().collect());
        let dependence = Dependence::of(&steps, &entry, &pending);
        let added = written.only(|slot| dependence.added.has(slot));
        let steps = with_segments(steps, &entry, &pending, &mut self.segments);
        Ok(Footprint { steps, entry, pending, dependence, written, added })
    }

    pub fn prepare_question(&mut self, question: &Question) -> Result<Arc<Footprint<'p>>, Unsolved> {
        let mut answer = Live::default();
        answer.insert(question.answer);
        self.prepare(question.routine, &answer)
    }

    /// Each row is one answer to a question about fresh fighters.
    pub fn fresh_answers(&mut self, question: &Question) -> Result<Arc<Spread>, Unsolved> {
        let key = self.prepare_question(question)?.key().iter().map(|_| 0).collect();
        self.spread(question.routine, key)
    }

    #[inline]
    pub fn footprint(&self, id: RoutineId) -> &Arc<Footprint<'p>> {
        self.footprints[id.0].as_ref().expect("the routine was prepared")
    }

    pub fn spread(&mut self, id: RoutineId, key: Values) -> Result<Arc<Spread>, Unsolved> {
        let footprint = self.footprints[id.0].as_ref().expect("the routine was prepared");
        let likeness = match footprint.dependence.has_views() {
            true => (id, footprint.dependence.likeness(self.enumerator.load(footprint.key(), &key))),
            false => (id, key.clone()),
        };
        if let Some(spread) = self.spreads.get(&likeness) {
            return Ok(Arc::clone(spread));
        }
        let spread = self.enumerate(&Arc::clone(footprint), &key).map_err(|halt| match halt {
            EnumerationError::RuntimeError(error) => Unsolved::RuntimeError(error),
            EnumerationError::OverBudget => Unsolved::TooLarge(self.blame()),
        })?;
        Ok(Arc::clone(self.spreads.entry(likeness).or_insert(Arc::new(spread))))
    }

    fn enumerate(&mut self, footprint: &Footprint<'p>, key: &[i64]) -> Result<Spread, EnumerationError> {
        let enumerator = &mut self.enumerator;
        (enumerator.cut, enumerator.steps, enumerator.latest) = (0.0, 0, None);
        enumerator.pending.clone_from(&footprint.pending);
        let at_start = |slot: &Slot| footprint.key().binary_search(slot).map_or(0, |at| key[at]);
        let start = footprint.entry.iter().map(at_start).collect();
        let worlds = enumerator.run(
            &footprint.steps,
            Worlds { slots: &footprint.entry, rows: Weighted::certain(start) },
            &footprint.written,
        );
        let fired = std::mem::take(&mut enumerator.fired);
        let worlds = worlds?.rows;
        let total = worlds.total();
        let mut rows: Vec<(Values, f64)> = worlds.into_iter().map(|(row, chance)| (row, chance / total)).collect();
        for (at, slot) in footprint.written.iter().enumerate().filter(|(_, slot)| footprint.added.has(**slot)) {
            for (row, _) in &mut rows {
                row[at] = row[at].checked_sub(at_start(slot)).ok_or(OverBudget)?;
            }
        }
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
