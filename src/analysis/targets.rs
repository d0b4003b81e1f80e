//! What each target asks, and whether a run meets it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{Error, Result, plural, suggest};
use crate::results::{Confidence, Estimate, Metric, Run};
use crate::rules::Game;
use crate::scenario::{Pairing, Scenario, Target};

/// Rounding in an exact answer must not carry it over the edge of a band.
const SLACK: f64 = 1e-9;

/// A target, resolved against a game.
#[derive(Clone)]
pub struct ResolvedTarget {
    pub name: Arc<str>,
    pub between: [f64; 2],
    pub metric: Metric,
    pub metric_name: Arc<str>,
    /// Whether it judges each size's mean over its pairings, and not each pairing.
    pub overall: bool,
    /// Whether it judges a score, which must come mostly from fights that somebody wins.
    pub needs_winners: bool,
    pub pairings: Vec<Pairing>,
}

/// One value that a target judges: a pairing's, or with no `b` a size's.
#[derive(Clone, Copy)]
pub struct Case {
    pub setting: usize,
    pub a: usize,
    pub b: Option<usize>,
    pub estimate: Estimate,
    /// The share of fights that nobody wins, which misses the target if it is over a half. It is 0 where that does not count.
    pub no_winner: Estimate,
}

impl Case {
    pub fn is_stalemate(&self) -> bool {
        self.no_winner.value > 0.5 + SLACK
    }

    pub fn is_exact(&self) -> bool {
        self.estimate.is_exact() && self.no_winner.is_exact()
    }

    pub fn pairing(&self) -> Option<Pairing> {
        self.b.map(|b| Pairing { setting: self.setting, a: self.a, b })
    }

    pub fn name(&self, scenario: &Scenario) -> String {
        let of_row = || scenario.in_setting(scenario.rosters()[0][self.a].label(), self.setting);
        self.pairing().map_or_else(of_row, |pairing| scenario.pairing_name(pairing))
    }
}

impl ResolvedTarget {
    pub fn all(game: &Game) -> Result<Vec<Self>> {
        Self::among(game, &game.pairings)
    }

    fn among(game: &Game, pairings: &[Pairing]) -> Result<Vec<Self>> {
        let resolved_targets = game.scenario.targets.iter().enumerate().map(|(at, target)| {
            let mut resolved = Self::unplaced(game, target)?;
            for &pairing in pairings {
                if game.picks(at, pairing)? {
                    resolved.pairings.push(pairing);
                }
            }
            Ok(resolved)
        });
        resolved_targets.collect()
    }

    /// With no pairings yet.
    fn unplaced(game: &Game, target: &Target) -> Result<Self> {
        let (metric_name, span) = target
            .metric
            .as_ref()
            .map_or(("score".into(), &target.name.span), |metric| (metric.value.clone(), &metric.span));
        let metrics = Metric::named(game);
        let Some(&(_, metric)) = metrics.iter().find(|(name, _)| **name == *metric_name) else {
            return Err(span
                .error(format!("this scenario has no metric `{metric_name}`"))
                .hint(suggest(&metric_name, metrics.iter().map(|(name, _)| name))));
        };
        if metric.is_share() && target.between[0].max(target.between[1] / 2.0) > 1.0 && target.between[1].is_finite() {
            return Err(target
                .name
                .span
                .error(format!("`{metric_name}` lies between 0 and 1, and this target's band does not"))
                .hint("write shares, not percents: `between = [0.40, 0.60]`"));
        }
        let overall = metric == Metric::Score && &*metric_name == "overall";
        Ok(Self {
            name: target.name.value.clone(),
            between: target.between,
            metric,
            metric_name,
            overall,
            needs_winners: matches!(metric, Metric::Score | Metric::ScoreBound(_)) && !target.allow_draws,
            pairings: Vec::new(),
        })
    }

    /// A complaint for each target that picks no pairing, and so could never be missed.
    pub fn idle(resolved_targets: &[Self], scenario: &Scenario) -> Vec<Error> {
        let idle = resolved_targets.iter().zip(&scenario.targets).filter(|(resolved, _)| resolved.pairings.is_empty());
        let complaint = |target: &Target| {
            target
                .pairs
                .as_ref()
                .unwrap_or(&target.name)
                .span
                .error(format!("the target `{}` picks no pairing", target.name.value))
        };
        idle.map(|(_, target)| complaint(target).hint("compare `pairs` with the roster's columns")).collect()
    }

    pub fn cases(&self, value: impl Fn(Pairing, Metric) -> Estimate) -> Vec<Case> {
        let groups =
            self.pairings.chunk_by(|one, other| self.overall && (one.setting, one.a) == (other.setting, other.a));
        let cases = groups.filter_map(|group| {
            let mean = |metric: Metric| match group {
                [only] => Some(value(*only, metric)),
                _ => Estimate::mean(group.iter().map(|&pairing| value(pairing, metric))),
            };
            let estimate = mean(self.metric)?;
            let no_winner = if self.needs_winners {
                mean(Metric::NoWinner)?
            } else {
                Estimate::share(estimate.has_no_value().into(), 0.0, 0)
            };
            Some(Case {
                setting: group[0].setting,
                a: group[0].a,
                b: (!self.overall).then_some(group[0].b),
                estimate,
                no_winner,
            })
        });
        cases.collect()
    }

    pub fn picks(&self, pairing: Pairing) -> bool {
        self.pairings.binary_search(&pairing).is_ok()
    }

