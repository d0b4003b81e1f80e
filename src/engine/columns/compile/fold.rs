//! Folding a roll, and whatever is done with it and nothing else, into one draw: `max(d8, d6) + 2`, or `d20 + 5 >= 12`.

use rustc_hash::FxHashMap;

use super::optimise::{self, SCRATCH};
use crate::dice::{self, Budget, Record, Values};
use crate::engine::columns::code::{Access, Col, Op, Outcomes, RollOp};
use crate::ordering::Order;

/// Of one die, and of the pairs that two values make.
const MOST_SIDES: i64 = 1_024;
const MOST_PAIRS: usize = 50_000;
/// The cost of a die that is only random digits, with none to draw again.
const FREE_DIE: usize = 10;

/// A value that depends only on dice of its own.
struct Random {
    outcomes: Outcomes,
    /// The places of the operations that work it out.
    made_by: Vec<usize>,
    /// The heads and ends of loops that come before it. Once another has, it may be read more than once.
    loops: usize,
}

pub struct Folder {
    pub tables: Vec<Outcomes>,
    pub chances: Vec<f64>,
    budget: Budget,
    /// By a roll's index and inputs.
    rolls: FxHashMap<(usize, Values), Option<Outcomes>>,
}

impl Folder {
    pub fn new(budget: Budget) -> Self {
        Self { tables: Vec::new(), chances: Vec::new(), budget, rolls: FxHashMap::default() }
    }

