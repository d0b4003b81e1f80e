//! A duel's state as one 32-bit word, and each node's routine as a table of changes to it.
//!
//! From the lowest bit, a word holds the node, some flags and the two meters. A meter is stored as
//! `2^width - distance`, so its top bit turns on exactly when it runs out.

use rand::Rng;

use super::kernel::Cells;
use crate::engine::cells::Cumulative;
use crate::model::{Chain, End, EndReads};
use crate::program::Ticks;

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
    /// For each node in play.
    remainders: Vec<Cumulative<u32>>,
}

fn bits_for(values: u64) -> u32 {
    values.next_power_of_two().ilog2()
}

impl Packed {
    /// `None` if the state does not fit in a word. `draws` is about how many ticks will be played in all.
    pub fn new(chain: &Chain, draws: u64) -> Option<Self> {
        let (finals, in_play): (Vec<usize>, Vec<usize>) =
            (0..chain.nodes.len()).partition(|&node| chain.nodes[node].is_final());
        let node_bits = bits_for(in_play.len().max(finals.len()) as u64);
        // The two flags for being out are needed only if something other than a meter can end the fight.
        let flags = if finals.is_empty() { 2 } else { 4 };
        let [second_first, escape, out_a, out_b] =
            [0, 1, 2, 3].map(|flag| u32::from(flag < flags) << (node_bits + flag));
        let meters = place_meters(chain, &chain.ticks, node_bits + flags)?;

        // A node's code is its word without the meters.
        let mut codes = vec![0; chain.nodes.len()];
        for (number, &at) in in_play.iter().enumerate().chain(finals.iter().enumerate()) {
            let node = &chain.nodes[at];
            let out = u32::from(node.out[0]) * out_a + u32::from(node.out[1]) * out_b;
            codes[at] = number as u32 + out + node.first as u32 * second_first;
        }
        let mut cells = Cells::new(node_bits, cell_bits(chain, &in_play, node_bits, draws)?);
        let changes = |node: usize| {
            let (codes, edges) = (&codes, chain.edges(node).iter());
            edges.map(move |edge| {
                let distances = (edge.change[0] << meters[0].shift).wrapping_add(edge.change[1] << meters[1].shift);
                (edge.chance, codes[edge.to as usize].wrapping_sub(codes[node]).wrapping_sub(distances as u32))
            })
        };
        let remainders = (in_play.iter().enumerate())
            .map(|(number, &node)| Cumulative::after_filling(cells.of_node(number), changes(node), escape))
            .collect();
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

    /// Finishes the tick of a duel that drew an escape.
    #[inline]
    pub fn settle(&self, word: u32, rng: &mut impl Rng) -> u32 {
        let remainders = &self.remainders[(word & self.cells.node_mask()) as usize];
        (word ^ self.escape).wrapping_add(remainders.draw(rng))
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

/// Enough cells for escapes to be rare, and few enough to stay in cache and to be worth filling.
fn cell_bits(chain: &Chain, in_play: &[usize], node_bits: u32, draws: u64) -> Option<u32> {
    const RARE: f64 = 1.0 / 512.0;
    let common = in_play.iter().flat_map(|&node| chain.edges(node)).map(|edge| (edge.chance / RARE).min(1.0));
    let outcomes = bits_for((common.sum::<f64>() as u64).div_ceil(in_play.len() as u64));
    let per_node = |bits: u32| bits.saturating_sub(bits_for(in_play.len() as u64));
    let wanted = per_node(CACHED_BITS).max(outcomes + 4).min(per_node(bits_for(draws / 2)).max(outcomes + 2));
    Some(wanted.min(MOST_CELL_BITS).min(MOST_BITS.checked_sub(node_bits)?))
}

/// Each is wide enough for the longest distance that it can have, and for the most that it can overshoot.
fn place_meters(chain: &Chain, ticks: &Ticks, shift: u32) -> Option<[MeterBits; 2]> {
    let reaches: Vec<_> = (1..chain.nodes.len()).map(|node| chain.reach(node)).collect();
    let [a, b] = [0, 1].map(|side| {
        let start = chain.reach(0)[side];
        let loss = reaches.iter().map(|reach| -reach[side].least).fold(0, i64::max);
        let gain = reaches.iter().map(|reach| reach[side].most).fold(0, i64::max);
        let longest = start.most.saturating_add(gain.saturating_mul(ticks.count() as i64 - 1));
        bits_for(longest.max(1 - start.least).max(loss * ticks.between_tests() as i64) as u64)
    });
    let meters = [MeterBits { shift, width: a }, MeterBits { shift: shift + a + 1, width: b }];
    (meters[1].shift + b < u32::BITS).then_some(meters)
}
