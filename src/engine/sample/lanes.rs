//! Playing a batch of duels in step, beat by beat. All share the round, so none carries it.

use rand_pcg::Pcg64Mcg;

use super::end_counts::EndCounts;
use super::kernel::{self, Words};
use super::lookout::Lookout;
use super::packed::Packed;
use crate::engine::tally::Tally;
use crate::model::EndReads;
use crate::program::{Beat, Beats, Ending};

/// Large enough to spread the cost of the last few duels, small enough to stay in cache.
const BATCH: usize = 1_024;

pub struct Lanes<'a> {
    pub packed: &'a Packed,
    pub beats: &'a Beats,
    pub reads: &'a [EndReads],
    pub lookout: &'a Lookout<'a>,
}

impl Lanes<'_> {
    /// The tally's values are not yet answers: they are the keys of [`EndCounts`].
    pub fn play(&self, mut tally: Tally, duels: u64, mut rng: Pcg64Mcg) -> Tally {
        let Self { packed, beats, reads, lookout } = *self;
        let mut is_played = (!lookout.is_done()).then(|| vec![false; packed.in_play.len()]);
        let mut ends: Vec<EndCounts> =
            reads.iter().map(|&reads| EndCounts::new(reads, packed.mask(reads), beats.max_rounds)).collect();
        let mut finish = |words: &[u32], round: u32, is_timeout: bool| {
            if !words.is_empty() {
                count_endings(packed, words, &mut tally.endings);
                tally.count_length(round as usize, words.len() as u64);
                ends.iter_mut().for_each(|ends| ends.count(words, round, is_timeout));
            }
        };
        let [mut playing, mut going_on, mut stopped, mut escaped, mut over] =
            std::array::from_fn(|_| Words::new(BATCH));
        for start in (0..duels).step_by(BATCH) {
            playing.restart(packed.start, BATCH.min((duels - start) as usize));
            for Beat { round, tests_out } in beats.all() {
                if let Some(marks) = &mut is_played {
                    playing.as_slice().iter().for_each(|word| marks[(word & packed.cells.node_mask()) as usize] = true);
                }
                let out = if tests_out { packed.out[0] | packed.out[1] } else { 0 };
                kernel::advance(
                    &packed.cells,
                    out | packed.escape,
                    &mut rng,
                    &mut playing,
                    &mut going_on,
                    &mut stopped,
                );
                (escaped.count, over.count) = (0, 0);
                for &word in stopped.as_slice() {
                    escaped.push_if(word, word & packed.escape != 0);
                    over.push_if(word, word & packed.escape == 0);
                }
                for &word in escaped.as_slice() {
                    let word = packed.settle(word, &mut rng);
                    going_on.push_if(word, word & out == 0);
                    over.push_if(word, word & out != 0);
                }
                finish(over.as_slice(), round, false);
                std::mem::swap(&mut playing, &mut going_on);
                if playing.count == 0 {
                    break;
                }
            }
            finish(playing.as_slice(), beats.max_rounds, true);
            if let Some(marks) = &is_played {
                lookout.note(packed.in_play.iter().zip(marks).filter(|(_, mark)| **mark).map(|(node, _)| *node));
                is_played.take_if(|_| lookout.is_done());
            }
        }
        ends.into_iter().for_each(|ends| ends.write(&mut tally));
        tally
    }
}

/// Sums of flags, which the compiler vectorises, where a counter for each ending would not be.
fn count_endings(packed: &Packed, words: &[u32], endings: &mut [[u64; 4]; 2]) {
    let (mut all, mut second) = ([0u32; 4], [0u32; 4]);
    for word in words {
        let (a, b, is_second) = (
            u32::from(word & packed.out[0] != 0),
            u32::from(word & packed.out[1] != 0),
            u32::from(word & packed.second_first != 0),
        );
        for (at, flag) in [1, a, b, a & b].into_iter().enumerate() {
            all[at] += flag;
            second[at] += flag & is_second;
        }
    }
    let first = std::array::from_fn(|at| all[at] - second[at]);
    for (endings, [duels, a_out, b_out, both]) in endings.iter_mut().zip([first, second]) {
        let counts = [
            ([true, true], both),
            ([true, false], a_out - both),
            ([false, true], b_out - both),
            ([false, false], duels + both - a_out - b_out),
        ];
        counts.into_iter().for_each(|(out, count)| endings[Ending::of(out) as usize] += u64::from(count));
    }
}
