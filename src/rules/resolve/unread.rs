//! Locals that are changed after they are last read, which has no effect.

use rustc_hash::FxHashMap;

use super::tree::{LocalId, Rules};
use crate::diagnostic::{Error, Span};
use crate::scenario::Scenario;

/// When, in the order of the script, and in which rule.
#[derive(Clone, Copy)]
pub struct Use {
    time: usize,
    rule: Option<usize>,
}

#[derive(Default)]
pub struct LocalUses {
    pub rule: Option<usize>,
    pub last_reads: FxHashMap<LocalId, Use>,
    /// When the outermost loop around this point began. Any read since then may follow a change.
    pub loop_start: Option<usize>,
    pub time: usize,
    changes: Vec<(LocalId, Use, Span)>,
}

impl LocalUses {
    pub fn read(&mut self, local: LocalId) {
        self.time += 1;
        self.last_reads.insert(local, Use { time: self.time, rule: self.rule });
    }

    pub fn change(&mut self, local: LocalId, span: &Span) {
        self.changes.push((local, Use { time: self.loop_start.unwrap_or(self.time), rule: self.rule }, span.clone()));
    }

    pub fn warnings(&self, scenario: &Scenario, rules: &Rules) -> Vec<Error> {
        // A later rule that is off may be the one that reads it.
        let last_off =
            scenario.rules.iter().rposition(|rule| rule.off || rule.choices.options.iter().any(|option| option.off));
        let unread = self.changes.iter().filter(|(local, change, _)| {
            self.last_reads.get(local).is_none_or(|read| read.time <= change.time)
                && (change.rule.is_none() || change.rule > last_off)
        });
        let warning = |(local, change, span): &(LocalId, Use, Span)| {
            let name = &rules.locals[local.0].name;
            let reader =
                self.last_reads.get(local).and_then(|read| read.rule).filter(|&rule| Some(rule) != change.rule);
            let hint = match reader.map(|rule| &scenario.rules[rule].name.value) {
                Some(reader) => {
                    format!("move this rule above `{reader}`, the last that reads it, or add `before = \"{reader}\"`")
                }
                None => format!("move this above where `{name}` is used, or keep it in [fighter] if it should last"),
            };
            span.error(format!("nothing reads `{name}` after this change, so it has no effect")).hint(hint)
        };
        unread.map(warning).collect()
    }
}
