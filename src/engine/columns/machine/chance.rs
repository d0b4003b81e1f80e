//! Operations that need random numbers. What they draw never depends on the width of the lanes.

use std::convert::Infallible;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::alias::ESCAPE;
use super::columns::{Columns, LANES, LaneError, Lanes, narrowed, select};
use super::lane::Lane;
use super::throws::{Table, Throw, Throws};
use crate::dice::{self, Reading};
use crate::engine::columns::code::{Col, RollOp};
use crate::engine::streams::{Bits, Streams};
use crate::limits;
use crate::program::{Decision, ErrorCause, Options, Roll};
use crate::vectors;

/// A greater bound would have too many of its 16-bit draws drawn again.
const SMALL_BOUND: i64 = 4_096;

pub struct Chance {
    streams: Streams,
    /// For what is drawn one lane at a time.
    rng: Pcg64Mcg,
    rolls: Vec<Throws>,
    /// For each roll whose dice are held, those of each lane.
    held: Vec<Vec<Vec<i64>>>,
    dice: Vec<i64>,
}

impl Chance {
    pub fn new(rolls: usize, mut rng: Pcg64Mcg) -> Self {
        let (streams, throws) = (Streams::new(&mut rng), std::iter::repeat_with(Throws::default).take(rolls).collect());
        Self { streams, rng, rolls: throws, held: vec![Vec::new(); rolls], dice: Vec::new() }
    }

    #[inline(never)]
    pub fn dice<N: Lane>(&mut self, totals: &mut [N; LANES], count: u16, sides: u16) {
        vectors::widened(
            #[inline(always)]
            || {
                super::dice::throw(totals, count, sides, &mut self.streams);
            },
        )
    }

    #[inline(never)]
    pub fn below<N: Lane>(&mut self, columns: &mut Columns<N>, into: Col, bound: Col, mask: Col) {
        vectors::widened(
            #[inline(always)]
            || self.below_as_it_is(columns, into, bound, mask),
        )
    }

    /// Returns the steps that one lane may have taken.
    #[inline(never)]
    pub fn roll<N: Lane>(&mut self, columns: &mut Columns<N>, op: &RollOp<'_>) -> Result<u64, LaneError> {
        vectors::widened(
            #[inline(always)]
            || self.roll_as_it_is(columns, op),
        )
    }

    /// By Lemire's method: the top half of a product, unless its bottom half is one of the few that would bias it.
    #[inline(always)]
    fn below_as_it_is<N: Lane>(&mut self, columns: &mut Columns<N>, into: Col, bound: Col, mask: Col) {
        let bits = random_bits(&mut self.streams);
        let (bounds, mask) = (&columns[bound], &columns[mask]);
        let product = |lane: usize| u32::from(u16::from_le_bytes(bits[lane])) * u32::from(bounds[lane].low());
        let small = N::try_from(SMALL_BOUND).unwrap_or(!N::LEAST);
        let is_large = |lane: usize| bounds[lane] > small;
        let is_ambiguous = |lane: usize| {
            let bottom = u16::from_le_bytes(bits[lane]).wrapping_mul(bounds[lane].low());
            (mask[lane] != N::ZERO) & (is_large(lane) | (bottom < bounds[lane].low()))
        };
        let (mut numbers, mut any_ambiguous) = ([N::ZERO; LANES], 0u16);
        for (lane, number) in numbers.iter_mut().enumerate() {
            *number = N::wrapped((product(lane) >> 16) as i16);
            any_ambiguous |= u16::from(is_ambiguous(lane));
        }
        if any_ambiguous != 0 {
            Lanes::passing(is_ambiguous).for_each(|lane| {
                let bound = bounds[lane].low();
                if is_large(lane) || (product(lane) as u16) < bound.wrapping_neg() % bound {
                    let number = self.rng.random_range::<i64, _>(0..bounds[lane].into());
                    numbers[lane] =
                        N::try_from(number).unwrap_or_else(|_| unreachable!("it is within a bound that fits"));
                }
            });
        }
        columns[into] = numbers;
    }

