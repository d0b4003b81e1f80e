//! A fight whose every position has its best move.

use std::ops::Range;
use std::sync::OnceLock;

use rand_pcg::Pcg64Mcg;

use super::backward::{EXACT, sweep};
use super::policy::{Draft, Policy};
use super::strategy::Strategy;
use super::weighed::Swept;
use crate::cancellation::Cancellation;
use crate::dice::{Budget, Comparison};
use crate::engine::work::Work;
use crate::limits;
use crate::model::{Kind, Positions, Unsolved};
use crate::program::{Arm, BlockId, Ending, Expr, Guide, Memory, Program, ROUND, Situation, Stmt};
use crate::scenario::PlayPolicy;

/// For working out what each routine does, which takes a few seconds at most.
const STEPS: u64 = 40_000_000;

pub struct Solved<'p> {
    pub(super) positions: Positions<'p>,
    /// By position: side `a`'s score, or the goal, if the fight ends there.
    pub(super) ends: Vec<f64>,
    pub(super) policy: Policy,
    /// Up to this round, all rounds have the same scores.
    pub(super) settled: u32,
    sweeping: Work,
    pub ways: [PlayPolicy; 2],
    pub score: f64,
}

impl<'p> Solved<'p> {
    /// Makes a program fit to be solved.
    pub fn prepare(program: &mut Program) -> Result<(), Unsolved> {
        if program.bodies.is_some() {
            return Err(Unsolved::HasBoard);
        }
        if program.line_ups.everyone().count() > limits::CHOOSING_FIGHTERS {
            return Err(Unsolved::TooLarge("the state of so many fighters".to_owned()));
        }
        program
            .cut_at_decisions(&mut Budget::new(STEPS))
            .map_err(|_| Unsolved::TooLarge("the script itself".to_owned()))
    }

    /// With `has_bans`, it can also say what side `a` scores without an option.
    pub fn new(
        program: &'p Program,
        ways: [PlayPolicy; 2],
        has_bans: bool,
        cancellation: &Cancellation,
    ) -> Result<Self, Unsolved> {
        let fight = program.fight.as_ref().expect("only a fight is solved");
        let mut positions =
            Positions::explore(program, fight, Budget::new(STEPS).enlarged().cancelled_by(cancellation), has_bans)?;
        let (ends, steps) = (ends(&mut positions)?, Strategy::of(ways).all_steps(&positions));
        let draft = Draft::new(positions.all.len(), positions.moves.len());
        let Swept { score, settled, work } =
            sweep(&positions, &steps, &ends, EXACT, Some(&|weighed| draft.note(weighed)))?;
        Ok(Self { positions, ends, policy: draft.finish(), settled, sweeping: Work(work), ways, score })
    }

    /// Of listing the positions and solving them.
    pub fn work(&mut self) -> Work {
        Work::of_steps(self.positions.model.transitions.budget().spent()) + self.sweeping
    }

    /// What side `a` would score under another strategy.
    pub(super) fn score_under(&self, strategy: Strategy, tolerance: f64) -> Result<f64, Unsolved> {
        sweep(&self.positions, &strategy.needed_steps(&self.positions), &self.ends, tolerance, None)
            .map(|swept| swept.score)
    }

    /// The moves among which a position's is drawn evenly. There are none if the fight is over.
    #[inline]
    pub(super) fn moves(&self, at: usize, round: u32) -> Range<u32> {
        let position = &self.positions.all[at];
        let Kind::Choice { decision, allowed, habits } = self.positions.kind(at) else { return position.moves.clone() };
        let (first, count) = match self.positions.model.program.decisions[decision as usize].way {
            PlayPolicy::Best | PlayPolicy::Lookahead => (self.policy.best(at, round), 1),
            PlayPolicy::Habit => (allowed.by_habit(habits).map_or(0, |option| allowed.place_of(option)), 1),
            PlayPolicy::Random => (0, allowed.count()),
        };
        position.moves.start + first as u32..position.moves.start + (first + count) as u32
    }

    /// For each position and round, side `a`'s score after each allowed option.
    pub fn scores(&self, asked: &[(usize, u32)]) -> Result<Vec<Vec<f64>>, Unsolved> {
        let found: Vec<OnceLock<Vec<f64>>> = vec![OnceLock::new(); asked.len()];
        if asked.iter().any(|&(at, round)| round > self.settled.max(self.positions.all[at].round)) {
            let mut is_asked = vec![false; self.positions.all.len()];
            asked.iter().for_each(|&(at, _)| is_asked[at] = true);
            sweep(
                &self.positions,
                &Strategy::of(self.ways).all_steps(&self.positions),
                &self.ends,
                EXACT,
                Some(&|weighed| {
                    let at = weighed.step.position as usize;
                    if is_asked[at] {
                        let wanted = asked.iter().zip(&found).filter(|(asked, _)| **asked == (at, weighed.round));
                        wanted.for_each(|(_, kept)| _ = kept.set(weighed.scores.to_vec()));
                    }
                }),
            )?;
        }
        let earliest =
            |at: usize| self.positions.all[at].moves.clone().map(|of| self.policy.scores[of as usize].into()).collect();
        Ok(found
            .into_iter()
            .zip(asked)
            .map(|(found, &(at, _))| found.into_inner().unwrap_or_else(|| earliest(at)))
            .collect())
    }

