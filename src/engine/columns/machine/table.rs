//! Drawing the readings of a roll for every lane at once, from a table of their chances.
//!
//! Each outcome's readings are packed in a few bytes. The lanes draw those from [`Bins`].

use std::sync::OnceLock;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rand_pcg::Pcg64Mcg;

use super::bins::{Bins, RandomBytes};
use super::column::{Column, Numbers, Width};
use super::plane::Plane;
use crate::dice::Values;
use crate::engine::columns::code::Outcomes;

/// Up to this many lanes are quicker drawn one at a time.
const FEW_LANES: usize = 8;

/// Those of a pairing's code. Each is built when some chunk first draws from it.
pub struct Tables<'c>(Vec<(&'c Outcomes, OnceLock<Table>)>);

impl<'c> Tables<'c> {
    pub fn new(all: &'c [Outcomes]) -> Self {
        Self(all.iter().map(|outcomes| (outcomes, OnceLock::new())).collect())
    }

    pub(super) fn get(&self, at: usize) -> &Table {
        let (outcomes, table) = &self.0[at];
        table.get_or_init(|| {
            let rows: Vec<_> =
                outcomes.iter().map(|&(number, chance)| (Values::from_slice(&[number]), chance)).collect();
            Table::new(&rows, 1).expect("its numbers are small")
        })
    }
}

pub struct Table {
    bins: Bins,
    /// Of each reading. In an outcome they follow one another, and then comes the digit that marks an escape.
    widths: Vec<Width>,
    escape: usize,
}

impl Table {
    /// `None` unless an outcome's readings fit in one word.
    pub fn new(outcomes: &[(Values, f64)], readings: usize) -> Option<Self> {
        let width = |at: usize| outcomes.iter().fold(Width::TRUTH, |width, (row, _)| width.or(Width::of(row[at])));
        let widths: Vec<Width> = (0..readings).map(width).collect();
        let escape = widths.iter().map(|width| width.digits).sum();
        (escape < u64::BITS as usize).then_some(())?;
        let packed = |row: &Values| {
            let digits = row.iter().zip(&widths).map(|(&number, width)| (number as u64, width.digits));
            digits.rev().fold(0, |packed, (number, digits)| packed << digits | number & ((1 << digits) - 1))
        };
        let chances = outcomes.iter().map(|(row, chance)| (*chance, packed(row))).collect();
        Some(Self { bins: Bins::new(chances, 1u64 << escape), widths, escape })
    }

    /// Returns each reading, for the lanes of the mask. They are kept in `room`.
    #[inline(always)]
    pub fn draw<'c, S: Simd>(
        &'c self,
        simd: S,
        random: (&RandomBytes, &mut Pcg64Mcg),
        mask: &Plane,
        room: &'c mut Column,
    ) -> impl Iterator<Item = Numbers<'c>> {
        let planes = room.rewrite(self.whole_bytes());
        self.fill(simd, random, mask, planes);
        self.widths.iter().scan(&*planes, |planes, &width| Some(Numbers::new(planes.split_off(..width.digits)?, width)))
    }

    /// For a table that has only one.
    #[inline(always)]
    pub fn draw_one_reading<S: Simd>(
        &self,
        simd: S,
        random: (&RandomBytes, &mut Pcg64Mcg),
        mask: &Plane,
        into: &mut Column,
    ) {
        self.fill(simd, random, mask, into.rewrite(self.whole_bytes()));
        into.rewrite(self.widths[0]);
        into.trim(simd);
    }

    fn whole_bytes(&self) -> Width {
        Width::unsigned((self.escape + 1).next_multiple_of(8))
    }

    #[simd]
    #[inline(never)]
    fn fill<S: Simd>(&self, simd: S, random: (&RandomBytes, &mut Pcg64Mcg), mask: &Plane, planes: &mut [Plane]) {
        let (random, rng) = random;
        let set = |planes: &mut [Plane], lane: usize, outcome: u64| {
            (0..self.escape).for_each(|place| planes[place].set(lane, outcome >> place & 1 == 1));
        };
        if mask.count() <= FEW_LANES {
            return mask.lanes().for_each(|lane| set(planes, lane, self.bins.draw_one(rng)));
        }
        for (byte, planes) in planes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            self.bins.draw(simd, byte, random, planes);
        }
        for lane in (planes[self.escape].load(simd) & mask.load(simd)).to_plane().lanes() {
            set(planes, lane, self.bins.remainders.draw(rng));
        }
    }
}
