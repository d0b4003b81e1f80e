//! Reading and writing columns one lane at a time. A column of small numbers is first unpacked to a byte for each lane.

use std::cell::{OnceCell, RefCell};

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::column::{Column, Numbers, Width};
use super::plane::{LANES, Plane};
use super::transpose::transpose;
use crate::engine::columns::code::Col;
use crate::vectors;

/// Up to this many lanes are quicker reached in their planes.
const FEW_LANES: usize = 24;
const BYTE: Width = Width { digits: 8, is_signed: true };

/// By a lane's place in its byte of a plane, and then by that byte.
type Rows = [[u8; LANES / 8]; 8];

/// For each column that has been reached: its bytes, if it has them, and whether they have changed.
pub struct Unpacked(Vec<OnceCell<Option<(Box<Rows>, bool)>>>);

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
        Self { columns, unpacked, reached: RefCell::default(), has_many_lanes: lanes.count() > FEW_LANES }
    }

    #[inline(always)]
    pub fn has(&self, group: Col, fighter: usize, lane: usize) -> bool {
        self.columns[group].numbers().digit(fighter).has(lane)
    }

    #[inline(always)]
    pub fn get(&self, column: Col, lane: usize) -> i64 {
        match self.unpacked.0[column].get_or_init(|| self.reach(column)) {
            Some((bytes, _)) => (bytes[lane % 8][lane % LANES / 8] as i8).into(),
            None => self.columns[column].numbers().at(lane),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, column: Col, lane: usize, number: i64) {
        self.unpacked.0[column].get_or_init(|| self.reach(column));
        match (self.unpacked.0[column].get_mut(), i8::try_from(number)) {
            (Some(Some((bytes, has_changed))), Ok(number)) => {
                (bytes[lane % 8][lane % LANES / 8], *has_changed) = (number as u8, true)
            }
            _ => self.set_in_planes(column, lane, number),
        }
    }

    #[inline(never)]
    fn set_in_planes(&mut self, column: Col, lane: usize, number: i64) {
        self.put_back(column);
        self.columns[column].set(lane, number);
    }

    fn reach(&self, column: Col) -> Option<(Box<Rows>, bool)> {
        self.reached.borrow_mut().push(column);
        let numbers = self.columns[column].numbers();
        (self.has_many_lanes && numbers.width.or(BYTE).digits == BYTE.digits)
            .then(|| (dispatch!(vectors::level(), simd => unpack(simd, numbers)), false))
    }

    fn put_back(&mut self, column: Col) {
        if let Some((bytes, true)) = self.unpacked.0[column].get_mut().and_then(Option::take) {
            dispatch!(vectors::level(), simd => pack(simd, &bytes, &mut self.columns[column]));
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
    let (mut bytes, planes): (Box<Rows>, [&Plane; 8]) =
        (Box::new([[0; _]; _]), std::array::from_fn(|place| numbers.digit(place)));
    for start in (0..LANES / 64).step_by(S::u64s::LEN) {
        let mut vectors = [S::u64s::splat(simd, 0); 8];
        for (vector, plane) in vectors.iter_mut().zip(planes) {
            *vector = S::u64s::from_slice(simd, &plane.0.as_flattened()[start..][..S::u64s::LEN]);
        }
        transpose::<S>(&mut vectors);
        for (vector, bytes) in vectors.iter().zip(&mut *bytes) {
            vector.bitcast::<S::u8s>().store_slice(&mut bytes[8 * start..][..S::u8s::LEN]);
        }
    }
    bytes
}

#[inline(always)]
fn pack<S: Simd>(simd: S, bytes: &Rows, into: &mut Column) {
    let planes = into.rewrite(BYTE);
    for start in (0..LANES / 64).step_by(S::u64s::LEN) {
        let mut vectors = [S::u64s::splat(simd, 0); 8];
        for (vector, bytes) in vectors.iter_mut().zip(bytes) {
            *vector = S::u8s::from_slice(simd, &bytes[8 * start..][..S::u8s::LEN]).bitcast();
        }
        transpose::<S>(&mut vectors);
        for (vector, plane) in vectors.iter().zip(&mut *planes) {
            vector.store_slice(&mut plane.0.as_flattened_mut()[start..][..S::u64s::LEN]);
        }
    }
    into.trim(simd);
}
