//! A network with two hidden layers, which scores each of some options in one situation.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

pub const WIDTH: usize = 32;
pub type Row = [f32; WIDTH];
/// The number of a row of weights, and a value. An input that is left out is 0.
pub type Input = (u32, f32);

/// These units of a hidden layer are set, and not worked out: one is always 1, and one says whether habit takes the option.
const BIAS: usize = 0;
const HABIT: usize = 1;

/// The first [`WIDTH`] rows join the two layers. Each other row is an input's or an output's.
#[derive(Clone)]
pub struct Network {
    rows: Vec<Row>,
}

#[inline]
fn add(sum: &mut Row, row: &Row, times: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += times * weight);
}

/// In eight running sums, which a compiler can keep in vectors without changing the result.
#[inline]
fn dot(one: &Row, other: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
}

#[inline]
fn activated(sums: Row, is_habit: bool) -> Row {
    let mut units = sums.map(|sum| if sum > 0.0 { sum } else { 0.0 });
    (units[BIAS], units[HABIT]) = (1.0, is_habit.into());
    units
}

/// Keeps the slope of each unit that was worked out and is active.
#[inline]
fn through(units: &Row, slopes: Row) -> Row {
    let mut slopes: Row = std::array::from_fn(|unit| if units[unit] > 0.0 { slopes[unit] } else { 0.0 });
    (slopes[BIAS], slopes[HABIT]) = (0.0, 0.0);
    slopes
}

impl Network {
    /// Its outputs start with a liking for habit, and nothing else.
    pub fn new(rows: usize, first_output: usize, liking: f32, rng: &mut Pcg64Mcg) -> Self {
        let mut output = [0.0; WIDTH];
        output[HABIT] = liking;
        let row = |at: usize| {
            if at < first_output { std::array::from_fn(|_| 0.6 * (rng.random::<f32>() - 0.5)) } else { output }
        };
        Self { rows: (0..rows).map(row).collect() }
    }

    #[inline]
    fn summed(&self, mut sums: Row, inputs: &[Input]) -> Row {
        inputs.iter().for_each(|&(row, value)| add(&mut sums, &self.rows[row as usize], value));
        sums
    }

    /// The first layer's units, and what they add to the second's.
    #[inline]
    pub fn situation(&self, inputs: &[Input]) -> [Row; 2] {
        let (first, mut onward) = (activated(self.summed([0.0; WIDTH], inputs), false), [0.0; WIDTH]);
        first.iter().zip(&self.rows).for_each(|(&unit, row)| add(&mut onward, row, unit));
        [first, onward]
    }

    /// The second layer's units for one option, and its score.
    #[inline]
    pub fn option(&self, onward: Row, inputs: &[Input], output: u32, is_habit: bool) -> (Row, f32) {
        let second = activated(self.summed(onward, inputs), is_habit);
        (second, dot(&second, &self.rows[output as usize]))
    }
}

/// A network in training, by Adam (Kingma and Ba, 2015).
pub struct Learner {
    pub network: Network,
    slopes: Vec<Row>,
    /// Running means of the slopes, and of their squares.
    means: Vec<[Row; 2]>,
    /// The part of each of those means that is still its starting 0.
    unfilled: [f32; 2],
}

const KEPT: [f32; 2] = [0.9, 0.995];

impl Learner {
    pub fn new(network: Network) -> Self {
        let rows = network.rows.len();
        Self { network, slopes: vec![[0.0; WIDTH]; rows], means: vec![[[0.0; WIDTH]; 2]; rows], unfilled: [1.0; 2] }
    }

    #[inline]
    fn note(&mut self, inputs: &[Input], slopes: &Row) {
        inputs.iter().for_each(|&(row, value)| add(&mut self.slopes[row as usize], slopes, value));
    }

    /// Notes that an option's score should rise by this much, and adds its part to the slopes of `onward`.
    #[inline]
    pub fn raise_option(&mut self, by: f32, second: &Row, inputs: &[Input], output: u32, onward: &mut Row) {
        add(&mut self.slopes[output as usize], second, by);
        let slopes = through(second, self.network.rows[output as usize].map(|weight| by * weight));
        self.note(inputs, &slopes);
        add(onward, &slopes, 1.0);
    }

    /// Once all its options are noted.
    #[inline]
    pub fn raise_situation(&mut self, onward: &Row, first: &Row, inputs: &[Input]) {
        let mut slopes = [0.0; WIDTH];
        for unit in 0..WIDTH {
            add(&mut self.slopes[unit], onward, first[unit]);
            slopes[unit] = dot(onward, &self.network.rows[unit]);
        }
        self.note(inputs, &through(first, slopes));
    }

    /// Follows what has been noted.
    pub fn step(&mut self, rate: f32) {
        self.unfilled = [0, 1].map(|at| if self.unfilled[at] < 1e-6 { 0.0 } else { self.unfilled[at] * KEPT[at] });
        let rate = rate * (1.0 - self.unfilled[1]).sqrt() / (1.0 - self.unfilled[0]);
        for ((row, slopes), [means, squares]) in self.network.rows.iter_mut().zip(&mut self.slopes).zip(&mut self.means)
        {
            for unit in 0..WIDTH {
                // The small term keeps the means of an idle row from becoming denormal, which is very slow.
                let slope = std::mem::take(&mut slopes[unit]) + 1e-12;
                means[unit] += (1.0 - KEPT[0]) * (slope - means[unit]);
                squares[unit] += (1.0 - KEPT[1]) * (slope * slope - squares[unit]);
                row[unit] += rate * means[unit] / (squares[unit].sqrt() + 1e-3);
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.slopes.len()
    }
}
