//! Walker's alias method, with its look-ups done by byte shuffles.
//!
//! One random byte picks a bin. Another picks one of the bin's cells, which holds the bin's own outcome or one other.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use rand::{Rng, RngExt};

use super::plane::{LANES, Plane};
use super::transpose::transpose;
use crate::engine::cells::{Remainders, whole_cells};

/// A shuffle looks among this many bytes.
const BLOCK: usize = 16;
/// The cells of one bin.
const DEPTH: usize = 256;
/// In cycles: one more block, for all the lanes, and settling one lane's escape.
const BLOCK_COST: usize = 250;
const ESCAPE_COST: usize = 70;

/// For each lane, the byte of its bin and that of its cell.
pub type RandomBytes = [[Plane; 2]; 8];

/// The limits of some bins, their own outcomes and their others. The cells below a bin's limit hold its own.
type Block = [[u8; BLOCK]; 3];

pub struct Bins {
    /// For each byte of an outcome.
    blocks: Vec<Vec<Block>>,
    escape: u64,
    pub remainders: Remainders<u64>,
}

impl Bins {
    /// `escape` is greater than every outcome.
    pub fn new(mut chances: Vec<(f64, u64)>, escape: u64) -> Self {
        chances.sort_by(|one, other| other.0.total_cmp(&one.0));
        let bytes = escape.ilog2() as usize / 8 + 1;
        // One bin is kept for the escapes.
        let shares =
            |bins: usize| chances.iter().take(bins - 1).map(move |&(chance, _)| whole_cells(chance, bins * DEPTH));
        let escapes = |bins: usize| bins * DEPTH - shares(bins).sum::<usize>();
        let cost =
            |&bins: &usize| bins / BLOCK * bytes * BLOCK_COST + escapes(bins) * LANES * ESCAPE_COST / (bins * DEPTH);
        let bins = [16, 32, 64, 128, 256].into_iter().min_by_key(cost).expect("some are listed");

        let placed = chances.iter().zip(shares(bins).chain(std::iter::repeat(0)));
        let remainders = Remainders::new(
            placed.map(|(&(chance, outcome), placed)| (chance * (bins * DEPTH) as f64 - placed as f64, outcome)),
        );
        let mut shares: Vec<usize> = shares(bins).chain([escapes(bins)]).collect();
        let mut outcomes: Vec<u64> = chances.iter().take(bins - 1).map(|&(_, outcome)| outcome).collect();
        shares.resize(bins, 0);
        outcomes.resize(bins, escape);

        let (mut limits, mut others) = (vec![0; bins], outcomes.clone());
        let (mut short, mut full): (Vec<usize>, Vec<usize>) = (0..bins).partition(|&bin| shares[bin] < DEPTH);
        while let Some(bin) = short.pop() {
            let giver = full.pop().expect("the shares fill the bins exactly");
            (limits[bin], others[bin]) = (shares[bin] as u64, outcomes[giver]);
            shares[giver] -= DEPTH - shares[bin];
            if shares[giver] < DEPTH { &mut short } else { &mut full }.push(giver);
        }
        let block = |byte: usize, first: usize| {
            [(&limits, 0), (&outcomes, byte), (&others, byte)]
                .map(|(numbers, byte)| std::array::from_fn(|bin| numbers[first + bin].to_le_bytes()[byte]))
        };
        let blocks = (0..bytes).map(|byte| (0..bins).step_by(BLOCK).map(|first| block(byte, first)).collect());
        Self { blocks: blocks.collect(), escape, remainders }
    }

    /// Gives the digits of one byte of each lane's outcome.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, byte: usize, random: &RandomBytes, into: &mut [Plane; 8]) {
        // Where the compiler can count the blocks, it keeps them in registers.
        match self.blocks[byte][..] {
            [only] => Self::draw_from(simd, &[only], random, into),
            [first, second] => Self::draw_from(simd, &[first, second], random, into),
            ref blocks => Self::draw_from(simd, blocks, random, into),
        }
    }

    #[inline(always)]
    fn draw_from<S: Simd>(simd: S, blocks: &[Block], random: &RandomBytes, into: &mut [Plane; 8]) {
        let (first, later) = blocks.split_first().expect("there are bins");
        let block_bits = (later.len() * BLOCK) as u8;
        for start in (0..LANES / 64).step_by(S::u64s::LEN) {
            let words = start..start + S::u64s::LEN;
            let mut bytes = [S::u64s::splat(simd, 0); 8];
            for (bytes, [bins, cells]) in bytes.iter_mut().zip(random) {
                let bins: S::u8s = S::u64s::from_slice(simd, &bins.0.as_flattened()[words.clone()]).bitcast();
                let cells: S::u8s = S::u64s::from_slice(simd, &cells.0.as_flattened()[words.clone()]).bitcast();
                let (place, block) = (bins & (BLOCK as u8 - 1), bins & block_bits);
                let mut outcome = look_up(simd, first, place, cells);
                for (number, tables) in (1..).zip(later) {
                    outcome = block.simd_eq(number * BLOCK as u8).select(look_up(simd, tables, place, cells), outcome);
                }
                *bytes = outcome.bitcast();
            }
            transpose::<S>(&mut bytes);
            for (plane, digits) in into.iter_mut().zip(&bytes) {
                digits.store_slice(&mut plane.0.as_flattened_mut()[words.clone()]);
            }
        }
    }

    /// It is never an escape.
    pub fn draw_one(&self, rng: &mut impl Rng) -> u64 {
        let [bin, cell]: [u8; 2] = rng.random();
        let (block, place) = (usize::from(bin) / BLOCK, usize::from(bin) % BLOCK);
        let outcome = self.blocks.iter().rev().fold(0, |outcome, blocks| {
            let [limit, own, other] = blocks[block % blocks.len()].each_ref().map(|table| table[place]);
            outcome << 8 | u64::from(if cell < limit { own } else { other })
        });
        if outcome == self.escape { self.remainders.draw(rng) } else { outcome }
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, [limits, own, others]: &Block, place: S::u8s, cells: S::u8s) -> S::u8s {
    cells.simd_ge(shuffled(simd, limits, place)).select(shuffled(simd, others, place), shuffled(simd, own, place))
}

#[inline(always)]
fn shuffled<S: Simd>(simd: S, table: &[u8; BLOCK], places: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::load_array_ref(simd, table)).swizzle_dyn_within_blocks(places)
}
