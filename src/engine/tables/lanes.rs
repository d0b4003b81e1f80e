//! Playing a batch of duels in step, turn by turn. All share the round, so none carries it.

use rand_pcg::Pcg64Mcg;

use super::end_counts::EndCounts;
use super::kernel::{self, Words};
use super::packed::Packed;
use crate::engine::Ending;
use crate::engine::chain::EndReads;
use crate::engine::order::schedule;
use crate::engine::tally::Tally;
use crate::rules::DuelProgram;

/// Large enough to spread the cost of the last few duels, small enough to stay in cache.
const BATCH: usize = 1_024;

/// The tally's values are not yet answers: they are the keys of [`EndCounts`].
pub fn play(
    packed: &Packed,
    duel: &DuelProgram,
    needs: &[EndReads],
    measures: usize,
    duels: u64,
    mut rng: Pcg64Mcg,
) -> Tally {
    let mut tally = Tally::new(measures);
    let mut ends: Vec<EndCounts> =
        needs.iter().map(|&needs| EndCounts::new(needs, packed.mask(needs), duel.max_rounds)).collect();
    let mut finish = |words: &[u32], round: u32| {
        if !words.is_empty() {
            count_endings(packed, words, &mut tally.endings);
            tally.count_length(round as usize, words.len() as u64);
            ends.iter_mut().for_each(|ends| ends.count(words, round));
        }
    };
    let [mut playing, mut going_on, mut stopped, mut escaped, mut over] = std::array::from_fn(|_| Words::new(BATCH));
    for start in (0..duels).step_by(BATCH) {
        playing.restart(packed.start, BATCH.min((duels - start) as usize));
        for (round, tests_out) in schedule(duel) {
            let out = if tests_out { packed.out[0] | packed.out[1] } else { 0 };
            kernel::advance(&packed.cells, out | packed.escape, &mut rng, &mut playing, &mut going_on, &mut stopped);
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
            finish(over.as_slice(), round);
            std::mem::swap(&mut playing, &mut going_on);
            if playing.count == 0 {
                break;
            }
        }
        finish(playing.as_slice(), duel.max_rounds);
    }
    ends.into_iter().for_each(|ends| ends.write(&mut tally));
    tally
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
