//! Passes over a stage's operations: reusing results, dropping what nothing reads, and giving scratch values their columns.

use rustc_hash::FxHashMap;

use crate::dice::Comparison;
use crate::engine::columns::code::{Access, Col, Logic, Op};
use crate::ordering::Order;
use crate::program::{Arithmetic, Fighters, PerFighter};

/// Until they are given columns, scratch values are numbered from here, in the order of their first writes.
pub const SCRATCH: Col = 1 << 30;

/// What an operation does to the columns that it reads.
#[derive(PartialEq, Eq, Hash)]
enum Formula {
    Arithmetic(Arithmetic),
    Test(Comparison),
    Logic(Logic),
    Overlap(Fighters),
    Count(Fighters),
    Only(usize),
    Gather(PerFighter),
}

impl Formula {
    fn of(op: &Op<'_>) -> Option<Self> {
        Some(match *op {
            Op::Arithmetic { operator, .. } => Self::Arithmetic(operator),
            Op::Test { comparison, .. } => Self::Test(comparison),
            Op::Logic { how, .. } => Self::Logic(how),
            Op::Overlap { of, .. } => Self::Overlap(of.among),
            Op::Count { of, .. } => Self::Count(of.among),
            Op::Only { fighters, .. } => Self::Only(fighters),
            Op::Gather { values, .. } => Self::Gather(values),
            _ => return None,
        })
    }
}

/// A column as it was after one operation, with the innermost skip around that.
#[derive(Clone, Copy)]
struct Known {
    column: Col,
    at: usize,
    skip: Option<usize>,
}

