//! A duel's state as one 32-bit word, and each node's routine as a table of changes to it.
//!
//! From the lowest bit, a word holds the node, some flags and the two meters. A meter is stored as
//! `2^width - distance`, so its top bit turns on exactly when it runs out.
//!
//! A node's table has `2^cell_bits` cells, and an outcome of chance `p` fills `⌊p · cells⌋` of them.
//! The few cells left over are *escapes*: one that is drawn is settled by a second random number,
//! among the fractions that were rounded away. So each outcome keeps its chance to 53 bits, and
//! nearly every turn costs 16 random bits and one load, where an alias table takes 32 and two.

use rand::{Rng, RngExt};

use super::kernel::Cells;
use crate::model::{Chain, End, EndReads};
use crate::program::Beats;

/// The tables aim to stay within 2^15 cells, which a core's own caches hold.
const CACHED_BITS: u32 = 15;
const MOST_CELL_BITS: u32 = 12;
const MOST_BITS: u32 = 22;

/// Where a meter lies in a word. Its width leaves out its top bit.
#[derive(Clone, Copy)]
struct MeterBits {
    shift: u32,
    width: u32,
}

impl MeterBits {
    fn spent(self) -> u32 {
        1 << (self.shift + self.width)
    }

    fn mask(self) -> u32 {
        (((2u64 << self.width) - 1) << self.shift) as u32
    }
}

pub struct Packed {
    pub cells: Cells,
    pub start: u32,
    pub escape: u32,
    pub second_first: u32,
    /// For each side, the bits that say that it is out.
    pub out: [u32; 2],
    /// The chain's nodes by their number in a word. The final ones are numbered apart.
    pub in_play: Vec<usize>,
    finals: Vec<usize>,
    is_final: u32,
    meters: [MeterBits; 2],
    /// For each node in play, the running total of the fractions rounded away, with their changes.
    remainders: Vec<Vec<(f64, u32)>>,
}

fn bits_for(values: u64) -> u32 {
    values.next_power_of_two().ilog2()
}

impl Packed {
    /// `None` if the state does not fit in a word.
    pub fn new(chain: &Chain, beats: &Beats) -> Option<Self> {
        let (finals, in_play): (Vec<usize>, Vec<usize>) =
            (0..chain.nodes.len()).partition(|&node| chain.nodes[node].is_final());
        let node_bits = bits_for(in_play.len().max(finals.len()) as u64);
        // The two flags for being out are needed only if something other than a meter can end the fight.
        let flags = if finals.is_empty() { 2 } else { 4 };
        let [second_first, escape, out_a, out_b] =
            [0, 1, 2, 3].map(|flag| u32::from(flag < flags) << (node_bits + flag));
        let meters = place_meters(chain, beats, node_bits + flags)?;

        // A node's code is its word without the meters.
        let mut codes = vec![0; chain.nodes.len()];
        for (number, &at) in in_play.iter().enumerate().chain(finals.iter().enumerate()) {
            let node = &chain.nodes[at];
            let out = u32::from(node.out[0]) * out_a + u32::from(node.out[1]) * out_b;
            codes[at] = number as u32 + out + node.first as u32 * second_first;
        }
        let mut cells = Cells::new(node_bits, cell_bits(chain, &in_play, node_bits)?);
        let mut remainders = Vec::new();
        for (number, &node) in in_play.iter().enumerate() {
            let changes = chain.edges(node).iter().map(|edge| {
                let distances = (edge.change[0] << meters[0].shift).wrapping_add(edge.change[1] << meters[1].shift);
                (edge.chance, codes[edge.to as usize].wrapping_sub(codes[node]).wrapping_sub(distances as u32))
            });
            remainders.push(fill(cells.of_node(number), changes, escape));
        }
        Some(Self {
            cells,
            start: meters[0].spent() | meters[1].spent(),
            escape,
            second_first,
            out: [out_a | meters[0].spent(), out_b | meters[1].spent()],
            in_play,
            finals,
            is_final: out_a | out_b,
            meters,
            remainders,
        })
    }

    /// Finishes the beat of a duel that drew an escape.
    #[inline]
    pub fn settle(&self, word: u32, rng: &mut impl Rng) -> u32 {
        let remainders = &self.remainders[(word & self.cells.node_mask()) as usize];
        let (last, earlier) = remainders.split_last().expect("a node with escapes has outcomes");
        let point = rng.random::<f64>() * last.0;
        (word ^ self.escape).wrapping_add(remainders[earlier.partition_point(|(below, _)| *below <= point)].1)
    }

    /// The bits of a word that a measure depends on.
    pub fn mask(&self, reads: EndReads) -> u32 {
        let meter = |side: usize| u32::from(reads.distances[side]) * self.meters[side].mask();
        (u32::from(reads.node) * (self.cells.node_mask() | self.is_final)) | meter(0) | meter(1)
    }

    pub fn end(&self, word: u32, round: u32) -> End {
        let nodes = if word & self.is_final == 0 { &self.in_play } else { &self.finals };
        let distance = |meter: MeterBits| (1i64 << meter.width) - i64::from((word & meter.mask()) >> meter.shift);
        End { node: nodes[(word & self.cells.node_mask()) as usize], distances: self.meters.map(distance), round }
    }
}

/// Enough cells for escapes to be rare, and few enough to stay in cache.
fn cell_bits(chain: &Chain, in_play: &[usize], node_bits: u32) -> Option<u32> {
    let outcomes = in_play.iter().map(|&node| chain.edges(node).len()).sum::<usize>().div_ceil(in_play.len());
    let cached = CACHED_BITS.saturating_sub(bits_for(in_play.len() as u64));
    Some(cached.max(bits_for(outcomes as u64) + 5).min(MOST_CELL_BITS).min(MOST_BITS.checked_sub(node_bits)?))
}

/// Each is wide enough for the longest distance that it can have, and for the most that it can overshoot.
fn place_meters(chain: &Chain, beats: &Beats, shift: u32) -> Option<[MeterBits; 2]> {
    let reaches: Vec<_> = (1..chain.nodes.len()).map(|node| chain.reach(node)).collect();
    let [a, b] = [0, 1].map(|side| {
        let start = chain.reach(0)[side];
        let loss = reaches.iter().map(|reach| -reach[side].least).fold(0, i64::max);
        let gain = reaches.iter().map(|reach| reach[side].most).fold(0, i64::max);
        let longest = start.most.saturating_add(gain.saturating_mul(beats.count() as i64 - 1));
        bits_for(longest.max(1 - start.least).max(loss * beats.between_tests() as i64) as u64)
    });
    let meters = [MeterBits { shift, width: a }, MeterBits { shift: shift + a + 1, width: b }];
    (meters[1].shift + b < u32::BITS).then_some(meters)
}

/// Shares out a node's cells, and returns the running total of what was rounded away.
fn fill(mut cells: &mut [u32], changes: impl Iterator<Item = (f64, u32)>, escape: u32) -> Vec<(f64, u32)> {
    // So that a chance of 1/2, worked out a hair too low, still fills its last cell.
    const ROUNDING: f64 = 1e-11;
    let (all, mut left_over) = (cells.len() as f64, 0.0);
    let remainders = changes.map(|(chance, change)| {
        let whole = ((chance * all + ROUNDING) as usize).min(cells.len());
        cells.split_off_mut(..whole).expect("no more than are left").fill(change);
        left_over += (chance * all - whole as f64).max(0.0);
        (left_over, change)
    });
    let remainders: Vec<_> = remainders.collect();
    cells.fill(if remainders.is_empty() { 0 } else { escape });
    remainders
}
