//! The two inner loops: one tick for many duels, and sorting those that are over from the rest.
//!
//! Each duel takes 16 random bits and adds a table cell to its word. Neither loop branches on a duel.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16, u64x8};
use fearless_simd_macros::simd;

use super::words::{BATCH, GROUP, Words};
use crate::engine::streams::{Step, Streams};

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

    /// Replaces each place with its cell.
    #[inline(never)]
    fn look_up(&self, places: &mut [[u32; GROUP]]) {
        // The length is a power of two, so the mask changes no place. It spares each a test.
        let last = self.cells.len().saturating_sub(1);
        let cells = &self.cells[..=last];
        for group in places {
            group.iter_mut().for_each(|place| *place = cells[*place as usize & last]);
        }
    }

    #[inline]
    fn cell_mask(&self) -> u32 {
        (1 << self.cell_bits) - 1
    }

    #[inline]
    pub fn node_mask(&self) -> u32 {
        (1 << self.node_bits) - 1
    }
}

/// The bits of a word that a tick looks at.
#[derive(Clone, Copy)]
pub struct Flags {
    /// A duel with any of these is left as it is.
    pub frozen: u32,
    pub escape: u32,
}

/// The random bits of a tick, and room for its look-ups.
pub struct Kernel {
    streams: Streams,
    /// Each step serves two groups.
    random: [Step; BATCH / GROUP / 2],
    found: [[u32; GROUP]; BATCH / GROUP],
    /// The places of the duels that drew an escape in the last tick.
    pub escaped: Vec<usize>,
}

impl Kernel {
    pub fn new(streams: Streams) -> Self {
        Self { streams, random: [[0; 8]; _], found: [[0; GROUP]; _], escaped: Vec::new() }
    }

    /// Plays a tick of each duel. Only the look-ups go one at a time, which is as quick as a processor's own gather.
    #[simd]
    #[inline(never)]
    pub fn advance<S: Simd>(&mut self, simd: S, cells: &Cells, flags: Flags, playing: &mut Words) {
        let (count, groups) = (playing.count, playing.groups());
        let found = &mut self.found[..groups.len()];
        self.streams.fill(simd, &mut self.random[..groups.len().div_ceil(2)]);
        for (at, (places, words)) in found.iter_mut().zip(&*groups).enumerate() {
            let random: u32x16<S> = u64x8::load_array_ref(simd, &self.random[at / 2]).bitcast();
            let nodes = u32x16::load_array_ref(simd, words) & cells.node_mask();
            (nodes << cells.cell_bits | random >> (at as u32 % 2 * 16) & cells.cell_mask()).store_array(places);
        }
        cells.look_up(found);
        self.escaped.clear();
        for (at, (changes, group)) in found.iter().zip(groups).enumerate() {
            let words = u32x16::load_array_ref(simd, group);
            let words = (words & flags.frozen).simd_eq(0).select(words + u32x16::load_array_ref(simd, changes), words);
            words.store_array(group);
            let mut lanes = (words & flags.escape).simd_eq(flags.escape).to_bitmask();
            while lanes != 0 {
                self.escaped.extend(Some(at * GROUP + lanes.trailing_zeros() as usize).filter(|&place| place < count));
                lanes &= lanes - 1;
            }
        }
    }
}

/// Into the duels that have no bit of `out`, and those that have.
#[simd]
#[inline(never)]
pub fn sort<S: Simd>(simd: S, out: u32, played: &Words, lists: [&mut Words; 2]) {
    let [going_on, over] = lists;
    let ((groups, rest), mut counts) = (played.as_slice().as_chunks::<8>(), [0; 2]);
    let lists = [&mut going_on.words[..], &mut over.words[..]];
    for group in groups {
        let words = u32x8::load_array_ref(simd, group);
        let goes_on = (words & out).simd_eq(0);
        words.compress(goes_on).store_slice(&mut lists[0][counts[0]..][..8]);
        words.compress(!goes_on).store_slice(&mut lists[1][counts[1]..][..8]);
        let count = goes_on.to_bitmask().count_ones() as usize;
        counts = [counts[0] + count, counts[1] + 8 - count];
    }
    for &word in rest {
        let list = usize::from(word & out != 0);
        lists[list][counts[list]] = word;
        counts[list] += 1;
    }
    [going_on.count, over.count] = counts;
}
