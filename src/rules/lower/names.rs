//! What a name means where it stands: a local, a param, a column, state or a bag.

use super::lowering::{Lowering, Stage, View};
use super::state::FIELD;
use super::value::Val;
use crate::diagnostic::{Error, Result, Span, suggest};
use crate::limits;
use crate::program::{Expr, ROUND};
use crate::rules::syntax::{Kind, Name, Node, Statement};
use crate::scenario::Value;

impl<'g> Lowering<'g> {
    pub fn name(&mut self, name: &str, span: &Span) -> Result<Val> {
        let loops = self.loops;
        if let Some(local) = self.locals.get(name) {
            // Inside a loop, a later line may have changed what was known before it.
            return Ok(match local.known.filter(|_| local.loops == loops) {
                Some(known) => Val::scalar(Expr::Number(known), local.value.is_truth()),
                None => local.value.clone(),
            });
        }
        match self.game.scenario.params.get_key_value(name) {
            Some((name, param)) => self.written(name, &param.value, self.view, span),
            None if name == "round" && self.stage != Stage::Columns => Ok(Val::Number(Expr::Slot(ROUND))),
            None => Err(self.unknown_name(name, span)),
        }
    }

    /// A value from the file. A formula is written out afresh, as seen from `view`.
    pub fn written(&mut self, name: &'g str, value: &'g Value, view: View, used_at: &Span) -> Result<Val> {
        let text = match value {
            Value::Number(number) => return Ok(Val::Number(Expr::Number(*number))),
            Value::Truth(truth) => return Ok(Val::Truth(Expr::Number((*truth).into()))),
            Value::List(_) => None,
            Value::Formula(text) => Some(text),
        };
        let key = (std::ptr::from_ref(value).addr(), view.me);
        if let Some(constant) = self.constants.get(&key).cloned() {
            if let Val::List(items) = &constant {
                self.spend_terms(items.len() / 100, used_at)?;
            }
            return Ok(constant);
        }
        let Some(text) = text else {
            let Value::List(items) = value else { unreachable!("only a list has no text") };
            let list = Val::List(items.iter().copied().map(Expr::Number).collect());
            self.constants.insert(key, list.clone());
            return Ok(list);
        };
        if let Some(at) = self.formulas.iter().position(|&(address, me, _)| (address, me) == key) {
            let cycle: Vec<&str> = self.formulas[at..].iter().map(|formula| formula.2).chain([name]).collect();
            return Err(used_at
                .error(format!("`{name}` leads back to itself"))
                .note(cycle.join(" uses "))
                .hint("give one formula in this cycle a plain value"));
        }
        if self.formulas.len() == limits::NESTING {
            return Err(used_at
                .error(format!("formulas are nested past the limit of {}", limits::NESTING))
                .hint("merge some of them"));
        }
        let script = self.game.script(text)?;
        self.formulas.push((key.0, key.1, name));
        let outer = (
            std::mem::replace(&mut self.view, View { changes_state: false, stops: false, ..view }),
            std::mem::take(&mut self.locals),
        );
        let emitted = self.out.len();
        let result = self.block(&script.body, Some(&script.span))?;
        (self.view, self.locals) = outer;
        self.formulas.pop();
        if result.is_constant() && self.out.len() == emitted {
            self.constants.insert(key, result.clone());
        }
        Ok(result)
    }

    /// The side that `me`, `foe`, `a` or `b` stands for, or [`FIELD`].
    pub fn owner(&mut self, node: &Node) -> Option<usize> {
        let Kind::Name(name) = &node.kind else { return None };
        match name.as_str() {
            _ if matches!(self.locals.get(name), Some(local) if matches!(local.value, Val::Hand { .. })) => None,
            "me" => self.view.me,
            "foe" => self.view.me.map(|me| 1 - me),
            "a" if self.view.sides => Some(0),
            "b" if self.view.sides => Some(1),
            "field" if !self.rows.is_empty() => Some(FIELD),
            _ => None,
        }
    }