    fn best_option(&self, position: usize, round: u32) -> usize {
        let Kind::Choice { allowed, .. } = self.positions.kind(position) else { return 0 };
        allowed.each().nth(self.policy.best(position, round)).unwrap_or(0)
    }

    /// The setup of fresh measures is never cut, so best play's choices are written into it.
    pub fn setup(&self) -> Vec<Stmt> {
        self.with_choices(&self.positions.model.program.setup)
    }

    fn with_choices(&self, body: &[Stmt]) -> Vec<Stmt> {
        let decisions = &self.positions.model.program.decisions;
        let written = |statement: &Stmt| match statement {
            Stmt::Decide(decision) if decisions[*decision].way == PlayPolicy::Best => {
                vec![statement.clone(), self.choices_of(*decision)]
            }
            Stmt::Run(body) => vec![Stmt::Run(self.with_choices(body))],
            Stmt::Repeat { counter, body, steps, site } => {
                vec![Stmt::Repeat { counter: *counter, body: self.with_choices(body), steps: *steps, site: *site }]
            }
            Stmt::Choose(arms) => vec![Stmt::Choose(
                arms.iter().map(|arm| Arm { body: self.with_choices(&arm.body), ..arm.clone() }).collect(),
            )],
            other => vec![other.clone()],
        };
        body.iter().flat_map(written).collect()
    }

    /// An arm for each position of a decision in setup, which tests that position's state.
    fn choices_of(&self, decision: usize) -> Stmt {
        let into = self.positions.model.program.decisions[decision].into;
        let is_own = |at: &usize| matches!(self.positions.kind(*at), Kind::Choice { decision: own, .. } if own as usize == decision);
        let arm = |at: usize| {
            let state = self.positions.state(at).filter(|(slot, _)| *slot != into);
            let differs = |(slot, value)| {
                [Expr::Compare(Comparison::Unequal, Box::new([Expr::Slot(slot), Expr::Number(value)])), Expr::Number(0)]
            };
            let condition = Expr::Choose(state.map(differs).chain([[Expr::Number(1), Expr::Number(1)]]).collect());
            Arm {
                prelude: Vec::new(),
                condition,
                body: vec![Stmt::Set(into, Expr::Number(self.best_option(at, 0) as i64))],
            }
        };
        Stmt::Choose((0..self.positions.all.len()).filter(is_own).map(arm).collect())
    }
}

impl Guide for Solved<'_> {
    fn position(&self, block: BlockId, memory: &Memory) -> Option<usize> {
        self.positions.find(block, memory)
    }

    fn choice(&self, situation: &Situation<'_>, _: &mut Pcg64Mcg) -> Option<i64> {
        let position = situation.position.filter(|_| situation.decision.way.is_strong())?;
        Some(self.best_option(position, situation.slots[ROUND] as u32) as i64)
    }
}

fn ends(positions: &mut Positions<'_>) -> Result<Vec<f64>, Unsolved> {
    let ending = |kind: Kind| if let Kind::Over(out) = kind { Ending::of(out) } else { Ending::Timeout };
    let mut ends: Vec<f64> = (0..positions.all.len()).map(|at| ending(positions.kind(at)).score()).collect();
    let (fight, mut slots) = (positions.model.fight, vec![0; positions.model.program.slots]);
    let program = positions.model.program;
    let goal = program.goal.map(|goal| &program.measures[goal]);
    let Some(question) = goal.or(fight.tiebreak.as_ref()) else { return Ok(ends) };
    let value = |answer: i64| goal.map_or_else(|| Ending::ALL[answer as usize].score(), |goal| goal.unit.read(answer));
    let mut follows_round = vec![false; ends.len()];
    positions
        .targets
        .iter()
        .filter(|&target| target % 2 == 1)
        .for_each(|&target| follows_round[target as usize / 2] = true);
    for at in 0..ends.len() {
        let round = match positions.kind(at) {
            Kind::Over(_) if goal.is_some() => positions.all[at].round,
            _ if follows_round[at] => fight.max_rounds,
            _ => continue,
        };
        let answers = positions.answers(question, at, round, &mut slots)?;
        ends[at] = answers.rows.iter().map(|(answer, chance)| chance * value(answer[0])).sum();
    }
    Ok(ends)
}
