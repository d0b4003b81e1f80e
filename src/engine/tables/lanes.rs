//! Playing a batch of duels in step, tick by tick. All share the round, so none carries it.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand_pcg::Pcg64Mcg;

use super::end_counts::EndCounts;
use super::fired_rules::FiredRules;
use super::kernel::{self, Flags, Kernel};
use super::packed::Packed;
use super::words::{BATCH, Words};
use crate::engine::streams::Streams;
use crate::engine::tally::Tally;
use crate::model::EndReads;
use crate::program::{Ending, Tick, Ticks};
use crate::vectors;

pub struct Lanes<'a> {
    pub packed: &'a Packed,
    pub ticks: &'a Ticks,
    pub reads: &'a [EndReads],
    pub fired_rules: &'a FiredRules<'a>,
}

impl Lanes<'_> {
    /// The tally's values are not yet answers: they are the keys of [`EndCounts`].
    pub fn play(&self, tally: Tally, duels: u64, rng: Pcg64Mcg) -> Tally {
        dispatch!(vectors::level(), simd => self.play_with(simd, tally, duels, rng))
    }

    #[inline(always)]
    fn play_with<S: Simd>(&self, simd: S, mut tally: Tally, duels: u64, mut rng: Pcg64Mcg) -> Tally {
        let Self { packed, ticks, reads, fired_rules } = *self;
        let mut is_played = (!fired_rules.is_done()).then(|| vec![false; packed.in_play.len()]);
        let mut ends: Vec<EndCounts> =
            reads.iter().map(|&reads| EndCounts::new(reads, packed.mask(reads), ticks.max_rounds)).collect();
        let mut finish = |words: &[u32], round: u32, is_timeout: bool| {
            if !words.is_empty() {
                count_endings(simd, packed, words, &mut tally.endings);
                tally.count_length(round as usize, words.len() as u64);
                ends.iter_mut().for_each(|ends| ends.count(words, round, is_timeout));
            }
        };
        let [mut playing, mut going_on, mut over] = std::array::from_fn(|_| Words::new());
        let mut kernel = Kernel::new(Streams::new(&mut rng));
        let out = packed.out[0] | packed.out[1];
        for start in (0..duels).step_by(BATCH) {
            playing.restart(packed.start, BATCH.min((duels - start) as usize));
            let (mut coming, mut frozen) = (ticks.all().peekable(), 0);
            while playing.count > 0
                && let Some(Tick { round, tests_out }) = coming.next()
            {
                if let Some(marks) = &mut is_played {
                    let words = playing.as_slice().iter().filter(|word| *word & frozen == 0);
                    words.for_each(|word| marks[(word & packed.cells.node_mask()) as usize] = true);
                }
                kernel.advance(simd, &packed.cells, Flags { frozen, escape: packed.escape }, &mut playing);
                for &place in &kernel.escaped {
                    let word = &mut playing.as_mut_slice()[place];
                    *word = packed.settle(*word, &mut rng);
                }
                // Duels that are over can wait where they are, until the round ends or a tick goes untested.
                let can_wait = coming.peek().is_some_and(|next| next.round == round && next.tests_out);
                frozen = if tests_out && can_wait { out } else { 0 };
                if tests_out && !can_wait {
                    kernel::sort(simd, out, &playing, [&mut going_on, &mut over]);
                    finish(over.as_slice(), round, false);
                    std::mem::swap(&mut playing, &mut going_on);
                }
            }
            finish(playing.as_slice(), ticks.max_rounds, true);
            if let Some(marks) = &is_played {
                fired_rules.note(packed.in_play.iter().zip(marks).filter(|(_, mark)| **mark).map(|(node, _)| *node));
                is_played.take_if(|_| fired_rules.is_done());
            }
        }
        ends.into_iter().for_each(|ends| ends.write(&mut tally));
        tally
    }
}

/// Sums of flags, which the compiler vectorises, where a counter for each ending would not be.
#[simd]
fn count_endings<S: Simd>(_simd: S, packed: &Packed, words: &[u32], endings: &mut [[u64; 4]; 2]) {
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
