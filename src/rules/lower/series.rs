//! A series, as one long melee in which side `b` has the rivals of every fight.
//!
//! Once a fight is decided, the rest of its round does nothing. A routine after each round, and after the start, then
//! ends the series or begins the next fight.

use super::lowering::{Lowering, Melee, Series, all_of, any_of, holds};
use super::phases::OutTest;
use super::value::{Fighter, ONE};
use crate::diagnostic::Result;
use crate::dice::Comparison;
use crate::program::{Arithmetic, Ending, Expr, ReplayMarker, Stmt};
use crate::rules::resolve::{ResolvedDuel, Who};

impl Series {
    /// For each side. A timeout puts both out.
    pub fn out(self) -> [Expr; 2] {
        let is_over = holds(self.ending, Comparison::AtLeast, 0);
        [
            holds(self.ending, Comparison::Greater, Ending::Win as i64),
            all_of([is_over, holds(self.ending, Comparison::Unequal, Ending::Loss as i64)]),
        ]
    }
}

impl<'g> Lowering<'g> {
    pub fn begin_series(&mut self) {
        let fights = &self.program.line_ups.fights;
        let (Some(first), count) = (fights.first(), fights.len()) else { return };
        let [fight, round, first_rival, ending] =
            [1, 0, first.start as i64, -1].map(|start| self.store(Expr::Number(start)));
        let lengths = self.program.slots;
        (0..count).for_each(|_| _ = self.store(Expr::Number(0)));
        self.series = Some(Series { fight, round, first_rival, ending, lengths });
        self.cast[1] = self.fighter(Who::First(1));
    }

    /// `initiative` settles the order of a new fight.
    pub fn between_fights(
        &mut self,
        series: Series,
        duel: &'g ResolvedDuel,
        test: &OutTest,
        max_rounds: i64,
        initiative: Vec<Stmt>,
    ) -> Result<()> {
        let (has_begun_another, span) = (self.store(Expr::Number(0)), &duel.out[0].span);
        let is_decided =
            any_of(test.out.clone().into_iter().chain([holds(series.round, Comparison::AtLeast, max_rounds)]));
        let fights = self.program.line_ups.fights.len();
        for fight in 0..fights {
            self.only_if(
                all_of([holds(series.fight, Comparison::Equal, fight as i64 + 1), is_decided.clone()]),
                |this| {
                    let [length, ending] =
                        [this.counted(Expr::Slot(series.round), span), this.ending_of_fight(test.out.clone())?];
                    this.out.extend([Stmt::Set(series.lengths + fight, length), Stmt::Set(series.ending, ending)]);
                    this.only_if(holds(series.ending, Comparison::Equal, Ending::Win as i64), |this| {
                        this.survey_marker(ReplayMarker::FightWon(fight), None);
                        if fight + 1 < fights {
                            this.next_fight(series, fight + 1, duel)?;
                            this.out.extend(test.statements.iter().cloned().chain([Stmt::Set(has_begun_another, ONE)]));
                        }
                        Ok(())
                    })
                },
            )?;
        }
        self.out.push(Stmt::only_if(Expr::Slot(has_begun_another), initiative));
        Ok(())
    }

    fn next_fight(&mut self, series: Series, fight: usize, duel: &'g ResolvedDuel) -> Result<()> {
        let line_ups = self.program.line_ups.clone();
        self.run_for_each(line_ups.sides[0], &duel.rest)?;
        self.replay_marker(ReplayMarker::FightBegins(fight), None);
        let &mut Melee { standing, fallen, arrived, placed, arrivals, .. } = self.melee();
        let groups =
            [Some(standing), fallen, arrived, placed, arrivals.map(|late| late.waiting), arrivals.map(|late| late.due)];
        for rival in line_ups.fights[fight - 1].all() {
            groups.into_iter().for_each(|group| self.mark(group, Fighter::known(rival), false));
        }
        // Those of side `a` who are still due count the rounds afresh.
        self.change_rounds_left(Arithmetic::Add, Expr::Slot(series.round), |_, _, _| Ok(()))?;
        self.clear_conditions();
        let starts = [
            (series.fight, fight as i64 + 1),
            (series.round, 0),
            (series.first_rival, line_ups.fights[fight].start as i64),
            (series.ending, -1),
        ];
        starts.into_iter().for_each(|(slot, start)| self.set(slot, start));
        self.bring_in(1, fight)?;
        self.starting_state(fight)?;
        self.place_fighters(fight)?;
        self.run_for_each(line_ups.fights[fight], &self.rules.setup[1])
    }
}
