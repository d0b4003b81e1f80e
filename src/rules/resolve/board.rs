//! `[board]`, its functions, `walk` with the `step` rules, and loops over `squares`.

use super::fighters::Named;
use super::lints::Effect;
use super::resolver::{Resolver, Stage, View};
use super::tree::{Act, BoardCall, Form, Located, ResolvedBoard, ResolvedContact, Term, Walk};
use super::types::Kind;
use crate::board::Relation;
use crate::diagnostic::{Result, Span, Text};
use crate::ordering::Order;
use crate::rules::syntax::{Clauses, Expression, Name, Statement, Syntax, parse_formula};
use crate::scenario::{ADD_A_BOARD, BoardRules, Phase};

/// Those that move a fighter. Their values may be left unused.
pub const MOVEMENTS: [&str; 3] = ["approach", "push", "resize"];

impl Resolver<'_> {
    pub fn board(&mut self) -> Result<Option<ResolvedBoard>> {
        let scenario = self.scenario;
        let Some((rules, map)) = scenario.board.as_ref().zip(scenario.map_in(self.scope.setting)?) else {
            return Ok(None);
        };
        let mut of_row = |text: &Option<Text>, key: &str| {
            let note = format!("`{key}` is a whole number, or a formula of params and of the columns of `me`");
            text.as_ref().map(|text| self.of_columns(text).map_err(|error| error.note(note))).transpose()
        };
        let (space, crowd) = (of_row(&rules.space, "space")?, of_row(&rules.crowd, "crowd")?);
        let mut contact = |me: usize, other: usize| self.contact(rules, me, other, &map.name.span);
        let contacts = [[contact(0, 0)?, contact(0, 1)?], [contact(1, 0)?, contact(1, 1)?]];
        Ok(Some(ResolvedBoard { name: map.name.clone(), board: map.board.clone(), space, crowd, contacts }))
    }

    fn contact(&mut self, rules: &BoardRules, me: usize, side: usize, span: &Span) -> Result<ResolvedContact> {
        let contact = self.apart(View::of(me, Stage::Play), |this| {
            let other = this.declare_fighter(&Name { text: "other".to_owned(), span: span.clone() }, side);
            let mut condition = |text: &Option<Text>, key: &str| {
                let resolve = |text: &Text| {
                    let script = this.parsed(text, parse_formula)?;
                    this.without_dice(key, &text.span, |this| this.test(&script))
                };
                text.as_ref().map(resolve).transpose()
            };
            Ok(ResolvedContact {
                other,
                passes: condition(&rules.passes, "`passes`")?,
                shares: condition(&rules.shares, "`shares`")?,
            })
        });
        contact.map(|(contact, _)| contact)
    }

    /// For what is worked out for many positions, and so must not roll or change anything.
    fn without_dice(
        &mut self,
        what: &str,
        span: &Span,
        resolve: impl FnOnce(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let view = self.view;
        self.view = View { changes_state: false, stops: false, breaks: false, ..view };
        let (term, effects) = self.noting(resolve);
        self.view = view;
        if term.is_ok() && effects.contains(&Effect::Rolls) {
            return Err(span
                .error(format!("{what} cannot roll dice"))
                .hint("roll beforehand, and keep the result in a `let` or in state"));
        }
        term
    }

    fn check_board(&self, what: &str, span: &Span) -> Result<()> {
        match self.view.stage {
            _ if self.scenario.board.is_none() => {
                Err(span.error(format!("`{what}` needs a board, and the scenario has none")).hint(ADD_A_BOARD))
            }
            Stage::Play => Ok(()),
            _ => Err(span.error("nobody is on the board yet").hint("use this in a rule with `on = \"setup\"`")),
        }
    }

    pub fn space_of(&mut self, fighter: Named, span: &Span) -> Result<Term> {
        self.check_board("space", span)?;
        Ok(Term::new(Form::Board(Box::new(BoardCall::Space(fighter.who))), Kind::Number, span))
    }

    fn located(&mut self, expression: &Expression) -> Result<Located> {
        if let Some(fighter) = self.bare_fighter(expression) {
            return Ok(Located::Fighter(fighter.who));
        }
        let square = self.term(expression)?.among(&[Kind::Square], "a fighter or a square");
        square
            .map(Located::Square)
            .map_err(|error| error.hint("name `me`, `foe`, or the variable of a loop over fighters or `squares`"))
    }

    fn mover(&mut self, expression: &Expression) -> Result<Named> {
        self.bare_fighter(expression).ok_or_else(|| {
            expression
                .span
                .error("only a fighter can move")
                .hint("name `me`, `foe`, or the variable of a loop over fighters")
        })
    }

    /// `None` if it is no function of the board's with these arguments.
    pub fn board_call(&mut self, name: &Name, arguments: &[Expression], span: &Span) -> Result<Option<Term>> {
        let relation = |this: &mut Self, relation: Relation, bodies: &[Expression], length: Option<&Expression>| {
            let bodies = bodies.iter().map(|body| this.located(body)).collect::<Result<_>>()?;
            let kind = if relation == Relation::Distance { Kind::Number } else { Kind::Truth };
            Ok((BoardCall::Relation(relation, bodies, length.map(|length| this.whole(length)).transpose()?), kind))
        };
        let call: Result<(BoardCall, Kind)> = match (name.text.as_str(), arguments) {
            ("distance", [_, _]) => relation(self, Relation::Distance, arguments, None),
            ("sees", [_, _]) => relation(self, Relation::Sees, arguments, None),
            ("flanks", [_, _, _]) => relation(self, Relation::Flanks, arguments, None),
            ("in_cone", [_, _, _, length]) => relation(self, Relation::InCone, &arguments[..3], Some(length)),
            ("in_line", [_, _, _, length]) => relation(self, Relation::InLine, &arguments[..3], Some(length)),
            ("from_centre", [from, to]) => {
                Ok((BoardCall::FromCentre([self.located(from)?, self.located(to)?]), Kind::Number))
            }
            ("has_way", [who, target, reach]) => Ok((
                BoardCall::HasWay {
                    who: self.mover(who)?.who,
                    target: self.located(target)?,
                    reach: self.whole(reach)?,
                },
                Kind::Truth,
            )),
            ("approach", [who, target, speed, reach]) => {
                let (who, target) = (self.mover(who)?, self.located(target)?);
                self.rules.approaches = true;
                Ok((
                    BoardCall::Approach { walk: self.walk(who, speed)?, target, reach: self.whole(reach)? },
                    Kind::Number,
                ))
            }
            ("push", [who, from, steps]) => Ok((
                BoardCall::Push { who: self.mover(who)?.who, from: self.located(from)?, steps: self.whole(steps)? },
                Kind::Number,
            )),
            ("resize", [who, space]) => {
                self.rules.resizes = true;
                Ok((BoardCall::Resize { who: self.mover(who)?.who, space: self.whole(space)? }, Kind::Truth))
            }
            _ => return Ok(None),
        };
        self.check_board(&name.text, &name.span)?;
        if MOVEMENTS.contains(&name.text.as_str()) {
            self.allow_change(span)?;
            self.effects.push(Effect::Moves);
        }
        call.map(|(call, kind)| Some(Term::new(Form::Board(Box::new(call)), kind, span)))
    }

    pub fn walk_by(&mut self, speed: &Expression, keys: &[Expression], span: &Span) -> Result<Act> {
        self.check_board("walk", span).and_then(|()| self.allow_change(span))?;
        let me = self.me().ok_or_else(|| {
            span.error("there is no `me` here to walk").hint("put the walk in a move, and call that for a fighter")
        })?;
        self.effects.push(Effect::Moves);
        let walk = self.walk(me, speed)?;
        let keys = self
            .until_random(keys)?
            .iter()
            .map(|key| self.without_dice("what follows `by` in a walk", &key.span, |this| this.number(key)));
        let call = BoardCall::WalkBy { walk, keys: keys.collect::<Result<_>>()? };
        Ok(Act::Do(Term::new(Form::Board(Box::new(call)), Kind::Nothing, span)))
    }

    /// A walk that a `step` rule makes runs no `step` rules.
    fn walk(&mut self, walker: Named, speed: &Expression) -> Result<Walk> {
        let (mut rules, mut running) = (self.rules_on(Phase::Step), self.running[self.view.running].clone());
        rules.retain(|rule| !running.contains(rule));
        running.extend(&rules);
        running.order();
        self.reactions += rules.len();
        let running = self.running.insert_full(running).0;
        let view = View { changes_state: true, running, ..View::of(1 - walker.side, Stage::Play) };
        let ((distance_after, step_rules), effects) = self.apart(view, |this| {
            let name = Name { text: "distance_after".to_owned(), span: speed.span.clone() };
            let distance_after = this.declare(&name, Kind::Number.into(), None);
            Ok((distance_after, rules.into_iter().map(|rule| this.rule(rule, view)).collect::<Result<_>>()?))
        })?;
        // A walker whom they put out ends its turn at once, so what they change leaves nothing in doubt.
        self.effects
            .extend(effects.into_iter().filter(|effect| !matches!(effect, Effect::Stops | Effect::Changes(..))));
        Ok(Walk { who: walker.who, speed: self.whole(speed)?, step_rules, distance_after, may_stop: self.view.stops })
    }

    pub fn is_squares(&self, expression: &Expression) -> bool {
        matches!(&expression.syntax, Syntax::Name(name) if name == "squares" && !self.is_own_name(name))
    }

    pub fn square_loop(&mut self, name: &Name, clauses: &Clauses, body: &[Statement]) -> Result<Act> {
        self.check_board("squares", &name.span)?;
        let most = clauses.most.as_ref().map(|most| self.with_breaks(false, |this| this.whole(most))).transpose()?;
        let keys = self.until_random(&clauses.keys)?;
        let pass =
            self.pass(|this| this.declare(name, Kind::Square.into(), None), clauses.condition.as_ref(), keys, body)?;
        self.effects.extend(most.is_some().then_some(Effect::Rolls));
        Ok(Act::ForSquares { pass: Box::new(pass), most, is_choice: clauses.is_choice, span: name.span.clone() })
    }
}
