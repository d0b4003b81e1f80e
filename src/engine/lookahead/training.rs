//! Learning by practice: actor-critic, with generalised advantage estimation (Schulman and others, 2016).
//!
//! In practice, each side draws its options by chance. An option becomes likelier when what follows it is better than the
//! critic foresaw, and the critic learns from the same fights.

use std::ops::Range;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::inputs::{Layout, Seen};
use super::network::{Learner, Network, Row, WIDTH};
use super::policy::{Learnt, to_chances};
use crate::engine::chunks::Sampling;
use crate::engine::dice::{Interpreter, Observer, mean_payoff};
use crate::engine::progress::Progress;
use crate::engine::work::Work;
use crate::model::Unsolved;
use crate::program::{NO_OPTION, Program, Situation};
use crate::scenario::PlayPolicy;

const PRACTICE: Work = Work::millis(8_000);
/// For doing without an option, starting from what was learnt with it.
const ADJUSTING: Work = Work::millis(1_500);
/// For measuring the inputs' scales, and for each trial of what was learnt against habit.
const PILOT: Work = Work::millis(40);
const TRIAL: Work = Work::millis(500);
const TRIAL_FIGHTS: u64 = 20_000;

/// Of one fight. Its later decisions are left to habit.
const MOST_DECISIONS: usize = 20_000;
/// In nanoseconds: looking at one input and adding its row, and the same with all that learning from it takes.
const PER_INPUT: u64 = 10;
const PER_INPUT_LEARNT: u64 = 20;
const PER_ROW_STEPPED: u64 = 50;

/// These four did best on the games of the `lookahead` benchmark. The decisions between two steps, and the first step's size.
const BATCH: usize = 256;
const RATE: f32 = 0.004;
/// How much of what follows the next decision counts toward this one. The critic's forecast stands in for the rest, with less noise.
const TRACE: f32 = 0.4;
/// The weight of the bonus for entropy, at first.
const CURIOSITY: f32 = 0.03;

/// One decision of a practice fight.
struct Step {
    side: usize,
    inputs: Range<usize>,
    first: Row,
    options: Range<usize>,
    taken: usize,
}

/// Makes the decisions of strong play by chance, and records them.
struct Practice<'a> {
    program: &'a Program,
    learnt: &'a Learnt,
    actors: [Learner; 2],
    /// The pilot has no scales yet, and picks evenly half of the time.
    is_pilot: bool,
    rng: Pcg64Mcg,
    seen: Seen,
    steps: Vec<Step>,
    /// By option seen: the second layer's units, its score and its chance.
    seconds: Vec<Row>,
    scores: Vec<f32>,
    chances: Vec<f32>,
}

impl Observer for Practice<'_> {
    fn choose(&mut self, situation: &Situation<'_>, _: &mut Pcg64Mcg) -> Option<i64> {
        let side = situation.decision.side;
        if !situation.decision.way.is_strong() {
            return self.learnt.under_ban(situation, &mut self.rng);
        }
        let open = (self.steps.len() < MOST_DECISIONS).then(|| self.learnt.open(situation))?;
        if open.len() < 2 {
            return Some(open.first().map_or(NO_OPTION, |&only| only as i64));
        }
        let (start, scales) = (self.seen.options.len(), (!self.is_pilot).then_some(&*self.learnt.scales));
        let inputs = self.learnt.layout.look(self.program, situation, &open, scales, &mut self.seen);
        if self.is_pilot {
            self.steps.push(Step { side, inputs, first: [0.0; WIDTH], options: 0..0, taken: 0 });
            return self.rng.random_bool(0.5).then(|| situation.at_random(&mut self.rng));
        }
        let network = &self.actors[side].network;
        let [first, onward] = network.situation(&self.seen.inputs[inputs.clone()]);
        for option in &self.seen.options[start..] {
            let (second, score) =
                network.option(onward, &self.seen.inputs[option.inputs.clone()], option.output, option.is_habit);
            self.seconds.push(second);
            self.scores.push(score);
        }
        self.chances.extend_from_slice(&self.scores[start..]);
        to_chances(&mut self.chances[start..]);
        let (options, mut left) = (start..self.chances.len(), self.rng.random::<f32>());
        let taken = options
            .clone()
            .find(|&at| {
                left -= self.chances[at];
                left < 0.0
            })
            .unwrap_or(options.end - 1);
        self.steps.push(Step { side, inputs, first, options, taken });
        Some(self.seen.options[taken].option as i64)
    }
}

