//! Whether the model and the record disagree by more than luck.

use statrs::distribution::{Binomial, ChiSquared, ContinuousCDF, DiscreteCDF, Normal};

use super::forecast::Forecast;
use super::posterior::Posterior;
use crate::scenario::Playtest;

/// The chance that luck alone flags any pairing of a record, and that it has the whole record called unexplained.
const RISK: f64 = 0.05;
const RISK_OF_UNEXPLAINED: f64 = 0.005;

/// One playtested pairing, beside the model.
pub struct Comparison {
    pub playtest: Playtest,
    pub fights: u64,
    /// Side `a`'s score, and the mean of the lengths that were noted.
    pub seen: (f64, Option<f64>),
    /// By the game as written, and by the fitted one: the score and the mean length.
    pub expected: [[f64; 2]; 2],
    /// For each of those two, whether luck cannot explain the winners, and the lengths.
    pub disagrees: [[bool; 2]; 2],
    /// Fights that cannot happen under any combination.
    pub impossible: u64,
}

fn fights(playtest: &Playtest, counts: impl Fn(usize, Option<u32>) -> f64) -> f64 {
    playtest.counts.iter().map(|(&(ending, rounds), &fights)| fights as f64 * counts(ending, rounds)).sum()
}

/// For side `a`'s wins, and for the sum of the lengths: the chance of so few or fewer, and of so many or more.
fn tails(playtest: &Playtest, forecast: &Forecast) -> [[f64; 2]; 2] {
    let [all, wins] =
        [fights(playtest, |_, _| 1.0), fights(playtest, |ending, _| f64::from(ending == 0))].map(|count| count as u64);
    let binomial = Binomial::new(forecast.win.clamp(0.0, 1.0), all).expect("a chance");
    let [timed, rounds] = [
        fights(playtest, |_, rounds| f64::from(rounds.is_some())),
        fights(playtest, |_, rounds| rounds.unwrap_or(0).into()),
    ];
    // A sum of a few lengths has a longer tail than the normal, which the wider spread allows for.
    let (gap, spread) = (rounds - timed * forecast.rounds[0], ((timed + 2.0) * forecast.rounds[1]).sqrt().max(1e-9));
    [
        [binomial.cdf(wins), wins.checked_sub(1).map_or(1.0, |fewer| binomial.sf(fewer))],
        [gap + 0.5, 0.5 - gap].map(|gap| if timed > 0.0 { Normal::standard().cdf(gap / spread) } else { 1.0 }),
    ]
}

fn two_sided([low, high]: [f64; 2]) -> f64 {
    (2.0 * low.min(high)).clamp(1e-300, 1.0)
}

pub fn comparisons(playtests: &[Playtest], as_written: &[Forecast], posterior: &Posterior) -> Vec<Comparison> {
    let limit = RISK / (2 * playtests.len()) as f64;
    let compare = |(at, playtest): (usize, &Playtest)| {
        let likely = || {
            posterior
                .points
                .iter()
                .filter(|point| point.chance > 1e-9)
                .map(|point| (point.chance, &point.forecasts[at]))
        };
        let mean =
            |of: &dyn Fn(&Forecast) -> f64| likely().map(|(chance, forecast)| chance * of(forecast)).sum::<f64>();
        let fitted = likely().fold([[0.0; 2]; 2], |sums, (chance, forecast)| {
            let tails = tails(playtest, forecast);
            [0, 1].map(|what| [0, 1].map(|tail| sums[what][tail] + chance * tails[what][tail]))
        });
        let [all, timed] = [fights(playtest, |_, _| 1.0), fights(playtest, |_, rounds| f64::from(rounds.is_some()))];
        Comparison {
            playtest: playtest.clone(),
            fights: all as u64,
            seen: (
                fights(playtest, |ending, _| [1.0, 0.0, 0.5][ending]) / all,
                (timed > 0.0).then(|| fights(playtest, |_, rounds| rounds.unwrap_or(0).into()) / timed),
            ),
            expected: [
                [as_written[at].score, as_written[at].rounds[0]],
                [mean(&|forecast| forecast.score), mean(&|forecast| forecast.rounds[0])],
            ],
            disagrees: [tails(playtest, &as_written[at]), fitted]
                .map(|tails| tails.map(|tails| two_sided(tails) < limit)),
            impossible: posterior.points.iter().map(|point| point.forecasts[at].impossible).min().unwrap_or(0),
        }
    };
    playtests.iter().enumerate().map(compare).collect()
}

/// Whether any combination passes both Fisher's test of all the pairings together, and Bonferroni's of the worst.
pub fn is_explained(playtests: &[Playtest], posterior: &Posterior) -> bool {
    let tests = 2.0 * playtests.len() as f64;
    let together = ChiSquared::new(2.0 * tests).expect("a record has fights");
    posterior.points.iter().any(|point| {
        let chances: Vec<f64> = playtests
            .iter()
            .zip(&point.forecasts)
            .flat_map(|(playtest, forecast)| tails(playtest, forecast))
            .map(two_sided)
            .collect();
        point.forecasts.iter().all(|forecast| forecast.impossible == 0)
            && chances.iter().all(|chance| chance * tests > RISK_OF_UNEXPLAINED)
            && together.sf(chances.iter().map(|chance| -2.0 * chance.ln()).sum()) > RISK_OF_UNEXPLAINED
    })
}
