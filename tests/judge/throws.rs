//! Every way that the dice of a piece of play can fall, one after another, as an odometer turns.

/// An endless roll is followed until its chance is this small.
const FAINT: f64 = 1e-14;

#[derive(Default)]
pub struct Throws {
    /// Each die of this way so far: its face from 0, and how many it has.
    dice: Vec<(i64, i64)>,
    thrown: usize,
    pub chance: f64,
}

impl Throws {
    /// Calls `play` once for each way, until it returns false.
    pub fn each(mut play: impl FnMut(&mut Self) -> bool) {
        let mut throws = Self::default();
        loop {
            (throws.thrown, throws.chance) = (0, 1.0);
            if !play(&mut throws) {
                return;
            }
            while throws.dice.pop_if(|(face, faces)| *face + 1 == *faces).is_some() {}
            let Some((face, _)) = throws.dice.last_mut() else { return };
            *face += 1;
        }
    }

    pub fn die(&mut self, faces: i64) -> i64 {
        if self.thrown == self.dice.len() {
            self.dice.push((0, faces));
        }
        self.thrown += 1;
        self.chance /= faces as f64;
        self.dice[self.thrown - 1].0 + 1
    }

    pub fn dice(&mut self, count: i64, faces: i64) -> Vec<i64> {
        (0..count).map(|_| self.die(faces)).collect()
    }

    pub fn is_faint(&self) -> bool {
        self.chance < FAINT
    }
}
