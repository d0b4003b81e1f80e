//! Rolls.
//!
//! A reading is attached to the roll that it reads, even from a later rule. So a roll knows every
//! question that will be asked of it, and the engines never need to carry its dice.

use std::collections::BTreeSet;

use super::lowering::{Lowering, compared};
use super::value::{ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::{Comparison, Faces, Pool, Reading, Test};
use crate::program::{Arithmetic, Draw, Expr, Roll, Slot, Stmt};
use crate::rules::resolve::{Term, Within};

/// How far a search among rolls or readings goes, so that huge scripts lower in linear time.
const NEARBY: usize = 100;

impl<'g> Lowering<'g> {
    pub fn roll(&mut self, written: &'g Pool<Term>, members: &'g [Term], span: &Span) -> Result<Val> {
        let members = members.iter().map(|member| self.member(member)).collect::<Result<_>>()?;
        let mut numbers = Vec::new();
        for term in written.numbers() {
            let number = self.after(&mut numbers, |this| this.number(term))?;
            numbers.push(number);
        }
        let mut numbers = numbers.into_iter();
        let pool = written.try_map(|_| numbers.next().ok_or(())).expect("a number for each one written");
        let roll = Roll {
            pool: Pool { members, ..pool },
            readings: Vec::with_capacity(1),
            holders: Vec::new(),
            site: self.site(span),
        };
        self.out.push(Stmt::Roll(self.program.rolls.len()));
        self.program.rolls.push(roll);
        Ok(Val::Roll { rolls: vec![self.program.rolls.len() - 1], fresh: true })
    }

    /// The dice of one member of a mixed pool, which are thrown with the pool and not before.
    fn member(&mut self, member: &'g Term) -> Result<Pool<Expr>> {
        let pool = match self.value(member)? {
            Val::Roll { rolls, fresh } => {
                let is_just_made =
                    |last: &mut Stmt| fresh && matches!((last, &rolls[..]), (Stmt::Roll(last), [roll]) if last == roll);
                self.out.pop_if(is_just_made).ok_or_else(|| {
                    member
                        .span
                        .error("a pool throws its own dice, and these are held or chosen by chance")
                        .hint("write the dice in the pool, or add `+ 0` to put their total in as one die")
                })?;
                self.program.rolls[rolls[0]].pool.clone()
            }
            other => Pool::plain(ONE, Faces::Only(self.as_number(other, &member.span)?)),
        };
        pool.try_map(|number| Ok(self.fixed(number.clone())))
    }

    pub fn chance(&mut self, odds: &'g Term) -> Result<Expr> {
        let [mut top, bottom] = self.amount(odds)?;
        if !odds.is_fraction() && !matches!(top, Expr::Number(..=1)) {
            let error = odds
                .span
                .error("a chance lies between 0 and 1, and this whole number is above 1")
                .hint("write `chance(35%)`, or `chance(x * 1%)`");
            let (whole, refusal) = (self.fixed(top), self.refusal(error, &odds.span));
            top = Expr::Choose([[compared(Comparison::Greater, whole.clone(), ONE), refusal], [ONE, whole]].into());
        }
        let slot = self.slot();
        self.out.push(Stmt::Chance(slot, Box::new([top, bottom])));
        Ok(Expr::Slot(slot))
    }

    /// How many dice show one of these faces.
    pub fn count_in(&mut self, roll: &'g Term, faces: &'g Within, span: &Span) -> Result<Expr> {
        let rolls = match self.value(roll)? {
            Val::Roll { rolls, .. } => rolls,
            other => return Err(other.mismatch("a roll", &roll.span)),
        };
        let count = |this: &mut Self, comparison: Comparison, face: Expr| {
            let face = this.fixed(face);
            this.read(&rolls, Reading::Passing(Test(comparison, face)))
        };
        match faces {
            Within::Range([low, high]) => {
                let low = self.number(low).map(|low| count(self, Comparison::AtLeast, low))?;
                let high = self.number(high).map(|high| count(self, Comparison::Greater, high))?;
                let between = self.arithmetic(Arithmetic::Subtract, low, high, span);
                Ok(self.arithmetic(Arithmetic::Max, between, Expr::Number(0), span))
            }
            Within::List(list) => {
                let items = self.value(list)?;
                let faces: Option<BTreeSet<i64>> = self
                    .items(items, &list.span)?
                    .iter()
                    .map(|[face, bottom]| face.number().filter(|_| *bottom == ONE))
                    .collect();
                let faces = faces.ok_or_else(|| {
                    list.span
                        .error("these faces must be plain whole numbers")
                        .hint("write `count(roll in [1, 6])`, or use a range")
                })?;
                let counts: Vec<Expr> =
                    faces.into_iter().map(|face| count(self, Comparison::Equal, Expr::Number(face))).collect();
                Ok(self.total(&counts, span))
            }
        }
    }

    pub fn read(&mut self, rolls: &[usize], reading: Reading<Expr>) -> Expr {
        if reading.number().is_none_or(|number| self.is_known_before(number, rolls)) {
            return Expr::Slot(self.attach(rolls, reading));
        }
        let holder = self.slot();
        rolls.iter().for_each(|&roll| self.program.rolls[roll].holders.push(holder));
        Expr::Read(holder, Box::new(reading))
    }

    /// Whether it is a plain number, or a reading of earlier dice, as `x[1]` is in `count(y >= x[1])`.
    fn is_known_before(&self, number: &Expr, rolls: &[usize]) -> bool {
        let (Expr::Slot(slot), Some(&first)) = (number, rolls.iter().min()) else { return number.number().is_some() };
        let (earlier, later) = self.program.rolls.split_at(first);
        let gives = |roll: &Roll| roll.readings.iter().any(|(given, _)| given == slot);
        later.len() <= NEARBY && !later.iter().any(gives) && earlier.iter().rev().take(NEARBY).any(gives)
    }

    fn attach(&mut self, rolls: &[usize], reading: Reading<Expr>) -> Slot {
        if let [roll] = rolls
            && let Some((slot, _)) =
                self.program.rolls[*roll].readings.iter().take(NEARBY).find(|(_, asked)| *asked == reading)
        {
            return *slot;
        }
        let slot = self.slot();
        rolls.iter().for_each(|&roll| self.program.rolls[roll].readings.push((slot, reading.clone())));
        slot
    }

    pub fn count_passing(&mut self, comparison: Comparison, [left, right]: &'g [Term; 2]) -> Result<Expr> {
        let first = self.value(left)?;
        let (needs, second) = self.captured(|this| this.value(right))?;
        match (first, second) {
            (Val::Roll { rolls, fresh }, face) => {
                let face = self.as_number(face, &right.span)?;
                Ok(self.passing(&rolls, fresh, Test(comparison, face), needs))
            }
            (face, Val::Roll { rolls, fresh }) => {
                let face = self.as_number(face, &left.span)?;
                self.out.extend(needs);
                Ok(self.passing(&rolls, fresh, Test(comparison.flipped(), face), Vec::new()))
            }
            (other, _) => Err(other.mismatch("a roll", &left.span)),
        }
    }

    pub fn count(&mut self, subject: Val, span: &Span) -> Result<Expr> {
        match subject {
            Val::Roll { rolls, .. } => Ok(self.read(&rolls, Reading::Size)),
            Val::List { tops, .. } => Ok(Expr::Number(tops.len() as i64)),
            Val::Hand { draws, .. } => {
                let kinds = |draw: &Draw| Some(draw.kinds.clone().map(|_| 1).collect());
                Ok(self.sum_over(&draws, kinds).expect("every bag has kinds to count"))
            }
            Val::Bag { owner, bag } => {
                let counts = self.tokens(owner, bag, span)?;
                Ok(self.total(&counts, span))
            }
            other => Err(other.mismatch("a roll, a hand or a bag", span)),
        }
    }

    /// `needs` are the statements behind the face that is tested.
    fn passing(&mut self, rolls: &[usize], fresh: bool, test: Test<Expr>, needs: Vec<Stmt>) -> Expr {
        // Dice that nothing else reads can wait for their threshold, whatever it is.
        let waiting =
            self.out.pop_if(|last| fresh && matches!((last, rolls), (Stmt::Roll(last), [roll]) if last == roll));
        self.out.extend(needs);
        let Some(roll) = waiting else { return self.read(rolls, Reading::Passing(test)) };
        self.out.push(roll);
        Expr::Slot(self.attach(rolls, Reading::Passing(test)))
    }

    /// Adds by halves, so that the tree stays shallow.
    pub fn total(&mut self, terms: &[Expr], span: &Span) -> Expr {
        if terms.len() <= 1 {
            return terms.first().cloned().unwrap_or(Expr::Number(0));
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.total(left, span), self.total(right, span));
        self.arithmetic(Arithmetic::Add, left, right, span)
    }
}