impl<'a> Practice<'a> {
    fn start(
        program: &'a Program,
        learnt: &'a Learnt,
        is_pilot: bool,
        sampling: Sampling<'_>,
    ) -> Interpreter<'a, Self> {
        let (actors, rng, seen) = (learnt.actors.clone().map(Learner::new), sampling.generator(1), Seen::default());
        let practice = Self {
            program,
            learnt,
            actors,
            is_pilot,
            rng,
            seen,
            steps: Vec::new(),
            seconds: Vec::new(),
            scores: Vec::new(),
            chances: Vec::new(),
        };
        Interpreter::new(program, sampling.generator(0), practice)
    }

    /// In rows of weights that the fight's decisions went through.
    fn rows_used(&self) -> u64 {
        (self.seen.inputs.len() + WIDTH * self.steps.len() + 3 * self.seen.options.len()) as u64
    }

    fn forget(&mut self) {
        self.seen.clear();
        self.steps.clear();
        self.seconds.clear();
        self.scores.clear();
        self.chances.clear();
    }

    /// Notes what one fight teaches, from its last decision back. `surprise` is the usual size of an advantage.
    fn learn(&mut self, critic: &mut Learner, payoff: f32, curiosity: f32, surprise: &mut f32) {
        let (output, mut target) = (self.learnt.layout.first_output as u32, payoff);
        for step in self.steps.iter().rev() {
            let inputs = &self.seen.inputs[step.inputs.clone()];
            let [first, onward] = critic.network.situation(inputs);
            let ((second, value), mut slopes) = (critic.network.option(onward, &[], output, false), [0.0; WIDTH]);
            let advantage = target - value;
            critic.raise_option(advantage, &second, &[], output, &mut slopes);
            critic.raise_situation(&slopes, &first, inputs);
            target = value + TRACE * advantage;
            *surprise += (advantage.abs() + 1e-4 - *surprise) / 4096.0;

            let (actor, gain) = (&mut self.actors[step.side], [advantage, -advantage][step.side] / *surprise);
            let (mean, mut slopes): (f32, Row) =
                (step.options.clone().map(|at| self.chances[at] * self.scores[at]).sum(), [0.0; WIDTH]);
            for at in step.options.clone() {
                // The second term favours even chances, so that every option goes on being tried.
                let by = gain * (f32::from(at == step.taken) - self.chances[at])
                    - curiosity * self.chances[at] * (self.scores[at] - mean);
                let option = &self.seen.options[at];
                actor.raise_option(
                    by,
                    &self.seconds[at],
                    &self.seen.inputs[option.inputs.clone()],
                    option.output,
                    &mut slopes,
                );
            }
            actor.raise_situation(&slopes, &step.first, inputs);
        }
    }
}

/// A mean and a standard deviation, as they are gathered.
#[derive(Clone, Copy, Default)]
struct Moments([f64; 3]);

impl Moments {
    fn add(&mut self, value: f64) {
        self.0 = [self.0[0] + 1.0, self.0[1] + value, self.0[2] + value * value];
    }

    fn mean_and_spread(self, least: f64) -> [f64; 2] {
        let [mean, square] = [self.0[1], self.0[2]].map(|sum| sum / self.0[0].max(1.0));
        [mean, (square - mean * mean).max(least * least).sqrt()]
    }
}

impl Learnt {
    /// The program's decisions are exposed. What is learnt depends on the program alone, and on no seed.
    pub fn new(program: &Program, progress: &Progress) -> Result<Self, Unsolved> {
        let (layout, sampling) = (Layout::of(program), Sampling::new(0, 0, [""; 2], progress).apart("practice"));
        let mut rng = sampling.generator(2);
        let [a, b, critic] =
            [1.0, 1.0, 0.0].map(|liking| Network::new(layout.rows, layout.first_output, liking, &mut rng));
        let mut learnt = Self {
            layout: layout.into(),
            scales: [].into(),
            actors: [a, b],
            critic,
            payoffs: [0.0, 1.0],
            ways: [PlayPolicy::Lookahead; 2],
            banned: None,
            work: PILOT,
            work_per_fight: Work::default(),
        };
        let has_choice = learnt.measure(program, sampling.apart("pilot"))?;
        if has_choice.contains(&true) {
            learnt.practise(program, PRACTICE, 1.0, sampling)?;
        }
        for side in (0..2).filter(|&side| has_choice[side]) {
            learnt.try_against_habit(program, side, sampling.apart("trial"))?;
        }
        Ok(learnt)
    }

