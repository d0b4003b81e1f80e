//! What a name means where it stands: a local, a param, a column, state or a bag.

use super::fighters::Named;
use super::formulas::SAME_CAST;

use super::resolver::{Origin, ReadAs, Resolver, Stage};
use super::state::declared;
use super::tree::{Form, Place, Term};
use super::types::Kind;
use crate::diagnostic::{Error, Hint, Result, Span, suggest};
use crate::program::{Ending, Owner};
use crate::rules::syntax::{Expression, Name, Statement, Syntax, parse_script, translated};
use crate::scenario::{Rule, Value};

impl<'s> Resolver<'s> {
    pub fn name(&mut self, name: &str, read_as: ReadAs, span: &Span) -> Result<Term> {
        if let Some(id) = self.scopes.get(name) {
            self.observed.locals.read(id);
            let local = &self.rules.locals[id.0];
            return Ok(Term {
                blame: local.blame.clone(),
                ..Term::new(Form::Place(Place::Local(id)), local.of_type, span)
            });
        }
        match self.scenario.params.get_index_of(name) {
            Some(param) => self.param(param, self.view, SAME_CAST, read_as, span),
            None if name == "round" && self.view.stage != Stage::Columns => {
                Ok(Term::new(Form::Round, Kind::Number, span))
            }
            None if name == "fight" && self.view.stage != Stage::Columns && self.scenario.series.is_some() => {
                Ok(Term::new(Form::Fight, Kind::Number, span))
            }
            None if name == "won" && self.view.is_at_end => Ok(Term::new(Form::Ended(Ending::Win), Kind::Truth, span)),
            None if name == "lost" && self.view.is_at_end => {
                Ok(Term::new(Form::Ended(Ending::Loss), Kind::Truth, span))
            }
            None => Err(translated(self.unknown_name(name, span), name)),
        }
    }

    pub fn member(&mut self, subject: &Expression, member: &Name, read_as: ReadAs) -> Result<Term> {
        let (name, span) = (member.text.as_str(), &member.span);
        if let Some(cell) = self.table_cell(subject, member, read_as)? {
            return Ok(cell);
        }
        let fighter = self.fighter(subject);
        let is_field =
            matches!(&subject.syntax, Syntax::Name(name) if name == "field") && !self.scenario.sizes.is_empty();
        let Some(owner) = fighter.map(|fighter| Owner::Fighter(fighter.side)).or(is_field.then_some(Owner::Field))
        else {
            let subject = self.term(subject)?;
            return if subject.of_type.may_be(Kind::Record) {
                self.field(subject, member, read_as)
            } else {
                self.hand_sum(subject, member)
            };
        };
        if let Some(state) = self.state(owner, name, span)? {
            return Ok(self.read_state(state, fighter.map(|fighter| fighter.who), span));
        }
        let Some(fighter @ Named { who, side }) = fighter else { return Err(self.unknown_member(owner, member)) };
        if name == "side" && self.scenario.rows().any(|row| row.column(name).is_some()) {
            return Err(span
                .error("`side` is both a roster column and the fighter's side")
                .hint("give the column another name"));
        }
        if let Some(column) = self.column(fighter, member, read_as)? {
            return Ok(column);
        }
        match self.scenario.bags.iter().position(|bag| bag.name == name) {
            Some(bag) if self.view.stage > Stage::Bags => Ok(Term::new(Form::Bag { owner: who, bag }, Kind::Bag, span)),
            Some(_) => Err(span
                .error(format!("the bag `{name}` is not filled yet"))
                .hint("use it in a rule with `on = \"setup\"`")),
            None if name == "side" => Ok(Term::whole(side as i64 + 1, span)),
            None if let Some(param) = self.scenario.params.get_index_of(name) => {
                let (view, cast) = self.recast([fighter, self.facing(fighter)]);
                self.param(param, view, cast, read_as, span)
            }
            None if name == "name" || name == "row" => self.built_in_column(fighter, member),
            None if name == "space" && self.scenario.board.is_some() => self.space_of(fighter, span),
            None if name == "place" => Ok(Term::new(Form::PlaceOf(who), Kind::Number, span)),
            None => Err(self.unknown_member(owner, member)),
        }
    }

    fn hand_sum(&mut self, hand: Term, member: &Name) -> Result<Term> {
        let hand = hand.among(&[Kind::Hand], "a fighter, a record or a hand")?;
        let sums = || self.scenario.bags.iter().flat_map(|bag| bag.sums.keys());
        if sums().all(|sum| *sum != member.text) {
            let message = format!("the tokens have no value or kind `{}`", member.text);
            return Err(member.span.error(message).hint(suggest(&member.text, sums())));
        }
        Ok(Term::new(Form::HandSum(Box::new(hand), Box::new(member.clone())), Kind::Number, &member.span))
    }

