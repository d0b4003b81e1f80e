//! A duel's state as one 32-bit word, and each node's phase as a table of changes to it.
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
use crate::engine::chain::{Chain, End, EndReads};
use crate::engine::order::Part;
use crate::rules::DuelProgram;

/// The tables aim to stay within 2^15 cells, which a core's own caches hold.
const CACHED_BITS: u32 = 15;
const MOST_CELL_BITS: u32 = 12;
const MOST_BITS: u32 = 22;

pub struct Packed {
    pub cells: Cells,
    pub start: u32,
    pub escape: u32,
    pub second_first: u32,
    /// For each side, the bits that say that it is out.
    pub out: [u32; 2],
    is_final: u32,
    /// For each meter, its shift and its width without the top bit.
    meters: [(u32, u32); 2],
    /// The chain's nodes by their number in a word: those in play, and those that are final.
    nodes: [Vec<usize>; 2],
    /// For each node in play, the running total of the fractions rounded away, with their changes.
    remainders: Vec<Vec<(f64, u32)>>,
}

fn bits_for(values: u64) -> u32 {
    values.next_power_of_two().ilog2()
}

impl Packed {
    /// `None` if the state does not fit in a word.
    pub fn new(chain: &Chain, duel: &DuelProgram) -> Option<Self> {
        let mut nodes: [Vec<usize>; 2] = Default::default();
        let numbers: Vec<u32> = (chain.nodes.iter().enumerate())
            .map(|(index, node)| {
                let like = &mut nodes[usize::from(node.is_final())];
                like.push(index);
                like.len() as u32 - 1
            })
            .collect();
        let node_bits = bits_for(nodes[0].len().max(nodes[1].len()) as u64);
        let widths = meter_widths(chain, duel);
        // The two flags for being out are needed only if something other than a meter can end the duel.
        let flags = if nodes[1].is_empty() { 2 } else { 4 };
        let shifts = [node_bits + flags, node_bits + flags + widths[0] + 1];
        if shifts[1] + widths[1] + 1 > u32::BITS {
            return None;
        }
        let [second_first, escape, out_a, out_b] =
            [0, 1, 2, 3].map(|flag| u32::from(flag < flags) << (node_bits + flag));
        let code = |index: usize| {
            let node = &chain.nodes[index];
            numbers[index]
                + u32::from(node.out[0]) * out_a
                + u32::from(node.out[1]) * out_b
                + node.first as u32 * second_first
        };
        let outcomes = nodes[0].iter().map(|&node| chain.edges(node).len()).sum::<usize>().div_ceil(nodes[0].len());
        let cached = CACHED_BITS.saturating_sub(bits_for(nodes[0].len() as u64));
        let cell_bits =
            cached.max(bits_for(outcomes as u64) + 5).min(MOST_CELL_BITS).min(MOST_BITS.checked_sub(node_bits)?);

        let mut cells = Cells::new(node_bits, cell_bits);
        let remainders = nodes[0].iter().enumerate().map(|(number, &node)| {
            let changes = chain.edges(node).iter().map(|edge| {
                let meters = (edge.change[0] << shifts[0]).wrapping_add(edge.change[1] << shifts[1]);
                (edge.chance, code(edge.to as usize).wrapping_sub(code(node)).wrapping_sub(meters as u32))
            });
            fill(cells.of_node(number), changes, escape)
        });
        let remainders = remainders.collect();
        let spent = [0, 1].map(|side| 1u32 << (shifts[side] + widths[side]));
        let meters = [0, 1].map(|side| (shifts[side], widths[side]));
        Some(Self {
            cells,
            start: spent[0] | spent[1],
            escape,
            second_first,
            out: [out_a | spent[0], out_b | spent[1]],
            is_final: out_a | out_b,
            meters,
            nodes,
            remainders,
        })
    }

    /// Finishes the phase of a duel that drew an escape.
    #[inline]
    pub fn settle(&self, word: u32, rng: &mut impl Rng) -> u32 {
        let remainders = &self.remainders[(word & self.cells.node_mask()) as usize];
        let (last, earlier) = remainders.split_last().expect("a node with escapes has outcomes");
        let point = rng.random::<f64>() * last.0;
        (word ^ self.escape).wrapping_add(remainders[earlier.partition_point(|(below, _)| *below <= point)].1)
    }

    /// The bits of a word that a measure depends on.
    pub fn mask(&self, needs: EndReads) -> u32 {
        let meter = |side: usize| {
            u32::from(needs.distances[side]) * (((2u64 << self.meters[side].1) - 1) << self.meters[side].0) as u32
        };
        (u32::from(needs.node) * (self.cells.node_mask() | self.is_final)) | meter(0) | meter(1)
    }

    pub fn end(&self, word: u32, round: u32) -> End {
        let node = self.nodes[usize::from(word & self.is_final != 0)][(word & self.cells.node_mask()) as usize];
        End {
            node,
            distances: self
                .meters
                .map(|(shift, width)| (1i64 << width) - (i64::from(word >> shift) & ((2 << width) - 1))),
            round,
        }
    }
}

/// Wide enough for the longest distance that a meter can have, and for the most that it can overshoot.
fn meter_widths(chain: &Chain, duel: &DuelProgram) -> [u32; 2] {
    let parts = Part::all(duel).len() as i64;
    let reaches: Vec<_> = (1..chain.nodes.len()).map(|node| chain.reach(node)).collect();
    [0, 1].map(|side| {
        let [least, most] = chain.reach(0)[side];
        let loss = reaches.iter().map(|reach| -reach[side][0]).fold(0, i64::max);
        let gain = reaches.iter().map(|reach| reach[side][1]).fold(0, i64::max);
        let longest = most + gain * parts * i64::from(duel.max_rounds);
        bits_for(longest.max(1 - least).max(loss * if duel.simultaneous { parts } else { 1 }) as u64)
    })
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
