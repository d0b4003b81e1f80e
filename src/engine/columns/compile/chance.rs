//! Dice, bags and chances.

use super::builder::Builder;
use crate::dice::{BadDice, Comparison, Faces, Reading};
use crate::engine::columns::code::{Bitwise, Col, Op, RollOp};
use crate::limits;
use crate::program::{Arithmetic, Draw, ErrorCause, Expr, Roll, Slot};

/// Up to this many plain dice are quicker thrown than looked up.
const FEW_DICE: i64 = 8;
const MOST_SIDES: i64 = 256;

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
            let total = self.dice(count, sides);
            return self.set(slot, total, mask);
        }
        let inputs = roll.inputs().map(|input| self.value(input, mask)).collect();
        // A loop that is written out may give one roll other constants in each pass.
        let is_constant = roll.inputs().all(|input| input.number().is_some());
        let (outputs, room): (Box<[Col]>, _) =
            (roll.readings.iter().map(|_| self.scratch()).collect(), [self.scratch(), self.scratch()]);
        self.ops.push(Op::Roll(Box::new(RollOp {
            roll,
            index,
            inputs,
            outputs: outputs.clone(),
            is_constant,
            mask,
            room,
        })));
        roll.readings.iter().zip(outputs).for_each(|((slot, _), output)| self.set(*slot, output, mask));
    }

    fn dice(&mut self, count: i64, sides: i64) -> Col {
        self.make_room_for(count * sides);
        self.fresh(|into| Op::Dice { into, count: count as u16, sides: sides as u16 })
    }

    pub fn chance(&mut self, slot: Slot, [top, bottom]: &[Expr; 2], mask: Col) {
        let (bound, ways) = (self.value(bottom, mask), self.value(top, mask));
        let (way, comparison) = match self.number(bound) {
            Some(sides @ 1..=MOST_SIDES) => (self.dice(1, sides), Comparison::AtMost),
            _ => (self.fresh(|into| Op::Below { into, bound, mask }), Comparison::Less),
        };
        let came_up = self.compare(comparison, [way, ways], mask);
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
            this.update(drawing, Bitwise::And, has_tokens);
            this.take_token(draw, in_bag, drawing);
        });
    }

    /// Numbers the tokens kind by kind, and finds the kind of a random number.
    fn take_token(&mut self, draw: &Draw, in_bag: Col, mask: Col) {
        let (token, one, site) =
            (self.fresh(|into| Op::Below { into, bound: in_bag, mask }), self.constant(1), draw.site);
        let seeking = self.copy(mask);
        for (place, kind) in draw.kinds.clone().enumerate() {
            let is_found = self.compare(Comparison::Less, [token, kind], seeking);
            self.update(seeking, Bitwise::Without, is_found);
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
