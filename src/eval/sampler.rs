//! Sampling a pairing's duels: from tables if they can be built in time, and otherwise in columns or by dice.

use super::costs::SamplingCosts;
use super::query::{Engine, Query};
use crate::dice::Budget;
use crate::engine::{EngineUsed, Sampling, Tally, Work, columns, dice, exact, tables};
use crate::model::{FightModel, Meters, Unsolved, explore};
use crate::program::{Fight, Program};

/// The costs are estimated from one pilot duel for every so many, up to a limit. That adds at most 2% to the work.
const DUELS_PER_PILOT: u64 = 50;
const MOST_PILOTS: u64 = 32;
/// Below this many duels there is only one pilot, so the sampler skips its cost estimate and gives tables a fixed limit.
pub const FEWEST_WITH_ESTIMATE: u64 = 2 * DUELS_PER_PILOT;
const FIXED_TABLE_LIMIT: Work = Work::millis(10);
/// Even the simplest tables take about this long to build.
const QUICKEST_TABLES: Work = Work(62_500);
/// Columns finish a larger melee before its tables would be built.
const MOST_FIGHTERS: usize = 3;

pub struct Sampled {
    pub engine: EngineUsed,
    pub tally: Tally,
    /// What was too much for tables, if they were wanted.
    pub obstacle: Option<String>,
    pub work: Work,
    pub work_per_duel: Work,
}

pub fn duels(program: &Program, fight: &Fight, engine: Engine, sampling: Sampling<'_>) -> Result<Sampled, Unsolved> {
    let pilots = (sampling.duels / DUELS_PER_PILOT).clamp(1, MOST_PILOTS);
    let code = (engine != Engine::Dice).then(|| columns::compile(program, fight, sampling.duels)).flatten();
    let costs = SamplingCosts::new(dice::effort(program, fight, pilots, sampling), code.as_ref(), sampling.duels);
    let mut building = Work::default();
    let mut in_tables = |budget: Budget, most_nodes: Option<usize>| {
        let mut model = FightModel::new(program, fight, budget)?;
        let tally = from_tables(&mut model, most_nodes, costs.ticks, sampling);
        building = Work::of_steps(model.transitions.budget().spent());
        tally
    };
    let tabled = match (engine, program.line_ups.everyone().count()) {
        _ if program.bodies.is_some() => None,
        (Engine::Columns | Engine::Dice, _) => None,
        (Engine::Tables, _) => Some(in_tables(sampling.budget(Query::EXACT_LIMIT), None)),
        (_, ..=MOST_FIGHTERS) if sampling.duels < FEWEST_WITH_ESTIMATE => {
            Some(in_tables(sampling.budget(FIXED_TABLE_LIMIT), None))
        }
        (_, ..=MOST_FIGHTERS) if costs.table_limit() < QUICKEST_TABLES => None,
        (_, ..=MOST_FIGHTERS) => Some(in_tables(
            sampling.budget(costs.table_limit().min(Query::EXACT_LIMIT)).frugal(),
            Some(costs.most_nodes()),
        )),
        (_, fighters) => Some(Err(Unsolved::TooLarge(format!("the turns of {fighters} fighters")))),
    };
    let sampled = |engine: EngineUsed, tally: Tally, obstacle: Option<String>| Sampled {
        engine,
        tally,
        obstacle,
        work: building + costs.of(engine),
        work_per_duel: costs.per_duel,
    };
    let obstacle = match tabled {
        None => None,
        Some(Err(Unsolved::TooLarge(obstacle))) => Some(obstacle),
        Some(tally) => return Ok(sampled(EngineUsed::Tables, tally?, None)),
    };
    let code = code.filter(|_| engine == Engine::Columns || costs.prefers_columns());
    Ok(match code.map(|code| columns::duels(program, &code, sampling)) {
        None | Some(Err(Unsolved::TooLarge(_))) => {
            sampled(EngineUsed::Dice, dice::duels(program, fight, None, sampling)?, obstacle)
        }
        Some(tally) => sampled(EngineUsed::Columns, tally?, obstacle),
    })
}

fn from_tables(
    model: &mut FightModel<'_>,
    most_nodes: Option<usize>,
    ticks: u64,
    sampling: Sampling<'_>,
) -> Result<Tally, Unsolved> {
    let chain = explore(model, Meters::Used, most_nodes)?;
    if chain.nodes.iter().any(|node| node.error.is_some()) {
        // The chain does not know when meters run out. Solving it shows whether a fight gets that far.
        exact::push(&chain, model)?;
    }
    tables::in_lanes(&chain, model, sampling, ticks)
}
