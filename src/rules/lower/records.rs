//! Fields of records, and loops that filter and sort a list.

use std::cmp::Ordering;

use super::lowering::{Lowering, compared, negated};
use super::value::{Amount, Fighter, ONE, Val};
use crate::diagnostic::Result;
use crate::dice::Comparison;
use crate::limits;
use crate::ordering::Order;
use crate::program::{Arithmetic, Expr, Fighters, Filling, Ranks};
use crate::rules::resolve::{Cells, FormulaId, Pass, Term};

impl<'g> Lowering<'g> {
    /// Lowers something once for each record that the term may be in this pairing.
    pub fn by_record(
        &mut self,
        record: &'g Term,
        cells: &Cells,
        lower: impl Fn(&mut Self, FormulaId) -> Result<Val>,
    ) -> Result<Val> {
        let number = self.deeper(&record.span, |this| this.number(record))?;
        if let Some(&formula) = number.number().and_then(|number| cells.get(&(number as usize))) {
            return lower(self, formula);
        }
        let (number, rows) = (self.fixed(number), [0, 1].map(|side| self.program.line_ups.rows(side)));
        let is_here =
            |at: usize| self.rules.record_rows[at].is_none_or(|row| rows.iter().any(|rows| rows.contains(&row)));
        let mut records: Vec<usize> = cells.keys().copied().collect();
        records.order_by_key(|&at| (!is_here(at), at));
        // With none here, no fight gets this far, and any one gives a value of the right kind.
        records.truncate(records.partition_point(|&at| is_here(at)).max(1));
        let is_case = |_: &mut Self, arm: usize| {
            Ok(if arm + 1 == records.len() {
                ONE
            } else {
                compared(Comparison::Equal, number.clone(), Expr::Number(records[arm] as i64))
            })
        };
        self.choose(records.len(), &record.span, is_case, |this, arm| lower(this, cells[&records[arm]]))
    }

    pub fn item_loop(&mut self, list: &'g Term, pass: &'g Pass, most: Option<&'g Term>, is_random: bool) -> Result<()> {
        self.with_items(list, &|this, items| {
            let chosen = if is_random { None } else { this.chosen_beforehand(&items, list, pass, most)? };
            match chosen {
                Some(chosen) => this.over_list(pass.local, chosen, list, &pass.body),
                None if items.is_empty() => Ok(()),
                None => this.chosen_in_the_fight(&items, list, pass, most, is_random),
            }
        })
    }

    /// `None` if a clause depends on the fight.
    fn chosen_beforehand(
        &mut self,
        items: &[Amount],
        list: &'g Term,
        pass: &'g Pass,
        most: Option<&'g Term>,
    ) -> Result<Option<Vec<Amount>>> {
        let mut ranked: Vec<(Vec<[i64; 2]>, Amount)> = Vec::new();
        for item in items {
            let mut certain = |term: &'g Term| {
                self.certain(|this| {
                    this.bind(pass.local, item.clone().into(), list.of_type.item(), &list.span)
                        .and_then(|()| this.amount(term))
                })
            };
            let Some([holds, _]) = pass.condition.as_ref().map_or(Ok(Some([1, 1])), &mut certain)? else {
                return Ok(None);
            };
            let keys: Option<Vec<[i64; 2]>> =
                pass.keys.iter().filter(|_| holds != 0).map(certain).collect::<Result<_>>()?;
            let Some(keys) = keys else { return Ok(None) };
            ranked.extend((holds != 0).then(|| (keys, item.clone())));
        }
        let Some([most, _]) = most.map_or(Ok(Some([i64::MAX, 1])), |most| self.certain(|this| this.amount(most)))?
        else {
            return Ok(None);
        };
        let higher_first = |(one, other): (&[i64; 2], &[i64; 2])| {
            (i128::from(other[0]) * i128::from(one[1])).cmp(&(i128::from(one[0]) * i128::from(other[1])))
        };
        ranked
            .order_by(|one, other| one.0.iter().zip(&other.0).map(higher_first).fold(Ordering::Equal, Ordering::then));
        Ok(Some(ranked.into_iter().take(most.max(0) as usize).map(|(_, item)| item).collect()))
    }

    /// The items' places make a group, which is picked from as one of fighters is.
    fn chosen_in_the_fight(
        &mut self,
        items: &[Amount],
        list: &'g Term,
        pass: &'g Pass,
        most: Option<&'g Term>,
        is_random: bool,
    ) -> Result<()> {
        let (span, places) = (&list.span, Fighters { start: 0, end: items.len() });
        if items.len() > limits::SORTED_ITEMS {
            let message = format!(
                "a list that is filtered or sorted as the fight runs is past the limit of {} items",
                limits::SORTED_ITEMS
            );
            return Err(span
                .error(message)
                .hint("use `if` inside the loop, or let its clauses read only the list's own values"));
        }
        let members = self.group().narrowed(places);
        self.fill_group(members, Filling::All);
        let ranks: Vec<Ranks> = pass.keys.iter().map(|key| self.new_ranks(places, [key].into_iter())).collect();
        for (place, item) in items.iter().enumerate() {
            self.bind(pass.local, item.clone().into(), list.of_type.item(), span)?;
            let holds = pass.condition.as_ref().map_or(Ok(ONE), |condition| self.number(condition))?;
            let (holds, place) = (self.fixed(holds), Fighter::known(place));
            self.mark_if(negated(holds.clone()), members, place, false);
            self.only_if(holds, |this| {
                ranks
                    .iter()
                    .zip(&pass.keys)
                    .try_for_each(|(&ranks, key)| this.amount(key).map(|amount| this.rank(ranks, place, amount, span)))
            })?;
        }
        let most = most.map_or(Ok(Expr::Count(members)), |most| self.number(most))?;
        let passes = self.arithmetic(Arithmetic::Min, Expr::Count(members), most, span);
        self.looped(Some(passes), pass.body.acts.len(), span, |this| {
            let picked = this.pick_by(members, &ranks, is_random)?.who.number();
            let place = this.arithmetic(Arithmetic::Add, picked, ONE, span);
            this.formulas += 1;
            this.by_place(&place, items.len(), span, |this, at| {
                this.bind(pass.local, items[at].clone().into(), list.of_type.item(), span)?;
                this.body(&pass.body).map(|_| Val::Nothing)
            })?;
            this.formulas -= 1;
            Ok(())
        })
    }
}
