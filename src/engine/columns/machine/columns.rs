//! The columns themselves, and the loops over their lanes.

use std::ops::{Index, IndexMut};

use super::lane::Lane;
use crate::engine::columns::code::Col;
use crate::program::RuntimeError;

/// Enough to spread the cost of choosing each operation, and few enough for most columns to stay in cache.
pub const LANES: usize = 512;

/// A pass over several columns takes this many lanes at a time, so that what it has found stays in registers.
pub const BLOCK: usize = 64;

pub enum LaneError {
    /// Some number needs wider lanes.
    TooNarrow,
    RuntimeError(RuntimeError),
    /// The lanes' steps are counted together, so only dice can tell if one fight alone is past the limit.
    TooLong,
    Cancelled,
}

impl From<RuntimeError> for LaneError {
    fn from(error: RuntimeError) -> Self {
        Self::RuntimeError(error)
    }
}

#[inline(always)]
pub fn narrowed<N: Lane>(number: i64) -> Result<N, LaneError> {
    N::try_from(number).map_err(|_| LaneError::TooNarrow)
}

#[inline(always)]
pub fn select<N: Lane>(is_first: bool, first: N, second: N) -> N {
    std::hint::select_unpredictable(is_first, first, second)
}

#[derive(Clone)]
#[repr(align(64))]
struct Aligned<N>([N; LANES]);

pub struct Columns<N> {
    all: Vec<Box<Aligned<N>>>,
    /// A result is written here and swapped into place, so that it may replace one of its own parts.
    spare: Box<Aligned<N>>,
    /// For each column, whether all its lanes always hold the same.
    is_constant: Vec<bool>,
}

impl<N> Index<Col> for Columns<N> {
    type Output = [N; LANES];

    #[inline(always)]
    fn index(&self, column: Col) -> &[N; LANES] {
        &self.all[column].0
    }
}

impl<N> IndexMut<Col> for Columns<N> {
    #[inline(always)]
    fn index_mut(&mut self, column: Col) -> &mut [N; LANES] {
        &mut self.all[column].0
    }
}

impl<N: Lane> Columns<N> {
    pub fn new(count: usize) -> Self {
        let spare = Box::new(Aligned([N::ZERO; LANES]));
        Self { all: vec![spare.clone(); count + 1], spare, is_constant: vec![false; count + 1] }
    }

    /// One block of lanes of each of these columns.
    #[inline(always)]
    pub fn blocks(
        &self,
        columns: std::ops::Range<Col>,
        at: usize,
    ) -> impl DoubleEndedIterator<Item = &[N; BLOCK]> + ExactSizeIterator {
        self.all[columns].iter().map(move |column| &column.0.as_chunks().0[at % (LANES / BLOCK)])
    }

    /// A column that any operation may write over.
    #[inline(always)]
    pub fn room(&self) -> Col {
        self.all.len() - 1
    }

    pub fn fix(&mut self, column: Col, number: N) {
        self[column].fill(number);
        self.is_constant[column] = true;
    }

    /// Works each lane out from the same lane of three columns.
    #[inline(always)]
    pub fn map(&mut self, into: Col, from: [Col; 3], each: impl Fn(N, N, N) -> N) {
        self.checked_map(
            into,
            from,
            #[inline(always)]
            |a, b, c| (each(a, b, c), N::ZERO),
        );
    }

    /// `each` also gives a number that is negative if its lane failed. If any does, nothing is changed.
    #[inline(always)]
    pub fn checked_map(&mut self, into: Col, [a, b, c]: [Col; 3], each: impl Fn(N, N, N) -> (N, N)) -> bool {
        let is_constant = self.is_constant[b];
        let (a, b, c, results) = (&self.all[a].0, &self.all[b].0, &self.all[c].0, &mut self.spare.0);
        // Loading the columns takes most of the time, and the second is very often a constant.
        let failures = match (is_constant, b[0]) {
            (true, b) => fill(
                results,
                #[inline(always)]
                |lane| each(a[lane], b, c[lane]),
            ),
            (false, _) => fill(
                results,
                #[inline(always)]
                |lane| each(a[lane], b[lane], c[lane]),
            ),
        };
        if failures >= N::ZERO {
            std::mem::swap(&mut self.all[into], &mut self.spare);
        }
        failures >= N::ZERO
    }

