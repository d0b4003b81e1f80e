//! Planes against ordinary numbers, and random planes against their chances.

use fearless_simd::dispatch;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::arithmetic::compare;
use super::chance::Chance;
use super::column::{Column, Numbers, Width};
use super::columns::Columns;
use super::layout::{BINS, CELLS, Layout, capacity, lay_out};
use super::odds::Odds;
use super::plane::{LANES, Plane};
use super::table::Table;
use crate::dice::{Comparison, Values};
use crate::program::{Arithmetic, Site};
use crate::vectors::level;

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, cases: 3_000, ..ProptestConfig::default() }
}

/// Of any width, and now and then at its very end.
fn number() -> impl Strategy<Value = i64> {
    (
        prop_oneof![4 => any::<i64>(), 1 => Just(i64::MIN), 1 => Just(i64::MAX)],
        prop_oneof![0..4u32, 0..64u32, 58..64u32],
    )
        .prop_map(|(number, shift)| number >> shift)
}

/// One number makes a constant, and more are dealt round the lanes.
fn column_of(numbers: &[i64]) -> Column {
    let mut column = Column::default();
    match *numbers {
        [constant] => column.fill(constant),
        _ => (0..64).for_each(|lane| column.set(lane, numbers[lane % numbers.len()])),
    }
    column
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn planes_work_out_what_numbers_do(
        left in prop::collection::vec(number(), 1..4), right in prop::collection::vec(number(), 1..5), lanes: u16, into in 0..4usize,
    ) {
        use Arithmetic::*;
        use Comparison::*;
        let pair = |lane: usize| (left[lane % left.len()], right[lane % right.len()]);
        let mask: Vec<i64> = (0..16).map(|lane| i64::from(lanes >> lane & 1)).collect();
        let taking_part = || (0..64).filter(|lane| mask[lane % 16] == 1);
        for operator in [Add, Subtract, Multiply, Divide, Remainder, DivideUp, Min, Max, Distance, Gcd] {
            let mut columns = Columns::new(4);
            columns.all = vec![column_of(&left), column_of(&right), column_of(&mask), Column::default()];
            let done = dispatch!(level(), simd => columns.arithmetic(simd, operator, [into, 0, 1, 2], Site(0)));
            let expected: Result<Vec<i64>, _> = taking_part().map(|lane| operator.apply(pair(lane).0, pair(lane).1)).collect();
            let found = done.ok().map(|()| taking_part().map(|lane| columns.numbers(into).at(lane)).collect());
            prop_assert_eq!(&found, &expected.ok(), "{:?}", operator);
            if found.is_some() && matches!(operator, Add | Subtract) {
                prop_assert!((0..64).all(|lane| mask[lane % 16] == 1 || columns.numbers(into).at(lane) == pair(lane).0));
            }
        }
        let (a, b) = (column_of(&left), column_of(&right));
        for comparison in [Less, AtMost, Greater, AtLeast, Equal, Unequal] {
            let holds = dispatch!(level(), simd => compare(simd, comparison, a.numbers(), b.numbers()).to_plane());
            prop_assert!((0..64).all(|lane| holds.has(lane) == comparison.holds(pair(lane).0, pair(lane).1)), "{:?}", comparison);
        }
    }
}

/// A trimmed column may be narrower than any that is set lane by lane: one signed digit holds 0 and -1.
#[test]
fn narrow_columns_are_compared_and_added_as_their_numbers_are() {
    use Arithmetic::*;
    use Comparison::*;
    let of_width = |digits: usize, is_signed: bool, run: usize| {
        let mut column = Column::default();
        for (place, plane) in column.rewrite(Width { digits, is_signed }).iter_mut().enumerate() {
            (0..64).for_each(|lane| plane.set(lane, (lane / run) >> place & 1 == 1));
        }
        column
    };
    // Between them, the lanes of the two sides hold every pair of numbers.
    let side = |run: usize| {
        let widths = (1..=3).flat_map(move |digits| [false, true].map(|is_signed| of_width(digits, is_signed, run)));
        widths.chain((-9..=9).map(|constant| column_of(&[constant])))
    };
    for (left, right) in side(1).flat_map(|left| side(8).map(move |right| (left.clone(), right))) {
        let pairs = || (0..64).map(|lane| (lane, left.numbers().at(lane), right.numbers().at(lane)));
        for comparison in [Less, AtMost, Greater, AtLeast, Equal, Unequal] {
            let holds =
                dispatch!(level(), simd => compare(simd, comparison, left.numbers(), right.numbers()).to_plane());
            pairs()
                .for_each(|(lane, a, b)| assert_eq!(holds.has(lane), comparison.holds(a, b), "{a} {comparison:?} {b}"));
        }
        for operator in [Add, Subtract, Multiply, Min, Max, Distance] {
            let mut columns = Columns::new(4);
            columns.all = vec![left.clone(), right.clone(), column_of(&[1]), Column::default()];
            assert!(dispatch!(level(), simd => columns.arithmetic(simd, operator, [3, 0, 1, 2], Site(0))).is_ok());
            for (lane, a, b) in pairs() {
                assert_eq!(Some(columns.numbers(3).at(lane)), operator.apply(a, b).ok(), "{a} {operator:?} {b}");
            }
        }
    }
}