    pub fn member(&mut self, subject: &'g Node, member: &'g Name) -> Result<Val> {
        let name = member.text.as_str();
        let Some(owner) = self.owner(subject) else {
            return match self.value(subject)? {
                Val::Hand { draws, .. } => self.hand_member(&draws, member),
                other => Err(other.mismatch("a fighter or a hand", &subject.span)),
            };
        };
        if let Some(state) = self.state_of(owner, name, &member.span)? {
            return Ok(state);
        }
        let Some(row) = self.rows.get(owner).copied() else { return Err(self.unknown_member(owner, member)) };
        if let Some(column) = row.column(name) {
            let cell = self.written(name, row.cell(column)?, View::of(owner), &member.span);
            return cell.map_err(|error| {
                if self.formulas.len() > 1 {
                    error
                } else {
                    error.note(format!("in column `{name}` of row `{}`", row.name))
                }
            });
        }
        match self.game.scenario.bags.iter().position(|bag| bag.name == name) {
            Some(bag) if self.stage > Stage::Bags => Ok(Val::Bag { side: owner, bag }),
            Some(_) => Err(member
                .span
                .error(format!("the bag `{name}` is not filled yet"))
                .hint("use it in a rule with `on = \"setup\"`")),
            None if name == "side" => Ok(Val::Number(Expr::Number(owner as i64 + 1))),
            None => Err(self.unknown_member(owner, member)),
        }
    }

    fn members(&self, owner: usize) -> Vec<&'g str> {
        let scenario = &self.game.scenario;
        let entries = self.entries(owner).iter().map(|entry| entry.name.as_str());
        let Some(row) = self.rows.get(owner) else { return entries.collect() };
        entries
            .chain(row.cells.keys().map(String::as_str))
            .chain(scenario.bags.iter().map(|bag| bag.name.as_str()))
            .chain(["side"])
            .collect()
    }

    pub fn unknown_member(&self, owner: usize, member: &Name) -> Error {
        let (name, scenario) = (&member.text, &self.game.scenario);
        let (message, hint) = match self.rows.get(owner) {
            None => (format!("[field] has no `{name}`"), suggest(name, self.members(owner))),
            Some(row) if scenario.rows().any(|other| other.column(name).is_some()) => (
                format!("row `{}` has no column `{name}`", row.name),
                format!("other rows have it: add it at {:?}", row.span),
            ),
            Some(_) if scenario.params.contains_key(name) => {
                (format!("a fighter has no `{name}`"), format!("`{name}` is a param: write it alone"))
            }
            Some(_) => (format!("a fighter has no `{name}`"), suggest(name, self.members(owner))),
        };
        member.span.error(message).hint(hint)
    }

    pub fn unknown_name(&self, name: &str, span: &Span) -> Error {
        let scenario = &self.game.scenario;
        let owners: &[&str] = if self.view.me.is_some() {
            &["me", "foe"]
        } else if self.view.sides {
            &["a", "b"]
        } else {
            &[]
        };
        let declares =
            |statement: &Statement| matches!(statement, Statement::Let { name: declared, .. } if declared.text == name);
        let declaring = scenario
            .rules
            .iter()
            .find(|rule| self.game.script(&rule.script).is_ok_and(|script| script.body.iter().any(declares)));
        let hint = match (name, owners, declaring) {
            ("me" | "foe" | "a" | "b" | "field", [], _) => {
                "there are no fighters here: use numbers, dice and `let`".to_owned()
            }
            _ if owners.contains(&name) || name == "field" => format!("say which of its values, as in `{name}.size`"),
            ("me" | "foe" | "a" | "b", [one, other], _) => format!("the fighters are `{one}` and `{other}` here"),
            (_, [one, _], _) if self.members(0).contains(&name) => format!("did you mean `{one}.{name}`?"),
            _ if self.members(FIELD).contains(&name) => format!("did you mean `field.{name}`?"),
            (_, _, Some(rule)) if rule.off => format!("the rule `{}` declares it, and is off", rule.name.value),
            (_, _, Some(rule)) => format!(
                "the rule `{}` declares it, but only a rule with no `when` passes a `let` on, within its phase",
                rule.name.value
            ),
            _ if name.starts_with(['d', 'D']) && name[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                "if these are dice, the suffixes are kh, kl, dh, dl, ro, rr, ! and !!".to_owned()
            }
            _ => {
                let known = self.locals.names().iter().copied().chain(scenario.params.keys().map(String::as_str));
                match known
                    .chain(owners.iter().copied())
                    .chain((!owners.is_empty()).then_some("round"))
                    .collect::<Vec<_>>()
                {
                    known if known.is_empty() => format!("declare it first, as in `let {name} = d6`"),
                    known => suggest(name, known),
                }
            }
        };
        span.error(format!("unknown name `{name}`")).hint(hint)
    }
}
