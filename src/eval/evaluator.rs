//! Answering a query about many pairings in parallel, and working none of them out twice.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cache::{Cache, key_of};
use super::lookahead::{self, Policies};
use super::memory::{self, MemoryBudget};
use super::outcome::{Outcome, Outcomes, Worth};
use super::query::{Engine, Outputs, Query};
use super::refusal::{explained, gives_way};
use super::worth::WorthSearch;
use super::{bans, best_play, pairing};
use crate::diagnostic::{Error, Result};
use crate::engine::{Progress, Sampling, dice};
use crate::model::Unsolved;
use crate::program::Program;
use crate::rules::{Game, PairingOverride};
use crate::scenario::Pairing;

/// Distributions are kept for up to this many pairings times measures, and share this many values among them.
/// That holds them to about 50 MB.
const MOST_DISTRIBUTIONS: usize = 100_000;
const MOST_DISTRIBUTION_VALUES: usize = 1_000_000;

/// Clones share one cache and one memory budget.
#[derive(Clone)]
pub struct Evaluator {
    pub query: Query,
    pub progress: Arc<Progress>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    cache: Cache,
    policies: Policies,
    memory: MemoryBudget,
    worked_out: AtomicU64,
}

/// One pairing of one variant of a game, with its program.
struct Task<'a> {
    game: &'a Game,
    pairing: Pairing,
    change: PairingOverride,
    program: Program,
    fingerprint: u128,
    progress: &'a Progress,
}

impl Default for Evaluator {
    fn default() -> Self {
        Self { query: Query::new(None, Query::DEFAULT_DUELS, 0), progress: Arc::default(), shared: Arc::default() }
    }
}

impl Evaluator {
    pub fn with(&self, query: Query) -> Self {
        Self { query, ..self.clone() }
    }

    pub fn reporting_to(&self, progress: Arc<Progress>) -> Self {
        Self { progress, ..self.clone() }
    }

    /// For a study, which counts its variants and not their duels.
    pub fn unreported(&self) -> Self {
        self.reporting_to(self.progress.unreported().into())
    }

    /// How many times a pairing has been solved or sampled, and not found in the cache.
    #[cfg(test)]
    pub fn worked_out(&self) -> u64 {
        self.shared.worked_out.load(Relaxed)
    }

    /// `pairings` are in order. Of several errors, the earliest pairing's is given.
    pub fn evaluate(&self, game: &Game, pairings: &[Pairing]) -> Result<Outcomes> {
        self.progress.expect((pairings.len() as u64).saturating_mul(self.query.duels));
        let outcomes = self.in_parallel(game, pairings, |&pairing| self.with_extras(game, pairing))?;
        Ok(pairings.iter().copied().zip(outcomes).collect())
    }

    /// Each pairing with a query of its own.
    pub(super) fn evaluate_each(&self, game: &Game, queries: &[(Pairing, Query)]) -> Result<Vec<Arc<Outcome>>> {
        queries.iter().for_each(|(_, query)| self.progress.expect(query.duels));
        self.in_parallel(game, queries, |&(pairing, query)| self.with(query).with_extras(game, pairing))
    }