/// A chi-squared statistic has a mean of its degrees of freedom, and twice that as its variance.
fn assert_fits(name: &str, chances: &[f64], mask: &Plane, mut draw: impl FnMut(&mut Chance, &mut Column)) {
    let (mut chance, mut column) = (Chance::new(0, Pcg64Mcg::seed_from_u64(1)), Column::default());
    let (mut counts, times) = (vec![0.0; chances.len()], 400_000 / mask.count());
    for _ in 0..times {
        draw(&mut chance, &mut column);
        mask.lanes().for_each(|lane| counts[column.numbers().at(lane) as usize] += 1.0);
    }
    let expected = chances.iter().map(|chance| chance * (times * mask.count()) as f64);
    let statistic: f64 =
        counts.iter().zip(expected).map(|(count, expected)| (count - expected).powi(2) / expected).sum();
    let freedom = chances.len() as f64 - 1.0;
    assert!(statistic <= freedom + 6.0 * (2.0 * freedom).sqrt(), "{name}: {statistic}");
}

#[test]
fn a_number_below_a_bound_is_fair() {
    let all = Plane::all(true);
    for bound in [1, 2, 3, 5, 6, 9, 11, 20, 54, 64, 100, 1_000] {
        let chances = vec![1.0 / bound as f64; bound as usize];
        assert_fits(
            &format!("always {bound}"),
            &chances,
            all,
            |chance, into| dispatch!(level(), simd => chance.below(simd, into, Numbers::constant(bound), all)),
        );
        let (bounds, wanted) = (column_of(&[bound, 37]), column_of(&[1, 0]));
        let mask = wanted.mask();
        assert_fits(
            &format!("{bound} among others"),
            &chances,
            mask,
            |chance, into| dispatch!(level(), simd => chance.below(simd, into, bounds.numbers(), mask)),
        );
    }
}

#[test]
fn a_mask_is_narrowed_by_its_chance() {
    for kept in [0.001, 0.251, 1.0 / 3.0, 0.5, 0.95, 0.999] {
        let (mut columns, odds) = (Columns::new(2), Odds::new(kept));
        columns.all[1].fill(1);
        assert_fits(&format!("{kept}"), &[1.0 - kept, kept], Plane::all(true), |chance, into| {
            dispatch!(level(), simd => chance.narrow(simd, &mut columns, [0, 1], &odds));
            into.clone_from(&columns.all[0]);
        });
    }
}

/// If the lanes are independent, the number that are kept is binomial, with a variance of `n p (1 - p)`.
#[test]
fn lanes_are_kept_independently() {
    const DRAWS: usize = 20_000;
    for kept in [0.002, 0.998] {
        let (mut chance, mut columns, odds) =
            (Chance::new(0, Pcg64Mcg::seed_from_u64(4)), Columns::new(2), Odds::new(kept));
        columns.all[1].fill(1);
        let square = |_| {
            dispatch!(level(), simd => chance.narrow(simd, &mut columns, [0, 1], &odds));
            (columns.mask(0).count() as f64 - LANES as f64 * kept).powi(2)
        };
        let variance = (0..DRAWS).map(square).sum::<f64>() / DRAWS as f64;
        assert!((variance / (LANES as f64 * kept * (1.0 - kept)) - 1.0).abs() < 0.05, "{kept}: {variance}");
    }
}

