//! Playing a pairing's fights in columns, in the narrowest lanes that hold its numbers.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use super::code::{Code, IDLE, OVER};
use super::machine::{LANES, Lane, LaneError, Machine};
use crate::engine::chunks::Sampling;
use crate::engine::progress::Progress;
use crate::engine::tally::Tally;
use crate::model::Unsolved;
use crate::program::{FIRST, Program, ROUND};
use crate::vectors;

/// A stage costs the same for one lane as for all, so it waits for one in this many, if any stage has them.
const QUORUM: usize = 4;

/// A chunk that outgrows its lanes starts again in wider ones. It draws the same numbers there, so the
/// width that a chunk begins with changes no value.
pub fn duels(program: &Program, code: &Code<'_>, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let (widths, narrowest) = ([chunk::<i8>, chunk::<i16>, chunk::<i32>, chunk::<i64>], AtomicUsize::new(0));
    sampling.tally(program.measures.len(), |duels, rng| {
        for (width, play) in widths.iter().enumerate().skip(narrowest.load(Ordering::Relaxed)) {
            narrowest.fetch_max(width, Ordering::Relaxed);
            match play(program, code, duels, rng.clone(), sampling.progress) {
                Ok(tally) => return Ok(tally),
                Err(LaneError::RuntimeError(error)) => return Err(error.into()),
                Err(LaneError::TooLong) => break,
                Err(LaneError::Cancelled) => return Err(Unsolved::Cancelled),
                Err(LaneError::TooNarrow) => {}
            }
        }
        Err(Unsolved::TooLarge("a long loop".to_owned()))
    })
}

fn chunk<N: Lane>(
    program: &Program,
    code: &Code<'_>,
    duels: u64,
    rng: Pcg64Mcg,
    progress: &Progress,
) -> Result<Tally, LaneError> {
    let machine = Machine::<N>::new(program, code, rng)?;
    let counts = std::iter::repeat_with(Counts::default).take(1 + code.answers.len()).collect();
    let mut chunk =
        Chunk { code, machine, counts, finished: Vec::new(), numbers: Vec::new(), unstarted: duels, in_play: 0 };
    chunk.machine.columns[code.stage].fill(N::wrapped(OVER));
    chunk.refill(LANES);
    let mut is_stalled = false;
    while chunk.in_play > 0 {
        let quorum = if is_stalled { 1 } else { chunk.in_play.div_ceil(QUORUM) };
        if progress.cancellation.is_requested() {
            return Err(LaneError::Cancelled);
        }
        is_stalled = true;
        for (stage, ops) in (0..).zip(&code.stages) {
            if chunk.waiting_for(stage) >= quorum {
                chunk.machine.run(ops)?;
                is_stalled = false;
            }
        }
        let over = chunk.waiting_for(OVER);
        if over >= quorum {
            chunk.count_finished()?;
            progress.advance(over as u64);
            is_stalled = false;
        }
    }

    Ok(chunk.into_tally(program.measures.len()))
}

/// How often each number has come up. Small ones need no hashing.
struct Counts {
    small: Vec<u32>,
    others: FxHashMap<i64, u64>,
}

impl Default for Counts {
    fn default() -> Self {
        Self { small: vec![0; 1_024], others: FxHashMap::default() }
    }
}

impl Counts {
    fn add(&mut self, numbers: &[i64]) {
        let small = &mut self.small[..];
        for &number in numbers {
            match usize::try_from(number).ok().and_then(|number| small.get_mut(number)) {
                Some(count) => *count += 1,
                None => *self.others.entry(number).or_default() += 1,
            }
        }
    }

    fn each(self) -> impl Iterator<Item = (i64, u64)> {
        (0..)
            .zip(self.small)
            .map(|(number, count)| (number, count.into()))
            .filter(|&(_, count)| count > 0)
            .chain(self.others)
    }
}

struct Chunk<'a, N> {
    code: &'a Code<'a>,
    machine: Machine<N>,
    /// The first is of each fight's length, first side and ending together. Each end measure has one more.
    counts: Vec<Counts>,
    /// Room for a list of lanes, and for a number from each.
    finished: Vec<usize>,
    numbers: Vec<i64>,
    unstarted: u64,
    in_play: usize,
}

impl<N: Lane> Chunk<'_, N> {
    fn waiting_for(&self, stage: i16) -> usize {
        vectors::widened(
            #[inline(always)]
            || self.machine.columns.count(self.code.stage, N::wrapped(stage)),
        )
    }

    /// Starts a fight in each of the lanes that are over, while any are left to start.
    fn refill(&mut self, over: usize) {
        let (stages, starting) = (&mut self.machine.columns[self.code.stage], self.unstarted.min(over as u64) as usize);
        let is_over = |stage: N| stage == N::wrapped(OVER);
        if starting < over {
            stages
                .iter_mut()
                .filter(|stage| is_over(**stage))
                .skip(starting)
                .for_each(|stage| *stage = N::wrapped(IDLE));
        }
        stages.iter_mut().for_each(|stage| *stage = if is_over(*stage) { N::ZERO } else { *stage });
        self.unstarted -= starting as u64;
        self.in_play += starting;
    }

    fn count_finished(&mut self) -> Result<(), LaneError> {
        self.machine.run(&self.code.finish)?;
        let columns = &self.machine.columns;
        self.finished.clear();
        vectors::widened(
            #[inline(always)]
            || columns.lanes(self.code.finished).for_each(|lane| self.finished.push(lane)),
        );
        let [first, ending, round] = [FIRST, self.code.ending, ROUND].map(|column| &columns[column]);
        let (fights, measures) = self.counts.split_first_mut().expect("the fights are counted");
        let lanes = self.finished.iter().map(|lane| lane % LANES);
        // Listing the numbers first keeps each count from holding up the next lane's loads.
        self.numbers.clear();
        self.numbers
            .extend(lanes.clone().map(|lane| round[lane].into() << 3 | first[lane].into() << 2 | ending[lane].into()));
        fights.add(&self.numbers);
        for (counts, &(_, answers)) in measures.iter_mut().zip(&self.code.answers) {
            let answers = &columns[answers];
            self.numbers.iter_mut().zip(lanes.clone()).for_each(|(number, lane)| *number = answers[lane].into());
            counts.add(&self.numbers);
        }
        self.in_play -= self.finished.len();
        self.refill(self.finished.len());
        Ok(())
    }

    fn into_tally(self, measures: usize) -> Tally {
        let (mut tally, mut counts) =
            (Tally { fired: self.machine.fired, ..Tally::new(measures) }, self.counts.into_iter());
        for (key, fights) in counts.next().into_iter().flat_map(Counts::each) {
            tally.endings[key as usize >> 2 & 1][key as usize & 3] += fights;
            tally.count_length(key as usize >> 3, fights);
        }
        for (counts, &(measure, _)) in counts.zip(&self.code.answers) {
            counts.each().for_each(|(value, times)| tally.count_value(measure, value, times));
        }
        tally
    }
}