    #[inline(always)]
    pub fn is_constant(&self, column: Col) -> bool {
        self.is_constant[column]
    }

    /// For the lanes of the mask, one at a time: what no register can do. The others are left as they are.
    #[inline(always)]
    pub fn one_by_one(
        &mut self,
        into: Col,
        mask: Col,
        mut each: impl FnMut(&Self, usize) -> Result<i64, LaneError>,
    ) -> Result<(), LaneError> {
        for lane in self.lanes(mask) {
            self[into][lane] = narrowed(each(self, lane)?)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn at(&self, column: Col, lane: usize) -> i64 {
        self[column][lane].into()
    }

    #[inline(always)]
    pub fn has_lanes(&self, mask: Col) -> bool {
        let (first, rest) = self[mask].split_at(2 * BLOCK);
        let has_any = |lanes: &[N]| lanes.iter().fold(N::ZERO, |any, &lane| any | lane) != N::ZERO;
        has_any(first) || has_any(rest)
    }

    #[inline(always)]
    pub fn count(&self, column: Col, number: N) -> usize {
        self[column].iter().fold(0u16, |count, &lane| count.wrapping_add((lane == number).into())).into()
    }

    #[inline(always)]
    pub fn first_lane(&self, mask: Col) -> Option<usize> {
        let mut first = u16::MAX;
        for (lane, &is_in) in (0..LANES as u16).zip(&self[mask]) {
            first = first.min(lane | u16::from(is_in != N::ZERO).wrapping_sub(1));
        }
        (first != u16::MAX).then_some(first.into())
    }

    #[inline(always)]
    pub fn lanes(&self, mask: Col) -> Lanes {
        let mask = &self[mask];
        Lanes::passing(
            #[inline(always)]
            |lane| mask[lane] != N::ZERO,
        )
    }
}

#[inline(always)]
fn fill<N: Lane>(results: &mut [N; LANES], each: impl Fn(usize) -> (N, N)) -> N {
    let mut failures = N::ZERO;
    for (lane, result) in results.iter_mut().enumerate() {
        let failure;
        (*result, failure) = each(lane);
        failures = failures | failure;
    }
    failures
}

/// A set of lanes, which gives them up lowest first.
#[derive(Clone, Copy)]
pub struct Lanes {
    words: [u64; LANES / 64],
    /// The words before this one are empty.
    next: usize,
}

impl Lanes {
    #[inline(always)]
    pub fn passing(test: impl Fn(usize) -> bool) -> Self {
        // Each product moves the lowest bits of eight bytes into its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut flags = [0; LANES];
        for (lane, flag) in flags.iter_mut().enumerate() {
            *flag = u8::from(test(lane));
        }
        let mut bytes = [0; LANES / 8];
        for (byte, flags) in bytes.iter_mut().zip(flags.as_chunks::<8>().0) {
            *byte = (u64::from_le_bytes(*flags).wrapping_mul(GATHER) >> 56) as u8;
        }
        Self { words: std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks::<8>().0[word])), next: 0 }
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            let word = self.words.get_mut(self.next)?;
            if *word != 0 {
                let lane = self.next * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(lane % LANES);
            }
            self.next += 1;
        }
    }

    /// Quicker than `next`, since the word stays in a register.
    #[inline(always)]
    fn fold<T, F: FnMut(T, usize) -> T>(self, mut so_far: T, mut visit: F) -> T {
        for (at, mut word) in self.words.into_iter().enumerate() {
            while word != 0 {
                so_far = visit(so_far, (at * 64 + word.trailing_zeros() as usize) % LANES);
                word &= word - 1;
            }
        }
        so_far
    }
}
