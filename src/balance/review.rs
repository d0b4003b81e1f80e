//! A run with all that can be said about it.

use super::findings::{self, Finding};
use super::standings::Standings;
use super::targets::{Judged, Standing};
use crate::diagnostic::Result;
use crate::results::Run;

pub struct Review {
    pub run: Run,
    pub targets: Vec<Judged>,
    pub standings: Standings,
    /// Worst first.
    pub findings: Vec<Finding>,
}

impl Review {
    pub fn new(run: Run) -> Result<Self> {
        let (targets, standings) = (Judged::all(&run)?, Standings::new(&run)?);
        Ok(Self { findings: findings::find(&run, &targets, &standings), run, targets, standings })
    }

    /// `None` if there is no target to meet.
    pub fn standing(&self) -> Option<Standing> {
        self.targets.iter().map(Judged::standing).max()
    }

    pub fn claims(&self) -> Vec<String> {
        self.findings.iter().flat_map(|finding| finding.fact.claims()).collect()
    }
}