#[test]
fn each_outcome_is_laid_out_in_just_its_share_of_the_cells() {
    let mut rng = Pcg64Mcg::seed_from_u64(5);
    for (layers, skew) in [1, 2, 3, 12].into_iter().flat_map(|layers| (0..40).map(move |skew| (layers, skew))) {
        let outcomes = capacity(layers) - skew % 3 * 7;
        let mut shares = vec![0; outcomes];
        for cell in 0..CELLS {
            let uneven = (rng.random::<f64>().powi(skew as i32) * outcomes as f64) as usize;
            shares[if skew == 0 { cell % outcomes } else { uneven }] += 1;
        }
        let Layout { own, layers } = &lay_out(shares.iter().copied().zip(0..).collect(), layers, 1)[0];
        let mut found = vec![0; outcomes];
        for (bin, cell) in (0..BINS).flat_map(|bin| (i8::MIN..=i8::MAX).map(move |cell| (bin, cell))) {
            let top = layers.iter().rfind(|layer| cell < layer.limits[bin] as i8);
            found[top.map_or(own[bin], |layer| layer.aliases[bin]) as usize] += 1;
        }
        assert_eq!(found, shares);
    }
}

#[test]
fn a_table_keeps_the_sign_and_the_high_digits_of_a_rare_outcome() {
    let chances = [[0.0625; 15].as_slice(), &[0.0615, 0.0005, 0.0005]].concat();
    for rare in [[300, 70_000], [-1, 200], [-40_000, 16]] {
        let numbers: Vec<i64> = (0..16).chain(rare).collect();
        let rows: Vec<_> =
            numbers.iter().zip(&chances).map(|(&number, &chance)| (Values::from_slice(&[number]), chance)).collect();
        let (table, mut drawn) = (Table::new(&rows, 1).expect("small numbers"), Column::default());
        assert_fits(&format!("{rare:?}"), &chances, Plane::all(true), |chance, places| {
            dispatch!(level(), simd => chance.draw(simd, &mut drawn, &table, Plane::all(true)));
            for lane in 0..LANES {
                places.set(lane, numbers.iter().position(|&number| number == drawn.numbers().at(lane)).unwrap() as i64);
            }
        });
    }
}

#[test]
fn a_table_gives_each_outcome_its_chance() {
    let (mut rng, few) = (Pcg64Mcg::seed_from_u64(2), column_of(&[1, 0, 0, 0, 0, 0, 0, 0, 0]));
    for outcomes in [1, 2, 15, 17, 18, 33, 40, 64, 200, 700] {
        let weights: Vec<f64> = (0..outcomes).map(|_| rng.random_range(1.0..50.0)).collect();
        let chances: Vec<f64> = weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect();
        let rows: Vec<(Values, f64)> =
            (0..).zip(&chances).map(|(at, &chance)| (Values::from_slice(&[at]), chance)).collect();
        let table = Table::new(&rows, 1).expect("small numbers");
        for mask in [Plane::all(true), few.mask()].into_iter().filter(|mask| mask.count() == LANES || outcomes == 700) {
            assert_fits(
                &format!("{outcomes} outcomes"),
                &chances,
                mask,
                |chance, into| dispatch!(level(), simd => chance.draw(simd, into, &table, mask)),
            );
        }
    }
}

#[test]
fn numbers_written_lane_by_lane_are_read_back_either_way() {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    for (most, is_signed) in [(1, false), (200, false), (1_000, true), (32_770, true), (i64::MAX, true)] {
        let (mut columns, mut expected) = (Columns::new(1), vec![7; LANES]);
        columns.all[0].fill(7);
        for _ in 0..2 {
            let mut by_lane = columns.by_lane(Plane::all(true));
            for lane in (0..1_500).map(|_| rng.random_range(0..LANES as u32) as usize).collect::<Vec<_>>() {
                assert_eq!(by_lane.get(0, lane), expected[lane]);
                expected[lane] = rng.random_range(if is_signed { -most } else { 0 }..=most);
                by_lane.set(0, lane, expected[lane]);
            }
        }
        assert!((0..LANES).all(|lane| columns.numbers(0).at(lane) == expected[lane]), "up to {most}");
    }
}
