//! How often side `a` is allowed each option, and takes it.

use crate::program::Options;

pub struct OptionUse {
    /// The share of the times that it was allowed. `None` if it never was.
    pub taken: Option<f64>,
    /// The same, counting only the times that another was allowed too.
    pub taken_freely: Option<f64>,
    pub score_without: f64,
}

/// Side `a`'s score, playing strongly against each other way, and with both sides on their habits.
pub struct Skill {
    pub against_habit: f64,
    pub against_random: f64,
    pub both_by_habit: f64,
}

#[derive(Clone, Copy, Default)]
struct Times {
    allowed: f64,
    taken: f64,
}

impl Times {
    fn share(self) -> Option<f64> {
        (self.allowed > 0.0).then(|| self.taken / self.allowed)
    }
}

/// How often each option is allowed and taken: in all, and when it is not the only one.
pub struct Uses {
    options: Vec<(usize, usize)>,
    times: Vec<[Times; 2]>,
}

impl Uses {
    /// `options` are each a holder and one of its options, in order.
    pub fn new(options: &[(usize, usize)]) -> Self {
        Self { options: options.to_vec(), times: vec![Default::default(); options.len()] }
    }

    pub fn count(&mut self, rule: usize, allowed: Options, taken: usize, weight: f64) {
        for option in allowed.each() {
            let at = self.options.partition_point(|&known| known < (rule, option));
            for times in &mut self.times[at][..allowed.count().min(2)] {
                times.allowed += weight;
                times.taken += if option == taken { weight } else { 0.0 };
            }
        }
    }

    /// For each option, the share of the times that it was allowed in which it was taken.
    pub fn taken(&self) -> impl Iterator<Item = f64> {
        self.times.iter().map(|[all, _]| all.share().unwrap_or(0.0))
    }

    pub fn with_scores(self, without: Vec<f64>) -> Vec<OptionUse> {
        let each = self.times.into_iter().zip(without);
        each.map(|([all, free], score_without)| OptionUse {
            taken: all.share(),
            taken_freely: free.share(),
            score_without,
        })
        .collect()
    }
}
