//! Handing out columns, and the operations that everything else is made of.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::columns::code::{Bitwise, Col, Op, Test};
use crate::program::liveness::Live;
use crate::program::{Arithmetic, Program, Site, Slot};

/// Asking whether a mask is empty is not worth it for less work than this.
const WORTH_SKIPPING: usize = 8;

pub struct Builder<'p> {
    pub program: &'p Program,
    locals: Live,
    pub ops: Vec<Op<'p>>,
    pub columns: usize,
    pub constants: IndexMap<i64, Col, FxBuildHasher>,
    numbers: FxHashMap<Col, i64>,
    /// Scratch columns, of which the first `in_use` are taken. Reusing a few keeps them in cache.
    scratch: Vec<Col>,
    in_use: usize,
    /// The latest column from [`Self::fresh`], and how many operations there were then.
    newest: (Col, usize),
    /// The first column of each group, by its first slot.
    pub groups: FxHashMap<Slot, Col>,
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
    pub fn new(program: &'p Program, locals: Live) -> Self {
        Self {
            program,
            locals,
            ops: Vec::new(),
            columns: program.slots,
            constants: IndexMap::default(),
            numbers: FxHashMap::default(),
            scratch: Vec::new(),
            in_use: 0,
            newest: (0, 0),
            groups: FxHashMap::default(),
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

    /// A column that is free again when the enclosing [`Self::scoped`] ends.
    pub fn scratch(&mut self) -> Col {
        if self.in_use == self.scratch.len() {
            let column = self.lasting(1);
            self.scratch.push(column);
        }
        self.in_use += 1;
        self.scratch[self.in_use - 1]
    }

    pub fn scoped(&mut self, build: impl FnOnce(&mut Self)) {
        let in_use = self.in_use;
        stacker::maybe_grow(64 << 10, 1 << 20, || build(self));
        self.in_use = in_use;
    }

    /// Ends a stage.
    pub fn take_ops(&mut self) -> Vec<Op<'p>> {
        (self.in_use, self.newest) = (0, (0, 0));
        std::mem::take(&mut self.ops)
    }

    /// Operations that change nothing outside the mask, and so need not run if it is empty.
    pub fn unless_empty(&mut self, mask: Col, build: impl FnOnce(&mut Self)) {
        if self.is_empty(mask) {
            return;
        }
        let start = self.ops.len();
        self.scoped(build);
        if self.ops[start..].iter().take(WORTH_SKIPPING).map(Op::cost).sum::<usize>() >= WORTH_SKIPPING {
            self.ops.insert(start, Op::Skip { over: self.ops.len() - start, mask });
        }
    }

    /// Adds an operation that fills a scratch column.
    pub fn fresh(&mut self, op: impl FnOnce(Col) -> Op<'p>) -> Col {
        let into = self.scratch();
        self.ops.push(op(into));
        self.newest = (into, self.ops.len());
        into
    }

    pub fn copy(&mut self, column: Col) -> Col {
        self.bitwise(Bitwise::Or, [column; 2])
    }

    pub fn bitwise(&mut self, how: Bitwise, parts: [Col; 2]) -> Col {
        self.fresh(|into| Op::Bitwise { how, into, parts })
    }

    pub fn update(&mut self, into: Col, how: Bitwise, with: Col) {
        self.ops.push(Op::Bitwise { how, into, parts: [into, with] });
    }

    /// The lanes of either mask.
    pub fn either(&mut self, one: Col, other: Col) -> Col {
        match (self.is_empty(one), self.is_empty(other)) {
            (true, _) => other,
            (_, true) => one,
            _ => self.bitwise(Bitwise::Or, [one, other]),
        }
    }

    /// The lanes of `mask` that are not `taken`.
    pub fn rest(&mut self, mask: Col, taken: Col) -> Col {
        match self.is_empty(taken) {
            true => mask,
            false if taken == mask => self.constant(0),
            false => self.bitwise(Bitwise::Without, [mask, taken]),
        }
    }

    pub fn test(&mut self, test: Test, parts: [Col; 2], mask: Col) -> Col {
        self.fresh(|into| Op::Test { test, into, parts, mask })
    }

    pub fn assign(&mut self, into: Col, value: Col, mask: Col) {
        self.ops.push(Op::Select { into, when: mask, parts: [value, into] });
    }

    /// As [`Self::assign`], where `value` is not needed again. A local's other lanes do not matter, so the
    /// operation that has just made its value can put it straight there.
    pub fn set(&mut self, slot: Slot, value: Col, mask: Col) {
        let is_just_made = self.newest == (value, self.ops.len());
        match self.ops.last_mut().and_then(Op::result) {
            Some(result) if is_just_made && self.locals.has(slot) => *result = slot,
            _ => self.assign(slot, value, mask),
        }
    }

    pub fn assign_number(&mut self, into: Col, number: i64, mask: Col) {
        let value = self.constant(number);
        self.assign(into, value, mask);
    }

    pub fn change(&mut self, into: Col, operator: Arithmetic, amount: Col, mask: Col, site: Site) {
        self.ops.push(Op::Arithmetic { operator, into, parts: [into, amount], mask, site });
    }
}