    fn members(&self, owner: Owner) -> Vec<&'s str> {
        let scenario = self.scenario;
        let state = declared(scenario, owner).map(|(name, _)| name);
        let Owner::Fighter(side) = owner else { return state.collect() };
        let columns =
            self.scope.rows[side].iter().take(1).flat_map(|&row| scenario.row(row).cells.keys().map(String::as_str));
        state
            .chain(columns)
            .chain(scenario.bags.iter().map(|bag| bag.name.as_str()))
            .chain(["side", "name", "place"])
            .collect()
    }

    fn unknown_member(&self, owner: Owner, member: &Name) -> Error {
        let (name, scenario) = (&member.text, self.scenario);
        let nearest = || suggest(name, self.members(owner));
        let (message, hint) = match owner {
            Owner::Fighter(side) if scenario.rows().any(|other| other.column(name).is_some()) => {
                let row = scenario.row(self.scope.rows[side][0]);
                (
                    format!("row `{}` has no column `{name}`", row.name),
                    format!("other rows have it: add it at {:?}", row.span).into(),
                )
            }
            Owner::Fighter(_) if name == "size" => (
                "this roster has no sizes".to_owned(),
                "add a `size` column, or name its heading with `size_column`".into(),
            ),
            Owner::Fighter(_) => (format!("a fighter has no `{name}`"), nearest()),
            _ => (format!("[field] has no `{name}`"), nearest()),
        };
        member.span.error(message).hint(hint)
    }

    fn rule_declaring(&self, name: &str) -> Option<&'s Rule> {
        let declares =
            |statement: &Statement| matches!(statement, Statement::Let { name: declared, .. } if declared.text == name);
        self.scenario
            .rules
            .iter()
            .find(|rule| parse_script(&rule.script).is_ok_and(|script| script.body.iter().any(declares)))
    }

    /// Whether a script's unknown name is the text of a cell or a param.
    fn is_a_word(&self, name: &str) -> bool {
        let params = self.scenario.params.values().map(|param| &param.value);
        let mut values = params.chain(self.scenario.rows().flat_map(|row| row.cells.values()));
        self.pending.iter().all(|(origin, ..)| matches!(origin, Origin::Move(_)))
            && values.any(|value| matches!(value, Value::Formula(text) if text.value.eq_ignore_ascii_case(name)))
    }

    fn unknown_name(&self, name: &str, span: &Span) -> Error {
        let scenario = self.scenario;
        let owners: &[&str] = if self.view.me.is_some() {
            &["me", "foe"]
        } else if self.view.has_sides {
            &["a", "b"]
        } else {
            &[]
        };
        let declaring = if self.pending.is_empty() { self.rule_declaring(name) } else { None };
        let hint: Hint = match (name, owners, declaring) {
            ("me" | "foe" | "a" | "b" | "field", [], _) => {
                "there are no fighters here, so `me`, `foe`, `a` and `b` mean nothing".into()
            }
            _ if owners.contains(&name) || name == "field" => {
                format!("say which of its values, as in `{name}.size`").into()
            }
            ("me" | "foe" | "a" | "b", [one, other], _) => {
                format!("the fighters are `{one}` and `{other}` here").into()
            }
            _ if scenario.tables.iter().any(|table| table.name == name) => {
                format!("`{name}` is a table: pick a row and a column, as in `{name}[me.name].column`").into()
            }
            _ if self.move_named(name).is_some() => {
                format!("`{name}` is a move: call it, as in `{name}(me, foe)`").into()
            }
            _ if ["allies", "foes", "everyone"].iter().any(|group| name.rsplit(' ').next() == Some(group)) => {
                format!("`{name}` is a group: write `count({name})`, or `for x in {name} {{ … }}`").into()
            }
            ("break", ..) => "`break` is a statement of its own, inside a `for`, `while` or `repeat`".into(),
            _ if self.is_a_word(name) => {
                let quoted = ['"', '\''].map(|quote| format!("{quote}{name}{quote}"));
                Hint::from(format!("put text in quotes: `{}`", quoted[0]))
                    .replacing(name, &quoted[0])
                    .replacing(name, &quoted[1])
            }
            (_, [one, _], _) if self.members(Owner::Fighter(0)).contains(&name) => {
                Hint::did_you_mean(name, &format!("{one}.{name}"))
            }
            _ if self.members(Owner::Field).contains(&name) => Hint::did_you_mean(name, &format!("field.{name}")),
            ("won" | "lost", _, None) => format!("`{name}` is known only to a measure with `on = \"end\"`").into(),
            ("result", _, None) => "`result` is known only to an `after` rule of a move that ends in a value".into(),
            ("distance_after", _, None) => "`distance_after` is known only to a rule with `on = \"step\"`".into(),
            ("distance" | "sees", _, None) if scenario.board.is_some() => {
                format!("say between whom, as in `{name}(me, foe)`").into()
            }
            ("fight", _, None) => "`fight` counts the fights of a [series], once they have begun".into(),
            ("nobody", _, None) => {
                "`nobody` goes with state that holds a fighter: start it as `held_by = \"nobody\"`".into()
            }
            (_, _, Some(rule)) if rule.off => format!("the rule `{}` declares it, and is off", rule.name.value).into(),
            (_, _, Some(rule)) => format!(
                "the rule `{}` declares it, but only a rule with no `when` passes a `let` on, within its phase",
                rule.name.value
            )
            .into(),
            _ if name.starts_with(['d', 'D']) && name[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                "if these are dice, the suffixes are kh, kl, dh, dl, ro, rr, ! and !!".into()
            }
            _ => {
                let known = self
                    .scopes
                    .names()
                    .iter()
                    .filter(|name| !name.starts_with(' '))
                    .chain(scenario.params.keys())
                    .map(String::as_str);
                match known
                    .chain(owners.iter().copied())
                    .chain((!owners.is_empty()).then_some("round"))
                    .collect::<Vec<_>>()
                {
                    known if known.is_empty() => format!("declare it first, as in `let {name} = d6`").into(),
                    known => suggest(name, known),
                }
            }
        };
        span.error(format!("unknown name `{name}`")).hint(hint)
    }
}
