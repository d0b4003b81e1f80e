//! What each operator means. Constant folding and every engine come here.

use super::expression::{Arithmetic, Expr};
use super::fighters::PerFighter;
use super::runtime_error::{ErrorCause, RuntimeError};
use super::slot::Slot;
use super::statement::{Draw, Put, Roll};
use crate::board::Relation;
use crate::dice::bag::Wanted;
use crate::dice::{BadDice, Pool, Reading};
use crate::fraction::gcd;
use crate::limits;

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Result<i64, ErrorCause> {
        // Rust divides toward zero, which rounds up exactly when this holds.
        let rounded_up = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Distance => left.checked_sub(right).and_then(i64::checked_abs),
            Self::Gcd => Some(gcd(left, right)),
            _ if right == 0 => return Err(ErrorCause::DivisionByZero),
            Self::Ratio => Some((left as f64 / right as f64 + 0.0).to_bits() as i64),
            Self::Divide => left.checked_div(right).map(|quotient| quotient - i64::from(rounded_up())),
            Self::DivideUp => {
                left.checked_div(right).map(|quotient| quotient + i64::from(left % right != 0 && !rounded_up()))
            }
            Self::Remainder => Some(left.wrapping_rem(right) + if rounded_up() { right } else { 0 }),
        };
        result.ok_or(ErrorCause::Overflow)
    }
}

/// What expressions read.
#[derive(Clone, Default)]
pub struct Memory {
    pub slots: Vec<i64>,
    /// Kept dice, highest first. A slot that holds a roll is an index into these.
    pub held: Vec<Vec<i64>>,
}

impl Memory {
    pub fn new(slots: usize) -> Self {
        Self { slots: vec![0; slots], held: Vec::new() }
    }

    #[inline(always)]
    pub fn value(&self, expr: &Expr) -> Result<i64, RuntimeError> {
        match expr {
            Expr::Number(number) => Ok(*number),
            Expr::Slot(slot) => Ok(self.slots[*slot]),
            _ => self.work_out(expr),
        }
    }

    #[inline(always)]
    pub fn holds(&self, condition: &Expr) -> Result<bool, RuntimeError> {
        match condition {
            Expr::Compare(comparison, parts) => Ok(comparison.holds(self.value(&parts[0])?, self.value(&parts[1])?)),
            _ => Ok(self.value(condition)? != 0),
        }
    }

    #[inline(always)]
    pub fn slot_of(&self, values: PerFighter, who: Slot) -> Slot {
        values.slot(self.slots[who] as usize)
    }

    /// The slot that is put to, and its new value.
    #[inline(always)]
    pub fn put(&self, put: &Put) -> Result<(Slot, i64), RuntimeError> {
        let (slot, value) = (self.slot_of(put.values, put.who), self.value(&put.value)?);
        let Some((operator, site)) = put.change else { return Ok((slot, value)) };
        Ok((slot, operator.apply(self.slots[slot], value).map_err(|cause| cause.at(site))?))
    }

    fn work_out(&self, expr: &Expr) -> Result<i64, RuntimeError> {
        match expr {
            Expr::Number(_) | Expr::Slot(_) => self.value(expr),
            Expr::Arithmetic(operator, parts, site) => {
                operator.apply(self.value(&parts[0])?, self.value(&parts[1])?).map_err(|cause| cause.at(*site))
            }
            Expr::Of(values, who) => Ok(self.slots[self.slot_of(*values, *who)]),
            Expr::Count(group) => Ok(group.count(&self.slots) as i64),
            Expr::Has(group, who) => Ok(group.has(&self.slots, self.slots[*who] as usize).into()),
            Expr::Compare(..) => self.holds(expr).map(i64::from),
            Expr::Choose(arms) => {
                for [condition, value] in arms {
                    if self.holds(condition)? {
                        return self.value(value);
                    }
                }
                Ok(0)
            }
            Expr::Clamp(parts, site) => {
                match (self.value(&parts[0])?, self.value(&parts[1])?, self.value(&parts[2])?) {
                    (_, low, high) if low > high => Err(ErrorCause::BackwardClamp(low, high).at(*site)),
                    (value, low, high) => Ok(value.clamp(low, high)),
                }
            }
            Expr::Index(list, index, site) => match self.value(index)? {
                index if (1..=list.len() as i64).contains(&index) => self.value(&list[index as usize - 1]),
                index => Err(ErrorCause::OutsideList(index, list.len()).at(*site)),
            },
            Expr::Read(slot, reading) => Ok(self.reading(reading)?.of(&self.held[self.slots[*slot] as usize])),
            Expr::Relation(relation, board, parts) => {
                let mut numbers = [0; Relation::MOST_NUMBERS];
                for (number, part) in numbers.iter_mut().zip(parts) {
                    *number = if let Expr::Of(values, who) = part {
                        self.slots[self.slot_of(*values, *who)]
                    } else {
                        self.value(part)?
                    };
                }
                Ok(relation.value(board, &numbers))
            }
            Expr::Refusal(site) => Err(ErrorCause::Refused.at(*site)),
            Expr::Tokens(count, site) => match self.value(count)? {
                count @ 0..=limits::TOKENS => Ok(count),
                count => Err(ErrorCause::Tokens(count).at(*site)),
            },
        }
    }

    #[inline(always)]
    pub fn reading(&self, reading: &Reading<Expr>) -> Result<Reading<i64>, RuntimeError> {
        reading.try_map(|number| self.value(number))
    }

    pub fn wanted(&self, draw: &Draw) -> Result<Wanted, RuntimeError> {
        match self.value(&draw.wanted)? {
            tokens if draw.returns && tokens > limits::DICE => {
                Err(ErrorCause::Dice(BadDice::TooMany(tokens)).at(draw.site))
            }
            tokens => Ok(Wanted { tokens, returns: draw.returns }),
        }
    }

    /// The ways for a chance to come up, and the ways in all.
    pub fn odds(&self, [top, bottom]: &[Expr; 2]) -> Result<[i64; 2], RuntimeError> {
        let bottom = self.value(bottom)?;
        Ok([self.value(top)?.clamp(0, bottom), bottom])
    }

    /// The dice of a roll as they stand now, fit to be thrown.
    pub fn pool(&self, roll: &Roll) -> Result<Pool<i64>, RuntimeError> {
        let pool = roll.pool.try_map(|number| self.value(number))?;
        pool.check().map_err(|bad| ErrorCause::Dice(bad).at(roll.site))?;
        Ok(pool)
    }
}
