//! What lookahead has learnt of one pairing, and playing by it.

use std::cell::RefCell;
use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;

use super::inputs::{Layout, Scales, Seen};
use super::network::Network;
use crate::engine::work::Work;
use crate::program::{Among, Guide, NO_OPTION, Program, Situation};
use crate::scenario::PlayPolicy;

#[derive(Clone)]
pub struct Learnt {
    pub(super) layout: Arc<Layout>,
    pub(super) scales: Arc<Scales>,
    /// By side.
    pub(super) actors: [Network; 2],
    /// It foresees side `a`'s payoff, less its mean and over its spread, which follow.
    pub(super) critic: Network,
    pub(super) payoffs: [f64; 2],
    /// By side. One whose habit proved better than what it learnt keeps to that.
    pub(super) ways: [PlayPolicy; 2],
    /// A holder and one of its options, which side `a` may not take.
    pub(super) banned: Option<(usize, usize)>,
    /// Of learning it, and of playing one fight by it.
    pub work: Work,
    pub work_per_fight: Work,
}

#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub(super) learnt: &'a Learnt,
    pub(super) program: &'a Program,
    ways: [PlayPolicy; 2],
}

impl Learnt {
    /// The program's decisions are exposed.
    pub fn player<'a>(&'a self, program: &'a Program) -> Player<'a> {
        Player { learnt: self, program, ways: self.ways }
    }

    /// For a side that plays by habit or at random. `None` unless the ban concerns it.
    pub(super) fn under_ban(&self, situation: &Situation<'_>, rng: &mut Pcg64Mcg) -> Option<i64> {
        let &Situation { decision, slots, .. } = situation;
        let (_, banned) = self.banned.filter(|&(holder, _)| {
            decision.side == 0 && decision.among == Among::Options && decision.holder == holder
        })?;
        let left = decision.candidates(decision.allowed(slots).without(banned), decision.habits(slots));
        Some(
            left.each()
                .nth(rng.random_range(0..left.count().max(1) as u32) as usize)
                .map_or(NO_OPTION, |option| option as i64),
        )
    }

    pub(super) fn open(&self, &Situation { decision, slots, .. }: &Situation<'_>) -> SmallVec<[usize; 16]> {
        let (mut open, banned) =
            (decision.open(slots), self.banned.filter(|_| decision.side == 0 && decision.among == Among::Options));
        open.retain(|option| banned != Some((decision.holder, *option)));
        open
    }
}

/// From scores, in place. Its exponential is a product, since `exp` differs between platforms.
pub(super) fn to_chances(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    for score in scores.iter_mut() {
        *score = (0..8).fold(1.0 + (*score - highest).max(-30.0) / 256.0, |power, _| power * power);
    }
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

impl Player<'_> {
    /// With a side that plays in another way.
    pub fn with(mut self, side: usize, way: PlayPolicy) -> Self {
        self.ways[side] = way;
        self
    }

    /// Of each of the open options.
    pub(super) fn scores(&self, situation: &Situation<'_>, open: &[usize]) -> SmallVec<[f32; 16]> {
        thread_local!(static SEEN: RefCell<Seen> = RefCell::default());
        let (Learnt { layout, scales, actors, .. }, side) = (self.learnt, situation.decision.side);
        SEEN.with_borrow_mut(|seen| {
            seen.clear();
            let own = layout.look(self.program, situation, open, Some(scales), seen);
            let [_, onward] = actors[side].situation(&seen.inputs[own]);
            seen.options
                .iter()
                .map(|option| {
                    actors[side].option(onward, &seen.inputs[option.inputs.clone()], option.output, option.is_habit).1
                })
                .collect()
        })
    }
}

impl Guide for Player<'_> {
    fn choice(&self, situation: &Situation<'_>, rng: &mut Pcg64Mcg) -> Option<i64> {
        if !situation.decision.way.is_strong() {
            return self.learnt.under_ban(situation, rng);
        }
        match (self.ways[situation.decision.side], &self.learnt.open(situation)[..]) {
            (PlayPolicy::Habit, _) => None,
            (PlayPolicy::Random, _) => Some(situation.at_random(rng)),
            (_, []) => Some(NO_OPTION),
            (_, &[only]) => Some(only as i64),
            (_, open) => {
                let scored = open.iter().zip(self.scores(situation, open));
                scored
                    .reduce(|best, other| if other.1 > best.1 { other } else { best })
                    .map(|(&option, _)| option as i64)
            }
        }
    }
}
