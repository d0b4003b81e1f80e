//! A whole pairing: its setup, its fight and its measures.

use super::duel::DuelForm;
use super::lowering::{Lowering, Purpose};
use super::melee::MeleeForm;
use super::value::Fighter;
use crate::diagnostic::Result;
use crate::program::{Fighters, LineUps, Program, ReplayMarker, Routine, RoutineId, Stmt};
use crate::rules::resolve::{ResolvedRule, Rules};
use crate::scenario::{Pairing, Scenario};

pub fn program(
    scenario: &Scenario,
    rules: &Rules,
    pairing: Pairing,
    line_ups: LineUps,
    purpose: Purpose,
    banned: Option<(usize, usize)>,
) -> Result<Program> {
    let lowered = |can_stand_up: bool| {
        let mut lowering = Lowering::new(scenario, rules, pairing, line_ups.clone(), purpose);
        lowering.banned = banned;
        lowering.pairing(can_stand_up).map(|()| lowering)
    };
    // A fight is quicker if the fallen stay down, and only lowering it shows whether a script can change them.
    match lowered(false)? {
        Lowering { melee: Some(melee), .. } if melee.changes_fallen => Ok(lowered(true)?.program),
        lowering => Ok(lowering.program),
    }
}

impl<'g> Lowering<'g> {
    fn is_melee(&self) -> bool {
        let (rules, line_ups) = (self.rules, &self.program.line_ups);
        // Only a melee keeps track of whose dice for `out` must be rolled again after the `fall` rules.
        let has_rerolls = rules.duel.as_ref().is_some_and(|duel| duel.is_out_by_chance && !duel.fall[0].is_empty());
        rules.has_groups
            || rules.board.is_some()
            || line_ups.everyone().count() > 2
            || !line_ups.fights.is_empty()
            || self.scenario.has_arrivals()
            || has_rerolls
    }

    fn pairing(&mut self, can_stand_up: bool) -> Result<()> {
        let (scenario, rules, is_melee) = (self.scenario, self.rules, self.is_melee());
        if is_melee {
            self.begin_melee(can_stand_up);
            self.begin_series();
            (0..2).try_for_each(|side| self.bring_in(side, 0))?;
        }
        self.begin_board()?;
        self.starting_state(0)?;
        self.place_fighters(0)?;
        (0..2).try_for_each(|side| self.run_for_each(self.program.line_ups.in_fight(side, 0), &rules.setup[side]))?;
        self.program.setup = std::mem::take(&mut self.out);
        let fight = if is_melee { Self::fight::<MeleeForm<'_>> } else { Self::fight::<DuelForm<'_>> };
        let duel = scenario.duel.as_ref().zip(rules.duel.as_ref());
        self.program.fight = duel.map(|(duel, resolved)| fight(self, duel, resolved)).transpose()?;
        self.program.play_print = self.program.fingerprint();
        // What a measure changes is undone.
        let changes_fallen = self.melee.as_ref().is_some_and(|melee| melee.changes_fallen);
        scenario
            .measures
            .iter()
            .zip(&rules.measures)
            .try_for_each(|(measure, resolved)| self.measure(measure, resolved))?;
        if let Some(goal) = scenario.goal().filter(|_| scenario.has_choices()) {
            self.program.goal = Some(goal);
            self.program.play_print = self.program.fingerprint();
        }
        self.program.standing = self.melee.as_ref().map(|melee| melee.standing);
        if is_melee && duel.is_some() {
            self.melee().changes_fallen = changes_fallen;
            self.ask_statistics();
            self.note_dead_after_fall();
        }
        Ok(())
    }

    /// A phase that each of these fighters has outside a turn.
    pub fn run_for_each(&mut self, fighters: Fighters, rules: &'g [ResolvedRule]) -> Result<()> {
        if rules.is_empty() { Ok(()) } else { self.each_of(fighters, |this| this.run(rules)) }
    }

    /// A phase of `me`'s, with no test between its rules.
    pub fn run(&mut self, rules: &'g [ResolvedRule]) -> Result<()> {
        let run = self.each_rule(rules, Some(self.cast[0]))?.concat();
        self.out.extend((!run.is_empty()).then_some(Stmt::Run(run)));
        Ok(())
    }

    /// The statements of each rule of a phase.
    pub fn each_rule(&mut self, rules: &'g [ResolvedRule], me: Option<Fighter>) -> Result<Vec<Vec<Stmt>>> {
        rules.iter().map(|rule| self.statements(|this| this.rule(rule, ReplayMarker::Rule(rule.index), me))).collect()
    }

    pub fn rule(&mut self, rule: &'g ResolvedRule, marker: ReplayMarker, me: Option<Fighter>) -> Result<()> {
        let name = &self.scenario.rules[rule.index].name;
        self.holder = format!("the rule `{}`", name.value).into();
        self.replay_marker(marker, me);
        let is_free = self.choosing_in.is_some() || !matches!(marker, ReplayMarker::Reaction(_));
        self.choosing_as(is_free.then_some(rule.index), |this| {
            this.provided(rule.when.as_ref(), &name.span, |this| {
                this.out.push(Stmt::Fired(rule.index));
                this.on_board.walk.inspect(|walk| this.set(walk.has_fired, 1));
                this.body(&rule.body).map(drop)
            })
        })
    }

    pub fn routine(&mut self, is_fresh: bool, body: Vec<Stmt>) -> RoutineId {
        self.program.routines.push(Routine { is_fresh, body });
        RoutineId(self.program.routines.len() - 1)
    }
}
