//! Playing a pairing's fights in columns: choosing which stage to run, and starting a fight in each lane that is free.

use fearless_simd::{Simd, dispatch};

use super::code::{Code, Op};
use super::counts::Counter;
use super::machine::{LANES, Machine, Numbers, Plane, Tables};
use crate::engine::chunks::Sampling;
use crate::engine::progress::Progress;
use crate::engine::tally::Tally;
use crate::model::Unsolved;
use crate::program::{FIRST, Program, ROUND};
use crate::vectors;

/// Of one column, in the units of [`Op::cost`].
const COUNTING: usize = 100;
/// Lanes stand idle as a chunk's last fights end. So a quick game takes larger chunks, while leaving work for other threads.
const CHUNK_COST: u64 = 1 << 28;
const FEWEST_CHUNKS: u64 = 4;

pub fn duels(program: &Program, code: &Code<'_>, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let mut costs: Vec<f32> = code.stages.iter().map(|stage| stage.cost() as f32).collect();
    costs[0] += (code.finish.iter().map(Op::cost).sum::<usize>() + COUNTING * (2 + code.answers.len())) as f32;
    let (tables, tick) = (Tables::new(code), code.cost_of_a_tick());
    let in_a_chunk = (CHUNK_COST / (tick as u64 + 1)).min(sampling.duels / FEWEST_CHUNKS);
    sampling.in_chunks_of(in_a_chunk).tally(program.measures.len(), |duels, rng| {
        let chunk = Chunk {
            code,
            machine: Machine::new(program, code, &tables, rng),
            queues: costs.iter().map(|&cost| Queue { cost, lanes: 0.0, delay: 0.0 }).collect(),
            typical_cost: tick as f32,
            counter: Counter::default(),
            tally: Tally::new(program.measures.len()),
            unstarted: duels,
        };
        dispatch!(vectors::level(), simd => chunk.play(simd, sampling.progress))
    })
}

/// The lanes that wait for a stage.
struct Queue {
    cost: f32,
    lanes: f32,
    /// How long they have waited in all, in the units of the cost.
    delay: f32,
}

impl Queue {
    /// A stage costs the same for one lane as for all. So the fullest goes first, unless
    /// the lanes of another would lose more, by waiting for a `typical` stage, than it costs to run.
    fn urgency(&self, typical: f32) -> f32 {
        self.lanes + (self.delay + self.lanes * typical) / self.cost
    }
}

struct Chunk<'a> {
    code: &'a Code<'a>,
    machine: Machine<'a>,
    /// By stage.
    queues: Vec<Queue>,
    typical_cost: f32,
    counter: Counter,
    tally: Tally,
    unstarted: u64,
}

impl Chunk<'_> {
    #[inline(always)]
    fn play<S: Simd>(mut self, simd: S, progress: &Progress) -> Result<Tally, Unsolved> {
        let (stages, mut at) = (&self.code.stages, 0);
        self.start(simd, *Plane::all(true), LANES);
        loop {
            self.machine.run(simd, &stages[at].ops)?;
            let spent = self.queues[at].cost;
            self.queues[at] = Queue { cost: spent, lanes: 0.0, delay: 0.0 };
            self.queues.iter_mut().for_each(|queue| queue.delay += queue.lanes * spent);
            for &next in &stages[at].next {
                self.queues[next].lanes = self.machine.columns.mask(stages[next].waiting).count() as f32;
            }
            if progress.cancellation.is_requested() {
                return Err(Unsolved::Cancelled);
            }
            at = self.most_urgent();
            if at == 0 {
                let (over, count) = (*self.machine.columns.mask(stages[0].waiting), self.queues[0].lanes as usize);
                self.finish(simd, &over)?;
                progress.advance(count as u64);
                if self.unstarted == 0 {
                    return Ok(Tally { fired: self.machine.fired, ..self.tally });
                }
                self.start(simd, over, count);
            }
        }
    }

    /// With none left to start, the fights that are over can all be counted at the end. So the first stage then comes last.
    fn most_urgent(&self) -> usize {
        let waiting =
            self.queues.iter().enumerate().filter(|(at, queue)| queue.lanes > 0.0 && (*at > 0 || self.unstarted > 0));
        let urgencies = waiting.map(|(at, queue)| (at, queue.urgency(self.typical_cost)));
        urgencies.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(at, _)| at)
    }

    /// Has the free lanes wait for the first stage, or as many of them as there are fights left.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, mut free: Plane, count: usize) {
        let starting = self.unstarted.min(count as u64);
        if starting < count as u64 {
            free.lanes().skip(starting as usize).for_each(|lane| free.set(lane, false));
        }
        self.unstarted -= starting;
        self.machine.columns.set_mask(self.code.stages[0].waiting, free.load(simd));
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, over: &Plane) -> Result<(), Unsolved> {
        let Self { code, machine, counter, tally, .. } = self;
        machine.run(simd, &code.finish)?;
        let (columns, ending) = (&machine.columns, machine.columns.numbers(code.ending));
        let first_and_ending = [*ending.digit(0), *ending.digit(1), *columns.mask(FIRST)];
        counter.count(simd, Numbers::unsigned(&first_and_ending), over, &mut |key, fights| {
            tally.endings.as_flattened_mut()[key as usize] += fights
        });
        let rounds = columns.numbers(ROUND);
        counter.count(simd, rounds, over, &mut |round, fights| tally.count_length(round as usize, fights));
        for &(measure, answers) in &code.answers {
            let answers = columns.numbers(answers);
            counter.count(simd, answers, over, &mut |value, times| tally.count_value(measure, value, times));
        }
        Ok(())
    }
}
