//! Judging one candidate. A pairing is worked out once for each setting of the knobs that touch it.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::space::Space;
use crate::balance::ResolvedTarget;
use crate::diagnostic::Result;
use crate::engine::{Outcome, Solver};
use crate::rules::Game;
use crate::scenario::Knob;

/// The memory of pairings stops growing here.
const MOST_REMEMBERED: usize = 300_000;

pub struct Trial {
    /// The sum of all misses, each as a share. 0 meets every target.
    pub miss: f64,
    /// For each target.
    pub met: Vec<bool>,
    pub is_exact: bool,
}

/// Which targets pick a pairing, and its outcome if any does.
struct Known {
    picked: Vec<bool>,
    outcome: Option<Arc<Outcome>>,
}

type Key = (usize, SmallVec<[u16; 8]>);

pub struct Trials<'a> {
    game: &'a Game,
    space: &'a Space,
    solver: &'a Solver,
    aims: Vec<ResolvedTarget>,
    /// For each pairing, the dials that bear on it.
    touching: Vec<Vec<usize>>,
    known: RwLock<FxHashMap<Key, Arc<Known>>>,
}

impl<'a> Trials<'a> {
    pub fn new(game: &'a Game, space: &'a Space, solver: &'a Solver, aims: Vec<ResolvedTarget>) -> Self {
        let touches = |knob: &Knob, pairing: usize| match knob {
            Knob::Param(_) => true,
            Knob::Cell { row, .. } => game.scenario.pairing(pairing).iter().any(|fighter| fighter.name == *row),
        };
        let touching = (0..game.scenario.pairings())
            .map(|pairing| (0..space.dials.len()).filter(|&dial| touches(&space.dials[dial].knob, pairing)).collect());
        Self { game, space, solver, aims, touching: touching.collect(), known: RwLock::default() }
    }

    pub fn judge(&self, candidate: &[u16]) -> Result<Trial> {
        let pairings = self.pairings(candidate)?;
        let outcome = |pairing: usize| pairings[pairing].outcome.as_deref().expect("a picked pairing is worked out");
        let mut trial = Trial { miss: 0.0, met: Vec::new(), is_exact: true };
        for (target, aim) in self.aims.iter().enumerate() {
            // A knob can change which pairings a target picks, and must not meet it by picking none.
            let aim = ResolvedTarget {
                pairings: (0..pairings.len()).filter(|&pairing| pairings[pairing].picked[target]).collect(),
                name: aim.name.clone(),
                metric_name: aim.metric_name.clone(),
                ..*aim
            };
            let cases = aim.cases(self.game.scenario.rosters()[1].len(), outcome);
            let miss = if cases.is_empty() {
                1.0
            } else {
                cases.iter().map(|case| aim.miss(case.figure.value)).sum::<f64>() / aim.scale()
            };
            trial.miss += miss;
            trial.met.push(miss == 0.0);
            trial.is_exact &= cases.iter().all(|case| case.figure.is_exact());
        }
        Ok(trial)
    }

    fn pairings(&self, candidate: &[u16]) -> Result<Vec<Arc<Known>>> {
        let key =
            |pairing: usize| -> Key { (pairing, self.touching[pairing].iter().map(|&dial| candidate[dial]).collect()) };
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let mut pairings: Vec<Option<Arc<Known>>> =
            (0..self.touching.len()).map(|pairing| known.get(&key(pairing)).cloned()).collect();
        drop(known);
        let missing: Vec<usize> = (0..pairings.len()).filter(|&pairing| pairings[pairing].is_none()).collect();
        if !missing.is_empty() {
            let mut scenario = self.game.scenario.clone();
            self.space.apply(candidate, &mut scenario)?;
            let game = Game::unchecked(scenario)?;
            let picks = |pairing: usize| {
                game.scenario
                    .targets
                    .iter()
                    .map(|target| target.pairs.as_ref().map_or(Ok(true), |pairs| game.picks(pairs, pairing)))
                    .collect()
            };
            let picked: Vec<Vec<bool>> = missing.iter().map(|&pairing| picks(pairing)).collect::<Result<_>>()?;
            let wanted: Vec<usize> = missing
                .iter()
                .zip(&picked)
                .filter(|(_, picked)| picked.contains(&true))
                .map(|(&pairing, _)| pairing)
                .collect();
            let mut outcomes = self.solver.pairings(&game, &wanted, &self.solver.settings)?.into_iter();
            let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
            for (pairing, picked) in missing.into_iter().zip(picked) {
                let found =
                    Arc::new(Known { outcome: if picked.contains(&true) { outcomes.next() } else { None }, picked });
                if known.len() < MOST_REMEMBERED {
                    known.insert(key(pairing), Arc::clone(&found));
                }
                pairings[pairing] = Some(found);
            }
        }
        Ok(pairings.into_iter().flatten().collect())
    }
}
