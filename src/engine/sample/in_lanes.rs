//! All of a pairing's fights in lanes, and then the measures of their ends.

use super::end_counts;
use super::lanes::Lanes;
use super::lookout::Lookout;
use super::packed::Packed;
use crate::engine::chunks::Sampling;
use crate::engine::tally::Tally;
use crate::model::{Chain, FightModel, Unsolved};

/// No fight may reach a node of the chain that has a fault.
pub fn in_lanes(chain: &Chain, model: &mut FightModel<'_>, sampling: Sampling<'_>) -> Result<Tally, Unsolved> {
    let program = model.program;
    let packed = Packed::new(chain, &model.beats).ok_or_else(|| Unsolved::TooLarge("the meters".to_owned()))?;
    let (reads, lookout) = (chain.end_reads(model), Lookout::new(chain));
    let lanes = Lanes { packed: &packed, beats: &model.beats, reads: &reads, lookout: &lookout };
    let played = sampling.tally(program.measures.len(), |duels, rng| {
        let tally = lanes.play(Tally::new(program.measures.len()), duels, rng);
        sampling.progress.advance(duels);
        Ok(tally)
    });
    let mut tally = played.map_err(|_| Unsolved::TooLarge("the ways to end".to_owned()))?;
    tally.fired.merge(&lookout.seen());

    let (mut rng, mut slots) = (sampling.apart("ends").generator(0), vec![0; program.slots]);
    for measure in program.end_measures() {
        let mut ends: Vec<(i64, u64)> = tally.values[measure].drain().collect();
        ends.sort_unstable();
        for (key, duels) in ends {
            let (word, round) = end_counts::split(key);
            let answers = chain.answers(model, measure, packed.end(word, round), &mut slots)?;
            match answers.rows.as_slice() {
                [(only, _)] => tally.count_value(measure, only[0], duels),
                _ => (0..duels).for_each(|_| tally.count_value(measure, answers.sample(&mut rng)[0], 1)),
            }
        }
    }
    Ok(tally)
}
