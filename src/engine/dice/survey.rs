//! Watching a small sample of fights, for what would make the state too large if every engine kept it.

use indexmap::IndexMap;

use super::interpreter::{Capped, Interpreter, Observer};
use crate::board::Body;
use crate::engine::chunks::Sampling;
use crate::ordering::Order;
use crate::program::{Guide, Memory, Owner, Program, ReplayMarker, Slot, SlotKind, Stmt};

/// A share of this many is good to about 2 points.
const FIGHTS: u64 = 2_000;
/// On a board, where a fight costs more and marks many squares.
const FIGHTS_ON_A_BOARD: u64 = 200;
/// In the interpreter's steps: about 25 ms.
const MOST_WORK: u64 = 5_000_000;

#[derive(Default)]
pub struct Survey {
    /// By side.
    turns: [u64; 2],
    /// For each condition: the turns that each side began with it.
    conditions: IndexMap<String, [u64; 2]>,
    /// As the series starts, and then as each of its fights is won: how often that was seen.
    moments: Vec<u64>,
    /// For each of side `a`'s numbers: its sum over the fighters, and over the times that each moment was seen.
    resources: IndexMap<String, Vec<f64>>,
    /// For each square of a board, and each side: the turns that began with a fighter in it, and how many fell in it.
    pub squares: Vec<[[u32; 2]; 2]>,
}

impl Survey {
    /// `None` if the program has nothing to watch. An error is left for the engines to meet.
    pub fn take(program: &Program, guide: Option<&dyn Guide>, sampling: Sampling<'_>) -> Option<Self> {
        let (fight, watcher) = (program.fight.as_ref()?, Watcher::of(program)?);
        let mut player = Capped(Interpreter::new(program, sampling.apart("survey").generator(0), watcher), MOST_WORK);
        player.0.guide = guide;
        let fights = if program.bodies.is_some() { FIGHTS_ON_A_BOARD } else { FIGHTS };
        let _ = (0..fights).try_for_each(|_| fight.play(&mut player).map(drop));
        Some(player.0.observer.survey)
    }

    /// Each condition that the side ever began a turn with, and the share of its turns that it did.
    pub fn conditions(&self, side: usize) -> impl Iterator<Item = (&str, f64)> {
        let seen = self.conditions.iter().filter(move |(_, turns)| turns[side] > 0);
        seen.map(move |(name, turns)| (&**name, turns[side] as f64 / self.turns[side] as f64))
    }

    /// Each of side `a`'s numbers that runs down: the share of it that is left at the start, and when each fight is won.
    pub fn resources(&self) -> impl Iterator<Item = (&str, Vec<f64>)> {
        self.resources.iter().filter_map(|(name, sums)| {
            let means = || {
                sums.iter().zip(&self.moments).take_while(|(_, seen)| **seen > 0).map(|(sum, seen)| sum / *seen as f64)
            };
            let start = means().next().filter(|&start| means().any(|mean| mean < start))?;
            Some((&**name, means().map(|mean| mean / start).collect()))
        })
    }
}

struct Watcher<'p> {
    program: &'p Program,
    survey: Survey,
    /// By fighter: each condition's place in the survey, and its slot.
    conditions: Vec<Vec<(usize, Slot)>>,
    resources: Vec<(usize, Slot)>,
}

impl<'p> Watcher<'p> {
    fn of(program: &'p Program) -> Option<Self> {
        let (line_ups, mut labels) = (&program.line_ups, Vec::from_iter(&program.labels));
        labels.order_by_key(|(slot, _)| **slot);
        let mut survey = Survey { moments: vec![0; line_ups.fights.len() + 1], ..Survey::default() };
        let (mut conditions, mut resources) = (vec![Vec::new(); line_ups.everyone().count()], Vec::new());
        for (&slot, label) in labels {
            let (Owner::Fighter(fighter), name) = (label.owner, label.name.clone()) else { continue };
            match label.kind {
                SlotKind::Condition => conditions[fighter].push((survey.conditions.insert_full(name, [0; 2]).0, slot)),
                SlotKind::Number | SlotKind::Truth if line_ups.side_of(fighter) == 0 && !line_ups.fights.is_empty() => {
                    // The items of a list, and the tokens of a bag, count as one.
                    let whole = name.split(['[', '.']).next().unwrap_or_default().to_owned();
                    resources.push((survey.resources.insert_full(whole, vec![0.0; survey.moments.len()]).0, slot));
                }
                _ => {}
            }
        }
        survey
            .squares
            .resize(program.bodies.as_ref().map_or(0, |bodies| bodies.board.map.squares().count()), [[0; 2]; 2]);
        (program.bodies.is_some() || !survey.conditions.is_empty() || !resources.is_empty()).then_some(Self {
            program,
            survey,
            conditions,
            resources,
        })
    }

    fn note_squares(&mut self, fighter: usize, has_fallen: bool, memory: &Memory) {
        let (Some(bodies), side) = (&self.program.bodies, self.program.line_ups.side_of(fighter)) else { return };
        for square in Some(bodies.of(fighter, |slot| memory.slots[slot]))
            .filter(|body| body.is_placed())
            .into_iter()
            .flat_map(Body::squares)
        {
            self.survey.squares[bodies.board.map.place_of(square)][side][usize::from(has_fallen)] += 1;
        }
    }

    fn note_resources(&mut self, moment: usize, memory: &Memory) {
        self.survey.moments[moment] += 1;
        self.resources
            .iter()
            .for_each(|&(place, slot)| self.survey.resources[place][moment] += memory.slots[slot].max(0) as f64);
    }
}

impl Observer for Watcher<'_> {
    fn statement(&mut self, statement: &Stmt, memory: &Memory) {
        match *statement {
            Stmt::ReplayMarker(ReplayMarker::Turn, Some(who)) => {
                let fighter = who.now(&memory.slots);
                let side = self.program.line_ups.side_of(fighter);
                self.survey.turns[side] += 1;
                self.note_squares(fighter, false, memory);
                for &(place, slot) in &self.conditions[fighter] {
                    self.survey.conditions[place][side] += u64::from(memory.slots[slot] > 0);
                }
            }
            Stmt::ReplayMarker(ReplayMarker::Falls, Some(who)) => {
                self.note_squares(who.now(&memory.slots), true, memory)
            }
            Stmt::ReplayMarker(ReplayMarker::FightBegins(0), _) => self.note_resources(0, memory),
            Stmt::ReplayMarker(ReplayMarker::FightWon(fight), _) => self.note_resources(fight + 1, memory),
            _ => {}
        }
    }
}
