//! Drawing the readings of a roll for every lane at once, from a table of their chances.
//!
//! Each outcome's readings are packed in a few bytes. The lanes draw those from [`Bins`].

use std::sync::OnceLock;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rand_pcg::Pcg64Mcg;

use super::bins::{Bins, LaneBytes};
use super::column::{Column, Numbers, Width};
use super::odds::Odds;
use super::plane::Plane;
use super::weighted_choice::WeightedChoice;
use crate::dice::Values;
use crate::engine::columns::code::{Code, Outcomes};
use crate::engine::streams::Streams;

/// In cycles, for drawing one lane's outcome by itself.
const LANE_COST: usize = 35;

/// Those of a pairing's code. Each table is built when some chunk first draws from it.
pub struct Tables<'c> {
    tables: Vec<(&'c Outcomes, OnceLock<Table>)>,
    pub(super) odds: Vec<Odds>,
}

impl<'c> Tables<'c> {
    pub fn new(code: &'c Code<'_>) -> Self {
        let tables = code.tables.iter().map(|outcomes| (outcomes, OnceLock::new())).collect();
        Self { tables, odds: code.chances.iter().map(|&chance| Odds::new(chance)).collect() }
    }

    pub(super) fn get(&self, at: usize) -> &Table {
        let (outcomes, table) = &self.tables[at];
        table.get_or_init(|| {
            let rows: Vec<_> =
                outcomes.iter().map(|&(number, chance)| (Values::from_slice(&[number]), chance)).collect();
            Table::new(&rows, 1).expect("its numbers are small")
        })
    }
}

/// All that a draw needs besides its table.
pub struct Source {
    pub generators: (Streams, Pcg64Mcg),
    pub room: Box<LaneBytes>,
}

pub struct Table {
    bins: Bins,
    one_lane: WeightedChoice<u64>,
    /// Of each reading. In an outcome they follow one another.
    widths: Vec<Width>,
    digits: usize,
}

impl Table {
    /// `None` unless an outcome's readings fit in one word.
    pub fn new(outcomes: &[(Values, f64)], readings: usize) -> Option<Self> {
        let width = |at: usize| outcomes.iter().fold(Width::TRUTH, |width, (row, _)| width.or(Width::of(row[at])));
        let widths: Vec<Width> = (0..readings).map(width).collect();
        // A roll that nothing reads has no readings.
        let digits = widths.iter().map(|width| width.digits).sum::<usize>().max(1);
        (digits < u64::BITS as usize).then_some(())?;
        let packed = |row: &Values| {
            let digits = row.iter().zip(&widths).map(|(&number, width)| (number as u64, width.digits));
            digits.rev().fold(0, |packed, (number, digits)| packed << digits | number & ((1 << digits) - 1))
        };
        let chances: Vec<_> = outcomes.iter().map(|(row, chance)| (*chance, packed(row))).collect();
        Some(Self {
            one_lane: WeightedChoice::new(chances.clone()),
            bins: Bins::new(chances, digits.div_ceil(8)),
            widths,
            digits,
        })
    }

    /// Returns each reading, for the lanes of the mask. They are kept in `room`.
    #[inline(always)]
    pub fn draw<'c, S: Simd>(
        &'c self,
        simd: S,
        source: &mut Source,
        mask: &Plane,
        room: &'c mut Column,
    ) -> impl Iterator<Item = Numbers<'c>> {
        let planes = self.fill(simd, source, mask, room);
        self.widths.iter().scan(planes, |planes, &width| {
            let own = planes.split_off(..width.digits.min(planes.len()))?;
            Some(Numbers::new(own, width.cut_to(own.len())))
        })
    }

    /// For a table that has only one.
    #[inline(always)]
    pub fn draw_one_reading<S: Simd>(&self, simd: S, source: &mut Source, mask: &Plane, into: &mut Column) {
        let digits = self.fill(simd, source, mask, into).len();
        into.rewrite(self.widths[0].cut_to(digits));
    }

    /// Returns the planes up to the last that is needed.
    #[simd]
    #[inline(never)]
    fn fill<'c, S: Simd>(&self, simd: S, source: &mut Source, mask: &Plane, into: &'c mut Column) -> &'c [Plane] {
        let (Source { generators, room }, planes) =
            (source, into.rewrite(Width::unsigned(self.digits.next_multiple_of(8))));
        let mut seen = 1;
        if !mask.has_more_than(self.bins.cost / LANE_COST) {
            planes.fill(*Plane::all(false));
            for lane in mask.lanes() {
                let (outcome, _) = self.one_lane.draw(&mut generators.1);
                (0..Width::of(outcome as i64).digits)
                    .for_each(|place| planes[place].set(lane, outcome >> place & 1 == 1));
                seen |= outcome;
            }
        } else {
            let at_start = (planes.len() > 8).then(|| generators.clone());
            for (byte, planes) in planes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                if seen >> (8 * byte) != 0 {
                    at_start.iter().for_each(|at_start| generators.clone_from(at_start));
                    seen |= self.bins.draw(simd, byte, generators, room, planes);
                }
            }
        }
        &planes[..Width::of(seen as i64).digits]
    }
}