    /// Follows each random value for as long as it is read just once, and puts in a draw wherever that is cheaper.
    pub fn fold(&mut self, ops: &mut [Op<'_>], constants: &FxHashMap<Col, i64>) {
        let (is_needed, _) = optimise::find_needs(ops);
        let needed = || (0..is_needed.len()).filter(|&at| is_needed[at]);
        let (mut reads, mut writes) = (FxHashMap::<Col, usize>::default(), FxHashMap::<Col, usize>::default());
        for at in needed() {
            ops[at].each_operand(|column, access| {
                *if access == Access::Reads { &mut reads } else { &mut writes }.entry(*column).or_default() += 1
            });
        }
        let (mut randoms, mut loops) = (FxHashMap::<Col, Random>::default(), 0);
        for at in needed() {
            let mut made_by = vec![at];
            let mut combine = |parts: [Col; 2], apply: &dyn Fn(i64, i64) -> Option<i64>| {
                let [left, right] = parts.map(|part| {
                    let Some(random) = randoms.remove(&part).filter(|random| random.loops == loops) else {
                        return constants.get(&part).map(|&number| vec![(number, 1.0)]);
                    };
                    made_by.extend(random.made_by);
                    Some(random.outcomes)
                });
                combined(&left?, &right?, apply, &mut self.budget)
            };
            let (into, mask, outcomes) = match ops[at] {
                Op::Below { into, bound, mask } => {
                    let sides = constants.get(&bound).copied().filter(|sides| (1..=MOST_SIDES).contains(sides));
                    (into, mask, sides.map(|sides| (0..sides).map(|face| (face, 1.0 / sides as f64)).collect()))
                }
                Op::Roll(ref roll) if let [into] = *roll.outputs => (into, roll.mask, self.tabulated(roll, constants)),
                Op::Arithmetic { operator, into, parts, mask, .. } => {
                    (into, mask, combine(parts, &|left, right| operator.apply(left, right).ok()))
                }
                Op::Test { comparison, into, parts, mask } => {
                    (into, mask, combine(parts, &|left, right| Some(comparison.holds(left, right).into())))
                }
                Op::Copy { into, from } if into >= SCRATCH && (writes[&into], reads.get(&into)) == (1, Some(&1)) => {
                    if let Some(mut random) = randoms.remove(&from) {
                        random.made_by.push(at);
                        randoms.insert(into, random);
                    }
                    continue;
                }
                Op::Head { .. } | Op::Again { .. } => {
                    loops += 1;
                    continue;
                }
                _ => continue,
            };
            let (is_test, is_own) = (matches!(ops[at], Op::Test { .. }), into >= SCRATCH && writes[&into] == 1);
            let Some(outcomes) = outcomes.filter(|_| is_own || is_test) else { continue };
            let cost = cost_of_a_table(&outcomes);
            let draw = match chance_of_one(&outcomes) {
                Some(chance) => {
                    self.chances.push(chance);
                    Some(Op::Chance { into, odds: self.chances.len() - 1, mask })
                }
                None if cost < made_by.iter().map(|&at| cost_unfolded(&ops[at], constants)).sum() => {
                    self.tables.push(outcomes.clone());
                    Some(Op::Draw { into, table: self.tables.len() - 1, cost, mask })
                }
                None => None,
            };
            if let Some(draw) = draw {
                ops[at] = draw;
                made_by.drain(1..).for_each(|at| ops[at] = Op::Nothing);
            }
            if is_own && !is_test && reads.get(&into) == Some(&1) {
                randoms.insert(into, Random { outcomes, made_by, loops });
            }
        }
    }

    /// `None` unless the roll is always the same, cannot fail and is quick to work out.
    fn tabulated(&mut self, op: &RollOp<'_>, constants: &FxHashMap<Col, i64>) -> Option<Outcomes> {
        let numbers: Values = op.inputs.iter().map(|input| constants.get(input).copied()).collect::<Option<_>>()?;
        let tabulate = |(_, numbers): &(usize, Values)| {
            let (pool, readings) = op.dice(numbers).ok().filter(|_| op.roll.holders.is_empty())?;
            let mut budget = self.budget.part(2);
            let distribution = dice::distribution(&pool, Record::Readings(&readings), &mut budget);
            self.budget.spend(budget.spent() as usize).ok()?;
            distribution.ok()?.rows.iter().map(|(row, chance)| Some((small(row[0])?, *chance))).collect()
        };
        self.rolls.entry((op.index, numbers)).or_insert_with_key(tabulate).clone()
    }
}

/// A table's numbers must fit in a word, with a digit to spare.
fn small(number: i64) -> Option<i64> {
    i32::try_from(number).ok().map(i64::from)
}

fn combined(
    left: &Outcomes,
    right: &Outcomes,
    apply: &dyn Fn(i64, i64) -> Option<i64>,
    budget: &mut Budget,
) -> Option<Outcomes> {
    let (pairs, mut chances) = (left.len() * right.len(), FxHashMap::default());
    (pairs <= MOST_PAIRS && budget.spend(pairs / 8).is_ok()).then_some(())?;
    for &(left, left_chance) in left {
        for &(right, right_chance) in right {
            *chances.entry(small(apply(left, right)?)?).or_default() += left_chance * right_chance;
        }
    }
    let mut outcomes: Outcomes = chances.into_iter().collect();
    outcomes.order_by_key(|&(number, _)| number);
    Some(outcomes)
}

/// `None` unless it is always 0 or 1.
fn chance_of_one(outcomes: &Outcomes) -> Option<f64> {
    let ones = outcomes.iter().map(|&(number, chance)| (0..=1).contains(&number).then_some(number as f64 * chance));
    Some(ones.sum::<Option<f64>>()? / outcomes.iter().map(|(_, chance)| chance).sum::<f64>())
}

fn cost_unfolded(op: &Op<'_>, constants: &FxHashMap<Col, i64>) -> usize {
    match *op {
        Op::Below { bound, .. } if constants[&bound].count_ones() == 1 => FREE_DIE,
        // Each chunk would build the same table.
        Op::Roll(_) => usize::MAX,
        _ => op.cost(),
    }
}

/// In the units of [`Op::cost`]. It grows with the outcomes that are too common to be drawn lane by lane.
fn cost_of_a_table(outcomes: &Outcomes) -> usize {
    36 + outcomes.iter().filter(|(_, chance)| *chance > 0.000_5).count() / 2
}
