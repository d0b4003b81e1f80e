//! Which columns each operation reads and writes.

use super::code::{Access, By, Col, Op};
use crate::program::Arithmetic;

impl Op<'_> {
    /// Those that it names one by one. It reads them all before it writes any.
    pub fn each_operand(&mut self, mut visit: impl FnMut(&mut Col, Access)) {
        let mut all = |reads: &mut [&mut Col], more: &mut [Col], writes: &mut [Col]| {
            reads.iter_mut().map(|column| &mut **column).chain(more).for_each(|column| visit(column, Access::Reads));
            writes.iter_mut().for_each(|column| visit(column, Access::Writes));
        };
        let one = std::slice::from_mut;
        match self {
            Self::Arithmetic { into, parts, mask, .. }
            | Self::Test { into, parts, mask, .. }
            | Self::Select { into, parts, when: mask } => all(&mut [mask], parts, one(into)),
            Self::Logic { into, parts, .. } => all(&mut [], parts, one(into)),
            Self::Copy { into, from } | Self::Only { into, who: from, .. } | Self::Gather { into, whose: from, .. } => {
                all(&mut [from], &mut [], one(into))
            }
            Self::Item { into, index: part, mask, .. } | Self::Below { into, bound: part, mask, .. } => {
                all(&mut [part, mask], &mut [], one(into))
            }
            Self::Chance { into, mask, .. } | Self::Draw { into, mask, .. } => all(&mut [mask], &mut [], one(into)),
            Self::Overlap { into, of, with, mask } => all(&mut [&mut of.group, with, mask], &mut [], one(into)),
            Self::Mark { into, whom, mask, .. } => all(&mut [&mut whom.group, mask], &mut [], one(into)),
            Self::Scatter { whose, value, mask, .. } => all(&mut [whose, value, mask], &mut [], &mut []),
            Self::Pick { into, of, by: By::Place(place) } => all(&mut [&mut of.group, place], &mut [], one(into)),
            Self::Count { into, of } | Self::Pick { into, of, .. } => all(&mut [&mut of.group], &mut [], one(into)),
            Self::Roll(roll) => all(&mut [&mut roll.mask], &mut roll.inputs, &mut roll.outputs),
            Self::Read { into, reading, mask, .. } => {
                let mut number = reading.number().copied();
                all(&mut [mask], number.as_mut_slice(), one(into));
                *reading = reading.try_map(|_| number.ok_or(())).expect("it has the number that it had");
            }
            Self::Relation { into, parts, mask, .. } => all(&mut [mask], parts, one(into)),
            Self::Fail { mask, parts, .. } => all(&mut [mask], parts, &mut []),
            Self::Order { mask, .. }
            | Self::Decide { mask, .. }
            | Self::Board { mask, .. }
            | Self::Fired { mask, .. }
            | Self::Skip { mask, .. } => all(&mut [mask], &mut [], &mut []),
            Self::Head { .. } | Self::Again { .. } | Self::End | Self::Nothing => {}
        }
    }

    /// With the slots that it reaches directly.
    pub fn each_written(&mut self, mut visit: impl FnMut(Col)) {
        self.each_operand(|&mut column, access| {
            if access == Access::Writes {
                visit(column);
            }
        });
        match self {
            Self::Scatter { values, .. } | Self::Order { into: values, .. } => values.slots().for_each(visit),
            Self::Roll(roll) => roll.roll.holders.iter().copied().for_each(visit),
            Self::Decide { decision, .. } => visit(decision.into),
            Self::Board { op, bodies, .. } => op.writes(bodies).into_iter().for_each(visit),
            _ => {}
        }
    }

    /// Its result, and the part that it would be quickest to write that result over.
    pub fn could_overwrite(&self) -> Option<(Col, Col)> {
        match *self {
            Self::Arithmetic { operator: Arithmetic::Add | Arithmetic::Subtract, into, parts: [part, _], .. }
            | Self::Select { into, parts: [_, part], .. }
            | Self::Copy { into, from: part } => Some((into, part)),
            _ => None,
        }
    }

    /// Whether it cannot fail, and does nothing but write its columns.
    pub fn is_pure(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Copy { .. }
                | Test { .. }
                | Select { .. }
                | Logic { .. }
                | Overlap { .. }
                | Mark { .. }
                | Count { .. }
                | Only { .. }
                | Gather { .. }
                | Pick { .. }
                | Below { .. }
                | Chance { .. }
                | Draw { .. }
                | Nothing
        )
    }
}
