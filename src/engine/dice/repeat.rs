//! Many duels, or many askings of a measure, by the interpreter.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::interpreter::{Capped, Interpreter, Observer};
use crate::dice::Pool;
use crate::engine::chunks::Sampling;
use crate::engine::tally::Tally;
use crate::engine::uses::Uses;
use crate::model::Unsolved;
use crate::program::{Among, Decision, ErrorCause, Fight, Guide, Memory, Player, Program, RuntimeError, Stmt};

/// Progress is reported after this much work, which takes about a millisecond.
const WORK_PER_REPORT: u64 = 200_000;

/// Also answers the measures of the finished duel.
pub fn duels(
    program: &Program,
    fight: &Fight,
    guide: Option<&dyn Guide>,
    sampling: Sampling<'_>,
) -> Result<Tally, Unsolved> {
    repeatedly(program, guide, sampling, |interpreter, tally| {
        let ending = fight.play(interpreter)?;
        tally.count_duel(ending, &interpreter.memory);
        for (index, measure) in program.measures.iter().enumerate().filter(|(_, measure)| measure.at_end) {
            tally.count_value(index, interpreter.answer(measure)?, 1);
        }
        Ok(())
    })
}

/// Also says whether chance played any part. If not, one asking is the exact answer.
pub fn fresh_measure(
    program: &Program,
    measure: usize,
    guide: Option<&dyn Guide>,
    sampling: Sampling<'_>,
) -> Result<(Tally, bool), Unsolved> {
    let ask = |interpreter: &mut Interpreter<'_, ()>, tally: &mut Tally| {
        tally.count_value(measure, interpreter.answer(&program.measures[measure])?, 1);
        Ok(())
    };
    let (mut trial, mut once) =
        (Interpreter::new(program, sampling.generator(0), ()), Tally::new(program.measures.len()));
    trial.guide = guide;
    ask(&mut trial, &mut once)?;
    once.fired = trial.fired;
    if trial.used_chance { Ok((repeatedly(program, guide, sampling, ask)?, true)) } else { Ok((once, false)) }
}

fn repeatedly(
    program: &Program,
    guide: Option<&dyn Guide>,
    sampling: Sampling<'_>,
    once: impl Fn(&mut Interpreter<'_, ()>, &mut Tally) -> Result<(), Unsolved> + Sync,
) -> Result<Tally, Unsolved> {
    sampling.tally(program.measures.len(), |times, rng| {
        let (mut interpreter, mut tally) = (Interpreter::new(program, rng, ()), Tally::new(program.measures.len()));
        interpreter.guide = guide;
        let mut reported = 0;
        for done in 1..=times {
            once(&mut interpreter, &mut tally)?;
            if interpreter.past_work >= WORK_PER_REPORT || done == times {
                sampling.progress.advance(done - reported);
                (interpreter.past_work, reported) = (0, done);
                if sampling.progress.cancellation.is_requested() {
                    return Err(Unsolved::Cancelled);
                }
            }
        }
        tally.fired = interpreter.fired;
        Ok(tally)
    })
}

/// Side `a`'s mean score or goal, on one thread and in sight of the observer.
pub fn mean_payoff<O: Observer>(
    program: &Program,
    guide: Option<&dyn Guide>,
    observer: O,
    sampling: Sampling<'_>,
) -> Result<(f64, O), RuntimeError> {
    let (mut interpreter, mut seeds, mut sum) =
        (Interpreter::new(program, sampling.generator(0), observer), sampling.generator(0), 0.0);
    interpreter.guide = guide;
    for _ in (0..sampling.duels).take_while(|_| !sampling.progress.cancellation.is_requested()) {
        // Each fight has its own dice, so two ways of playing meet the same luck until they part.
        interpreter.rng = Pcg64Mcg::new(seeds.random());
        sum += interpreter.payoff()?;
    }
    Ok((sum / sampling.duels as f64, interpreter.observer))
}

/// Counts side `a`'s options over some duels, and gives its mean payoff too.
pub fn uses(
    program: &Program,
    guide: Option<&dyn Guide>,
    options: &[(usize, usize)],
    sampling: Sampling<'_>,
) -> Result<(f64, Uses), RuntimeError> {
    mean_payoff(program, guide, Uses::new(options), sampling)
}

impl Observer for Uses {
    fn decided(&mut self, decision: &Decision, memory: &Memory, _: Option<usize>) {
        if decision.side == 0 && decision.among == Among::Options {
            self.count(decision.holder, decision.allowed(&memory.slots), memory.slots[decision.into] as usize, 1.0);
        }
    }
}

/// Plays the start of one duel. A loop that runs away is met at once this way, where an engine that
/// follows every throw would spend its whole budget on it.
pub fn pilot(program: &Program, sampling: Sampling<'_>) -> Result<(), RuntimeError> {
    let interpreter = Interpreter::new(program, sampling.apart("scout").generator(0), ());
    let mut pilot = Capped(interpreter, WORK_PER_REPORT);
    let fought = program.fight.iter().try_for_each(|fight| fight.play(&mut pilot).map(drop));
    let mut fresh = program.measures.iter().filter(|measure| !measure.at_end);
    match fought.and_then(|()| fresh.try_for_each(|measure| pilot.run(measure.routine))) {
        Err(Some(error)) if matches!(error.cause(), ErrorCause::TooManySteps) => Err(error),
        _ => Ok(()),
    }
}

/// What a few duels took, on average.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub ticks: u64,
    pub statements: u64,
    pub dice: u64,
    /// The work of searching a board, which is the same in every engine.
    pub searching: u64,
}

impl Observer for Effort {
    fn searched(&mut self, work: u64) {
        self.searching += work;
    }

    fn routine(&mut self, _: &Memory) {
        self.ticks += 1;
    }

    fn statement(&mut self, _: &Stmt, _: &Memory) {
        self.statements += 1;
    }

    fn rolled(&mut self, pool: &Pool<i64>, kept: &[i64]) {
        self.dice += pool.count.max(kept.len() as i64) as u64;
    }
}

/// Plays up to so many duels, for about a millisecond at most. An error is left for the engines to meet.
pub fn effort(program: &Program, fight: &Fight, duels: u64, sampling: Sampling<'_>) -> Effort {
    let interpreter = Interpreter::new(program, sampling.apart("effort").generator(0), Effort::default());
    let mut pilot = Capped(interpreter, WORK_PER_REPORT);
    let finished = (0..duels).take_while(|_| fight.play(&mut pilot).is_ok()).count().max(1) as u64;
    let Effort { ticks, statements, dice, searching } = pilot.0.observer;
    Effort {
        ticks: ticks.div_ceil(finished),
        statements: statements / finished,
        dice: dice / finished,
        searching: searching / finished,
    }
}
