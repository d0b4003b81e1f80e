//! Values that are settled before any fight.

use super::lowering::{Lowering, Purpose};
use crate::diagnostic::{Result, grouped};
use crate::limits;
use crate::program::{Fighters, LineUps, Memory, RuntimeError, Stmt};
use crate::rules::resolve::{Rules, Term};
use crate::scenario::{Pairing, Scenario};

/// Who fights in a pairing. Without `has_number`, the scenario's `number` is ignored.
pub fn line_ups(scenario: &Scenario, rules: &Rules, pairing: Pairing, has_number: bool) -> Result<LineUps> {
    let mut line_ups = LineUps::default();
    for side in 0..2 {
        let (number, at) = (rules.duel.as_ref().and_then(|duel| duel.number.as_ref()), pairing.row(side));
        let number = [number.map(|number| &number[side]).filter(|_| has_number)];
        let counts: Vec<Option<&Term>> = match rules.counts[side].get(at) {
            Some(counts) => counts.iter().map(Option::as_ref).collect(),
            None => number.to_vec(),
        };
        let (mut fighters, mut blamed) = (0_i64, None);
        let entry = scenario.pairing(pairing)[side];
        let mut fight_ends = vec![0; entry.fights.len()];
        for (member, (row, count)) in scenario.members(side, at).zip(&counts).enumerate() {
            let key = if scenario.has_teams() { "count" } else { "number" };
            let value = count.map_or(Ok(1), |count| {
                of_rows(scenario, rules, count, key, pairing, leaders(scenario, pairing), side)
            })?;
            (fighters, blamed) = (fighters.saturating_add(value), count.map(|count| &count.span).or(blamed));
            if let Some(count) = count.filter(|_| value < 0) {
                return Err(count.span.error(format!("there cannot be {value} fighters")).hint("use `max(count, 0)`"));
            }
            line_ups.add(side, row, value.min(limits::FIGHTERS as i64) as usize);
            if !fight_ends.is_empty() {
                fight_ends[entry.line_up[member].fight] = line_ups.sides[side].end;
            }
        }
        for (end, rival) in fight_ends.into_iter().zip(&entry.fights) {
            let start = line_ups.fights.last().unwrap_or(&line_ups.sides[0]).end;
            if start == end {
                return Err(rival
                    .span
                    .error("this fight has no rival in it")
                    .hint("use `max(count, 1)` in its line-up"));
            }
            line_ups.fights.push(Fighters { start, end });
        }
        let span = || blamed.unwrap_or_else(|| &scenario.pairing(pairing)[side].span);
        if fighters == 0 {
            return Err(span()
                .error("this leaves a side with no fighter")
                .hint("use `max(count, 1)`, or leave the pairing out with `pairs`"));
        }
        if fighters > limits::FIGHTERS as i64 {
            let message =
                format!("{} fighters on a side is past the limit of {}", grouped(fighters as u64), limits::FIGHTERS);
            return Err(span().error(message).hint("use fewer, or let one fighter stand for a whole unit"));
        }
    }
    Ok(line_ups)
}

pub fn leaders(scenario: &Scenario, pairing: Pairing) -> [usize; 2] {
    [0, 1].map(|side| scenario.members(side, pairing.row(side)).next().expect("a line-up is never empty"))
}

/// Works out a term that chance has no part in, such as a condition on columns. `key` is where it stands.
pub fn constant_value(scenario: &Scenario, rules: &Rules, term: &Term, key: &str, pairing: Pairing) -> Result<i64> {
    of_rows(scenario, rules, term, key, pairing, leaders(scenario, pairing), 0)
}

/// With these rows on the two sides, and `me` on the given one.
pub fn of_rows(
    scenario: &Scenario,
    rules: &Rules,
    term: &Term,
    key: &str,
    pairing: Pairing,
    rows: [usize; 2],
    me: usize,
) -> Result<i64> {
    let mut lowering = Lowering::new(scenario, rules, pairing, LineUps::one_each(rows), Purpose::Run);
    let answer = lowering.as_first(me, |this| this.number(term))?;
    if lowering
        .out
        .iter()
        .any(|statement| statement.any(&|inner| !matches!(inner, Stmt::Set(..) | Stmt::Change(..) | Stmt::Choose(_))))
    {
        let message = format!("`{key}` cannot depend on dice or loops");
        return Err(term
            .span
            .error(message)
            .hint("it is settled before any duel, so use only params and columns that hold plain values"));
    }
    let mut memory = Memory::new(lowering.program.slots);
    run(&lowering.out, &mut memory).and_then(|()| memory.value(&answer)).map_err(|error| lowering.program.error(&error))
}

fn run(body: &[Stmt], memory: &mut Memory) -> Result<(), RuntimeError> {
    for statement in body {
        match statement {
            Stmt::Set(slot, value) => memory.slots[*slot] = memory.value(value)?,
            Stmt::Change(slot, operator, amount, site) => {
                memory.slots[*slot] =
                    operator.apply(memory.slots[*slot], memory.value(amount)?).map_err(|cause| cause.at(*site))?;
            }
            Stmt::Choose(arms) => {
                for arm in arms {
                    run(&arm.prelude, memory)?;
                    if memory.holds(&arm.condition)? {
                        run(&arm.body, memory)?;
                        break;
                    }
                }
            }
            _ => unreachable!("nothing else is certain"),
        }
    }
    Ok(())
}