    /// Takes together the lanes that throw the same dice.
    #[inline(always)]
    fn roll_as_it_is<N: Lane>(&mut self, columns: &mut Columns<N>, op: &RollOp<'_>) -> Result<u64, LaneError> {
        let &RollOp { roll, index, ref inputs, ref outputs, is_constant, mask, room: [waiting, alike] } = op;
        if is_constant && let Some(table) = self.rolls[index].only_table() {
            return look_up(table, columns, outputs, mask, &mut self.streams, &mut self.rng).map(|()| 0);
        }
        let mut most_thrown = 0;
        columns[waiting] = columns[mask];
        while let Some(first) = columns.first_lane(waiting) {
            columns[alike] = columns[waiting];
            for &input in inputs {
                if columns.is_constant(input) {
                    continue;
                }
                let number = columns[input][first];
                columns.map(alike, [alike, input, input], |alike, input, _| select(input == number, alike, N::ZERO));
            }
            columns.map(waiting, [waiting, alike, alike], |waiting, alike, _| waiting & !alike);
            let throw = self.rolls[index].with(roll, inputs.iter().map(|&input| columns.at(input, first)).collect())?;
            if let Some(table) = &throw.table {
                look_up(table, columns, outputs, alike, &mut self.streams, &mut self.rng)?;
                continue;
            }
            let held = &mut self.held[index];
            held.resize(if roll.holders.is_empty() { 0 } else { LANES }, Vec::new());
            for lane in columns.lanes(alike) {
                most_thrown = most_thrown.max(throw_dice(throw, roll, &mut self.rng, &mut self.dice)?);
                for (&output, reading) in outputs.iter().zip(&throw.readings) {
                    columns[output][lane] = narrowed(reading.of(&self.dice))?;
                }
                for &holder in &roll.holders {
                    columns[holder][lane] = narrowed(index as i64)?;
                }
                held.get_mut(lane).into_iter().for_each(|held| std::mem::swap(held, &mut self.dice));
            }
            throw.tabulate_if_worthwhile();
        }
        Ok(most_thrown / limits::DICE_PER_STEP)
    }

    pub fn read<N: Lane>(
        &self,
        columns: &mut Columns<N>,
        into: Col,
        holder: Col,
        reading: &Reading<Col>,
        mask: Col,
    ) -> Result<(), LaneError> {
        columns.one_by_one(into, mask, |columns, lane| {
            let Ok(reading) = reading.try_map(|&number| Ok::<_, Infallible>(columns.at(number, lane)));
            Ok(reading.of(&self.held[columns.at(holder, lane) as usize][lane]))
        })
    }

    pub fn decide<N: Lane>(
        &mut self,
        columns: &mut Columns<N>,
        decision: &Decision,
        mask: Col,
    ) -> Result<(), LaneError> {
        columns.one_by_one(decision.into, mask, |columns, lane| {
            let [allowed, habits] =
                [decision.allowed, decision.habits].map(|slot| Options(columns.at(slot, lane) as u64));
            let candidates = decision.candidates(allowed, habits);
            let place = if candidates.count() > 1 { self.rng.random_range(0..candidates.count() as u32) } else { 0 };
            Ok(candidates.each().nth(place as usize).expect("some option is allowed") as i64)
        })
    }
}

#[inline(always)]
fn random_bits(streams: &mut Streams) -> [Bits; LANES] {
    let mut bits = [[0; 2]; LANES];
    streams.fill(&mut bits);
    bits
}

#[inline(never)]
fn throw_dice(throw: &mut Throw, roll: &Roll, rng: &mut Pcg64Mcg, dice: &mut Vec<i64>) -> Result<u64, LaneError> {
    let thrown = dice::roll(&throw.pool, throw.is_ordered, rng, dice, |_, _| {})
        .map_err(|bad| ErrorCause::Dice(bad).at(roll.site))?;
    throw.note(thrown);
    Ok(thrown)
}

#[inline(always)]
fn look_up<N: Lane>(
    table: &Table,
    columns: &mut Columns<N>,
    outputs: &[Col],
    mask: Col,
    streams: &mut Streams,
    rng: &mut Pcg64Mcg,
) -> Result<(), LaneError> {
    let (mut drawn, lanes) = ([0; LANES], columns[mask]);
    table.draw(
        &random_bits(streams),
        #[inline(always)]
        |lane| lanes[lane] != N::ZERO,
        &mut drawn,
    );
    let mut lowest = 0;
    for lane in 0..LANES {
        drawn[lane] = std::hint::select_unpredictable(lanes[lane] != N::ZERO, drawn[lane], 0);
        lowest = lowest.min(drawn[lane]);
    }
    if lowest == ESCAPE {
        Lanes::passing(|lane| drawn[lane] == ESCAPE).for_each(|lane| drawn[lane] = table.remainders().draw(rng));
    }
    if let [output] = *outputs {
        let mut lost_bits = 0;
        for (lane, number) in columns[output].iter_mut().enumerate() {
            *number = select(lanes[lane] != N::ZERO, N::wrapped(drawn[lane]), *number);
            lost_bits |= N::wrapped(drawn[lane]).low() ^ drawn[lane] as u16;
        }
        return if lost_bits == 0 { Ok(()) } else { Err(LaneError::TooNarrow) };
    }
    for lane in columns.lanes(mask) {
        for (&output, &value) in outputs.iter().zip(table.row(drawn[lane])) {
            columns[output][lane] = narrowed(value.into())?;
        }
    }
    Ok(())
}
