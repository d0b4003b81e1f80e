//! One beat for many duels: the inner loop.
//!
//! Each group of eight duels takes two random words, 16 bits a duel, adds a table cell to each
//! duel's word, and sorts them without a branch into those that go on and those that stopped.
//! The AVX2 version is chosen at run time, and the portable one gives the same bits.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

pub const LANES: usize = 8;

/// A table of `2^cell_bits` cells for every number that `node_bits` can hold.
pub struct Cells {
    cells: Vec<u32>,
    node_bits: u32,
    cell_bits: u32,
}

impl Cells {
    pub fn new(node_bits: u32, cell_bits: u32) -> Self {
        assert!(cell_bits <= 16 && node_bits + cell_bits < 31);
        Self { cells: vec![0; 1 << (node_bits + cell_bits)], node_bits, cell_bits }
    }

    pub fn of_node(&mut self, node: usize) -> &mut [u32] {
        &mut self.cells[node << self.cell_bits..][..1 << self.cell_bits]
    }

    #[inline]
    pub fn node_mask(&self) -> u32 {
        (1 << self.node_bits) - 1
    }
}

/// Words of duels, with room to write a whole group past the last.
#[derive(Clone)]
pub struct Words {
    words: Vec<u32>,
    pub count: usize,
}

impl Words {
    pub fn new(capacity: usize) -> Self {
        Self { words: vec![0; capacity + 2 * LANES], count: 0 }
    }

    pub fn restart(&mut self, word: u32, count: usize) {
        self.words[..count].fill(word);
        self.count = count;
    }

    /// Writes in either case, so that the choice is no branch.
    #[inline]
    pub fn push_if(&mut self, word: u32, wanted: bool) {
        self.words[self.count] = word;
        self.count += usize::from(wanted);
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.count]
    }
}

/// Plays a beat of each duel in `playing`, and sorts it into `going_on` or, if it then has any
/// bit of `stop`, into `stopped`. What `playing` holds afterwards means nothing.
pub fn advance(
    cells: &Cells,
    stop: u32,
    rng: &mut Pcg64Mcg,
    playing: &mut Words,
    going_on: &mut Words,
    stopped: &mut Words,
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { avx2::advance(cells, stop, rng, playing, going_on, stopped) };
    }
    advance_portably(cells, stop, rng, playing, going_on, stopped);
}