    /// Works on a study's variants in parallel, and counts each as one step of the progress.
    pub fn each_variant<T: Sync, R: Send>(
        &self,
        game: &Game,
        variants: &[T],
        work: impl Fn(&Self, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.in_parallel(game, variants, |variant| {
            work(&self.unreported(), variant).inspect(|_| self.progress.advance(1))
        })
    }

    fn in_parallel<T: Sync, R: Send>(
        &self,
        game: &Game,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let checked = |item: &T| self.progress.cancellation.check().and_then(|()| work(item));
        self.shared.memory.map(memory::needed(game, &self.query), items, checked)
    }

    /// One step of a search. It has no outputs beyond its shares and means, and reports no progress.
    pub fn trial(&self, game: &Game, pairing: Pairing, change: PairingOverride) -> Result<Arc<Outcome>> {
        let query = self.query.with_outputs(Outputs::default());
        let outcome = self.of_pairing(game, pairing, change, query, &self.progress.unreported());
        outcome.map_err(|error| {
            change.fighters.into_iter().fold(error, |error, [a, b]| error.note(format!("with {a} against {b}")))
        })
    }

    /// How many of `b` one `a` is worth.
    pub fn worth(&self, game: &Game, pairing: Pairing) -> Result<Worth> {
        self.worth_from(game, WorthSearch::of_one(game, pairing)?)
    }

    pub fn worth_from(&self, game: &Game, search: WorthSearch) -> Result<Worth> {
        search.run(self.query, &|query, change| self.with(query).trial(game, search.pairing, change))
    }

    /// Adds what takes further fights: the options' values without best play, and the worth if a target asks for it.
    fn with_extras(&self, game: &Game, pairing: Pairing) -> Result<Arc<Outcome>> {
        let (scenario, progress) = (&game.scenario, Progress::part_of(&self.progress, self.query.duels));
        let wants_tactics = self.query.outputs.tactics && scenario.duel.is_some() && scenario.has_choices();
        let distributions = self.query.outputs.distributions
            && game.pairings.len() * (1 + scenario.measures.len()) <= MOST_DISTRIBUTIONS;
        let query = self.query.with_outputs(Outputs {
            distributions,
            survey: distributions && self.query.outputs.survey,
            tactics: wants_tactics && scenario.has_strong_play(),
        });
        let mut outcome = self.of_pairing(game, pairing, PairingOverride::default(), query, &progress)?;
        if wants_tactics && outcome.tactics.is_none() {
            let key = key_of((outcome.id, query, names(game, pairing), scenario.options()));
            outcome = match self.shared.cache.get(key) {
                Some(known) => known,
                None => {
                    let trial = |change: PairingOverride| self.trial(game, pairing, change);
                    let tactics = bans::tactics(game, pairing, &outcome, &query, &progress.unreported(), &trial)?;
                    self.keep(key, Outcome { tactics: Some(tactics.into()), ..Arc::unwrap_or_clone(outcome) })?
                }
            };
        }
        if game.asks_worth(pairing)? {
            Arc::make_mut(&mut outcome).worth = Some(self.worth(game, pairing)?);
        }
        progress.advance(self.query.duels);
        Ok(outcome)
    }

    fn of_pairing(
        &self,
        game: &Game,
        pairing: Pairing,
        change: PairingOverride,
        query: Query,
        progress: &Progress,
    ) -> Result<Arc<Outcome>> {
        let program = game.program(pairing, change)?;
        self.outcome(&mut Task { game, pairing, change, fingerprint: program.fingerprint(), program, progress }, query)
    }

    fn outcome(&self, task: &mut Task<'_>, query: Query) -> Result<Arc<Outcome>> {
        let (game, names) = (task.game, names(task.game, task.pairing));
        let most_values =
            (MOST_DISTRIBUTION_VALUES / (game.pairings.len() * (1 + game.scenario.measures.len()))).max(1);
        // A solved outcome depends on neither the names nor the seed, so pairings with equal programs share it.
        let solved_key = key_of((
            (
                task.fingerprint,
                game.scenario.names_play,
                query.engine,
                query.solve_within,
                pairing::measure_limit(&query),
            ),
            query.outputs.distributions.then(|| (most_values, query.outputs.survey, state_names(&task.program))),
            query.outputs.tactics.then(|| (query.seed, game.scenario.options(), state_names(&task.program))),
        ));
        let sampled_key = key_of((solved_key, query, names));
        if let Some(known) = self.shared.cache.get(solved_key).or_else(|| self.shared.cache.get(sampled_key)) {
            return Ok(known);
        }
        // Best play would have to be solved again for each look, so the sample of strong play is always taken at once.
        let previous = query.previous_look().filter(|_| !game.scenario.has_strong_play());
        let earlier = previous.map(|previous| self.outcome(task, previous)).transpose()?;
        if let Some(solved) = earlier.as_ref().filter(|earlier| earlier.is_exact()) {
            return Ok(Arc::clone(solved));
        }

        let played = previous.map_or(0, |previous| previous.duels);
        let sampling = Sampling::new(query.duels - played, query.seed, names, task.progress).after(played);
        let solves = game.scenario.plays_best_first()
            && (game.scenario.names_play || self.shared.policies.get(task.fingerprint).is_none());
        let mut outcome = self.work_out(task, solves, &query, sampling, earlier.as_deref());
        if solves
            && query.engine != Engine::Exact
            && outcome.as_ref().is_err_and(|unsolved| gives_way(&game.scenario, unsolved))
        {
            // The attempt has cut the program up.
            task.program = game.program(task.pairing, task.change)?;
            outcome = self.work_out(task, false, &query, sampling, None);
        }
        self.progress.cancellation.check()?;
        let mut outcome =
            outcome.map_err(|unsolved| game.in_pairing(explained(unsolved, game, &task.program), task.pairing))?;
        outcome.summaries().flat_map(|summary| &mut summary.histogram).for_each(|kept| kept.coarsen(most_values));
        let key = if outcome.is_exact() && earlier.is_none() { solved_key } else { sampled_key };
        let fingerprint = if task.program.fight.is_some() { task.program.play_print } else { task.fingerprint };
        self.keep(key, Outcome { id: key as u64, fingerprint: fingerprint as u64, ..outcome })
    }

    fn work_out(
        &self,
        Task { game, program, .. }: &mut Task<'_>,
        solves: bool,
        query: &Query,
        sampling: Sampling<'_>,
        earlier: Option<&Outcome>,
    ) -> Result<Outcome, Unsolved> {
        if program.has_loops {
            dice::pilot(program, sampling)?;
        }
        match game.scenario.has_strong_play() {
            false => pairing::outcome(program, query, sampling, earlier),
            true if solves || (query.engine == Engine::Exact && game.scenario.plays_best_first()) => {
                best_play::outcome(program, &game.scenario, query, sampling)
            }
            true if query.engine == Engine::Exact => Err(Unsolved::IsLookahead),
            true => lookahead::outcome(program, &game.scenario, query, sampling, &self.shared.policies),
        }
    }

    /// Work that was cancelled may be incomplete, and is never kept.
    fn keep(&self, key: u128, outcome: Outcome) -> Result<Arc<Outcome>> {
        self.progress.cancellation.check()?;
        self.shared.worked_out.fetch_add(1, Relaxed);
        let outcome = Arc::new(outcome);
        self.shared.cache.insert(key, &outcome);
        Ok(outcome)
    }
}

fn names(game: &Game, pairing: Pairing) -> [&str; 2] {
    game.scenario.pairing(pairing).map(|row| &*row.name)
}

/// Advice, replays and surveys quote these, though the program's fingerprint leaves them out.
fn state_names(program: &Program) -> BTreeMap<usize, &str> {
    program.labels.iter().map(|(&slot, label)| (slot, &*label.name)).collect()
}

/// A pool whose stacks hold the deepest script that the limits allow. `None` takes every core.
pub fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(16 << 20);
    builder.build().map_err(|cause| {
        Error::new(format!("cannot start the threads: {cause}")).hint("ask for fewer with `--threads`")
    })
}
