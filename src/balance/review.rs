//! A run with all that can be said about it.

use super::findings::{self, Finding};
use super::{Judged, Standing};
use crate::diagnostic::{Result, plural};
use crate::results::Run;

pub struct Review {
    pub run: Run,
    pub targets: Vec<Judged>,
    /// Groups of sizes that the rules cannot tell apart.
    pub twins: Vec<Vec<usize>>,
    /// Worst first.
    pub findings: Vec<Finding>,
}

impl Review {
    pub fn new(run: Run) -> Result<Self> {
        let (targets, twins) = (Judged::all(&run)?, findings::twins(&run));
        Ok(Self { findings: findings::find(&run, &targets, &twins), run, targets, twins })
    }

    /// `None` if there is no target to meet.
    pub fn standing(&self) -> Option<Standing> {
        self.targets.iter().map(Judged::standing).max()
    }

    pub fn verdict(&self) -> String {
        let count = |standing: Standing| self.targets.iter().filter(|target| target.standing() == standing).count();
        let of_targets = |count: usize| match (count, self.targets.len()) {
            (1, 1) => "its target".to_owned(),
            (2, 2) => "both of its targets".to_owned(),
            (count, all) if count == all => format!("all {all} of its targets"),
            (count, all) => format!("{count} of its {all} targets"),
        };
        let besides = match self.findings.len() {
            0 => ", and nothing else stands out".to_owned(),
            findings => format!(", with {} to look at", plural(findings, "finding")),
        };
        match self.standing() {
            Some(Standing::Missed) => format!("Unbalanced: it misses {}.", of_targets(count(Standing::Missed))),
            Some(Standing::TooClose) => {
                format!("Too close to call on {}{besides}.", of_targets(count(Standing::TooClose)))
            }
            Some(Standing::Met) => format!("It meets {}{besides}.", of_targets(self.targets.len())),
            None if self.findings.is_empty() => "No targets are set, and nothing stands out.".to_owned(),
            None => format!("No targets are set{besides}."),
        }
    }

    /// Every finding as sentences with no figures, which stay the same while it holds.
    pub fn claims(&self) -> Vec<String> {
        self.findings.iter().flat_map(|finding| finding.claims.iter().cloned()).collect()
    }
}