    /// What both sides do once side `a` may not take an option.
    pub fn without(&self, option: (usize, usize), program: &Program, progress: &Progress) -> Result<Self, Unsolved> {
        let mut learnt = Self {
            banned: Some(option),
            ways: [PlayPolicy::Lookahead, self.ways[1]],
            work: Work::default(),
            ..self.clone()
        };
        learnt.practise(program, ADJUSTING, 0.5, Sampling::new(0, 0, [""; 2], progress).apart("adjusting"))?;
        Ok(learnt)
    }

    /// Finds the scales of the inputs and of the payoff, and says which sides have a real choice.
    fn measure(&mut self, program: &Program, sampling: Sampling<'_>) -> Result<[bool; 2], Unsolved> {
        let mut pilot = Practice::start(program, self, true, sampling);
        let (mut inputs, mut payoffs) = (vec![Moments::default(); self.layout.rows], Moments::default());
        let (mut work, mut has_choice, mut fights) = (Work::default(), [false; 2], 0);
        while work < PILOT {
            payoffs.add(pilot.payoff()?);
            work += pilot.take_work() + Work(PER_INPUT * pilot.observer.rows_used());
            pilot.observer.seen.inputs.iter().for_each(|&(row, value)| inputs[row as usize].add(value.into()));
            pilot.observer.steps.iter().for_each(|step| has_choice[step.side] = true);
            pilot.observer.forget();
            fights += 1;
        }
        self.scales = inputs
            .iter()
            .map(|moments| moments.mean_and_spread(0.5))
            .map(|[mean, spread]| [mean as f32, spread.recip() as f32])
            .collect();
        (self.payoffs, self.work_per_fight) = (payoffs.mean_and_spread(0.25), work.shared_by(fights));
        Ok(has_choice)
    }

    /// The rate of learning falls evenly from `vigour` times its usual start to nothing.
    fn practise(
        &mut self,
        program: &Program,
        budget: Work,
        vigour: f32,
        sampling: Sampling<'_>,
    ) -> Result<(), Unsolved> {
        let (mut player, mut critic) =
            (Practice::start(program, self, false, sampling), Learner::new(self.critic.clone()));
        let (mut work, mut decisions, mut surprise) = (Work::default(), 0, 1.0);

        while work < budget {
            if sampling.progress.cancellation.is_requested() {
                return Err(Unsolved::Cancelled);
            }
            let payoff = (player.payoff()? - self.payoffs[0]) / self.payoffs[1];
            let left = vigour * (1.0 - work.0 as f32 / budget.0 as f32);
            work += player.take_work() + Work(PER_INPUT_LEARNT * player.observer.rows_used());
            let practice = &mut player.observer;
            practice.learn(&mut critic, payoff as f32, CURIOSITY * left, &mut surprise);
            decisions += practice.steps.len();
            practice.forget();
            if decisions >= BATCH {
                critic.step(RATE * left);
                practice.actors.iter_mut().for_each(|actor| actor.step(RATE * left));

                (work, decisions) = (work + Work(3 * PER_ROW_STEPPED * critic.rows() as u64), 0);
            }
        }

        self.actors = player.observer.actors.map(|actor| actor.network);
        (self.critic, self.work) = (critic.network, self.work + work);
        Ok(())
    }

    /// So many fights take about this much work.
    pub fn fights_within(&self, work: Work) -> u64 {
        (work.0 / self.work_per_fight.0.max(1)).max(1)
    }

    fn try_against_habit(
        &mut self,
        program: &Program,
        side: usize,
        mut sampling: Sampling<'_>,
    ) -> Result<(), Unsolved> {
        sampling.duels = self.fights_within(TRIAL).min(TRIAL_FIGHTS);
        let score = |way: PlayPolicy| {
            mean_payoff(program, Some(&self.player(program).with(side, way)), (), sampling).map(|(score, ())| score)
        };
        let gain = (score(PlayPolicy::Lookahead)? - score(PlayPolicy::Habit)?) * [1.0, -1.0][side];
        if gain < -self.payoffs[1] / (sampling.duels as f64).sqrt() {
            self.ways[side] = PlayPolicy::Habit;
        }
        self.work += self.work_per_fight.times(2.0 * sampling.duels as f64);
        Ok(())
    }
}
