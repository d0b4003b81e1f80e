//! Reading and writing columns one lane at a time. A column of small numbers is first unpacked to 16 bits for each lane.

use std::cell::{OnceCell, RefCell};

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::column::{Column, Numbers, Width};
use super::plane::{LANES, Plane};
use super::transpose::transpose;
use crate::engine::columns::code::Col;
use crate::vectors;

/// Up to this many lanes are quicker reached in their planes.
const FEW_LANES: usize = 40;
const SMALL: Width = Width { digits: 16, is_signed: true };

/// By a lane's place in its byte of a plane, and then by that byte.
type Rows = [[i16; LANES / 8]; 8];

#[derive(Clone)]
struct Small {
    rows: Box<Rows>,
    has_changed: bool,
}

/// For each column that has been reached: its numbers, if they were unpacked.
pub struct Unpacked(Vec<OnceCell<Option<Small>>>);

impl Unpacked {
    pub fn new(columns: usize) -> Self {
        Self(vec![OnceCell::new(); columns])
    }
}

/// The columns are brought up to date when it is dropped.
pub struct ByLane<'c> {
    columns: &'c mut [Column],
    unpacked: &'c mut Unpacked,
    reached: RefCell<Vec<Col>>,
    has_many_lanes: bool,
}

impl<'c> ByLane<'c> {
    #[inline(always)]
    pub fn new(columns: &'c mut [Column], unpacked: &'c mut Unpacked, lanes: &Plane) -> Self {
        Self { columns, unpacked, reached: RefCell::default(), has_many_lanes: lanes.has_more_than(FEW_LANES) }
    }

    #[inline(always)]
    pub fn has(&self, group: Col, fighter: usize, lane: usize) -> bool {
        self.columns[group].numbers().digit(fighter).has(lane)
    }

    #[inline(always)]
    pub fn get(&self, column: Col, lane: usize) -> i64 {
        match self.unpacked.0[column].get() {
            Some(Some(Small { rows, .. })) => rows[lane % 8][lane % LANES / 8].into(),
            _ => self.get_from_planes(column, lane),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, column: Col, lane: usize, number: i64) {
        match (self.unpacked.0[column].get_mut(), i16::try_from(number)) {
            (Some(Some(Small { rows, has_changed })), Ok(number)) => {
                (rows[lane % 8][lane % LANES / 8], *has_changed) = (number, true)
            }
            _ => self.set_in_planes(column, lane, number),
        }
    }

    #[cold]
    fn get_from_planes(&self, column: Col, lane: usize) -> i64 {
        self.unpacked.0[column].get_or_init(|| self.reach(column));
        self.columns[column].numbers().at(lane)
    }

    #[cold]
    fn set_in_planes(&mut self, column: Col, lane: usize, number: i64) {
        self.put_back(column);
        self.columns[column].set(lane, number);
        self.unpacked.0[column].get_or_init(|| self.reach(column));
    }

    fn reach(&self, column: Col) -> Option<Small> {
        self.reached.borrow_mut().push(column);
        let numbers = self.columns[column].numbers();
        (self.has_many_lanes && numbers.width.or(SMALL).digits == SMALL.digits)
            .then(|| Small { rows: dispatch!(vectors::level(), simd => unpack(simd, numbers)), has_changed: false })
    }

    fn put_back(&mut self, column: Col) {
        if let Some(Small { rows, has_changed: true }) = self.unpacked.0[column].get_mut().and_then(Option::take) {
            dispatch!(vectors::level(), simd => pack(simd, &rows, &mut self.columns[column]));
        }
    }
}

impl Drop for ByLane<'_> {
    fn drop(&mut self) {
        for column in self.reached.take() {
            self.put_back(column);
            self.unpacked.0[column].take();
        }
    }
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, numbers: Numbers<'_>) -> Box<Rows> {
    let (mut rows, digits): (Box<Rows>, [&Plane; 16]) =
        (Box::new([[0; _]; _]), std::array::from_fn(|place| numbers.digit(place)));
    for start in (0..LANES / 64).step_by(S::u64s::LEN) {
        let mut bytes = [[S::u64s::splat(simd, 0); 8]; 2];
        for (vector, plane) in bytes.as_flattened_mut().iter_mut().zip(digits) {
            *vector = S::u64s::from_slice(simd, &plane.0.as_flattened()[start..][..S::u64s::LEN]);
        }
        transpose::<S>(&mut bytes[0]);
        transpose::<S>(&mut bytes[1]);
        for ((low, high), row) in bytes[0].iter().zip(&bytes[1]).zip(&mut *rows) {
            let (first, second) = low.bitcast::<S::u8s>().interleave(high.bitcast::<S::u8s>());
            first.bitcast::<S::i16s>().store_slice(&mut row[8 * start..][..S::i16s::LEN]);
            second.bitcast::<S::i16s>().store_slice(&mut row[8 * start + S::i16s::LEN..][..S::i16s::LEN]);
        }
    }
    rows
}

#[inline(always)]
fn pack<S: Simd>(simd: S, rows: &Rows, into: &mut Column) {
    let planes = into.rewrite(SMALL);
    for start in (0..LANES / 64).step_by(S::u64s::LEN) {
        let mut bytes = [[S::u64s::splat(simd, 0); 8]; 2];
        for (at, row) in rows.iter().enumerate() {
            let first: S::u8s = S::i16s::from_slice(simd, &row[8 * start..][..S::i16s::LEN]).bitcast();
            let second: S::u8s = S::i16s::from_slice(simd, &row[8 * start + S::i16s::LEN..][..S::i16s::LEN]).bitcast();
            let (low, high) = first.deinterleave(second);
            (bytes[0][at], bytes[1][at]) = (low.bitcast(), high.bitcast());
        }
        transpose::<S>(&mut bytes[0]);
        transpose::<S>(&mut bytes[1]);
        for (vector, plane) in bytes.as_flattened().iter().zip(&mut *planes) {
            vector.store_slice(&mut plane.0.as_flattened_mut()[start..][..S::u64s::LEN]);
        }
    }
    into.trim(simd);
}
