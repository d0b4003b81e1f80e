//! From where the duels of a solved fight ended, to its outcomes and measures.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::solved::Solved;
use crate::engine::chunks::Sampling;
use crate::engine::solution::{DuelOutcome, EngineUsed, Solution};
use crate::engine::summary::Summary;
use crate::model::{Kind, Spread, Unsolved};
use crate::program::{Ending, FIRST, RuleSet};

pub struct Ends {
    /// A position, a round, and the chance or the number of duels that end there.
    pub(super) ends: Vec<(usize, u32, f64)>,
    pub(super) fired: RuleSet,
    /// 0 if they are chances.
    pub(super) duels: u64,
}

impl Solved<'_> {
    pub(super) fn fired(&self, sets: impl Iterator<Item = usize>) -> RuleSet {
        let mut fired = RuleSet::default();
        sets.for_each(|set| fired.merge(&self.positions.fired[set]));
        fired
    }

    pub fn conclude(
        &mut self,
        Ends { ends, fired, duels }: &Ends,
        sampling: Sampling<'_>,
        detail: bool,
    ) -> Result<Solution, Unsolved> {
        let (program, fight) = (self.positions.model.program, self.positions.model.fight);
        let (mut slots, mut rng) = (vec![0; program.slots], sampling.apart("ends").generator(0));
        // Chances are shared out among the answers, and each sampled duel draws its own.
        let mut split = |answers: &Spread, weight: f64, count: &mut dyn FnMut(i64, f64)| match answers.rows.len() {
            2.. if *duels > 0 => (0..weight as u64).for_each(|_| count(answers.sample(&mut rng)[0], 1.0)),
            _ => answers.rows.iter().for_each(|(answer, share)| count(answer[0], weight * share)),
        };
        let (mut endings, mut lengths) = ([[0.0; 4]; 2], Vec::new());
        let mut values: Vec<(usize, IndexMap<i64, f64, FxBuildHasher>)> =
            program.end_measures().map(|measure| (measure, IndexMap::default())).collect();
        for &(at, round, weight) in ends {
            lengths.resize(lengths.len().max(round as usize + 1), 0.0);
            lengths[round as usize] += weight;
            let first = self.positions.state(at).find(|(slot, _)| *slot == FIRST && fight.keeps_order);
            let endings = &mut endings[first.map_or(0, |(_, side)| side as usize)];
            match (self.positions.kind(at), &fight.tiebreak) {
                (Kind::Over(out), _) => endings[Ending::of(out) as usize] += weight,
                (_, None) => endings[Ending::Timeout as usize] += weight,
                (_, Some(tiebreak)) => {
                    let answers = self.positions.answers(tiebreak, at, round, &mut slots)?;
                    split(&answers, weight, &mut |ending, weight| endings[ending as usize] += weight);
                }
            }
            for (measure, values) in &mut values {
                let answers = self.positions.answers(&program.measures[*measure], at, round, &mut slots)?;
                split(&answers, weight, &mut |value, weight| *values.entry(value).or_default() += weight);
            }
        }
        let engine = if *duels == 0 { EngineUsed::Exact } else { EngineUsed::Tables };
        let measures = values.into_iter().map(|(measure, values)| {
            (measure, Summary::new(values.into_iter(), program.measures[measure].unit, *duels, detail))
        });
        Ok(Solution {
            duel: DuelOutcome::new(engine, endings, lengths.into_iter(), *duels, detail),
            measures: measures.collect(),
            fired: fired.clone(),
            work: self.work(),
        })
    }
}
