//! Arithmetic on fractions, in whole numbers. Where every bottom is 1, it folds to plain arithmetic.

use super::lowering::{Lowering, compared, folded};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::fraction::gcd;
use crate::program::{Arithmetic, Expr};
use crate::rules::resolve::{Rounding, Term};

impl<'g> Lowering<'g> {
    pub fn amount(&mut self, term: &'g Term) -> Result<Amount> {
        let value = self.value(term)?;
        self.as_amount(value, &term.span)
    }

    pub fn as_amount(&mut self, value: Val, span: &Span) -> Result<Amount> {
        if let Val::Fraction(amount) = value { Ok(*amount) } else { Ok([self.as_number(value, span)?, ONE]) }
    }

    /// Worked out in order, each once.
    pub fn amounts(&mut self, terms: &'g [Term]) -> Result<Vec<Amount>> {
        let mut amounts: Vec<Amount> = Vec::new();
        let mut settled = 0;
        for term in terms {
            let (before, emitted) = (amounts.len(), self.out.len());
            let amount = self.after(amounts[settled..].as_flattened_mut(), |this| this.amount(term))?;
            settled = if self.out.len() > emitted { before } else { settled };
            amounts.push(amount);
        }
        Ok(amounts)
    }

    /// Safe to use twice, and from later statements.
    pub fn fixed_amount(&mut self, amount: Amount) -> Amount {
        amount.map(|part| self.fixed(part))
    }

    fn times(&mut self, left: Expr, right: Expr, span: &Span) -> Expr {
        if left == ONE { right } else { self.arithmetic(Arithmetic::Multiply, left, right, span) }
    }

    /// The tops of these amounts over one bottom, and that bottom.
    pub fn in_common<const N: usize>(&mut self, amounts: [Amount; N], span: &Span) -> ([Expr; N], Expr) {
        let least_multiple = amounts.iter().try_fold(1, |multiple: i64, [_, bottom]| {
            bottom.number().and_then(|bottom| (multiple / gcd(multiple, bottom)).checked_mul(bottom))
        });
        let amounts = amounts.map(|[top, bottom]| [top, self.fixed(bottom)]);
        let common = least_multiple.map_or_else(
            || {
                let product =
                    amounts.iter().fold(ONE, |product, [_, bottom]| self.times(product, bottom.clone(), span));
                self.fixed(product)
            },
            Expr::Number,
        );
        let tops = amounts.map(|[top, bottom]| {
            let scale = self.arithmetic(Arithmetic::Divide, common.clone(), bottom, span);
            self.times(top, scale, span)
        });
        (tops, common)
    }

    /// `is_exact` says that a fraction takes part, so that `/` does not round.
    pub fn operate(&mut self, operator: Arithmetic, [left, right]: [Amount; 2], is_exact: bool, span: &Span) -> Amount {
        let right = if operator == Arithmetic::Divide && is_exact { self.inverse(right, span) } else { right };
        let result = match operator {
            Arithmetic::Multiply | Arithmetic::Divide if is_exact => {
                let ([top, bottom], [other_top, other_bottom]) = (left, right);
                [self.times(top, other_top, span), self.times(bottom, other_bottom, span)]
            }
            _ => {
                let ([left, right], bottom) = self.in_common([left, right], span);
                let is_quotient = matches!(operator, Arithmetic::Divide | Arithmetic::DivideUp);
                [self.arithmetic(operator, left, right, span), if is_quotient { ONE } else { bottom }]
            }
        };
        if result[0].number().is_some() && result[1].number().is_some() { self.reduced(result, span) } else { result }
    }

    /// Working out the sign is what meets a division by zero.
    fn inverse(&mut self, [top, bottom]: Amount, span: &Span) -> Amount {
        let top = self.fixed(top);
        let size = self.arithmetic(Arithmetic::Distance, top.clone(), Expr::Number(0), span);
        let sign = self.arithmetic(Arithmetic::Divide, top, size.clone(), span);
        let sign = self.fixed(sign);
        [self.times(bottom, sign, span), self.arithmetic(Arithmetic::Max, size, ONE, span)]
    }

    /// In lowest terms, so that a loop does not grow it.
    pub fn reduced(&mut self, amount: Amount, span: &Span) -> Amount {
        if amount[1] == ONE {
            return amount;
        }
        let [top, bottom] = self.fixed_amount(amount);
        let divisor = self.arithmetic(Arithmetic::Gcd, top.clone(), bottom.clone(), span);
        let divisor = self.fixed(divisor);
        [top, bottom].map(|part| self.arithmetic(Arithmetic::Divide, part, divisor.clone(), span))
    }

    pub fn rounded(&mut self, rounding: Rounding, amount: Amount, span: &Span) -> Expr {
        let (operator, [top, bottom]) = match rounding {
            _ if amount[1] == ONE => (Arithmetic::Divide, amount),
            Rounding::Down => (Arithmetic::Divide, amount),
            Rounding::Up => (Arithmetic::DivideUp, amount),
            Rounding::Nearest => {
                (Arithmetic::Divide, self.operate(Arithmetic::Add, [amount, [ONE, Expr::Number(2)]], true, span))
            }
        };
        self.arithmetic(operator, top, bottom, span)
    }

    pub fn compare(&mut self, comparison: Comparison, amounts: [Amount; 2], span: &Span) -> Expr {
        let ([left, right], _) = self.in_common(amounts, span);
        compared(comparison, left, right)
    }

    pub fn clamped(&mut self, amounts: [Amount; 3], span: &Span) -> Amount {
        let (parts, bottom) = self.in_common(amounts, span);
        [folded(Expr::Clamp(Box::new(parts), self.site(span))), bottom]
    }
}
