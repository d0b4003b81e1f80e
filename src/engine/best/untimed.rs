//! Solving a fight whose limit of rounds is too far off to matter, one strongly connected component at a time.
//!
//! The values ignore the limit, so they are accepted only with a proof that it changes nothing. If either side keeps to its
//! moves and the other drags the fight out as it likes, the mean of `growth` to the power of the rounds must stay small.
//! By Markov's inequality, what the limit could give that side is then below the tolerance. A worse move counts for
//! less in that mean, by what it loses as a share of all that the side has left to gain.

use super::strategy::{Blend, Step};
use super::weighed::{Swept, Weighed, blended};
use crate::limits;
use crate::model::{Kind, Positions};

/// With a shorter limit, sweeping round by round costs little more.
const FEWEST_ROUNDS: u32 = 200;
/// The most that the mean may come to.
const MOST_GROWN: f64 = 1e4;

/// `None` if the limit may matter.
pub fn solve(
    positions: &Positions<'_>,
    steps: &[Step],
    ends: &[f64],
    tolerance: f64,
    note: &impl Fn(Weighed<'_>),
) -> Option<Swept> {
    let rounds = positions.model.fight.max_rounds;
    if rounds < FEWEST_ROUNDS
        || positions.all.iter().any(|position| position.moves.is_empty() && !matches!(position.kind, Kind::Over(_)))
    {
        return None;
    }
    let mut step_at = vec![None; positions.all.len()];
    steps.iter().for_each(|step| step_at[step.position as usize] = Some(step));
    let extremes = ends.iter().fold([f64::MAX, f64::MIN], |[least, most], &end| [least.min(end), most.max(end)]);
    let (longest, spread) =
        (f64::from(rounds) * f64::from(positions.most_moves_in_a_round()), (extremes[1] - extremes[0]).max(1.0));
    // Each mean is found only to within `slack` a move, which over a whole fight costs a factor of e.
    let (growth, slack) =
        ((std::f64::consts::E * MOST_GROWN * spread / tolerance).powf(1.0 / f64::from(rounds)), 1.0 / longest);
    let mut solver = Solver {
        positions,
        extremes,
        values: ends.to_vec(),
        grown: vec![[1.0; 2]; ends.len()],
        scores: [0.0; limits::OPTIONS + 1],
        work: 0,
    };
    let mut members: Vec<(&Step, usize)> = Vec::new();
    for component in positions.components().each() {
        members.clear();
        members.extend(component.iter().filter_map(|&at| Some((step_at[at as usize]?, 0))));
        solver.settle(&mut members, |solver, (step, best)| {
            let weighed = solver.weigh(step);
            *best = weighed.best();
            let value = weighed.value;
            let before = std::mem::replace(&mut solver.values[step.position as usize], value);
            Some((value - before).abs() * longest <= tolerance)
        })?;
        solver.settle(&mut members, |solver, &mut (step, best)| {
            let grown = solver.grow(step, best, growth);
            let before = std::mem::replace(&mut solver.grown[step.position as usize], grown);
            let is_settled = grown.iter().zip(before).all(|(now, before)| *now <= before * (1.0 + slack));
            grown.iter().all(|&mean| mean <= MOST_GROWN).then_some(is_settled)
        })?;
    }
    steps.iter().for_each(|step| note(solver.weigh(step)));
    Some(Swept { score: solver.values[positions.start], settled: rounds, work: solver.work })
}

struct Solver<'a, 'p> {
    positions: &'a Positions<'p>,
    /// The lowest and the highest value that a fight can end with.
    extremes: [f64; 2],
    values: Vec<f64>,
    /// By position, and by the side that keeps to its moves.
    grown: Vec<[f64; 2]>,
    scores: [f64; limits::OPTIONS + 1],
    /// In outcomes, roughly.
    work: u64,
}

impl Solver<'_, '_> {
    /// Updates the members in turn, until `update` says that each was near enough already.
    fn settle<T>(&mut self, members: &mut [T], update: impl Fn(&mut Self, &mut T) -> Option<bool>) -> Option<()> {
        let size = members.len() * self.positions.targets.len() / self.positions.all.len();
        for _ in 0..self.positions.model.fight.max_rounds {
            self.work += size as u64;
            (self.work < limits::SWEEP_WORK / 2 && !self.positions.cancellation.is_requested()).then_some(())?;
            if members.iter_mut().try_fold(true, |is_settled, member| Some(update(self, member)? && is_settled))? {
                return Some(());
            }
        }
        None
    }

    #[inline]
    fn weigh<'s>(&'s mut self, step: &'s Step) -> Weighed<'s> {
        let scores = &mut self.scores[..step.moves().len()];
        for (score, of) in scores.iter_mut().zip(step.moves()) {
            *score = self.positions.outcomes(of).map(|(target, chance)| chance * self.values[target / 2]).sum();
        }
        Weighed { step, round: step.round, scores, value: blended(step, scores), is_last: true }
    }

    #[inline]
    fn grow(&self, step: &Step, best: usize, growth: f64) -> [f64; 2] {
        let (value, other) = (self.values[step.position as usize], usize::from(step.blend == Blend::Highest));
        let room = (self.extremes[other] - value).abs();
        let (mut longest, mut total, mut kept, mut open) = (1.0_f64, [0.0; 2], [0.0; 2], 0.0);
        for (place, of) in step.moves().enumerate() {
            if !step.is_open(place) || matches!(step.blend, Blend::Only(only) if usize::from(only) != place) {
                continue;
            }
            let (mut mean, mut lost) = ([0.0; 2], value);
            for (target, chance) in self.positions.outcomes(of) {
                let weight = if target % 2 == 1 { chance * growth } else { chance };
                mean = [0, 1].map(|side| mean[side] + weight * self.grown[target / 2][side]);
                lost -= chance * self.values[target / 2];
            }
            kept = if place == best { mean } else { kept };
            longest = longest.max(if lost == 0.0 { mean[other] } else { mean[other] * room / (room + lost.abs()) });
            (total, open) = ([0, 1].map(|side| total[side] + mean[side]), open + 1.0);
        }
        match step.blend {
            Blend::Highest => [kept[0], longest],
            Blend::Lowest => [longest, kept[1]],
            Blend::Mean | Blend::Only(_) => total.map(|total| total / open),
        }
    }
}
