//! Walker's alias method, with its look-ups done by byte shuffles.
//!
//! A few random bits pick a bin. A random byte picks one of the bin's cells, which holds the bin's own outcome or one other.
//! Only the likeliest outcomes have cells, so a few lanes then draw again, among all that was left out or rounded away.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x16, u8x64, u64x8};
use rand_pcg::Pcg64Mcg;

use super::plane::{LANES, Plane};
use super::rare::Rare;
use super::transpose::transpose;
use super::weighted_choice::WeightedChoice;
use crate::engine::streams::Streams;
use crate::ordering::Order;

/// A shuffle looks among this many bytes.
const BLOCK: usize = 16;
/// The cells of one bin.
const DEPTH: usize = 256;
/// In cycles, for all the lanes: a draw from one block, and each further block.
const DRAW_COST: usize = 480;
const BLOCK_COST: usize = 200;

/// One for each lane.
#[repr(align(64))]
pub struct LaneBytes(pub [u8; LANES]);

/// The limits of some bins, their own outcomes and their others. The cells below a bin's limit hold its own.
type Block = [[u8; BLOCK]; 3];

pub struct Bins {
    /// For each byte of an outcome.
    blocks: Vec<Vec<Block>>,
    /// The digits that some outcome in the bins has.
    digits: u64,
    again: Rare,
    /// For a lane that draws again.
    rest: WeightedChoice<u64>,
    /// In cycles.
    pub cost: usize,
}

/// D'Hondt's sharing of the cells among the likeliest outcomes. It also gives the share of lanes that need not draw again.
fn share_out(chances: &[(f64, u64)], bins: usize) -> (Vec<usize>, f64) {
    let (chances, all) = (&chances[..bins.min(chances.len())], bins * DEPTH);
    let total: f64 = chances.iter().map(|(chance, _)| chance).sum();
    let mut shares: Vec<usize> = chances.iter().map(|(chance, _)| (chance / total * all as f64) as usize).collect();
    let per_cell = |at: usize, cells: usize| chances[at].0 * all as f64 / cells as f64;
    for _ in shares.iter().sum()..all {
        let next = (0..shares.len())
            .max_by(|&one, &other| per_cell(one, shares[one] + 1).total_cmp(&per_cell(other, shares[other] + 1)));
        shares[next.expect("there are outcomes")] += 1;
    }
    let kept = (0..shares.len()).map(|at| per_cell(at, shares[at])).fold(1.0, f64::min);
    (shares, kept)
}

impl Bins {
    pub fn new(mut chances: Vec<(f64, u64)>, bytes: usize) -> Self {
        chances.highest_first(|&(chance, _)| chance);
        let cost = |bins: usize, kept: f64| DRAW_COST + (bins / BLOCK - 1) * BLOCK_COST + Rare::cost(1.0 - kept);
        let (mut bins, (mut shares, mut kept)) = (BLOCK, share_out(&chances, BLOCK));
        for more in [32, 64, 128, 256] {
            if cost(more, 1.0) < cost(bins, kept)
                && let (other_shares, other_kept) = share_out(&chances, more)
                && cost(more, other_kept) < cost(bins, kept)
            {
                (bins, shares, kept) = (more, other_shares, other_kept);
            }
        }
        let placed =
            shares.iter().map(|&cells| kept * cells as f64 / (bins * DEPTH) as f64).chain(std::iter::repeat(0.0));
        let rest = WeightedChoice::new(
            chances
                .iter()
                .zip(placed)
                .map(|(&(chance, outcome), placed)| ((chance - placed).max(0.0), outcome))
                .collect(),
        );

        let mut outcomes: Vec<u64> = chances.iter().take(bins).map(|&(_, outcome)| outcome).collect();
        shares.resize(bins, 0);
        outcomes.resize(bins, 0);
        let (mut limits, mut others) = (vec![0; bins], outcomes.clone());
        let (mut short, mut full): (Vec<usize>, Vec<usize>) = (0..bins).partition(|&bin| shares[bin] < DEPTH);
        while let Some(bin) = short.pop() {
            let giver = full.pop().expect("the shares fill the bins exactly");
            // Cells are numbered from -128, since signed bytes are the quicker to compare.
            (limits[bin], others[bin]) = (shares[bin] as u64 ^ 0x80, outcomes[giver]);
            shares[giver] -= DEPTH - shares[bin];
            if shares[giver] < DEPTH { &mut short } else { &mut full }.push(giver);
        }
        let block = |byte: usize, first: usize| {
            [(&limits, 0), (&outcomes, byte), (&others, byte)]
                .map(|(numbers, byte)| std::array::from_fn(|bin| numbers[first + bin].to_le_bytes()[byte]))
        };
        let blocks = (0..bytes).map(|byte| (0..bins).step_by(BLOCK).map(|first| block(byte, first)).collect());
        let digits = outcomes.iter().fold(0, |digits, outcome| digits | outcome);
        Self { blocks: blocks.collect(), digits, again: Rare::new(1.0 - kept), rest, cost: cost(bins, kept) }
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
        let (picks, mut words) = (self.again.count(rng), streams.words(simd));
        if let [only] = self.blocks[byte][..] {
            for [first, second] in room.0.as_chunks_mut().0.as_chunks_mut().0 {
                let bins = words.next();
                look_up(simd, &only, bins, words.next()).store_array(first);
                look_up(simd, &only, bins >> BLOCK.ilog2(), words.next()).store_array(second);
            }
        } else if let [first, later @ ..] = &self.blocks[byte][..] {
            for outcomes in room.0.as_chunks_mut().0 {
                let (bins, cells) = (words.next(), words.next());
                let (mut outcome, block) =
                    (look_up(simd, first, bins, cells), bins.bitcast::<u8x64<S>>() & (later.len() * BLOCK) as u8);
                for (number, tables) in (1..).zip(later) {
                    outcome = block.simd_eq(number * BLOCK as u8).select(look_up(simd, tables, bins, cells), outcome);
                }
                outcome.store_array(outcomes);
            }
        }
        words.finish();
        let mut digits = self.digits;
        for _ in 0..picks {
            let (outcome, lane) = self.rest.draw(rng);
            room.0[lane % LANES] = (outcome >> (8 * byte)) as u8;
            digits |= outcome;
        }
        for start in (0..LANES / 64).step_by(S::u64s::LEN) {
            let mut bytes = [S::u64s::splat(simd, 0); 8];
            for (bytes, row) in bytes.iter_mut().zip(room.0.as_chunks::<{ LANES / 8 }>().0) {
                *bytes = S::u8s::from_slice(simd, &row[8 * start..][..S::u8s::LEN]).bitcast();
            }
            transpose::<S>(&mut bytes);
            for (plane, digit) in into.iter_mut().zip(&bytes) {
                digit.store_slice(&mut plane.0.as_flattened_mut()[start..][..S::u64s::LEN]);
            }
        }
        digits
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, [limits, own, others]: &Block, bins: u64x8<S>, cells: u64x8<S>) -> u8x64<S> {
    let places = bins.bitcast::<u8x64<S>>() & (BLOCK as u8 - 1);
    let is_own = cells.bitcast::<i8x64<S>>().simd_lt(shuffled(simd, limits, places).bitcast::<i8x64<S>>());
    is_own.select(shuffled(simd, own, places), shuffled(simd, others, places))
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, table: &[u8; BLOCK], places: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array_ref(simd, table)).swizzle_dyn_within_blocks(places)
}