/// Reads a copy's source in its place, and turns what was worked out before into a copy.
pub fn reuse_results(ops: &mut [Op<'_>]) {
    let (mut results, mut copies) = (FxHashMap::<_, Known>::default(), FxHashMap::<Col, Known>::default());
    let (mut last_writes, mut skips) = (FxHashMap::<Col, usize>::default(), Vec::new());
    for at in 0..ops.len() {
        if let Op::Head { .. } = ops[at] {
            // A later pass finds whatever the loop writes already changed.
            let end = end_of_loop(ops, at);
            ops[at..end].iter_mut().for_each(|op| op.each_written(|column| _ = last_writes.insert(column, at)));
        }
        let op = &mut ops[at];
        let is_unchanged = |column: Col, since: usize| last_writes.get(&column).is_none_or(|&write| write < since);
        let has_run = |known: &Known| known.skip.is_none_or(|skip| skips.contains(&skip));
        let (mut parts, mut into) = ([0; 3], 0);
        let mut places = parts.iter_mut();
        op.each_operand(|column, access| {
            if access != Access::Reads {
                return into = *column;
            }
            let is_copy = |copy: &&Known| {
                has_run(copy) && is_unchanged(copy.column, copy.at) && is_unchanged(*column, copy.at + 1)
            };
            *column = copies.get(column).filter(is_copy).map_or(*column, |copy| copy.column);
            places.next().into_iter().for_each(|place| *place = *column);
        });
        let skip = skips.last().copied();
        if let Some(formula) = Formula::of(op) {
            let each = if let Formula::Gather(values) = formula { values.slots() } else { 0..0 };
            let known = results.entry((formula, parts)).or_insert(Known { column: into, at, skip });
            let is_current = parts.into_iter().chain(each).all(|part| is_unchanged(part, known.at));
            if known.at < at && is_current && has_run(known) && is_unchanged(known.column, known.at + 1) {
                *op = Op::Copy { into, from: known.column };
            } else {
                *known = Known { column: into, at, skip };
            }
        }
        match *op {
            Op::Copy { into, from } => _ = copies.insert(into, Known { column: from, at, skip }),
            Op::Skip { .. } => skips.push(at),
            Op::End => _ = skips.pop(),
            Op::Board { .. } => (results, copies) = Default::default(),
            _ => {}
        }
        op.each_written(|column| _ = last_writes.insert(column, at));
    }
}

/// The place of the `Again` that goes back to this head.
fn end_of_loop(ops: &[Op<'_>], head: usize) -> usize {
    let Op::Head { length, .. } = ops[head] else { unreachable!("a loop starts at its head") };
    head + length
}

/// Returns, for each operation, whether anything depends on it. It also finds the last to need each scratch value.
pub fn find_needs(ops: &mut [Op<'_>]) -> (Vec<bool>, FxHashMap<Col, usize>) {
    let (mut is_needed, mut last_needs) = (vec![false; ops.len()], FxHashMap::default());
    let heads: FxHashMap<usize, usize> = (0..ops.len())
        .filter(|&at| matches!(ops[at], Op::Head { .. }))
        .map(|head| (end_of_loop(ops, head), head))
        .collect();
    for at in (0..ops.len()).rev() {
        if let Some(&head) = heads.get(&at)
            && let Op::Head { first_new, .. } = ops[head]
        {
            // A value from before a loop must last through all its passes.
            for op in &mut ops[head..at] {
                op.each_operand(|&mut column, _| {
                    if (SCRATCH..first_new).contains(&column) {
                        last_needs.entry(column).or_insert(at);
                    }
                });
            }
        }
        is_needed[at] = !ops[at].is_pure();
        ops[at].each_written(|column| is_needed[at] |= column < SCRATCH || last_needs.contains_key(&column));
        if is_needed[at] {
            ops[at].each_operand(|&mut column, _| {
                if column >= SCRATCH {
                    last_needs.entry(column).or_insert(at);
                }
            });
        }
    }
    (is_needed, last_needs)
}

/// Drops what is not needed, and sets the jumps. Scratch values take turns in the columns of `pool`, which keeps them in cache.
pub fn finish<'p>(mut ops: Vec<Op<'p>>, pool: &mut Vec<Col>, mut new_column: impl FnMut() -> Col) -> Vec<Op<'p>> {
    let (is_needed, last_needs) = find_needs(&mut ops);
    let mut endings: Vec<(usize, Col)> = last_needs.iter().map(|(&value, &at)| (at, value)).collect();
    endings.order_by(|one, other| other.cmp(one));
    let (mut free, mut columns) = (Vec::from_iter(pool.iter().rev().copied()), FxHashMap::<Col, Col>::default());
    let (mut kept, mut open) = (Vec::<Op<'p>>::new(), Vec::new());
    for (at, mut op) in ops.into_iter().enumerate().filter(|(at, _)| is_needed[*at]) {
        while let Some((_, value)) = endings.pop_if(|(last, _)| *last < at) {
            free.extend(columns.remove(&value));
        }
        if let Some((into, from)) = op.could_overwrite()
            && into >= SCRATCH
            && !columns.contains_key(&into)
            && last_needs.get(&from) == Some(&at)
            && let Some(column) = columns.remove(&from)
        {
            columns.insert(into, column);
            if let Op::Copy { .. } = op {
                continue;
            }
            op.each_operand(|value, _| *value = if *value == from { into } else { *value });
        }
        op.each_operand(|value, _| {
            if *value >= SCRATCH {
                *value = *columns
                    .entry(*value)
                    .or_insert_with(|| free.pop().unwrap_or_else(|| *pool.push_mut(new_column())));
            }
        });
        match op {
            Op::Head { .. } => open.push(kept.len()),
            Op::Skip { .. } => {
                open.push(kept.len());
                kept.push(op);
            }
            Op::Again { steps, .. } => kept.push(Op::Again { back: kept.len() - open.remove(open.len() - 2), steps }),
            Op::End => {
                let skip = open.pop().expect("an end closes a skip");
                match (kept.len() - skip - 1, &mut kept[skip]) {
                    (length @ 1.., Op::Skip { over, .. }) => *over = length,
                    _ => kept.truncate(skip),
                }
            }
            op => kept.push(op),
        }
    }
    kept
}
