//! Drawing an outcome for every lane, by byte shuffles.
//!
//! Four random bits pick a bin. A random byte picks one of the bin's cells, each of which holds an outcome.
//! Only the likeliest outcomes have cells, so a few lanes then draw again, among all that was left out or rounded away.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use rand_pcg::Pcg64Mcg;

use super::layout::{BINS, CELLS, Layer, Layout, Share, capacity, lay_out};
use super::plane::{LANES, Plane};
use super::rare::Rare;
use super::transpose::transpose_low;
use super::weighted_choice::WeightedChoice;
use crate::engine::streams::{STREAMS, Streams, Words};
use crate::ordering::Order;

/// In cycles, for all the lanes: a draw, and each of its layers.
const DRAW_COST: usize = 380;
const LAYER_COST: usize = 80;

/// One for each lane.
#[repr(align(64))]
pub struct LaneBytes(pub [u8; LANES]);

pub struct Bins {
    /// For each byte of an outcome.
    layouts: Vec<Layout>,
    /// The digits that some outcome in the bins has.
    digits: u64,
    again: Rare,
    /// For a lane that draws again.
    rest: WeightedChoice<u64>,
    /// In cycles.
    pub cost: usize,
}

/// D'Hondt's sharing of the cells among the likeliest outcomes. It also gives the share of lanes that need not draw again.
fn share_out(chances: &[(f64, u64)], layers: usize) -> (Vec<Share>, f64) {
    let chances = &chances[..capacity(layers).min(chances.len())];
    let total: f64 = chances.iter().map(|(chance, _)| chance).sum();
    let mut shares: Vec<usize> = chances.iter().map(|(chance, _)| (chance / total * CELLS as f64) as usize).collect();
    let per_cell = |at: usize, cells: usize| chances[at].0 * CELLS as f64 / cells as f64;
    for _ in shares.iter().sum()..CELLS {
        let next = (0..shares.len())
            .max_by(|&one, &other| per_cell(one, shares[one] + 1).total_cmp(&per_cell(other, shares[other] + 1)));
        shares[next.expect("there are outcomes")] += 1;
    }
    let kept = (0..shares.len()).map(|at| per_cell(at, shares[at])).fold(1.0, f64::min);
    (shares.into_iter().zip(chances.iter().map(|&(_, outcome)| outcome)).collect(), kept)
}

impl Bins {
    pub fn new(mut chances: Vec<(f64, u64)>, bytes: usize) -> Self {
        chances.highest_first(|&(chance, _)| chance);
        let cost = |layers: usize, kept: f64| DRAW_COST + layers * LAYER_COST + Rare::cost(1.0 - kept);
        let (mut layers, (mut shares, mut kept)) = (1, share_out(&chances, 1));
        for more in [2, 3, 4, 6, 8, 12, 16] {
            if cost(more, 1.0) < cost(layers, kept)
                && capacity(layers) < chances.len()
                && let (other_shares, other_kept) = share_out(&chances, more)
                && cost(more, other_kept) < cost(layers, kept)
            {
                (layers, shares, kept) = (more, other_shares, other_kept);
            }
        }
        let placed = shares.iter().map(|&(cells, _)| kept * cells as f64 / CELLS as f64).chain(std::iter::repeat(0.0));
        let rest = chances.iter().zip(placed).map(|(&(chance, outcome), placed)| ((chance - placed).max(0.0), outcome));
        let rest = WeightedChoice::new(rest.collect());
        let digits = shares.iter().filter(|(cells, _)| *cells > 0).fold(0, |digits, (_, outcome)| digits | outcome);
        let layouts = lay_out(shares, layers, bytes);
        Self { layouts, digits, again: Rare::new(1.0 - kept), rest, cost: cost(layers, kept) }
    }

    /// Fills in one byte of each lane's outcome, and returns the digits that any outcome may have.
    /// Each byte must start from the same generators.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        byte: usize,
        (streams, rng): &mut (Streams, Pcg64Mcg),
        room: &mut LaneBytes,
        into: &mut [Plane; 8],
    ) -> u64 {
        let (picks, Layout { own, layers }) = (self.again.count(rng), &self.layouts[byte]);
        // The commonest numbers of layers each get a loop of their own.
        match layers[..] {
            [only] => look_up_all(simd, own, &[only], streams, room),
            [first, second] => look_up_all(simd, own, &[first, second], streams, room),
            _ => look_up_all(simd, own, layers, streams, room),
        }
        let mut digits = self.digits;
        for _ in 0..picks {
            let (outcome, lane) = self.rest.draw(rng);
            room.0[lane % LANES] = (outcome >> (8 * byte)) as u8;
            digits |= outcome;
        }
        match digits >> (8 * byte) {
            ..16 => room.to_planes::<S, 4>(simd, into),
            16..64 => room.to_planes::<S, 6>(simd, into),
            _ => room.to_planes::<S, 8>(simd, into),
        }
        digits
    }
}

impl LaneBytes {
    /// No byte may have more digits than these. Only their planes are written.
    #[inline(always)]
    fn to_planes<S: Simd, const DIGITS: usize>(&self, simd: S, into: &mut [Plane; 8]) {
        for start in (0..LANES / 64).step_by(S::u64s::LEN) {
            let mut bytes = [S::u64s::splat(simd, 0); 8];
            for (bytes, row) in bytes.iter_mut().zip(self.0.as_chunks::<{ LANES / 8 }>().0) {
                *bytes = S::u8s::from_slice(simd, &row[8 * start..][..S::u8s::LEN]).bitcast();
            }
            transpose_low::<S, DIGITS>(&mut bytes);
            for (plane, digit) in into[..DIGITS].iter_mut().zip(&bytes) {
                digit.store_slice(&mut plane.0.as_flattened_mut()[start..][..S::u64s::LEN]);
            }
        }
    }
}

#[inline(always)]
fn look_up_all<S: Simd>(simd: S, own: &[u8; BINS], layers: &[Layer], streams: &mut Streams, room: &mut LaneBytes) {
    // Two vectors of streams hide each other's delays, and more would not fit in the registers.
    let (width, vectors) = (S::u64s::LEN, 2.min(STREAMS / S::u64s::LEN));
    for start in (0..STREAMS).step_by(vectors * width) {
        let mut pair: [Words<S::u64s>; 2] =
            [streams.words(simd, start), streams.words(simd, (start + width) % STREAMS)];
        for [first, second] in room.0.as_chunks_mut::<{ 8 * STREAMS }>().0.as_chunks_mut().0 {
            for words in &mut pair[..vectors] {
                let bins = words.next();
                for (outcomes, bins) in [(&mut *first, bins), (&mut *second, bins >> BINS.ilog2())] {
                    look_up(simd, own, layers, bins, words.next())
                        .store_slice(&mut outcomes[8 * words.first..][..8 * width]);
                }
            }
        }
        for words in &pair[..vectors] {
            words.put_back(streams);
        }
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, own: &[u8; BINS], layers: &[Layer], bins: S::u64s, cells: S::u64s) -> S::u8s {
    let bins = bins.bitcast::<S::u8s>() & (BINS as u8 - 1);
    let mut outcomes = shuffled(simd, own, bins);
    for Layer { limits, aliases } in layers {
        let is_below = cells.bitcast::<S::i8s>().simd_lt(shuffled(simd, limits, bins).bitcast::<S::i8s>());
        outcomes = is_below.select(shuffled(simd, aliases, bins), outcomes);
    }
    outcomes
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, table: &[u8; BINS], places: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::load_array_ref(simd, table)).swizzle_dyn_within_blocks(places)
}
