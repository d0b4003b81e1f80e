//! The phases of a fight and their order. Duels and melees both follow this one description.
//!
//! 1. The start: setup, the first test of who is out, and initiative.
//! 2. Each round: arrivals, initiative if it is rerolled, the `round` rules, the turns, and the `round_end` rules.
//! 3. Each turn: the `turn_start` rules, `focus`, the `turn` rules and the `turn_end` rules. Conditions fade around them.
//! 4. `out` is tested after each of those phases or, in a simultaneous fight, when the round ends.
//!    What fades after a phase does so before its test, unless `out` is tested after each rule.

use super::constants::constant_value;
use super::graph::{PhaseRoutines, Schedule, Turns};
use super::lowering::{Lowering, Series, all_of, negated};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::limits;
use crate::program::{Expr, Fight, Owner, ReplayMarker, SlotKind, Stmt, TurnOrder};
use crate::rules::resolve::{ResolvedDuel, Term};
use crate::scenario::{Duel, bad_rounds};

/// How a fight tests who is out.
pub struct OutTest {
    /// They run before `out` is read.
    pub statements: Vec<Stmt>,
    /// For each side, whether it has lost.
    pub out: [Expr; 2],
    /// Whether the answer can change when no rule has run, as it can if `out` rolls dice or reads the round.
    pub needs_retest: bool,
}

/// What a duel and a melee lower differently. A duel keeps its order in the graph, and a melee keeps it as state.
pub trait FightForm<'g>: Sized {
    fn new(lowering: &mut Lowering<'g>, duel: &'g Duel, resolved: &'g ResolvedDuel) -> Result<Self>;

    fn out_test(&self) -> &OutTest;

    /// Emits the statements that settle the order. Returns the side that acts first, if that is certain.
    fn initiative(&self, lowering: &mut Lowering<'g>) -> Result<Option<usize>>;

    /// The `round` rules, after `initiative` if that is rerolled. It is `None` if it would do nothing.
    fn round_start(&self, lowering: &mut Lowering<'g>, initiative: Vec<Stmt>) -> Result<Option<PhaseRoutines>>;

    fn round_end(&self, lowering: &mut Lowering<'g>) -> Result<Vec<PhaseRoutines>>;

    fn turns(&self, lowering: &mut Lowering<'g>, fixed_first: Option<usize>) -> Result<Turns>;

    fn into_turn_order(self) -> Option<TurnOrder>;
}

impl<'g> Lowering<'g> {
    pub fn fight<F: FightForm<'g>>(&mut self, duel: &'g Duel, resolved: &'g ResolvedDuel) -> Result<Fight> {
        let form = F::new(self, duel, resolved)?;
        let test = form.out_test();
        let (initiative, fixed_first) = self.captured(|this| form.initiative(this))?;

        let rounds = constant_value(self.scenario, self.rules, &resolved.max_rounds, "max_rounds", self.pairing)?;
        if !(1..=limits::ROUNDS).contains(&rounds) {
            return Err(bad_rounds(&duel.max_rounds.span).note(format!("it is {rounds} here")));
        }
        let [a_stands, b_stands] = test.out.clone().map(negated);
        let (first_initiative, each_round) = match (duel.reroll_initiative, fixed_first) {
            (true, _) => (Vec::new(), initiative),
            (false, Some(_)) => (initiative, Vec::new()),
            (false, None) => {
                (vec![Stmt::only_if(a_stands.clone(), vec![Stmt::only_if(b_stands.clone(), initiative)])], Vec::new())
            }
        };
        let (mut start, mut closing) = ([&test.statements[..], &first_initiative].concat(), test.statements.clone());
        let mut between_fights = None;
        if let Some(series) = self.series {
            start.insert(0, Stmt::ReplayMarker(ReplayMarker::FightBegins(0), None));
            closing = vec![Stmt::only_if(all_of([a_stands, b_stands]), closing)];
            let body = self.statements(|this| this.between_fights(series, resolved, test, rounds, first_initiative))?;
            between_fights = Some(self.routine(false, body));
        }
        let schedule = Schedule {
            start: self.routine(true, start),
            round_start: form.round_start(self, each_round)?,
            turns: form.turns(self, fixed_first)?,
            round_end: form.round_end(self)?,
            closing: (duel.simultaneous && !closing.is_empty()).then(|| self.routine(false, closing)),
            between_fights,
            rerolls_initiative: duel.reroll_initiative,
            is_simultaneous: duel.simultaneous,
        };
        let tiebreak = resolved.at_timeout.as_ref().filter(|_| self.series.is_none());
        Ok(Fight {
            blocks: schedule.blocks(),
            out: self.series.map_or_else(|| test.out.clone(), Series::out),
            max_rounds: rounds as u32 * self.program.line_ups.fights.len().max(1) as u32,
            keeps_order: matches!(schedule.turns, Turns::Alternating { .. }) && !duel.reroll_initiative,
            tiebreak: tiebreak.map(|standing| self.tiebreak(standing)).transpose()?,
            ending: self.series.map(|series| series.ending),
            turn_order: form.into_turn_order(),
        })
    }

    /// A value that the two sides set against each other, which a replay tells under this name.
    pub fn contender(&mut self, formula: &'g Term, name: &str) -> Result<Amount> {
        let amount = self.amount(formula)?;
        let amount = self.fixed_amount(amount);
        if let [Expr::Slot(slot), Expr::Number(1)] = amount {
            self.label(slot, Owner::Rule, name, SlotKind::Number);
        }
        Ok(amount)
    }

    /// 0 if `a`'s is higher, 1 if `b`'s is, and otherwise what `tie` gives.
    pub fn higher(&mut self, scores: [Amount; 2], span: &Span, tie: impl Fn(&mut Self) -> Expr) -> Result<Expr> {
        let ahead = |this: &mut Self, arm: usize| {
            Ok([Comparison::Greater, Comparison::Less]
                .get(arm)
                .map_or(ONE, |&comparison| this.compare(comparison, scores.clone(), span)))
        };
        let side = self.choose(3, span, ahead, |this, arm| {
            Ok(Val::Number(if arm < 2 { Expr::Number(arm as i64) } else { tie(this) }))
        })?;
        self.as_number(side, span)
    }
}
