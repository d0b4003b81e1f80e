//! One seeded duel, as a list of all that happened in it.

use super::breakdown::{Breakdown, Counter};
use super::interpreter::{Capped, Interpreter, NANOSECONDS_PER_STEP};
use super::recorder::{Event, Recorder};
use crate::engine::chunks::Sampling;
use crate::engine::progress::Progress;
use crate::engine::work::Work;
use crate::ordering::Order;
use crate::program::{Ending, Guide, Program, ROUND, RuntimeError};

/// The typical duel is chosen among the first so many, or those begun within this work.
/// Neither depends on the limits, so a report and `replay` choose the same one.
const CANDIDATES: usize = 49;
const CHOOSING: Work = Work::millis(5);
/// Means of fewer fights would mislead.
const FEWEST_FOR_A_BREAKDOWN: u64 = 20;

pub struct Replay {
    pub events: Vec<Event>,
    /// Whether the duel went on past the last event kept.
    pub is_cut_short: bool,
    pub ending: Ending,
    pub rounds: i64,
    /// Its number among the duels of its seed, from 1.
    pub tries: u64,
    /// Of the duels among which it was chosen, and as many more as were asked for.
    pub breakdown: Option<Breakdown>,
}

#[derive(Clone, Copy)]
pub struct ReplayRequest {
    pub seed: u64,
    /// The first duel that ends so is wanted. With none, a typical duel is.
    pub ending: Option<Ending>,
    /// How many events may be kept.
    pub events: usize,
    /// For the search and the breakdown.
    pub work: Work,
    /// For the breakdown.
    pub fights: u64,
    /// Whether to solve the fight for its options' scores, even if nobody plays best.
    pub has_scores: bool,
}

impl ReplayRequest {
    /// For one of so many panels, which share about 20,000 fights and a second of work.
    pub fn for_panel(seed: u64, panels: usize) -> Self {
        let share = |all: u64, least: u64, most: u64| (all / panels.max(1) as u64).clamp(least, most);
        let (work, fights) = (Work::millis(share(1_000, 10, 100)), share(20_000, 200, 2_000));
        Self { seed, ending: None, events: 20_000, work, fights, has_scores: false }
    }

    /// Pairings with equal programs share their outcome, so the dice must not depend on their names.
    pub fn sampling(self, progress: &Progress) -> Sampling<'_> {
        Sampling::new(1, self.seed, [""; 2], progress).apart("replay")
    }
}

impl Replay {
    /// The duel that is wanted, or how many were fought in vain.
    pub fn play(
        program: &Program,
        guide: Option<&dyn Guide>,
        request: ReplayRequest,
        progress: &Progress,
    ) -> Result<Result<Self, u64>, RuntimeError> {
        let (fight, sampling) = (program.fight.as_ref().expect("a scenario with a duel"), request.sampling(progress));
        let [choosing, most] = [CHOOSING, request.work].map(|work| work.0 / NANOSECONDS_PER_STEP);
        let mut pilot = Capped(Interpreter::new(program, sampling.generator(0), Counter::new(program)), 2 * most);
        pilot.0.guide = guide;
        let (mut candidates, mut is_whole) = (Vec::new(), true);
        for tries in 0.. {
            let is_candidate = match request.ending {
                Some(_) => candidates.is_empty(),
                None => candidates.len() < CANDIDATES && pilot.0.past_work <= choosing,
            };
            if !is_candidate && (tries >= request.fights || pilot.0.past_work > most) {
                break;
            }
            pilot.0.rng = sampling.generator(tries);
            match fight.play(&mut pilot) {
                Ok(ending) if is_candidate && request.ending.is_none_or(|wanted| wanted == ending) => {
                    candidates.push((ending, pilot.0.memory.slots[ROUND], tries))
                }
                Ok(_) => {}
                Err(Some(error)) => return Err(error),
                Err(None) if candidates.is_empty() => return Ok(Err(tries)),
                Err(None) => {
                    is_whole = false;
                    break;
                }
            }
            pilot.0.observer.end_fight();
        }
        let breakdown = Some(pilot.0.observer.finish()).filter(|all| is_whole && all.fights >= FEWEST_FOR_A_BREAKDOWN);
        let tries = most_typical(&candidates);
        let mut narrator = Interpreter::new(program, sampling.generator(tries), Recorder::new(program, request.events));
        narrator.guide = guide;
        let (ending, rounds) = (fight.play(&mut narrator)?, narrator.memory.slots[ROUND]);
        let (is_cut_short, events) = (narrator.observer.is_full(), narrator.observer.finish());
        Ok(Ok(Self { events, is_cut_short, ending, rounds, tries: tries + 1, breakdown }))
    }
}

/// Of duels given as their ending, rounds and number: that of the median length among those with the commonest ending.
fn most_typical(duels: &[(Ending, i64, u64)]) -> u64 {
    let ending_so = |ending: Ending| {
        let alike = duels.iter().filter(|duel| duel.0 == ending);
        alike.map(|&(_, rounds, number)| (rounds, number)).collect::<Vec<_>>()
    };
    let mut commonest = Ending::ALL.map(ending_so).into_iter().max_by_key(Vec::len).unwrap_or_default();
    commonest.order();
    commonest[commonest.len() / 2].1
}