fn advance_portably(
    cells: &Cells,
    stop: u32,
    rng: &mut Pcg64Mcg,
    playing: &mut Words,
    going_on: &mut Words,
    stopped: &mut Words,
) {
    (going_on.count, stopped.count) = (0, 0);
    for group in playing.as_slice().chunks(LANES) {
        let mut random = u128::from(rng.next_u64()) | u128::from(rng.next_u64()) << 64;
        for word in group {
            let cell = (word & cells.node_mask()) << cells.cell_bits | random as u32 & ((1 << cells.cell_bits) - 1);
            let word = word.wrapping_add(cells.cells[cell as usize]);
            going_on.push_if(word, word & stop == 0);
            stopped.push_if(word, word & stop != 0);
            random >>= 16;
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Cells, LANES, Pcg64Mcg, Rng, Words};

    /// For each set of lanes, the shuffle that moves them to the front in order.
    static FRONT: Aligned = {
        let mut shuffles = [[0; LANES]; 1 << LANES];
        let mut set = 0;
        while set < 1 << LANES {
            let (mut lane, mut taken) = (0, 0);
            while lane < LANES {
                shuffles[set][taken] = lane as u32;
                taken += set >> lane & 1;
                lane += 1;
            }
            set += 1;
        }
        Aligned(shuffles)
    };

    #[repr(align(32))]
    struct Aligned([[u32; LANES]; 1 << LANES]);

    /// Looking up and sorting are two passes: each alone has short chains that the processor overlaps.
    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub fn advance(
        cells: &Cells,
        stop: u32,
        rng: &mut Pcg64Mcg,
        playing: &mut Words,
        going_on: &mut Words,
        stopped: &mut Words,
    ) {
        look_up(cells, rng, playing);
        sort(stop, playing, [going_on, stopped]);
    }

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    fn look_up(cells: &Cells, rng: &mut Pcg64Mcg, playing: &mut Words) {
        let node_mask = _mm256_set1_epi32(cells.node_mask() as i32);
        let cell_mask = _mm256_set1_epi32((1 << cells.cell_bits) - 1);
        let (cell_bits, table) = (_mm256_set1_epi32(cells.cell_bits as i32), cells.cells.as_ptr());
        let mut generator = rng.clone();
        for group in playing.words[..playing.count.next_multiple_of(LANES)].as_chunks_mut::<LANES>().0 {
            let (low, high) = (generator.next_u64(), generator.next_u64());
            let random = _mm256_and_si256(_mm256_cvtepu16_epi32(_mm_set_epi64x(high as i64, low as i64)), cell_mask);
            // SAFETY: a group is eight words. The two masks keep every place below
            // 2^(node_bits + cell_bits), which is the table's length.
            unsafe {
                let words = _mm256_loadu_si256(group.as_ptr().cast());
                let places = _mm256_or_si256(_mm256_sllv_epi32(_mm256_and_si256(words, node_mask), cell_bits), random);
                let changes = _mm256_i32gather_epi32::<4>(table.cast(), places);
                _mm256_storeu_si256(group.as_mut_ptr().cast(), _mm256_add_epi32(words, changes));
            }
        }
        *rng = generator;
    }

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    fn sort(stop: u32, played: &Words, lists: [&mut Words; 2]) {
        assert!(lists.iter().all(|list| list.words.len() >= played.count + LANES));
        let (stop, ends) = (_mm256_set1_epi32(stop as i32), [lists[0].words.as_mut_ptr(), lists[1].words.as_mut_ptr()]);
        let mut counts = [0; 2];
        let mut sort_group = |group: &[u32; LANES], lanes: u8| {
            // SAFETY: a group is eight words.
            let words = unsafe { _mm256_loadu_si256(group.as_ptr().cast()) };
            let clear = _mm256_cmpeq_epi32(_mm256_and_si256(words, stop), _mm256_setzero_si256());
            let clear = _mm256_movemask_ps(_mm256_castsi256_ps(clear)) as u8;
            for (list, set) in [clear & lanes, !clear & lanes].into_iter().enumerate() {
                // SAFETY: a shuffle is 32 aligned bytes. A list holds no more words than were
                // played, and was asserted to have room for a group past that.
                unsafe {
                    let shuffle = _mm256_load_si256(FRONT.0[usize::from(set)].as_ptr().cast());
                    _mm256_storeu_si256(
                        ends[list].add(counts[list]).cast(),
                        _mm256_permutevar8x32_epi32(words, shuffle),
                    );
                }
                counts[list] += set.count_ones() as usize;
            }
        };
        let (groups, whole) = (played.words.as_chunks::<LANES>().0, played.count / LANES);
        for group in &groups[..whole] {
            sort_group(group, u8::MAX);
        }
        sort_group(&groups[whole], (1 << (played.count % LANES)) - 1);
        [lists[0].count, lists[1].count] = counts;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn seeded() -> ProptestConfig {
        let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
        ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_chosen_kernel_and_the_portable_one_give_the_same_bits(
            seed: u128, count in 0usize..100, node_bits in 0u32..5, cell_bits in 1u32..9, stop_bit in 0u32..32,
        ) {
            let mut rng = Pcg64Mcg::new(seed);
            let mut cells = Cells::new(node_bits, cell_bits);
            cells.cells.fill_with(|| rng.next_u32());
            let mut playing = Words::new(count);
            (0..count).for_each(|_| playing.push_if(rng.next_u32(), true));
            let [chosen, portable] = [advance, advance_portably].map(|kernel| {
                let (mut rng, mut going_on, mut stopped) = (rng.clone(), Words::new(count), Words::new(count));
                kernel(&cells, 1 << stop_bit, &mut rng, &mut playing.clone(), &mut going_on, &mut stopped);
                (going_on.as_slice().to_vec(), stopped.as_slice().to_vec(), rng.next_u64())
            });
            prop_assert_eq!(chosen, portable);
        }
    }
}
