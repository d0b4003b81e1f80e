//! A map of the option that strong play takes, over the two pieces of state that matter most.

use super::study::{Choice, Study};
use crate::ordering::Order;
use crate::program::Options;

const MOST_BINS: i64 = 25;

pub struct Map {
    /// Across, and then up if a second feature varies.
    pub axes: Vec<MapAxis>,
    /// From the lowest row: the option most often taken, where strong play ever gets.
    pub cells: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub struct MapAxis {
    pub feature: usize,
    pub least: i64,
    pub most: i64,
    pub bins: usize,
}

impl MapAxis {
    fn bin(&self, values: &[i64]) -> usize {
        let [above, span] = [values[self.feature], self.most].map(|value| u128::from(value.abs_diff(self.least)));
        (above * self.bins as u128 / (span + 1)) as usize
    }
}

impl Study<'_> {
    /// Over the two features whose cells best sort the options that are taken.
    pub fn map(&self) -> Option<Map> {
        let axis = |feature: usize| {
            let (least, most) = self.met().fold((i64::MAX, i64::MIN), |(least, most), (_, values)| {
                (least.min(values[feature]), most.max(values[feature]))
            });
            MapAxis { feature, least, most, bins: most.saturating_sub(least).saturating_add(1).min(MOST_BINS) as usize }
        };
        let axes: Vec<MapAxis> = (0..self.features.len()).map(axis).collect();
        let pairs = (0..axes.len()).flat_map(|up| (0..up).map(move |across| [across, up]));
        let candidates =
            pairs.map(|pair| pair.map(|at| axes[at]).to_vec()).chain((axes.len() == 1).then(|| axes.clone()));
        let maps = candidates.map(|mut axes| {
            axes.order_by_key(|axis| std::cmp::Reverse(axis.bins));
            self.map_over(axes)
        });
        maps.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, map)| map)
    }

    /// With the regret of taking each cell's option throughout it.
    fn map_over(&self, axes: Vec<MapAxis>) -> (f64, Map) {
        let cell = |values: &[i64]| axes.iter().rev().fold(0, |cell, axis| cell * axis.bins + axis.bin(values));
        let mut taken = vec![0.0; axes.iter().map(|axis| axis.bins).product::<usize>() * self.options];
        for (choice, values) in self.met() {
            for (place, option) in choice.allowed.each().enumerate() {
                taken[cell(values) * self.options + option] += self.uses[choice.first_move + place];
            }
        }
        let most_taken = |uses: &[f64], among: Options| {
            among.each().filter(|&option| uses[option] > 0.0).max_by(|&one, &other| uses[one].total_cmp(&uses[other]))
        };
        let regret = |(choice, values): (&Choice, &[i64])| {
            most_taken(&taken[cell(values) * self.options..], choice.allowed)
                .map_or(0.0, |option| self.regret(choice, option))
        };
        let cells = taken.chunks(self.options).map(|uses| most_taken(uses, Options((1 << self.options) - 1))).collect();
        (self.met().map(regret).sum(), Map { axes, cells })
    }
}
