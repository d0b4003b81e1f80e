//! Choosing between lanes and keyed tables for one pairing.

use super::packed::Packed;
use super::{end_counts, keyed, lanes};
use crate::engine::chain::{Chain, DuelPhases};
use crate::engine::chunks::{Sampling, Unsolved};
use crate::engine::exact;
use crate::engine::order::Part;
use crate::engine::tally::Tally;
use crate::rules::{DuelProgram, Program};

/// Past this the tables leave the caches, and listing the nodes costs more than it saves.
const MOST_NODES: usize = 50_000;

pub fn duels(program: &Program, duel: &DuelProgram, steps: u64, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    match in_lanes(&mut DuelPhases::new(program, duel, steps / 4)?, sampling) {
        Err(Unsolved::TooLarge(_)) => keyed::duels(DuelPhases::new(program, duel, steps)?, sampling),
        result => result,
    }
}

fn in_lanes(prepared: &mut DuelPhases<'_>, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let (program, duel) = (prepared.phases.program, prepared.duel);
    let chain = Chain::new(prepared, true, MOST_NODES)?;
    if chain.nodes.iter().any(|node| node.fault.is_some()) {
        // The chain does not know when meters run out. Solving it shows whether a duel gets that far.
        exact::push(&chain, prepared)?;
    }
    let packed = Packed::new(&chain, duel).ok_or_else(|| Unsolved::TooLarge("the meters".to_owned()))?;
    let needs = chain.needs(prepared);
    let played = sampling.tally(program.measures.len(), |duels, rng| {
        let tally = lanes::play(&packed, duel, &needs, program.measures.len(), duels, rng);
        sampling.progress.advance(duels);
        Ok(tally)
    });
    let mut tally = played.map_err(|_| Unsolved::TooLarge("the ways to end".to_owned()))?;
    tally.fired = chain.fired((tally.lengths.len().saturating_sub(1) * Part::all(duel).len()) as u32);

    let (mut rng, mut slots) = (sampling.apart("ends").generator(0), vec![0; program.slots]);
    for measure in prepared.end_measures() {
        let mut ends: Vec<(i64, u64)> = tally.values[measure].drain().collect();
        ends.sort_unstable();
        for (key, duels) in ends {
            let (word, round) = end_counts::split(key);
            let answers = chain.answers(prepared, measure, packed.end(word, round), &mut slots)?;
            match answers.rows.as_slice() {
                [(only, _)] => tally.count_value(measure, only[0], duels),
                _ => (0..duels).for_each(|_| tally.count_value(measure, answers.sample(&mut rng)[0], 1)),
            }
        }
    }
    Ok(tally)
}
