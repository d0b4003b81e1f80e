//! Handing out columns, and the operations that everything else is made of.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fold::Folder;
use super::optimise::{self, SCRATCH};
use super::temporaries::Temporaries;
use crate::engine::columns::code::{Col, Logic, Op};
use crate::program::{Arithmetic, Program, Site, Slot};

/// Asking whether a mask is empty is not worth it for less work than this.
const WORTH_SKIPPING: usize = 24;

pub struct Builder<'p> {
    pub program: &'p Program,
    pub temporaries: Temporaries,
    /// For each temporary that has been written in this routine: the column that holds it now.
    pub renamed: IndexMap<Col, Col, FxBuildHasher>,
    pub ops: Vec<Op<'p>>,
    pub folder: Folder,
    pub columns: usize,
    pub constants: IndexMap<i64, Col, FxBuildHasher>,
    numbers: FxHashMap<Col, i64>,
    pub next_scratch: Col,
    /// The columns that all stages share for their scratch values.
    pool: Vec<Col>,
    /// In a loop that is written out: the slot that names its fighter, and who that is in this pass.
    pub known: Vec<(Slot, usize)>,
    /// How many times over this point is being written out.
    pub copies: usize,
    /// The masks that enclose this point, outermost first.
    pub masks: Vec<Col>,
    /// The places, among those masks, of the run that `stop` leaves and of the loop that `break` does.
    pub run: usize,
    pub innermost_loop: usize,
}

impl<'p> Builder<'p> {
    pub fn new(program: &'p Program, temporaries: Temporaries, folder: Folder) -> Self {
        Self {
            program,
            temporaries,
            renamed: IndexMap::default(),
            ops: Vec::new(),
            folder,
            columns: program.slots,
            constants: IndexMap::default(),
            numbers: FxHashMap::default(),
            next_scratch: SCRATCH,
            pool: Vec::new(),
            known: Vec::new(),
            copies: 1,
            masks: Vec::new(),
            run: 0,
            innermost_loop: 0,
        }
    }

    /// The first of so many columns that are never handed out again.
    pub fn lasting(&mut self, count: usize) -> Col {
        self.columns += count;
        self.columns - count
    }

    pub fn constant(&mut self, number: i64) -> Col {
        if let Some(&column) = self.constants.get(&number) {
            return column;
        }
        let column = self.lasting(1);
        self.constants.insert(number, column);
        self.numbers.insert(column, number);
        column
    }

    pub fn number(&self, column: Col) -> Option<i64> {
        self.numbers.get(&column).copied()
    }

    /// Whether it is known now that no lane is in the mask.
    pub fn is_empty(&self, mask: Col) -> bool {
        self.number(mask) == Some(0)
    }

    /// A value that lasts no longer than its stage.
    pub fn scratch(&mut self) -> Col {
        self.next_scratch += 1;
        self.next_scratch - 1
    }

    pub fn nested(&mut self, build: impl FnOnce(&mut Self)) {
        stacker::maybe_grow(64 << 10, 1 << 20, || build(self));
    }

    /// Ends a stage.
    pub fn take_ops(&mut self) -> Vec<Op<'p>> {
        let mut ops = std::mem::take(&mut self.ops);
        optimise::reuse_results(&mut ops);
        self.folder.fold(&mut ops, &self.numbers);
        optimise::finish(ops, &mut self.pool, || {
            self.columns += 1;
            self.columns - 1
        })
    }

    /// Operations that change nothing outside the mask, and so need not run if it is empty.
    pub fn unless_empty(&mut self, mask: Col, build: impl FnOnce(&mut Self)) {
        if self.is_empty(mask) {
            return;
        }
        let start = self.ops.len();
        self.nested(build);
        if self.ops[start..].iter().take(WORTH_SKIPPING).map(Op::cost).sum::<usize>() >= WORTH_SKIPPING {
            self.ops.insert(start, Op::Skip { over: 0, mask });
            self.ops.push(Op::End);
        }
    }

    /// Adds an operation that fills a scratch column.
    pub fn fresh(&mut self, op: impl FnOnce(Col) -> Op<'p>) -> Col {
        let into = self.scratch();
        self.ops.push(op(into));
        into
    }

    pub fn copy(&mut self, column: Col) -> Col {
        self.fresh(|into| Op::Copy { into, from: column })
    }

    pub fn logic(&mut self, how: Logic, parts: [Col; 2]) -> Col {
        self.fresh(|into| Op::Logic { how, into, parts })
    }

    pub fn update(&mut self, into: Col, how: Logic, with: Col) {
        self.ops.push(Op::Logic { how, into, parts: [into, with] });
    }

    /// The lanes of either mask.
    pub fn either(&mut self, one: Col, other: Col) -> Col {
        match (self.is_empty(one), self.is_empty(other)) {
            (true, _) => other,
            (_, true) => one,
            _ => self.logic(Logic::Or, [one, other]),
        }
    }

    /// The lanes of `mask` that are not `taken`.
    pub fn rest(&mut self, mask: Col, taken: Col) -> Col {
        match self.is_empty(taken) {
            true => mask,
            false if taken == mask => self.constant(0),
            false => self.logic(Logic::Without, [mask, taken]),
        }
    }

    pub fn assign(&mut self, into: Col, value: Col, mask: Col) {
        self.ops.push(Op::Select { into, when: mask, parts: [value, into] });
    }

    /// Where the value of a slot is now. A group is in its first.
    pub fn current(&self, slot: Slot) -> Col {
        self.renamed.get(&slot).copied().unwrap_or(slot)
    }

    pub fn set(&mut self, slot: Slot, value: Col, mask: Col) {
        if !self.temporaries.has(slot) || self.renamed.contains_key(&slot) {
            return self.assign(self.current(slot), value, mask);
        }
        let copy = self.copy(value);
        self.renamed.insert(slot, copy);
    }

    pub fn assign_number(&mut self, into: Col, number: i64, mask: Col) {
        let value = self.constant(number);
        self.assign(into, value, mask);
    }

    pub fn change(&mut self, into: Col, operator: Arithmetic, amount: Col, mask: Col, site: Site) {
        let parts = [into, amount];
        if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) {
            return self.ops.push(Op::Arithmetic { operator, into, parts, mask, site });
        }
        let changed = self.fresh(|into| Op::Arithmetic { operator, into, parts, mask, site });
        self.assign(into, changed, mask);
    }
}
