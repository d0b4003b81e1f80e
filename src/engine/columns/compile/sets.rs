//! A loop that only marks or counts the fighters who pass a test, done for a whole word of them at once.

use super::builder::Builder;

use crate::dice::Comparison;
use crate::engine::columns::code::{Bitwise, Col, FEW_FIGHTERS, Op, PER_WORD, Test};
use crate::program::{Arithmetic, Expr, Fighters, Group, GroupOp, Slot, Somebody, Stmt};

/// In each lane, the fighters for whom the loop has come to some point.
#[derive(Clone, Copy)]
struct Members {
    column: Col,
    /// The bits that it can have.
    possible: i64,
}

/// The loop's own slot, which names its fighter, and the word in hand.
#[derive(Clone, Copy)]
struct Loop {
    who: Slot,
    word: usize,
    mask: Col,
}

/// Whether the order of the passes cannot matter.
fn is_unordered(body: &[Stmt], who: Slot) -> bool {
    fn sees(expr: &Expr, who: Slot, changed: &[Slot]) -> bool {
        let itself = match *expr {
            Expr::Has(_, of) if of == who => false,
            Expr::Slot(slot) | Expr::Count(Group { first: slot, .. }) | Expr::Has(Group { first: slot, .. }, _) => {
                changed.contains(&slot)
            }
            Expr::Of(values, of) => changed.iter().any(|slot| *slot == of || values.slots().contains(slot)),
            _ => false,
        };
        itself || expr.parts().any(|part| sees(part, who, changed))
    }
    let (mut changed, mut is_plain) = (Vec::new(), true);
    Stmt::each(body, &mut |statement| match statement {
        Stmt::GroupOp(op)
            if let GroupOp::Mark { group, who: marked, .. } = **op
                && marked == Somebody::In(who) =>
        {
            changed.push(group.first)
        }
        Stmt::Change(counter, Arithmetic::Add, Expr::Number(1), _) => changed.push(*counter),
        Stmt::Choose(arms) => is_plain &= arms.iter().all(|arm| arm.prelude.is_empty()),
        Stmt::ReplayMarker(..) => {}
        _ => is_plain = false,
    });
    let depends = |inner: &Stmt| matches!(inner, Stmt::Choose(arms) if arms.iter().any(|arm| sees(&arm.condition, who, &changed)));
    is_plain && !body.iter().any(|statement| statement.any(&depends))
}

impl Builder<'_> {
    /// `None` if the loop is not of that kind.
    pub fn all_at_once(&mut self, group: Group, who: Slot, body: &[Stmt], mask: Col) -> Option<()> {
        (group.among.count() <= FEW_FIGHTERS && is_unordered(body, who)).then_some(())?;
        for word in self.each_word(group) {
            let (members, nobody) = (self.members(word), self.constant(0));
            let column = self.fresh(|into| Op::Select { into, when: mask, parts: [members, nobody] });
            self.for_members(body, Members { column, possible: word.seen }, Loop { who, word: word.place, mask });
        }
        Some(())
    }

    fn for_members(&mut self, body: &[Stmt], members: Members, within: Loop) {
        for statement in body.iter().filter(|_| members.possible != 0) {
            match statement {
                Stmt::GroupOp(op) if let GroupOp::Mark { group, is_in, .. } = **op => {
                    let column = self.word_of(group, within.word);
                    self.update(column, if is_in { Bitwise::Or } else { Bitwise::Without }, members.column);
                }
                &Stmt::Change(counter, operator, _, site) => {
                    let (counter, zero) = (self.slot(counter), self.constant(0));
                    let count = self.bitwise(Bitwise::Ones, [members.column, zero]);
                    self.change(counter, operator, count, within.mask, site);
                }
                Stmt::Choose(arms) => {
                    arms.iter().fold(members, |untried, arm| {
                        let [taken, others] = self.split(&arm.condition, untried, within);
                        self.nested(|this| this.for_members(&arm.body, taken, within));
                        others
                    });
                }
                _ => {}
            }
        }
    }

    /// Into those for whom the condition holds, and the others.
    fn split(&mut self, condition: &Expr, members: Members, within: Loop) -> [Members; 2] {
        let by_bits = |this: &mut Self, bits: Col| {
            [Bitwise::And, Bitwise::Without]
                .map(|how| Members { column: this.bitwise(how, [members.column, bits]), ..members })
        };
        match condition {
            _ if members.possible == 0 => [members; 2],
            &Expr::Has(group, who) if who == within.who => {
                let bits = self.word_of(group, within.word);
                by_bits(self, bits)
            }
            Expr::Compare(comparison, parts)
                if let [Expr::Of(values, who), Expr::Number(number)] = **parts
                    && who == within.who
                    && let Some(fighters) = values
                        .fighters
                        .within(Fighters { start: within.word * PER_WORD, end: (within.word + 1) * PER_WORD }) =>
            {
                let (test, is_negated) = match comparison {
                    Comparison::Less | Comparison::AtLeast => (Test::Less, *comparison == Comparison::AtLeast),
                    Comparison::Greater | Comparison::AtMost => (Test::Greater, *comparison == Comparison::AtMost),
                    Comparison::Equal | Comparison::Unequal => (Test::Equal, *comparison == Comparison::Unequal),
                };
                let bits = self.fresh(|into| Op::Passing { into, values: values.narrowed(fighters), test, number });
                let [passing, failing] = by_bits(self, bits);
                if is_negated { [failing, passing] } else { [passing, failing] }
            }
            Expr::Compare(Comparison::Equal, parts)
                if parts[1] == Expr::Number(0) && !matches!(parts[0], Expr::Slot(_)) =>
            {
                let [holding, failing] = self.split(&parts[0], members, within);
                [failing, holding]
            }
            Expr::Choose(arms) => {
                let nobody = Members { column: self.constant(0), possible: 0 };
                let (mut parts, mut untried) = ([nobody; 2], members);
                for [condition, value] in arms {
                    let taken;
                    [taken, untried] = self.split(condition, untried, within);
                    let more = self.split(value, taken, within);
                    parts = [0, 1].map(|at| Members {
                        column: self.either(parts[at].column, more[at].column),
                        possible: parts[at].possible | more[at].possible,
                    });
                }
                parts
            }
            _ => self.split_one_by_one(condition, members, within),
        }
    }

    /// It costs nothing for a fighter whose answer is known now, such as one that follows from its row.
    fn split_one_by_one(&mut self, condition: &Expr, members: Members, within: Loop) -> [Members; 2] {
        let (mut always, mut never, mut sometimes, all) = (0, 0, Vec::new(), self.constant(1));
        for place in (0..PER_WORD).filter(|place| members.possible >> place & 1 == 1) {
            let bit = self.constant(1 << place);
            let has_them = self.test(Test::Overlap, [members.column, bit], all);
            match self.knowing(within.who, within.word * PER_WORD + place, |this| this.holds(condition, has_them)) {
                lanes if lanes == has_them => always |= 1 << place,
                lanes if self.is_empty(lanes) => never |= 1 << place,
                lanes => sometimes.push((bit, lanes)),
            }
        }
        let bits = self.constant(always);
        let bits = self.copy(bits);
        self.ops.extend(sometimes.into_iter().map(|(bit, mask)| Op::Mark { into: bits, bits: bit, is_in: true, mask }));
        [(Bitwise::And, never), (Bitwise::Without, always)].map(|(how, impossible)| {
            match members.possible & !impossible {
                0 => Members { column: self.constant(0), possible: 0 },
                _ if members.possible == always || members.possible == never => members,
                possible => Members { column: self.bitwise(how, [members.column, bits]), possible },
            }
        })
    }
}
