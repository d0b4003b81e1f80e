//! Solving a fight whose limit of rounds is too far off to matter, one strongly connected component at a time.
//!
//! The values ignore the limit, so they are accepted only with a proof that it changes nothing. If either side keeps to its
//! moves and the other drags the fight out as it likes, the mean of `growth` to the power of the rounds must stay small.
//! By Markov's inequality, what the limit could give that side is then below the tolerance. A worse move counts for
//! less in that mean, by what it loses as a share of all that the side has left to gain.

use super::fixed_point::FixedPoint;
use super::strategy::{Blend, Step};
use super::weighed::{Note, Swept, weigh};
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
    note: Option<&Note<'_>>,
) -> Option<Swept> {
    let rounds = positions.model.fight.max_rounds;
    if rounds < FEWEST_ROUNDS
        || (0..positions.all.len())
            .any(|at| positions.all[at].moves.is_empty() && !matches!(positions.kind(at), Kind::Over(_)))
    {
        return None;
    }
    let mut step_at = vec![u32::MAX; positions.all.len()];
    steps.iter().zip(0..).for_each(|(step, place)| step_at[step.position as usize] = place);
    let extremes = ends.iter().fold([f64::MAX, f64::MIN], |[least, most], &end| [least.min(end), most.max(end)]);
    let (longest, spread) =
        (f64::from(rounds) * f64::from(positions.most_moves_in_a_round()), (extremes[1] - extremes[0]).max(1.0));
    // Each mean is found only to within `slack` a move, which over a whole fight costs a factor of e.
    let (growth, slack) =
        ((std::f64::consts::E * MOST_GROWN * spread / tolerance).powf(1.0 / f64::from(rounds)), 1.0 / longest);
    let mut solver = Solver { positions, extremes, tolerance, growth, work: 0 };
    let (mut values, mut grown, mut scores) = (ends.to_vec(), vec![[1.0; 2]; ends.len()], [0.0; _]);
    let (mut value_search, mut grown_search) =
        ([FixedPoint::within(extremes)], [FixedPoint::within([1.0, MOST_GROWN]); 2]);
    let (mut members, mut bests): (Vec<&Step>, Vec<usize>) = Default::default();
    for (component, heads) in positions.components.each() {
        members.clear();
        members.extend(component.iter().filter_map(|&at| steps.get(step_at[at as usize] as usize)));
        bests.resize(members.len(), 0);
        let is_near = |before: f64, now: f64| (now - before).abs() * longest <= tolerance;
        solver.settle(
            (&members, heads),
            values.as_chunks_mut().0,
            &mut value_search,
            is_near,
            |_, place, values| {
                let weighed = weigh(positions, members[place], &mut scores, |target| values[target / 2][0]);
                bests[place] = weighed.best();
                Some([weighed.value])
            },
        )?;
        let is_near = |before: f64, now: f64| (now - before).abs() <= before * slack;
        solver.settle((&members, heads), &mut grown, &mut grown_search, is_near, |solver, place, grown| {
            Some(solver.grow(members[place], bests[place], &values, grown))
                .filter(|means| means[0].max(means[1]) <= MOST_GROWN)
        })?;
    }
    note.into_iter().for_each(|note| {
        steps.iter().for_each(|step| note(weigh(positions, step, &mut scores, |target| values[target / 2])))
    });
    Some(Swept { score: values[positions.start], settled: rounds, work: solver.work })
}

struct Solver<'a, 'p> {
    positions: &'a Positions<'p>,
    /// The lowest and the highest value that a fight can end with.
    extremes: [f64; 2],
    tolerance: f64,
    growth: f64,
    /// In outcomes, roughly.
    work: u64,
}

impl Solver<'_, '_> {
    /// Updates a component's members in turn, until their numbers are near enough to what they were.
    /// Where every cycle goes through the last member, only its numbers count, and they are searched for.
    #[inline]
    fn settle<const N: usize>(
        &mut self,
        (members, heads): (&[&Step], u32),
        numbers: &mut [[f64; N]],
        searches: &mut [FixedPoint; N],
        is_near: impl Fn(f64, f64) -> bool,
        mut update: impl FnMut(&Self, usize, &[[f64; N]]) -> Option<[f64; N]>,
    ) -> Option<()> {
        let Some(last) = members.last().map(|step| step.position as usize) else { return Some(()) };
        let size = members.len() * self.positions.targets.len() / self.positions.all.len();
        if heads == 1 {
            numbers[last] = searches.each_mut().map(FixedPoint::first_guess);
        }
        for _ in 0..self.positions.model.fight.max_rounds {
            self.work += size as u64;
            (self.work < limits::SWEEP_WORK / 2 && !self.positions.cancellation.is_requested()).then_some(())?;
            let mut is_settled = true;
            for (place, step) in members.iter().enumerate() {
                let now = update(self, place, numbers)?;
                let before = std::mem::replace(&mut numbers[step.position as usize], now);
                is_settled = (is_settled || heads == 1) && (0..N).all(|at| is_near(before[at], now[at]));
            }
            if is_settled || heads == 0 {
                return Some(());
            }
            if heads == 1 {
                numbers[last] = std::array::from_fn(|at| searches[at].next_guess(numbers[last][at]));
            }
        }
        None
    }

    /// `grown` is by position, and by the side that keeps to its moves.
    #[inline]
    fn grow(&self, step: &Step, best: usize, values: &[f64], grown: &[[f64; 2]]) -> [f64; 2] {
        let (value, other) = (values[step.position as usize], usize::from(step.blend == Blend::Highest));
        let room = (self.extremes[other] - value).abs();
        let (mut longest, mut total, mut kept, mut open) = (1.0_f64, [0.0; 2], [0.0; 2], 0.0);
        for (place, of) in step.moves().enumerate() {
            if !step.is_open(place) || matches!(step.blend, Blend::Only(only) if usize::from(only) != place) {
                continue;
            }
            let (mut mean, mut lost) = ([0.0; 2], value);
            for (target, chance) in self.positions.outcomes(of) {
                let weight = if target % 2 == 1 { chance * self.growth } else { chance };
                mean = [0, 1].map(|side| mean[side] + weight * grown[target / 2][side]);
                lost -= chance * values[target / 2];
            }
            kept = if place == best { mean } else { kept };
            longest = longest.max(if room <= self.tolerance { 0.0 } else { mean[other] * room / (room + lost.abs()) });
            (total, open) = ([0, 1].map(|side| total[side] + mean[side]), open + 1.0);
        }
        match step.blend {
            Blend::Highest => [kept[0], longest],
            Blend::Lowest => [longest, kept[1]],
            Blend::Mean | Blend::Only(_) => total.map(|total| total / open),
        }
    }
}
