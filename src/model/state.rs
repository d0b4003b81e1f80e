//! The state of one node, packed small: a chain may hold a million.

use smallvec::SmallVec;

/// Each number takes seven bits a byte, its sign lowest, so that most take one byte.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct State(SmallVec<[u8; 24]>);

const MORE: u8 = 0x80;

impl State {
    pub fn new(values: impl Iterator<Item = i64>) -> Self {
        let mut bytes = SmallVec::new();
        for value in values {
            let mut left = (value << 1 ^ value >> 63) as u64;
            while left >= u64::from(MORE) {
                bytes.push(left as u8 | MORE);
                left >>= 7;
            }
            bytes.push(left as u8);
        }
        Self(bytes)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.0.split_inclusive(|&byte| byte < MORE).map(|bytes| {
            let number = bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & !MORE));
            (number >> 1) as i64 ^ -((number & 1) as i64)
        })
    }

    pub fn words(&self) -> usize {
        self.0.len() / 8
    }
}
