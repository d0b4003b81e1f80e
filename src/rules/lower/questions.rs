//! What is asked of a fight: how it ended, the scenario's measures, and the statistics of a melee.

use super::lowering::{Lowering, holds};
use super::value::{ONE, Val};
use crate::board::Shortfall;
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Arithmetic, Ending, Expr, Question, ReplayMarker, Statistic, Stmt, Unit};
use crate::rules::resolve::{ResolvedMeasure, Term};
use crate::scenario::Measure;

impl<'g> Lowering<'g> {
    /// Of the finished duel or series, as a place in [`Ending::ALL`].
    pub fn ending(&mut self) -> Result<Expr> {
        match (self.series, &self.program.fight) {
            (Some(series), _) => Ok(Expr::Slot(series.ending)),
            (None, fight) => self.ending_of_fight(fight.as_ref().expect("only a fight ends").out.clone()),
        }
    }

    /// Given whether each side has lost.
    pub fn ending_of_fight(&mut self, [a, b]: [Expr; 2]) -> Result<Expr> {
        let (duel, place) =
            (self.rules.duel.as_ref().expect("only a fight ends"), |ending: Ending| Expr::Number(ending as i64));
        let is_case = |_: &mut Self, arm: usize| Ok([&a, &b, &ONE][arm].clone());
        let ending = self.choose(3, &duel.out[0].span, is_case, |this, arm| {
            Ok(Val::Number(match (arm, &duel.at_timeout) {
                (0, _) => Expr::Choose([[b.clone(), place(Ending::Draw)], [ONE, place(Ending::Loss)]].into()),
                (1, _) => place(Ending::Win),
                (_, Some(standing)) => this.ending_at_timeout(standing)?,
                (_, None) => place(Ending::Timeout),
            }))
        })?;
        self.as_number(ending, &duel.out[0].span)
    }

    fn ending_at_timeout(&mut self, [a, b]: &'g [Term; 2]) -> Result<Expr> {
        self.holder = "`at_timeout`".into();
        self.replay_marker(ReplayMarker::TimeIsUp, None);
        let standing =
            [self.as_first(0, |this| this.contender(a, "a"))?, self.as_first(1, |this| this.contender(b, "b"))?];
        self.higher(standing, &a.span, |_| Expr::Number(Ending::Draw as i64))
    }

    pub fn tiebreak(&mut self, standing: &'g [Term; 2]) -> Result<Question> {
        let (body, answer) = self.captured(|this| this.ending_at_timeout(standing).map(|ending| this.store(ending)))?;
        Ok(Question { routine: self.routine(false, body), answer, at_end: true, unit: Unit::Whole })
    }

    /// A number that counts, as a [`Unit::SometimesWhole`].
    pub fn counted(&mut self, number: Expr, span: &Span) -> Expr {
        let twice = self.arithmetic(Arithmetic::Multiply, number, Expr::Number(2), span);
        self.arithmetic(Arithmetic::Add, twice, ONE, span)
    }

    pub fn measure(&mut self, measure: &Measure, resolved: &'g ResolvedMeasure) -> Result<()> {
        if !self.scenario.sizes.is_empty() {
            self.holder = format!("the measure `{}`", measure.name.value).into();
        }
        let is_fraction = resolved.unit == Unit::Fraction;
        let (span, unit) = (
            &measure.script.span,
            if resolved.when.is_some() && !is_fraction { Unit::SometimesWhole } else { resolved.unit },
        );
        let is_case = |this: &mut Self, arm: usize| {
            resolved.when.as_ref().filter(|_| arm == 0).map_or(Ok(ONE), |when| this.number(when))
        };
        let answered = |this: &mut Self, arm: usize| {
            if arm == 1 {
                return Ok(Expr::Number(if is_fraction { f64::NAN.to_bits() as i64 } else { 0 }));
            }
            let [top, bottom] = this.body(&resolved.body).and_then(|value| this.as_amount(value, span))?;
            match unit {
                Unit::Fraction => Ok(this.arithmetic(Arithmetic::Ratio, top, bottom, span)),
                Unit::SometimesWhole => {
                    this.as_number([top, bottom].into(), span).map(|number| this.counted(number, span))
                }
                _ => this.as_number([top, bottom].into(), span),
            }
        };
        let (body, answer) = self.captured(|this| {
            let answer = this.choose(2, span, is_case, |this, arm| answered(this, arm).map(Val::Number))?;
            this.as_number(answer, span).map(|answer| this.store(answer))
        })?;
        let routine = self.routine(!measure.at_end, body);
        self.program.measures.push(Question { routine, answer, at_end: measure.at_end, unit });
        Ok(())
    }

    pub fn ask_statistics(&mut self) {
        let (line_ups, span) = (self.program.line_ups.clone(), &self.scenario.sizes[0].span);
        let (survivors, first_losses) =
            (self.melee().survivors.unwrap_or(self.melee().standing), self.melee().first_losses);
        for (side, among) in line_ups.sides.into_iter().enumerate() {
            self.ask(Statistic::Survivors(side), Expr::Count(survivors.narrowed(among)), Unit::Whole);
            let Some(first_loss) = first_losses[side] else { continue };
            self.ask(Statistic::FirstLoss(side), Expr::Slot(first_loss), Unit::Place);
            for (place, row) in line_ups.rows(side).into_iter().enumerate() {
                let squads = line_ups.squads(among).filter(|squad| squad.row == row);
                let counts: Vec<Expr> = squads.map(|squad| Expr::Count(survivors.narrowed(squad.fighters))).collect();
                let count = self.total(&counts, span);
                self.ask(Statistic::RowSurvivors(side, place), count, Unit::Whole);
            }
        }
        for (side, [turns, short @ ..]) in self.on_board.counts.into_iter().flatten().enumerate() {
            self.ask(Statistic::Turns(side), Expr::Slot(turns), Unit::Whole);
            for (cause, slot) in Shortfall::ALL.into_iter().zip(short) {
                self.ask(Statistic::TurnsShort(side, cause), Expr::Slot(slot), Unit::Whole);
            }
        }
        if let Some(series) = self.series {
            self.ask(Statistic::TimedOut, holds(series.ending, Comparison::Equal, Ending::Timeout as i64), Unit::Truth);
            (0..line_ups.fights.len()).for_each(|fight| {
                self.ask(Statistic::Rounds(fight), Expr::Slot(series.lengths + fight), Unit::SometimesWhole)
            });
        }
    }

    fn ask(&mut self, statistic: Statistic, value: Expr, unit: Unit) {
        let answer = self.slot();
        let routine = self.routine(false, vec![Stmt::Set(answer, value)]);
        self.program.measures.push(Question { routine, answer, at_end: true, unit });
        self.program.statistics.push(statistic);
    }
}
