//! Comparisons, and `in`. These decide when a cell or a param is read as text.

use super::lints::Effect;
use super::resolver::{ReadAs, Resolver};
use super::tree::{Form, Term, Within};
use super::types::Kind;
use crate::diagnostic::{Result, Span, suggest};
use crate::dice::Comparison;
use crate::rules::syntax::{Collection, Expression, Syntax};
use crate::scenario::{as_word, size_of};

/// Whether it may be a param or a cell, named just as it stands.
fn is_direct(expression: &Expression) -> bool {
    matches!(expression.syntax, Syntax::Name(_) | Syntax::Member(..) | Syntax::Index(_) | Syntax::Otherwise(_))
}

fn has_quotes(expression: &Expression) -> bool {
    match &expression.syntax {
        Syntax::List(items) => items.iter().any(has_quotes),
        other => matches!(other, Syntax::Text(_)),
    }
}

fn is_size(expression: &Expression) -> bool {
    matches!(&expression.syntax, Syntax::Member(_, member) if member.text == "size")
}

impl Resolver<'_> {
    /// Notes the state that `resolve` reads as tested, and not as an amount.
    pub fn testing<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.effects.len();
        let resolved = resolve(self)?;
        for effect in &mut self.effects[mark..] {
            *effect = effect.state_read().map_or(*effect, Effect::Tests);
        }
        Ok(resolved)
    }

    pub fn compare(&mut self, comparisons: Vec<Comparison>, parts: &[&Expression], span: &Span) -> Result<Term> {
        let terms = match (&comparisons[..], parts) {
            ([comparison @ (Comparison::Equal | Comparison::Unequal)], [left, right]) => {
                if let Some(same) = self.same_fighter(*comparison, [left, right], span)? {
                    return Ok(same);
                }
                let never = if *comparison == Comparison::Equal { "false" } else { "true" };
                for (size, word) in [(left, right), (right, left)] {
                    self.lint_size_words(size, std::slice::from_ref(*word), span, |_| never.to_owned());
                }
                self.alike([left, right], ReadAs::Text)?.into()
            }
            _ => {
                let has_size = parts.iter().any(|part| is_size(part));
                parts.iter().map(|part| self.ranked(part, has_size)).collect::<Result<_>>()?
            }
        };
        Ok(Term::new(Form::Compare(comparisons, terms), Kind::Truth, span))
    }

    /// A fighter's size can only be a word of `size_order`. `replacement` takes the words that it can be, and replaces `span`.
    fn lint_size_words(
        &mut self,
        subject: &Expression,
        words: &[Expression],
        span: &Span,
        replacement: impl Fn(&[&str]) -> String,
    ) {
        if !matches!(&subject.syntax, Syntax::Member(owner, _) if is_size(subject) && self.fighter(owner).is_some()) {
            return;
        }
        let (scenario, order) = (self.scenario, &self.scenario.size_order);
        // A row that `only` leaves out may have a size that is not in the order.
        let is_a_cell = |word: &str| {
            scenario
                .rows()
                .filter_map(|row| row.cells.get("size"))
                .any(|cell| as_word(&cell.to_string()) == as_word(word))
        };
        let unknown = |item: &Expression| match &item.syntax {
            Syntax::Text(word)
                if size_of(word, order).is_none() && as_word(word).parse::<i64>().is_err() && !is_a_cell(word) =>
            {
                Some(word.clone())
            }
            _ => None,
        };
        let Some(word) = words.iter().find_map(unknown) else { return };
        let hint = match order[..] {
            [] => format!(
                "list the sizes' words from the smallest, as in `size_order = [\"Small\", \"Large\"]`; for a row of that name, use `.name == \"{word}\"`" ).into(), _ => suggest(&word, order),
        };
        let known: Vec<&str> =
            words.iter().filter(|item| unknown(item).is_none()).map(|item| item.span.text()).collect();
        let error = span.error(format!("`{word}` is not in `size_order`, so no size is ever equal to it")).hint(hint);
        self.rules.lints.push(error.upgraded_by(span, replacement(&known)));
    }

    /// A number or, beside a size, a word of `size_order`.
    fn ranked(&mut self, expression: &Expression, is_beside_size: bool) -> Result<Term> {
        let (Syntax::Text(word), order, span) = (&expression.syntax, &self.scenario.size_order, &expression.span)
        else {
            return self.number(expression);
        };
        match size_of(word, order) {
            Some(size) if is_beside_size => Ok(Term::whole(size, span)),
            None if is_beside_size => {
                Err(span.error(format!("`{word}` is not in `size_order`")).hint(suggest(word, order)))
            }
            _ => Err(span.error("text has no order").hint("compare it with `==`, `!=` or `in`")),
        }
    }

    /// Two numbers or two texts. With [`ReadAs::Words`], the second is a list of them.
    fn alike(&mut self, [left, right]: [&Expression; 2], second: ReadAs) -> Result<[Term; 2]> {
        if has_quotes(left) || has_quotes(right) {
            return Ok([self.text(left, ReadAs::Text)?, self.text(right, second)?]);
        }
        let (one, other) = (self.term(left)?, self.term(right)?);
        let item = if second == ReadAs::Words && other.of_type.may_be(Kind::List) {
            other.of_type.item()
        } else {
            other.of_type
        };
        let is_worked_out = |term: &Term, is_text: bool| is_text && term.blame.is_none();
        let [one_is_text, other_is_text] = [one.of_type, item].map(|of_type| of_type.may_be(Kind::Text));
        if (one_is_text && other_is_text) || is_worked_out(&one, one_is_text) || is_worked_out(&other, other_is_text) {
            let mut again = |expression: &Expression, term: Term, read_as: ReadAs| {
                if is_direct(expression) { self.text(expression, read_as) } else { checked_text(term, read_as) }
            };
            return Ok([again(left, one, ReadAs::Text)?, again(right, other, second)?]);
        }
        Ok([one.numeric()?, if second == ReadAs::Words { numbers(other)? } else { other.numeric()? }])
    }

    fn text(&mut self, expression: &Expression, read_as: ReadAs) -> Result<Term> {
        checked_text(self.term_as(expression, read_as)?, read_as)
    }

    pub fn within(&mut self, subject: &Expression, collection: &Collection, span: &Span) -> Result<Term> {
        match collection {
            Collection::Range([low, high]) => self.compare(vec![Comparison::AtMost; 2], &[low, subject, high], span),
            Collection::List(list) if let Some(is_in) = self.membership(subject, list, span)? => Ok(is_in),
            Collection::List(list) => {
                if let Syntax::List(items) = &list.syntax {
                    let rest = |known: &[&str]| {
                        let is_negated = span.text().contains(" not in");
                        match known {
                            [] => is_negated.to_string(),
                            _ => format!(
                                "{} {}in [{}]",
                                subject.span.text(),
                                if is_negated { "not " } else { "" },
                                known.join(", ")
                            ),
                        }
                    };
                    self.lint_size_words(subject, items, span, rest);
                }
                Ok(Term::new(Form::Among(Box::new(self.alike([subject, list], ReadAs::Words)?)), Kind::Truth, span))
            }
        }
    }

    /// What a loop goes over, or a roll's dice are counted in.
    pub fn collection(&mut self, collection: &Collection) -> Result<Within> {
        Ok(match collection {
            Collection::Range([low, high]) => Within::Range([self.whole(low)?, self.whole(high)?]),
            Collection::List(list) => Within::List(a_list(self.term(list)?)?),
        })
    }
}

