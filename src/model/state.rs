//! The states that a fight has been found to reach, each packed small: there may be millions.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::byte_set::ByteSet;
use crate::diagnostic::{grouped, listed};
use crate::ordering::Order;
use crate::program::liveness::{Live, Liveness};
use crate::program::{Next, Program, ROUND, Slot};

/// Each number takes seven bits a byte, its sign lowest, so that most take one byte.
type Packed = SmallVec<[u8; 24]>;

const MORE: u8 = 0x80;

/// State 0 is the start, before anything has a value.
pub struct States {
    /// For each, the place of its shape and then the values of that shape's slots.
    packed: ByteSet,
    /// The slots that make a state: one set for each block, and then one for each way to be out.
    shapes: Vec<Live>,
}

impl States {
    pub fn new(liveness: &Liveness, is_kept: impl Fn(Slot) -> bool) -> Self {
        let shapes = liveness.before.iter().chain([&liveness.at_end; 4]).map(|live| live.only(&is_kept));
        let mut packed = ByteSet::new();
        packed.add(&[]);
        Self { packed, shapes: shapes.collect() }
    }

    #[inline]
    fn pack(&self, at: Next, slots: &[i64]) -> Packed {
        let shape = match at {
            Next::To(block) => block.0,
            Next::Over([a, b]) => self.shapes.len() - 4 + usize::from(a) + 2 * usize::from(b),
        };
        let mut bytes = Packed::new();
        let mut push = |value: i64| {
            let mut left = (value << 1 ^ value >> 63) as u64;
            while left >= u64::from(MORE) {
                bytes.push(left as u8 | MORE);
                left >>= 7;
            }
            bytes.push(left as u8);
        };
        push(shape as i64);
        self.shapes[shape].iter().for_each(|&slot| push(slots[slot]));
        bytes
    }

    fn unpack(&self, state: usize) -> impl Iterator<Item = i64> {
        self.packed.get(state).split_inclusive(|&byte| byte < MORE).map(|bytes| {
            let number = bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & !MORE));
            (number >> 1) as i64 ^ -((number & 1) as i64)
        })
    }

    /// The number of the state that these slots hold, and whether it is new.
    #[inline]
    pub fn add(&mut self, at: Next, slots: &[i64]) -> (usize, bool) {
        self.packed.add(&self.pack(at, slots))
    }

    pub fn find(&self, at: Next, slots: &[i64]) -> Option<usize> {
        self.packed.find(&self.pack(at, slots))
    }

    /// Of a state that is not over: the block that it rests at.
    pub fn block(&self, state: usize) -> usize {
        self.unpack(state).next().unwrap_or(0) as usize
    }

    /// Beyond the few that every state takes.
    pub fn words(&self, state: usize) -> usize {
        self.packed.get(state).len() / 8
    }

    pub fn values(&self, state: usize) -> impl Iterator<Item = (Slot, i64)> {
        let mut values = self.unpack(state);
        let slots: &[Slot] = values.next().map_or(&[], |shape| &self.shapes[shape as usize]);
        slots.iter().copied().zip(values)
    }

    pub fn load(&self, state: usize, slots: &mut [i64]) {
        self.values(state).for_each(|(slot, value)| slots[slot] = value);
    }

    /// Names the state that takes the most values. `apart` are slots that are kept elsewhere, with theirs.
    pub fn largest(&self, program: &Program, apart: impl Iterator<Item = (Slot, u64)>) -> String {
        let seen: FxHashSet<(Slot, i64)> = (0..self.packed.count()).flat_map(|state| self.values(state)).collect();
        let mut sizes = vec![0; program.slots];
        seen.iter().for_each(|(slot, _)| sizes[*slot] += 1);
        apart.for_each(|(slot, size)| sizes[slot] = size);
        let name = |slot: Slot| if slot == ROUND { Some("round".to_owned()) } else { program.state_name(slot) };
        let mut named: Vec<(u64, String)> =
            sizes.iter().enumerate().filter_map(|(slot, &size)| Some((size, name(slot)?))).collect();
        named.order_by_key(|(size, _)| std::cmp::Reverse(*size));
        let mut told = FxHashSet::default();
        named.retain(|(_, name)| told.insert(name.clone()));
        let largest = named.first().map_or(0, |(size, _)| *size);
        let words: Vec<String> = (named.iter().filter(|(size, _)| *size >= largest.min(2)))
            .map(|(size, name)| {
                if largest > 1 { format!("`{name}` ({} values or more)", grouped(*size)) } else { format!("`{name}`") }
            })
            .collect();
        format!("the state {}", listed(&words, 4))
    }
}
