//! The loop over operations.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::arithmetic::compare;
use super::board::OnBoard;
use super::chance::Chance;
use super::columns::Columns;
use super::table::Tables;
use crate::engine::columns::code::{Code, Logic, Op};
use crate::limits;
use crate::model::Unsolved;
use crate::program::{Program, RuleSet};

pub struct Machine<'t> {
    tables: &'t Tables<'t>,
    pub columns: Columns,
    pub fired: RuleSet,
    chance: Chance,
    on_board: Option<OnBoard>,
}

impl<'t> Machine<'t> {
    pub fn new(program: &Program, code: &Code<'_>, tables: &'t Tables<'t>, mut rng: Pcg64Mcg) -> Self {
        let mut columns = Columns::new(code.columns);
        code.constants.iter().for_each(|&(column, number)| columns.all[column].fill(number));
        let on_board = program.bodies.as_ref().map(|bodies| OnBoard::new(bodies, Pcg64Mcg::from_rng(&mut rng)));
        Self { tables, columns, on_board, fired: RuleSet::default(), chance: Chance::new(program.rolls.len(), rng) }
    }

    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, ops: &[Op<'_>]) -> Result<(), Unsolved> {
        let Self { tables, columns, chance, fired, on_board } = self;
        let (mut at, mut work) = (0, 0);
        while let Some(op) = ops.get(at) {
            at += 1;
            match *op {
                Op::Copy { into, from } => {
                    columns.result.copy(columns.all[from].numbers());
                    columns.keep_result(into);
                }
                Op::Arithmetic { operator, into, parts: [left, right], mask, site } => {
                    columns.arithmetic(simd, operator, [into, left, right, mask], site)?
                }
                Op::Test { comparison, into, parts: [left, right], mask } => {
                    let holds = compare(simd, comparison, columns.numbers(left), columns.numbers(right));
                    columns.set_mask(into, holds & columns.mask(mask).load(simd));
                }
                Op::Select { into, when, parts: [first, second] }
                    if into == second && into != first && into != when =>
                {
                    std::mem::swap(&mut columns.all[into], &mut columns.result);
                    columns.result.assign(simd, columns.all[when].mask(), columns.all[first].numbers());
                    columns.keep_result(into);
                }
                Op::Select { into, when, parts: [first, second] } => {
                    let Columns { all, result, .. } = columns;
                    let parts = [all[first].numbers(), all[second].numbers()];
                    result.select(simd, all[when].mask(), parts, parts[0].width.or(parts[1].width));
                    columns.keep_result(into);
                }
                Op::Logic { how, into, parts: [left, right] } => {
                    let (left, right) = (columns.mask(left), columns.mask(right));
                    match how {
                        Logic::And => columns.set_mask(into, left.load(simd) & right.load(simd)),
                        Logic::Or => columns.set_mask(into, left.load(simd) | right.load(simd)),
                        Logic::Without => columns.set_mask(into, left.load(simd) & !right.load(simd)),
                    }
                }
                Op::Item { into, ref list, index, mask } => {
                    let item = |columns: &Columns, lane: usize| Ok(list[columns.numbers(index).at(lane) as usize - 1]);
                    columns.by_value(simd, [into, mask], &[index], item)?
                }
                Op::Overlap { into, of, with, mask } => {
                    columns.set_mask(into, columns.overlap(simd, of, with) & columns.mask(mask).load(simd))
                }
                Op::Mark { into, whom, how, mask } => columns.mark(simd, into, whom, how, mask),
                Op::Count { into, of } => columns.count(simd, into, of),
                Op::Only { into, who, fighters } => columns.only(simd, into, who, fighters),
                Op::Gather { into, values, whose } => columns.gather(simd, into, values, whose),
                Op::Scatter { values, whose, value, mask } => columns.scatter(simd, values, [whose, value, mask]),
                Op::Pick { into, of, by } => columns.pick(simd, into, of, by),
                Op::Order { into, ranks, mask } => columns.order(simd, into, ranks, mask, chance),
                Op::Below { into, bound, mask } => {
                    let Columns { all, result, .. } = columns;
                    chance.below(simd, result, all[bound].numbers(), all[mask].mask());
                    columns.keep_result(into);
                }
                Op::Chance { into, odds, mask } => chance.narrow(simd, columns, [into, mask], &tables.odds[odds]),
                Op::Draw { into, table, mask, .. } => {
                    let Columns { all, result, .. } = columns;
                    chance.draw(simd, result, tables.get(table), all[mask].mask());
                    columns.keep_result(into);
                }
                Op::Roll(ref roll) => work += chance.roll(simd, columns, roll)?,
                Op::Decide { decision, mask } => chance.decide(simd, columns, decision, mask),
                Op::Read { into, holder, ref reading, mask } => {
                    chance.read(simd, columns, [into, holder, mask], reading)
                }
                Op::Relation { into, relation, ref board, ref parts, mask } => {
                    columns.relate([into, mask], relation, board, parts)
                }
                Op::Board { op, bodies, mask } => {
                    on_board.as_mut().expect("a fight on a board").apply(columns, op, bodies, mask)?
                }
                Op::Fail { mask, cause, parts, site } => {
                    if let Some(lane) = columns.mask(mask).first_lane() {
                        let [a, b] = parts.map(|part| columns.numbers(part).at(lane));
                        return Err(cause(a, b).at(site).into());
                    }
                }
                Op::Fired { rule, mask } => {
                    if !fired.contains(rule) && !columns.mask(mask).load(simd).is_empty() {
                        fired.insert(rule);
                    }
                }
                Op::Skip { over, mask } => at += if columns.mask(mask).load(simd).is_empty() { over } else { 0 },
                Op::Head { .. } | Op::End | Op::Nothing => {}
                Op::Again { back, steps } => {
                    (at, work) = (at - back - 1, work + steps);
                    if work > limits::STEPS {
                        return Err(Unsolved::TooLarge("a long loop".to_owned()));
                    }
                }
            }
        }
        Ok(())
    }
}
