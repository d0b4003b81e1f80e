//! Fair numbers, for every lane. Each lane draws digits until they are in range.

use fearless_simd::Simd;

use super::arithmetic::{less, reduce, step};
use super::column::{Column, Numbers, Width};
use super::plane::{Bits, Plane};
use crate::engine::streams::Streams;

#[inline(always)]
fn randomise<S: Simd>(simd: S, streams: &mut Streams, planes: &mut [Plane]) {
    streams.fill(simd, planes.iter_mut().flat_map(|plane| &mut plane.0));
}

/// The bound is the same in every lane, and above 0. Its factors of 2 are digits that need no test.
#[inline(always)]
pub fn below_constant<S: Simd>(
    simd: S,
    streams: &mut Streams,
    [into, room]: [&mut Column; 2],
    bound: i64,
    mask: &Plane,
) {
    let (free, odd) = (bound.trailing_zeros() as usize, bound >> bound.trailing_zeros());
    if bound == 1 {
        return into.fill(0);
    }
    if odd == 1 {
        return randomise(simd, streams, into.rewrite(Width::unsigned(free)));
    }
    // Further digits make room for several copies of the range, until three draws in four are in one.
    let fewest = Width::of(odd).digits;
    let in_range = |digits: usize| (1 << digits) / odd * odd;
    let digits = (fewest..62).find(|&digits| in_range(digits) >= 3 << (digits - 2)).unwrap_or(fewest);
    let limit = Numbers::constant(if digits > fewest { in_range(digits) } else { odd });
    let (planes, fresh) = (into.rewrite(Width::unsigned(free + digits)), room.rewrite(Width::unsigned(digits)));
    randomise(simd, streams, planes);
    let planes = &mut planes[free..];
    let mut waiting = mask.load(simd) & !less(simd, Numbers::unsigned(planes), limit);
    while !waiting.is_empty() {
        randomise(simd, streams, fresh);
        replace(simd, waiting, planes, fresh);
        waiting = waiting & !less(simd, Numbers::unsigned(fresh), limit);
    }
    if digits > fewest {
        reduce(simd, planes, Numbers::constant(odd), |_, _| {});
        into.rewrite(Width::unsigned(free + fewest));
    }
}

/// Each lane draws only the digits that its own bound has, so that more than half of its draws are in range.
#[inline(always)]
pub fn below_each<S: Simd>(
    simd: S,
    streams: &mut Streams,
    columns: [&mut Column; 2],
    bound: Numbers<'_>,
    mask: &Plane,
) {
    let ([into, room], digits) = (columns, bound.width.digits);
    let (most, rest) = room.rewrite(Width::unsigned(3 * digits)).split_at_mut(digits);
    let ((drawn_digits, fresh), planes) = (rest.split_at_mut(digits), into.rewrite(Width::unsigned(digits)));
    for (place, plane) in most.iter_mut().enumerate() {
        plane.store(bound.digit(place).load(simd));
    }
    step(simd, most, !Bits::none(simd), true);
    let mut is_drawn = Bits::none(simd);
    for (drawn, most) in drawn_digits.iter_mut().zip(&*most).rev() {
        is_drawn = is_drawn | most.load(simd);
        drawn.store(is_drawn);
    }
    let mut waiting = mask.load(simd);
    while !waiting.is_empty() {
        randomise(simd, streams, fresh);
        for (plane, drawn) in fresh.iter_mut().zip(&*drawn_digits) {
            plane.store(plane.load(simd) & drawn.load(simd));
        }
        replace(simd, waiting, planes, fresh);
        waiting = waiting & less(simd, Numbers::unsigned(most), Numbers::unsigned(fresh));
    }
}

#[inline(always)]
fn replace<S: Simd>(simd: S, lanes: Bits<S>, planes: &mut [Plane], fresh: &[Plane]) {
    for (plane, fresh) in planes.iter_mut().zip(fresh) {
        plane.store(lanes.select(fresh.load(simd), plane.load(simd)));
    }
}
