//! Operations that need random numbers.

use std::convert::Infallible;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rand_pcg::Pcg64Mcg;

use super::arithmetic::unequal;
use super::bins::LaneBytes;
use super::column::{Column, Numbers};
use super::columns::Columns;
use super::dice::{below_constant, below_each};
use super::odds::Odds;
use super::plane::{LANES, Plane};
use super::table::{Source, Table};
use super::throws::{Throw, Throws};
use crate::dice::{self, Reading};
use crate::engine::columns::code::{Col, RollOp};
use crate::engine::streams::Streams;
use crate::limits;
use crate::program::{Decision, ErrorCause, Options, RuntimeError};

pub struct Chance {
    source: Source,
    room: Column,
    rolls: Vec<Throws>,
    thrower: Thrower,
}

/// For what is drawn one lane at a time.
struct Thrower {
    /// For each roll whose dice are held, those of each lane.
    held: Vec<Vec<Vec<i64>>>,
    dice: Vec<i64>,
}

impl Chance {
    pub fn new(rolls: usize, mut rng: Pcg64Mcg) -> Self {
        Self {
            source: Source { generators: (Streams::new(&mut rng), rng), room: Box::new(LaneBytes([0; LANES])) },
            room: Column::default(),
            rolls: std::iter::repeat_with(Throws::default).take(rolls).collect(),
            thrower: Thrower { held: vec![Vec::new(); rolls], dice: Vec::new() },
        }
    }

    #[simd]
    #[inline(never)]
    pub fn below<S: Simd>(&mut self, simd: S, into: &mut Column, bound: Numbers<'_>, mask: &Plane) {
        let (streams, columns) = (&mut self.source.generators.0, [into, &mut self.room]);
        match bound.known() {
            Some(bound) => below_constant(simd, streams, columns, bound.max(1), mask),
            None => below_each(simd, streams, columns, bound, mask),
        }
    }

    #[simd]
    #[inline(never)]
    pub fn narrow<S: Simd>(&mut self, simd: S, columns: &mut Columns, [into, mask]: [Col; 2], odds: &Odds) {
        let (streams, rng) = &mut self.source.generators;
        columns.set_mask(into, odds.draw(simd, streams, rng).load(simd) & columns.mask(mask).load(simd));
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, into: &mut Column, table: &Table, mask: &Plane) {
        table.draw_one_reading(simd, &mut self.source, mask, into);
    }

    /// Takes together the lanes that throw the same dice. Returns the steps that one lane may have taken.
    #[simd]
    #[inline(never)]
    pub fn roll<S: Simd>(&mut self, simd: S, columns: &mut Columns, op: &RollOp<'_>) -> Result<u64, RuntimeError> {
        let Self { source, room, rolls, thrower } = self;
        let (throws, mut waiting, mut most_thrown) = (&mut rolls[op.index], *columns.mask(op.mask), 0);
        op.outputs.iter().for_each(|&output| columns.all[output].fill(0));
        while let Some((first, alike)) = columns.take_alike(simd, &mut waiting, &op.inputs) {
            let throw = throws.with(op, op.inputs.iter().map(|&input| columns.numbers(input).at(first)).collect())?;
            throw.tabulate_if_worthwhile(alike.count());
            let Some(table) = &throw.table else {
                most_thrown =
                    most_thrown.max(thrower.throw(simd, columns, op, throw, alike, &mut source.generators.1)?);
                continue;
            };
            for (&output, reading) in op.outputs.iter().zip(table.draw(simd, source, &alike, room)) {
                columns.all[output].assign(simd, &alike, reading);
            }
        }
        for &output in &op.outputs {
            columns.all[output].trim(simd);
        }
        Ok(most_thrown / limits::DICE_PER_STEP)
    }

    #[simd]
    #[inline(never)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        columns: &mut Columns,
        [into, holder, mask]: [Col; 3],
        reading: &Reading<Col>,
    ) {
        let (mut waiting, parts) = (*columns.mask(mask), [holder, reading.number().copied().unwrap_or(holder)]);
        columns.all[into].fill(0);
        while let Some((first, alike)) = columns.take_alike(simd, &mut waiting, &parts) {
            let [roll, number] = parts.map(|part| columns.numbers(part).at(first));
            let (Ok(reading), held) =
                (reading.try_map(|_| Ok::<_, Infallible>(number)), &self.thrower.held[roll as usize]);
            let mut columns = columns.by_lane(&alike);
            for lane in alike.lanes() {
                columns.set(into, lane, reading.of(&held[lane]));
            }
        }
    }

    #[simd]
    #[inline(never)]
    pub fn decide<S: Simd>(&mut self, simd: S, columns: &mut Columns, decision: &Decision, mask: Col) {
        let (mut waiting, parts) = (*columns.mask(mask), [decision.allowed, decision.habits]);
        while let Some((first, alike)) = columns.take_alike(simd, &mut waiting, &parts) {
            let [allowed, habits] = parts.map(|slot| Options(columns.numbers(slot).at(first) as u64));
            let candidates = decision.candidates(allowed, habits);
            self.below(simd, &mut columns.result, Numbers::constant(candidates.count() as i64), &alike);
            for (place, option) in (0..).zip(candidates.each()) {
                let lanes = alike.load(simd) & !unequal(simd, columns.result.numbers(), Numbers::constant(place));
                columns.all[decision.into].assign(simd, &lanes.to_plane(), Numbers::constant(option as i64));
            }
        }
    }
}

impl Thrower {
    /// Returns the most dice that one lane threw.
    #[simd]
    #[inline(never)]
    fn throw<S: Simd>(
        &mut self,
        simd: S,
        columns: &mut Columns,
        op: &RollOp<'_>,
        throw: &mut Throw,
        lanes: Plane,
        rng: &mut Pcg64Mcg,
    ) -> Result<u64, RuntimeError> {
        let (held, mut most_thrown) = (&mut self.held[op.index], 0);
        held.resize(if op.roll.holders.is_empty() { 0 } else { LANES }, Vec::new());
        for &holder in &op.roll.holders {
            columns.all[holder].assign(simd, &lanes, Numbers::constant(op.index as i64));
        }
        let mut columns = columns.by_lane(&lanes);
        for lane in lanes.lanes() {
            let thrown = dice::roll(&throw.pool, throw.is_ordered, rng, &mut self.dice, |_, _| {})
                .map_err(|bad| ErrorCause::Dice(bad).at(op.roll.site))?;
            throw.note(thrown);
            most_thrown = most_thrown.max(thrown);
            for (&output, reading) in op.outputs.iter().zip(&throw.readings) {
                columns.set(output, lane, reading.of(&self.dice));
            }
            held.get_mut(lane).into_iter().for_each(|held| std::mem::swap(held, &mut self.dice));
        }
        Ok(most_thrown)
    }
}
