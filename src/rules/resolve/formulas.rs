//! Values from the file. Each is resolved once for each view from which it is read.

use std::rc::Rc;

use super::lints::Effect;
use super::resolver::{Origin, ReadAs, Resolver, View};
use super::tree::{Cast, Form, FormulaId, Term, Who};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span, Text};
use crate::limits;
use crate::rules::syntax::parse_formula;
use crate::scenario::{Value, not_arithmetic};

pub const SAME_CAST: Cast = [Who::Me, Who::Foe];

/// A value, where it is written, and how it is read.
pub struct Written<'v> {
    pub origin: Origin,
    pub name: &'v str,
    pub value: &'v Value,
    pub read_as: ReadAs,
}

impl Resolver<'_> {
    pub fn param(&mut self, at: usize, view: View, cast: Cast, read_as: ReadAs, used_at: &Span) -> Result<Term> {
        let name = self.scenario.params.get_index(at).expect("a param's place").0;
        let value = self.scenario.param_in(self.scope.setting, name);
        let formula = self.written(&Written { origin: Origin::Param(at), name, value, read_as }, view, used_at)?;
        Ok(Term { form: Form::Formula(formula, cast), ..self.reading(formula, used_at) })
    }

    /// The term that stands for a formula where it is read.
    pub fn reading(&mut self, formula: FormulaId, used_at: &Span) -> Term {
        self.effects.extend_from_slice(&self.formula_effects[formula.0]);
        let term = &self.rules.formulas[formula.0];
        Term::new(Form::Formula(formula, SAME_CAST), term.of_type, used_at).blaming([term])
    }

    pub fn written(&mut self, written: &Written<'_>, view: View, used_at: &Span) -> Result<FormulaId> {
        let view = View { changes_state: false, stops: false, breaks: false, ..view };
        let key = (written.origin.clone(), view, written.read_as);
        if let Some(&formula) = self.formulas.get(&key) {
            return Ok(formula);
        }
        self.enter(&written.origin, view, written.name, used_at)?;
        let resolved = self.apart(view, |this| Ok(this.value_of(written, used_at)));
        self.pending.pop();
        let (term, effects) = resolved?;
        let formula = self.keep(term, effects);
        self.formulas.insert(key, formula);
        Ok(formula)
    }

    pub fn keep(&mut self, term: Term, effects: Vec<Effect>) -> FormulaId {
        self.rules.formulas.push(term);
        self.formula_effects.push(effects);
        FormulaId(self.rules.formulas.len() - 1)
    }

    /// Refuses a formula that leads back to itself, or lies too deep.
    pub fn enter(&mut self, origin: &Origin, view: View, name: &str, used_at: &Span) -> Result<()> {
        if let Some(at) = self.pending.iter().position(|(pending, from, _)| (pending, *from) == (origin, view)) {
            let cycle: Vec<&str> = self.pending[at..].iter().map(|(.., name)| name.as_str()).chain([name]).collect();
            let hint = if let Origin::Move(_) = origin {
                "a move cannot call itself: use `while` or `for`"
            } else {
                "give one formula in this cycle a plain value"
            };
            return Err(used_at.error(format!("`{name}` leads back to itself")).note(cycle.join(" uses ")).hint(hint));
        }
        if self.pending.len() == limits::NESTING {
            let message = format!("formulas are nested past the limit of {}", limits::NESTING);
            return Err(used_at.error(message).hint("merge some of them"));
        }
        self.pending.push((origin.clone(), view, name.to_owned()));
        Ok(())
    }

    pub fn word(&mut self, text: &str, span: &Span) -> Term {
        Term::new(Form::Number(self.rules.words.number(text)), Kind::Text, span)
    }

    /// It never fails: what is no formula is a word, which is a mistake only where a number is wanted.
    fn value_of(&mut self, written: &Written<'_>, span: &Span) -> Term {
        let formula = match (written.value, written.read_as) {
            (value, ReadAs::Presence) => return Term::new(Form::Number((!value.is_empty()).into()), Kind::Truth, span),
            (Value::Record(record), _) => {
                return Term::new(Form::Number(self.record_number(record) as i64), Kind::Record, span);
            }
            (Value::List(items), read_as) => {
                let read_as = if read_as == ReadAs::Value { read_as } else { ReadAs::Text };
                let origin = Origin::Item;
                let (items, effects) = self.noting(|this| {
                    items
                        .iter()
                        .map(|value| {
                            this.value_of(&Written { origin: origin.clone(), value, read_as, ..*written }, span)
                        })
                        .collect()
                });
                return list(items, &effects, span);
            }
            (Value::Formula(text), ReadAs::Text | ReadAs::Words)
                if let Some(term) = self.naming_formula(written, text) =>
            {
                return term;
            }
            (value, ReadAs::Text) => return self.word(&value.to_string(), span),
            (value, ReadAs::Words) => {
                return list(value.words().iter().map(|word| self.word(word, span)).collect(), &[], span);
            }
            (Value::Number(number), _) => return Term::whole(*number, span),
            (Value::Fraction(fraction), _) => return Term::new(Form::Fraction(*fraction), Kind::Fraction, span),
            (Value::Truth(truth), _) => return Term::new(Form::Number((*truth).into()), Kind::Truth, span),
            (Value::Unclear(_, why), _) => Err(why.clone()),
            (Value::Formula(text), _) => {
                not_arithmetic(text).map_or_else(|| self.formula_in(written, text), Err).or_else(|why| {
                    let is_cell =
                        !matches!(written.origin, Origin::Param(_) | Origin::Entry(..) | Origin::Tokens { .. });
                    let bare = Value::without_unit(text)
                        .filter(|bare| is_cell && bare.to_string() != text.value.trim())
                        .ok_or(why)?;
                    Ok(self.value_of(&Written { value: &bare, origin: written.origin.clone(), ..*written }, span))
                })
            }
        };
        formula.unwrap_or_else(|why| match self.is_lenient {
            true => Term::new(Form::Refused(why), Type::default(), span),
            false => Term { blame: Some(why), ..self.word(&written.value.to_string(), span) },
        })
    }

    fn formula_in(&mut self, written: &Written<'_>, text: &Text) -> Result<Term> {
        let param = if let Origin::Param(at) = written.origin { Some(at) } else { None };
        let script = match param.and_then(|at| self.scripts.get(&at)) {
            Some(script) => {
                self.rules.lints.extend(script.lints.iter().cloned());
                Rc::clone(script)
            }
            None => self.parsed(text, parse_formula)?,
        };

        self.scripts.extend(param.map(|at| (at, Rc::clone(&script))));
        self.formula(&script)
    }

    /// A formula that works a word or a row's number out, such as `if me.size > 3 { "club" } else { "knife" }`.
    fn naming_formula(&mut self, written: &Written<'_>, text: &Text) -> Option<Term> {
        if text.value.chars().all(|c| c.is_alphanumeric() || " _".contains(c)) || not_arithmetic(text).is_some() {
            return None;
        }
        let known = self.rules.lints.len();
        let resolved = self.watched(|this| this.formula_in(written, text));
        // Unless it turns out to be a formula, its dice are only letters of a word.
        let lints = self.rules.lints.split_off(known);
        let (term, effects) = resolved.ok()?;
        let kinds: &[Kind] = if written.read_as == ReadAs::Text { &[Kind::Text, Kind::Number] } else { &[Kind::List] };
        let names_something = term.of_type.outside(kinds).is_none() && term.of_type != Type::default();
        let is_sum_of_dice = effects.contains(&Effect::Rolls) && !term.of_type.may_be(Kind::Text);
        (names_something && !is_sum_of_dice).then(|| {
            self.effects.extend(effects);
            self.rules.lints.extend(lints);
            term
        })
    }
}

/// `effects` are those of the items.
pub fn list(items: Vec<Term>, effects: &[Effect], span: &Span) -> Term {
    let of_type = Type::list_of(items.iter().map(|item| item.of_type));
    let blame = items.iter().find_map(|item| item.blame.clone());
    let is_lazy = !effects.iter().any(|effect| {
        matches!(effect, Effect::Moves | Effect::Draws | Effect::Changes(..) | Effect::Stops | Effect::Breaks)
    });
    Term { blame, ..Term::new(Form::List { items, is_lazy }, of_type, span) }
}
