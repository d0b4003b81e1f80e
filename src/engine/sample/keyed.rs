//! Duels with too many states to list: each turn looks its table up by the state that it reads.
//!
//! The tables met depend only on the seed, and each costs the same whoever builds it. So whether
//! the budget holds does not depend on the threads.

use std::sync::{Arc, Mutex, PoisonError};

use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use crate::dice::Values;
use crate::engine::chunks::Sampling;
use crate::engine::tally::Tally;
use crate::model::{FightModel, Footprint, Spread, Transitions, Unsolved};
use crate::program::{Memory, Player, Question, RoutineId};

pub fn by_key(model: FightModel<'_>, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let (program, fight) = (model.program, model.fight);
    let end_measures: Vec<usize> = program.end_measures().collect();
    let shared = Mutex::new(model.transitions);
    sampling.tally(program.measures.len(), |duels, rng| {
        let mut player =
            Keyed { shared: &shared, known: FxHashMap::default(), memory: Memory::new(program.slots), rng };
        let mut tally = Tally::new(program.measures.len());
        for done in 1..=duels {
            let ending = fight.play(&mut player)?;
            tally.count_duel(ending, &player.memory);
            for &measure in &end_measures {
                tally.count_value(measure, player.answer(&program.measures[measure])?, 1);
            }
            if done % 256 == 0 {
                sampling.progress.advance(256);
            }
        }
        player.known.values().flat_map(|(_, tables)| tables.values()).for_each(|table| tally.fired.merge(&table.fired));
        Ok(tally)
    })
}

type Known<'p> = (Arc<Footprint<'p>>, FxHashMap<Values, Arc<Spread>>);

struct Keyed<'a, 'p> {
    shared: &'a Mutex<Transitions<'p>>,
    /// This chunk's own index, so that it seldom takes the lock.
    known: FxHashMap<RoutineId, Known<'p>>,
    memory: Memory,
    rng: Pcg64Mcg,
}

impl Keyed<'_, '_> {
    #[inline]
    fn sample<T>(
        &mut self,
        id: RoutineId,
        with: impl FnOnce(&Footprint<'_>, &Values, &mut [i64]) -> T,
    ) -> Result<T, Unsolved> {
        let shared = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let (footprint, tables) =
            self.known.entry(id).or_insert_with(|| (Arc::clone(shared().footprint(id)), FxHashMap::default()));
        let key = footprint.key_of(&self.memory.slots);
        let table = match tables.get(&key) {
            Some(table) => table,
            None => &*tables.entry(key.clone()).or_insert(shared().spread(id, key)?),
        };
        Ok(with(footprint, table.sample(&mut self.rng), &mut self.memory.slots))
    }
}

impl Player for Keyed<'_, '_> {
    type Error = Unsolved;

    fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    fn answer(&mut self, question: &Question) -> Result<i64, Unsolved> {
        self.sample(question.routine, |_, row, _| row[0])
    }

    #[inline]
    fn run(&mut self, id: RoutineId) -> Result<(), Unsolved> {
        // An overflow is left to the dice engine, which knows the statement.
        self.sample(id, |footprint, row, slots| footprint.apply(row, slots))?
            .ok_or_else(|| Unsolved::TooLarge("a number".to_owned()))
    }
}
