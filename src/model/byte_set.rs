//! Short strings of bytes, numbered as they are first met. They lie end to end, in half the memory of an `IndexSet`.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub struct ByteSet {
    bytes: Vec<u8>,
    /// Where each string starts, and where the last one ends.
    starts: Vec<usize>,
    /// Each string's hash and number. With the hash at hand, growing the table reads nothing else.
    numbers: HashTable<[u32; 2]>,
}

fn hash(bytes: &[u8]) -> u32 {
    FxBuildHasher.hash_one(bytes) as u32
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl ByteSet {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), starts: vec![0], numbers: HashTable::new() }
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes[self.starts[number]..self.starts[number + 1]]
    }

    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<usize> {
        let hash = hash(bytes);
        let is_same = |&[own, number]: &[u32; 2]| own == hash && self.get(number as usize) == bytes;
        self.numbers.find(widened(hash), is_same).map(|&[_, number]| number as usize)
    }

    /// Its number, and whether it is new.
    #[inline]
    pub fn add(&mut self, bytes: &[u8]) -> (usize, bool) {
        if let Some(known) = self.find(bytes) {
            return (known, false);
        }
        let (hash, number) = (hash(bytes), self.count());
        self.numbers.insert_unique(widened(hash), [hash, number as u32], |&[hash, _]| widened(hash));
        self.bytes.extend_from_slice(bytes);
        self.starts.push(self.bytes.len());
        (number, true)
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;
    use rand::RngExt;
    use rand_pcg::Pcg64Mcg;

    use super::ByteSet;

    /// Among so many, some share a hash.
    #[test]
    fn it_numbers_strings_as_an_index_set_does() {
        let (mut ours, mut standard, mut rng) = (ByteSet::new(), IndexSet::new(), Pcg64Mcg::new(1));
        for _ in 0..500_000 {
            let bytes: Vec<u8> = (0..rng.random_range(0..12)).map(|_| rng.random()).collect();
            assert_eq!(ours.add(&bytes), standard.insert_full(bytes));
        }
        assert!(standard.iter().enumerate().all(|(number, bytes)| ours.get(number) == bytes));
    }
}