    /// Those whose values go into the case.
    pub fn pairings_of(&self, case: &Case) -> &[Pairing] {
        let [first, last] =
            [0, usize::MAX].map(|end| Pairing { setting: case.setting, a: case.a, b: case.b.unwrap_or(end) });
        &self.pairings[self.pairings.partition_point(|pairing| *pairing < first)
            ..self.pairings.partition_point(|pairing| *pairing <= last)]
    }

    /// How far a case lies outside the band, and inside it 0.
    pub fn miss(&self, case: &Case) -> f64 {
        Some(self.outward(case)).filter(|&outside| outside > SLACK).unwrap_or(0.0)
    }

    /// Below 0 inside the band. A stalemate misses by its whole share, so that it never ranks above a lopsided fight.
    pub fn outward(&self, case: &Case) -> f64 {
        let outside = self.outside(case.estimate.value);
        if case.is_stalemate() { outside.max(case.no_winner.value * self.scale()) } else { outside }
    }

    /// Below 0 inside the band.
    fn outside(&self, value: f64) -> f64 {
        (self.between[0] - value).max(value - self.between[1])
    }

    pub fn status(&self, case: &Case, confidence: Confidence) -> TargetStatus {
        let ([low, high], no_winner) = (case.estimate.bounds(confidence), case.no_winner.bounds(confidence));
        let slack = if case.estimate.is_exact() { SLACK } else { 0.0 };
        let [least, most] = [self.between[0] - slack, self.between[1] + slack];
        // A sampled mean that never varied may owe its whole value to something too rare to have come up.
        let is_blind = self.metric.is_mean_of_a_measure() && !case.estimate.is_exact() && !case.estimate.varies();
        if no_winner[0] > 0.5 + SLACK || ((high < least || low > most) && !is_blind) {
            TargetStatus::Missed
        } else if no_winner[1] > 0.5 + SLACK || low < least || high > most {
            TargetStatus::TooClose
        } else {
            TargetStatus::Met
        }
    }

    /// What a miss is divided by to compare it with a miss of a share.
    pub fn scale(&self) -> f64 {
        self.between
            .iter()
            .filter(|end| end.is_finite() && !self.metric.is_share())
            .fold(1.0, |scale, end| end.abs().max(scale))
    }

    /// "40% to 60%".
    pub fn band(&self) -> String {
        let end =
            |end: f64| if self.metric.is_share() { format!("{}%", (end * 1e6).round() / 1e4) } else { end.to_string() };
        format!("{} to {}", end(self.between[0]), end(self.between[1]))
    }

    pub fn count_of<'c>(&self, cases: impl Iterator<Item = &'c Case> + Clone) -> String {
        let distinct = |of: fn(&Case) -> usize| cases.clone().map(of).collect::<BTreeSet<_>>().len();
        let (count, sizes) = (cases.clone().count(), distinct(|case| case.a));
        if self.overall && sizes < count {
            return format!(
                "{} ({} in {})",
                plural(count, "case"),
                plural(sizes, "size"),
                plural(distinct(|case| case.setting), "setting")
            );
        }
        plural(count, if self.overall { "size" } else { "pairing" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetStatus {
    Met,
    /// Noise could put it on either side of the band's edge.
    TooClose,
    Missed,
}

impl TargetStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::TooClose => "too close to call",
            Self::Missed => "missed",
        }
    }
}

#[derive(Clone)]
pub struct JudgedTarget {
    pub resolved: ResolvedTarget,
    pub cases: Vec<(Case, TargetStatus)>,
}

impl JudgedTarget {
    /// From the run alone, with no further fights.
    pub fn all(run: &Run) -> Result<Vec<Self>> {
        let resolved_targets = ResolvedTarget::among(&run.game, &run.outcomes.keys().copied().collect::<Vec<_>>())?;
        let confidence = Confidence::verdict(resolved_targets.iter().map(|resolved| resolved.pairings.len()).sum());
        Ok(Self::each(&resolved_targets, confidence, |pairing, metric| metric.of(&run.outcomes[&pairing])))
    }

    pub(super) fn each(
        resolved_targets: &[ResolvedTarget],
        confidence: Confidence,
        value: impl Fn(Pairing, Metric) -> Estimate,
    ) -> Vec<Self> {
        let judged = resolved_targets.iter().filter(|resolved| !resolved.pairings.is_empty()).map(|resolved| {
            let cases = resolved.cases(&value).into_iter().map(|case| (case, resolved.status(&case, confidence)));
            Self { resolved: resolved.clone(), cases: cases.collect() }
        });
        judged.collect()
    }

    pub fn status(&self) -> TargetStatus {
        self.cases.iter().map(|(_, status)| *status).max().unwrap_or(TargetStatus::Met)
    }

    pub fn missed(&self) -> usize {
        self.cases.iter().filter(|(_, status)| *status == TargetStatus::Missed).count()
    }

    /// The case farthest outside the band, or failing that nearest to its edge.
    pub fn worst(&self) -> &Case {
        let outward = |case: &Case| self.resolved.outward(case);
        self.cases
            .iter()
            .map(|(case, _)| case)
            .reduce(|worst, case| if outward(case) > outward(worst) + SLACK { case } else { worst })
            .expect("a judged target has cases")
    }

    /// The sum of the misses, each as a share.
    pub fn miss(&self) -> f64 {
        self.cases.iter().map(|(case, _)| self.resolved.miss(case)).sum::<f64>() / self.resolved.scale()
    }
}
