//! Every way that the dice and the choices of a piece of play can go, one after another, as an odometer turns.

/// An endless roll is followed until its chance is this small.
const FAINT: f64 = 1e-14;

#[derive(Clone, Copy)]
pub struct Fork {
    /// From 0.
    pub way: i64,
    last: i64,
    /// The side that picks, if it is no die.
    pub chooser: Option<usize>,
}

#[derive(Default)]
pub struct Throws {
    pub forks: Vec<Fork>,
    passed: usize,
    pub chance: f64,
}

impl Throws {
    /// Calls `play` once for each way, until it returns false.
    pub fn each(mut play: impl FnMut(&mut Self) -> bool) {
        let mut throws = Self::default();
        loop {
            (throws.passed, throws.chance) = (0, 1.0);
            if !play(&mut throws) {
                return;
            }
            while throws.forks.pop_if(|fork| fork.way == fork.last).is_some() {}
            let Some(fork) = throws.forks.last_mut() else { return };
            fork.way += 1;
        }
    }

    /// Goes each of these ways in turn.
    pub fn fork(&mut self, [way, last]: [i64; 2], chooser: Option<usize>) -> i64 {
        if self.passed == self.forks.len() {
            self.forks.push(Fork { way, last, chooser });
        }
        self.passed += 1;
        self.forks[self.passed - 1].way
    }

    pub fn so_far(&self) -> Vec<i64> {
        self.forks[..self.passed].iter().map(|fork| fork.way).collect()
    }

    pub fn die(&mut self, faces: i64) -> i64 {
        self.chance /= faces as f64;
        self.fork([0, faces - 1], None) + 1
    }

    pub fn dice(&mut self, count: i64, faces: i64) -> Vec<i64> {
        (0..count).map(|_| self.die(faces)).collect()
    }

    pub fn is_faint(&self) -> bool {
        self.chance < FAINT
    }
}
