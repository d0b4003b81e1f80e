//! Pushing probability through a long fight one component at a time, for all its rounds at once.
//!
//! That is several times as quick as going round by round. But no move may depend on the round, time must not run out,
//! and all the cycles of a component must pass through one position, its *head*.

use std::ops::Range;

use crate::model::Positions;
use crate::vectors;

/// Of the chances that may wait at once, which then take about 130 MB.
const MOST_HELD: usize = 1 << 24;

/// The chance of being somewhere in each round.
#[derive(Clone, Default)]
pub struct ByRound {
    pub chances: Vec<f64>,
    pub total: f64,
}

impl ByRound {
    #[inline(always)]
    fn add(&mut self, other: &Self, share: f64, delay: usize) {
        self.chances.resize(self.chances.len().max(delay), 0.0);
        let later = other.chances.get(self.chances.len() - delay..).unwrap_or_default();
        for (chance, more) in self.chances[delay..].iter_mut().zip(&other.chances) {
            *chance += share * more;
        }
        self.chances.extend(later.iter().map(|more| share * more));
        self.total += share * other.total;
    }
}

/// `moves` gives those among which a position's is drawn evenly. `visit` is told of each position that is reached, once.
/// It gives `None`, perhaps after some visits, if the fight does not suit.
pub fn push(
    positions: &Positions<'_>,
    moves: &dyn Fn(usize) -> Range<u32>,
    faint: f64,
    visit: &mut dyn FnMut(usize, &ByRound),
) -> Option<()> {
    let waiting = vec![None; positions.all.len()];
    let mut flow = Flow { positions, moves, faint, waiting, count: 0, spare: Vec::new() };
    let (at_once, mut is_inside) = (ByRound { chances: vec![1.0], total: 1.0 }, vec![false; positions.all.len()]);
    flow.at(positions.start).add(&at_once, 1.0, 0);
    for (members, heads) in positions.components.each().rev() {
        let (last, others) = members.split_last().map(|(&last, others)| (last as usize, others))?;
        if heads > 0 && members.iter().any(|&at| flow.waiting[at as usize].is_some()) {
            (heads == 1).then_some(())?;
            // Two trial runs find when the head is first reached, and how soon it is reached again.
            let waits = |&at: &u32| Some((at as usize, flow.waiting[at as usize].clone()?));
            let arrivals: Vec<(usize, Box<ByRound>)> = others.iter().filter_map(waits).collect();
            members.iter().for_each(|&at| is_inside[at as usize] = true);
            flow.pass_on(others, |to| is_inside[to], &mut |_, _| {})?;
            let mut visits = flow.take(last).unwrap_or_default();
            flow.at(last).add(&at_once, 1.0, 0);
            flow.pass_on(members, |to| is_inside[to], &mut |_, _| {})?;
            let returns = flow.take(last).unwrap_or_default();
            flow.add_returns(&mut visits, &returns)?;
            arrivals.into_iter().chain([(last, visits)]).for_each(|(at, arrival)| flow.at(at).add(&arrival, 1.0, 0));
        }
        flow.pass_on(members, |to| to != last, visit)?;
    }
    Some(())
}

struct Flow<'a, 'p> {
    positions: &'a Positions<'p>,
    moves: &'a dyn Fn(usize) -> Range<u32>,
    faint: f64,
    /// By position: what has come to it, and has yet to be passed on.
    waiting: Vec<Option<Box<ByRound>>>,
    /// Of the positions at which something waits.
    count: usize,
    /// Emptied, to be used again.
    spare: Vec<Option<Box<ByRound>>>,
}

impl Flow<'_, '_> {
    fn can_reach(&self, round: usize) -> bool {
        let is_in_time = round <= self.positions.model.fight.max_rounds as usize;
        is_in_time && self.count * round <= MOST_HELD && !self.positions.cancellation.is_requested()
    }

    #[inline(always)]
    fn at(&mut self, position: usize) -> &mut ByRound {
        self.waiting[position].get_or_insert_with(|| {
            self.count += 1;
            self.spare.pop().flatten().unwrap_or_default()
        })
    }

    fn take(&mut self, position: usize) -> Option<Box<ByRound>> {
        self.waiting[position].take().inspect(|_| self.count -= 1)
    }

    /// Passes on what waits at each member, from the last, to the positions that are `open`.
    fn pass_on(
        &mut self,
        members: &[u32],
        open: impl Fn(usize) -> bool,
        visit: &mut dyn FnMut(usize, &ByRound),
    ) -> Option<()> {
        for at in members.iter().rev().map(|&at| at as usize) {
            let Some(mut own) = self.take(at) else { continue };
            let Some(latest) = own.chances.iter().rposition(|&chance| chance >= self.faint) else { continue };
            self.can_reach(latest).then_some(())?;
            own.chances.truncate(latest + 1);
            visit(at, &own);
            let moves = (self.moves)(at);
            vectors::widened(
                #[inline(always)]
                || {
                    for of in moves.clone() {
                        for (target, chance) in self.positions.outcomes(of).filter(|(target, _)| open(target / 2)) {
                            self.at(target / 2).add(&own, chance / moves.len() as f64, target % 2);
                        }
                    }
                },
            );
            own.chances.clear();
            own.total = 0.0;
            self.spare.push(Some(own));
        }
        Some(())
    }

    /// `returns` has the chance of first coming back after so many rounds.
    fn add_returns(&self, all: &mut ByRound, returns: &ByRound) -> Option<()> {
        let mut round = 0;
        while let Some(&chance) = all.chances.get(round) {
            if chance >= self.faint {
                self.can_reach(round).then(|| all.add(returns, chance, round))?;
            }
            round += 1;
        }
        Some(())
    }
}