fn a_list(term: Term) -> Result<Term> {
    match term.of_type.outside(&[Kind::List]) {
        Some(kind) if kind != Kind::Text => {
            Err(kind.mismatch("a list or a range", &term.span).hint("write `[1, 2, 3]` or `1..3` after `in`"))
        }
        _ => term.among(&[Kind::List], "a list or a range"),
    }
}

fn numbers(list: Term) -> Result<Term> {
    let list = a_list(list)?;
    let of_type = list.of_type;
    Ok(Term { of_type, ..Term { of_type: of_type.item(), ..list }.numeric()? })
}

fn checked_text(term: Term, read_as: ReadAs) -> Result<Term> {
    if read_as == ReadAs::Words {
        return a_list(term);
    }
    let is_written = matches!(
        term.form,
        Form::Formula(..) | Form::Column { .. } | Form::Field { .. } | Form::OfTeam { .. } | Form::WithStored(_)
    );
    match term
        .of_type
        .outside(&[Kind::Text, Kind::Number])
        .or((term.of_type.is(Kind::Number) && !is_written).then_some(Kind::Number))
    {
        Some(kind) => {
            Err(kind.mismatch("text", &term.span).hint("text is not state: compare a roster column or a param with it"))
        }
        None => Ok(term),
    }
}
