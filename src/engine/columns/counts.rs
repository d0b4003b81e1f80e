//! Counting how often each number comes up in a column.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::machine::{Numbers, Plane};

/// Up to this many lanes are quicker read one at a time.
const FEW_LANES: usize = 3;

/// Some lanes whose numbers share their higher digits.
struct Part {
    lanes: Plane,
    count: usize,
    /// The number that those digits make, and how many others are left.
    number: i64,
    digits: usize,
}

/// Room for the parts that have yet to be split.
#[derive(Default)]
pub struct Counter(Vec<Part>);

impl Counter {
    /// Splits the lanes by each digit in turn, from the highest. `found` is given a number and how many lanes have it.
    #[simd]
    #[inline(never)]
    pub fn count<S: Simd>(&mut self, simd: S, numbers: Numbers<'_>, lanes: &Plane, found: &mut dyn FnMut(i64, u64)) {
        self.0.push(Part { lanes: *lanes, count: lanes.count(), number: 0, digits: numbers.width.digits });
        while let Some(part) = self.0.last_mut() {
            if part.count <= FEW_LANES {
                part.lanes.lanes().take(part.count).for_each(|lane| found(numbers.at(lane), 1));
            } else if part.digits == 0 {
                found(part.number, part.count as u64);
            } else {
                part.digits -= 1;
                let ones = (part.lanes.load(simd) & numbers.digit(part.digits).load(simd)).to_plane();
                let count = ones.count();
                if count > 0 {
                    part.lanes.store(part.lanes.load(simd) ^ ones.load(simd));
                    part.count -= count;
                    let is_sign = numbers.width.is_signed && part.digits + 1 == numbers.width.digits;
                    let (number, digits) = (part.number | if is_sign { -1 } else { 1 } << part.digits, part.digits);
                    self.0.push(Part { lanes: ones, count, number, digits });
                }
                continue;
            }
            self.0.truncate(self.0.len() - 1);
        }
    }
}
