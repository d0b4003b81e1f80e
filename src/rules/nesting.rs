//! The limit on expressions within formulas within expressions, which keeps the stack safe.

use crate::diagnostic::{Result, Span, grouped};
use crate::limits;

pub trait Nesting: Sized {
    fn depth(&mut self) -> &mut usize;

    fn nested<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if *self.depth() == limits::COMBINED_NESTING {
            let most = grouped(limits::COMBINED_NESTING as u64);
            return Err(span
                .error(format!("formulas and expressions together are nested past the limit of {most}"))
                .hint("flatten the formulas that lead here"));
        }
        *self.depth() += 1;
        let value = stacker::maybe_grow(128 << 10, 2 << 20, || work(self));
        *self.depth() -= 1;
        value
    }
}
