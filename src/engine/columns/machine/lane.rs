//! The whole numbers that a column can hold. The narrower they are, the more fit in a register.

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub trait Lane:
    Copy
    + Ord
    + From<bool>
    + Into<i64>
    + TryFrom<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const LEAST: Self;

    /// The number must fit, or not matter.
    fn wrapped(number: i16) -> Self;
    /// Its lowest 16 bits.
    fn low(self) -> u16;
    /// These three wrap round. The last also says whether it did.
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> (Self, bool);
    fn ones(self) -> Self;
    /// Two to this power, which is below the width.
    fn bit(self) -> Self;
    /// Divides by this number, which is above 0, and rounds down.
    fn as_divisor(self) -> impl Fn(Self) -> Self + Copy;
}

macro_rules! lane {
    ($lane:ty, $double:ty, $unsigned_double:ty) => {
        impl Lane for $lane {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const LEAST: Self = Self::MIN;

            #[inline(always)]
            fn wrapped(number: i16) -> Self {
                number as Self
            }

            #[inline(always)]
            fn low(self) -> u16 {
                self as u16
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> (Self, bool) {
                let product = <$double>::from(self).wrapping_mul(other.into());
                (product as Self, <$double>::from(product as Self) != product)
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones() as Self
            }

            #[inline(always)]
            fn bit(self) -> Self {
                1 << (self & (Self::BITS.min(16) - 1) as Self)
            }

            /// Registers cannot divide, so it multiplies by the reciprocal, rounded up. Granlund and Montgomery
            /// (1994, theorem 4.2) show that exact for numbers from 0 up. For a negative `n`, `⌊n / d⌋` is `!(!n / d)`.
            #[inline(always)]
            fn as_divisor(self) -> impl Fn(Self) -> Self + Copy {
                let divisor = self as $unsigned_double;
                let shift = Self::BITS - 1 + divisor.next_power_of_two().ilog2();
                let reciprocal = <$unsigned_double>::pow(2, shift).div_ceil(divisor);
                move |number: Self| {
                    let sign = number >> (Self::BITS - 1);
                    (((number ^ sign) as $unsigned_double).wrapping_mul(reciprocal).wrapping_shr(shift)) as Self ^ sign
                }
            }
        }
    };
}

lane!(i8, i16, u16);
lane!(i16, i32, u32);
lane!(i32, i64, u64);
lane!(i64, i128, u128);

#[cfg(test)]
mod tests {
    use super::Lane;

    #[test]
    fn multiplying_by_the_reciprocal_divides_exactly() {
        for divisor in 1..=i8::MAX {
            assert!(
                (i8::MIN..=i8::MAX).all(|number| divisor.as_divisor()(number) == number.div_euclid(divisor)),
                "{divisor}"
            );
        }
        for divisor in (1..300).chain([4_097, 16_384, 16_385, i16::MAX]) {
            let divide = divisor.as_divisor();
            assert!((i16::MIN..=i16::MAX).all(|number| divide(number) == number.div_euclid(divisor)), "{divisor}");
        }
        for divisor in [1, 2, 3, 7, 1_000, (1 << 62) + 1, i64::MAX] {
            for number in [i64::MIN, -divisor, -1, 0, divisor - 1, divisor, i64::MAX / divisor * divisor - 1, i64::MAX]
            {
                assert_eq!(divisor.as_divisor()(number), number.div_euclid(divisor));
            }
        }
    }
}
