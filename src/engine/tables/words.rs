//! Lists of duels, each as its word.

/// Enough duels to spread the cost of the last few, and few enough to stay in cache.
pub const BATCH: usize = 1_024;
/// The words of the widest register.
pub const GROUP: usize = 16;

/// Words of duels, with room to write a whole group past the last.
pub struct Words {
    pub words: Vec<u32>,
    pub count: usize,
}

impl Words {
    pub fn new() -> Self {
        Self { words: vec![0; BATCH + GROUP], count: 0 }
    }

    pub fn restart(&mut self, word: u32, count: usize) {
        self.words[..count].fill(word);
        self.count = count;
    }

    /// With the words that round the last group up.
    pub fn groups(&mut self) -> &mut [[u32; GROUP]] {
        self.words[..self.count.next_multiple_of(GROUP)].as_chunks_mut().0
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.count]
    }

    pub fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.words[..self.count]
    }
}
