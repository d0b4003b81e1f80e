//! Drawing one of some outcomes for one lane, nearly always with a single look-up.

use rand::Rng;

use crate::engine::cells::Cumulative;
use crate::ordering::Order;

const CELLS: usize = 512;
const ESCAPE: u16 = u16::MAX;

pub struct WeightedChoice<T> {
    outcomes: Vec<T>,
    /// Places among the outcomes, of which only the likeliest fill a cell.
    cells: Box<[u16; CELLS]>,
    remainders: Cumulative<usize>,
}

impl<T: Copy> WeightedChoice<T> {
    /// From the weight of each outcome.
    pub fn new(mut weights: Vec<(f64, T)>) -> Self {
        weights.highest_first(|&(weight, _)| weight);
        let total = weights.iter().map(|(weight, _)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut cells, chances) = ([0; CELLS], weights.iter().map(|(weight, _)| weight / total).zip(0..));
        let remainders = Cumulative::after_filling(&mut cells, chances, ESCAPE.into());
        let outcomes = weights.into_iter().map(|(_, outcome)| outcome).collect();
        Self { outcomes, cells: Box::new(cells.map(|place| place as u16)), remainders }
    }

    /// It also gives some random bits that it did not use.
    #[inline(always)]
    pub fn draw(&self, rng: &mut impl Rng) -> (T, usize) {
        let word = rng.next_u32() as usize;
        let place = match self.cells[word % CELLS] {
            ESCAPE => self.remainders.draw(rng),
            place => place.into(),
        };
        (self.outcomes[place], word / CELLS)
    }
}
