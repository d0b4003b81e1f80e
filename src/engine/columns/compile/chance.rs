//! Dice, bags and chances.

use super::builder::Builder;
use crate::dice::{BadDice, Comparison, Faces, Reading};
use crate::engine::columns::code::{Col, Logic, Op, RollOp};
use crate::limits;
use crate::program::{Arithmetic, Draw, ErrorCause, Expr, Roll, Slot};

/// Up to this many dice are written out one by one. `fold` then decides whether to look them up instead.
const FEW_DICE: i64 = 3;
const MOST_SIDES: i64 = 1 << 16;

/// The number and the sides of a few plain dice, and the slot of their total, if nothing else is read.
fn few_plain_dice(roll: &Roll) -> Option<(i64, i64, Slot)> {
    let (Faces::UpTo(sides), [(slot, Reading::Total)]) = (&roll.pool.faces, &roll.readings[..]) else { return None };
    let (count, sides) = roll.pool.count.number().zip(sides.number())?;
    let is_plain = roll.pool.reroll.is_none() && roll.pool.steps.is_empty() && roll.pool.members.is_empty();
    (is_plain && roll.holders.is_empty() && (1..=FEW_DICE).contains(&count) && (1..=MOST_SIDES).contains(&sides))
        .then_some((count, sides, *slot))
}

impl<'p> Builder<'p> {
    pub fn roll(&mut self, index: usize, mask: Col) {
        let roll = &self.program.rolls[index];
        if let Some((count, sides, slot)) = few_plain_dice(roll) {
            let (bound, mut total) = (self.constant(sides), self.constant(count));
            for _ in 0..count {
                let die = self.below(bound, mask);
                total = self.arithmetic(Arithmetic::Add, [die, total], mask, roll.site);
            }
            return self.set(slot, total, mask);
        }
        let inputs = roll.inputs().map(|input| self.value(input, mask)).collect();
        let outputs: Box<[Col]> = roll.readings.iter().map(|_| self.scratch()).collect();
        self.ops.push(Op::Roll(Box::new(RollOp { roll, index, inputs, outputs: outputs.clone(), mask })));
        roll.readings.iter().zip(outputs).for_each(|((slot, _), output)| self.set(*slot, output, mask));
    }

    pub fn below(&mut self, bound: Col, mask: Col) -> Col {
        self.fresh(|into| Op::Below { into, bound, mask })
    }

    pub fn chance(&mut self, slot: Slot, [top, bottom]: &[Expr; 2], mask: Col) {
        let (bound, ways) = (self.value(bottom, mask), self.value(top, mask));
        let way = self.below(bound, mask);
        let came_up = self.compare(Comparison::Less, [way, ways], mask);
        self.set(slot, came_up, mask);
    }

    pub fn draw(&mut self, draw: &'p Draw, mask: Col) {
        let wanted = self.value(&draw.wanted, mask);
        if draw.returns {
            let too_many = self.compare_with(wanted, Comparison::Greater, limits::DICE, mask);
            self.fail(too_many, |tokens, _| ErrorCause::Dice(BadDice::TooMany(tokens)), [wanted; 2], draw.site);
        }
        let (to_draw, zero) = (self.copy(wanted), self.constant(0));
        let in_bag = self.copy(zero);
        draw.kinds.clone().for_each(|kind| self.change(in_bag, Arithmetic::Add, kind, mask, draw.site));
        draw.sums.iter().for_each(|(sum, _)| self.assign(*sum, zero, mask));
        self.repeat(Some((to_draw, draw.site)), 0, mask, |this, drawing| {
            let has_tokens = this.is_positive(in_bag, drawing);
            this.update(drawing, Logic::And, has_tokens);
            this.take_token(draw, in_bag, drawing);
        });
    }

    /// Numbers the tokens kind by kind, and finds the kind of a random number.
    fn take_token(&mut self, draw: &Draw, in_bag: Col, mask: Col) {
        let (token, one, site) = (self.below(in_bag, mask), self.constant(1), draw.site);
        let seeking = self.copy(mask);
        for (place, kind) in draw.kinds.clone().enumerate() {
            let is_found = self.compare(Comparison::Less, [token, kind], seeking);
            self.update(seeking, Logic::Without, is_found);
            self.change(token, Arithmetic::Subtract, kind, seeking, site);
            if !draw.returns {
                self.change(kind, Arithmetic::Subtract, one, is_found, site);
            }
            for (sum, weights) in draw.sums.iter().filter(|(_, weights)| weights[place] != 0) {
                let weight = self.constant(weights[place]);
                self.change(*sum, Arithmetic::Add, weight, is_found, site);
            }
        }
        if !draw.returns {
            self.change(in_bag, Arithmetic::Subtract, one, mask, site);
        }
    }
}
