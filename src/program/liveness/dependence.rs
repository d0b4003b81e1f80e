//! How much some steps can tell of the state that they start from.
//!
//! A turn that asks only for `min(me.wounds, 3)` or `foe.chips > 0` goes the same way for many states. Such an
//! expression, of one slot alone, is a *view* of it. States that agree in every view need one table between them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Live;
use super::steps::{Dependence, LiveStep};
use super::touches::{Touch, touches};
use crate::dice::Values;
use crate::program::{Expr, Memory, Slot};

/// With more, the slot's own value is the shorter way to tell states apart.
const MOST_VIEWS: usize = 6;

#[derive(Default)]
struct Seen<'p> {
    plain: FxHashSet<Slot>,
    written: FxHashSet<Slot>,
    views: FxHashMap<Slot, Vec<&'p Expr>>,
}

/// The slots that an expression reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Nothing,
    Only(Slot),
    Several,
}

impl<'p> Dependence<'p> {
    /// `before` is live as the steps start. A `pending` slot holds no number that could be viewed.
    pub fn of(steps: &[LiveStep<'p>], before: &Live, pending: &Live) -> Self {
        let (mut seen, touches) = (Seen::default(), touches(steps));
        let changed: Live =
            touches.iter().filter_map(|touch| if let Touch::Adds(slot) = touch { Some(*slot) } else { None }).collect();
        for touch in touches {
            match touch {
                Touch::Value(expr, into) => {
                    seen.read(expr);
                    into.into_iter().for_each(|slot| seen.assign(slot));
                }
                Touch::Input(expr) => seen.read(expr),
                Touch::Rolls(slot) | Touch::Assigns(slot) => seen.assign(slot),
                Touch::Reads(slot) => _ = seen.plain.insert(slot),
                Touch::Adds(slot) => _ = seen.written.insert(slot),
                // A later pass may read what an earlier one added.
                Touch::Carries(slot) => seen.written.extend(changed.has(slot).then_some(slot)),
            }
        }
        let is_viewed = |slot: Slot| seen.views.contains_key(&slot);
        let plain = before.only(|slot| seen.plain.contains(&slot) || (is_viewed(slot) && pending.has(slot)));
        let key = before.only(|slot| plain.has(slot) || is_viewed(slot));
        let views = key.iter().filter(|&&slot| !plain.has(slot)).flat_map(|slot| &seen.views[slot]).copied().collect();
        let added = changed.only(|slot| before.has(slot) && !plain.has(slot));
        Self { key, written: seen.written.into_iter().collect(), added, plain, views }
    }

    pub fn has_views(&self) -> bool {
        !self.views.is_empty()
    }

    /// Equal for two states from which the steps go alike. A view that errors is told apart by its place, at the end.
    pub fn likeness(&self, memory: &Memory) -> Values {
        let mut likeness: Values = self.plain.iter().map(|&slot| memory.slots[slot]).collect();
        let mut errors = Values::new();
        for (place, view) in (0..).zip(&self.views) {
            likeness.push(memory.value(view).inspect_err(|_| errors.push(place)).unwrap_or(0));
        }
        likeness.extend(errors);
        likeness
    }
}

impl<'p> Seen<'p> {
    fn assign(&mut self, slot: Slot) {
        self.plain.insert(slot);
        self.written.insert(slot);
    }

    fn read(&mut self, expr: &'p Expr) {
        if let Reads::Only(slot) = self.search(expr) {
            self.view(slot, expr);
        }
    }

    /// Notes the largest views that are only parts of the expression.
    fn search(&mut self, expr: &'p Expr) -> Reads {
        match expr {
            Expr::Slot(slot) => return Reads::Only(*slot),
            Expr::Of(..) | Expr::Count(_) | Expr::Has(..) | Expr::Read(..) | Expr::Relation(..) => {
                expr.each_slot(&mut |slot| _ = self.plain.insert(slot));
                return Reads::Several;
            }
            _ => {}
        }
        let parts: Vec<(&Expr, Reads)> =
            expr.parts().map(|part| (part, self.search(part))).filter(|(_, reads)| *reads != Reads::Nothing).collect();
        if parts.iter().all(|(_, reads)| *reads == parts[0].1) {
            return parts.first().map_or(Reads::Nothing, |(_, reads)| *reads);
        }
        for (part, reads) in parts {
            if let Reads::Only(slot) = reads {
                self.view(slot, part);
            }
        }
        Reads::Several
    }

    fn view(&mut self, slot: Slot, view: &'p Expr) {
        let views = self.views.entry(slot).or_default();
        if matches!(view, Expr::Slot(_)) || self.written.contains(&slot) || views.len() == MOST_VIEWS {
            self.plain.insert(slot);
        } else if !views.contains(&view) {
            views.push(view);
        }
    }
}
