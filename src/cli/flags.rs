//! The flags that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::analysis::sensitivity::SensitivityLevel;
use crate::analysis::{PairingScope, TOLERANCE};
use crate::diagnostic::{Result, grouped};
use crate::eval::Engine;
use crate::limits;
use crate::scenario::PlayPolicy;
use crate::service::Options;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

#[derive(Args)]
pub struct Printing {
    /// What goes to standard output
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    pub format: Format,
}

#[derive(Args)]
pub struct Writing {
    /// A scenario's files go in DIR/NAME/
    #[arg(long, value_name = "DIR", default_value = "reports")]
    pub out: PathBuf,
    /// Open the page in a browser
    #[arg(long)]
    pub open: bool,
}

#[derive(Args, Clone)]
pub struct Overrides {
    /// Override a param, or a roster cell as Large.dodge=-1
    #[arg(long, value_name = "NAME=VALUE", allow_hyphen_values = true)]
    pub set: Vec<String>,
    /// Leave out a rule, a move, or an option as Rule.Option
    #[arg(long, value_name = "RULE")]
    pub off: Vec<String>,
    /// How options are chosen: best, lookahead, habit or random; or one for each side, as best,habit
    #[arg(long, value_name = "WAY", value_parser = PlayPolicy::parse)]
    pub play: Option<[PlayPolicy; 2]>,
}

impl Overrides {
    pub fn options(&self) -> Options {
        let Self { set, off, play } = self.clone();
        Options { set, off, play, ..Options::default() }
    }
}

#[derive(Args)]
pub struct Solving {
    /// Duels for each pairing: 1000000, 1_000_000, 1e6 or 1M [default: the scenario's `duels`, or 1M; for explain, 100k at most; for baseline and check, as many as they need]
    #[arg(long, value_name = "N", value_parser = duels, allow_negative_numbers = true)]
    pub duels: Option<u64>,
    /// One seed always gives the same values
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: u64,
    /// Without this flag, run and watch use auto, and the others solve exactly where they can
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl Solving {
    pub fn options(&self) -> Options {
        Options { engine: self.engine, duels: self.duels, seed: self.seed, ..self.overrides.options() }
    }
}

#[derive(Args)]
pub struct SensitivityFlag {
    /// How hard to test the findings against the assumed params, and to seek their cause
    #[arg(long, value_enum, ignore_case = true, default_value = "quick")]
    pub scrutiny: SensitivityLevel,
}

#[derive(Args)]
pub struct Studying {
    /// Which pairings to fight [default: all, up to 400; past that, those that the targets need]
    #[arg(long, value_enum, ignore_case = true)]
    pub pairings: Option<PairingScope>,
}

#[derive(Args)]
pub struct Judging {
    /// The change of score that counts, as a share
    #[arg(long, value_name = "P", value_parser = tolerance, default_value_t = TOLERANCE, allow_negative_numbers = true)]
    pub tolerance: f64,
    /// Write the verdict as JUnit XML, for a CI server
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the verdict as a pull-request comment
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

fn duels(text: &str) -> Result<u64, String> {
    let plain = text.trim().to_lowercase().replace('_', "");
    let grouped_by_commas =
        plain.split(',').skip(1).all(|group| group.len() == 3 && group.bytes().all(|c| c.is_ascii_digit()));
    let plain = if grouped_by_commas { plain.replace(',', "") } else { plain };
    let with_exponent = [('k', "e3"), ('m', "e6"), ('b', "e9"), ('g', "e9")]
        .iter()
        .find_map(|(suffix, exponent)| Some(format!("{}{exponent}", plain.strip_suffix(*suffix)?)));
    match with_exponent.unwrap_or(plain).parse::<f64>() {
        Ok(duels) if duels.fract() == 0.0 && (1.0..=limits::DUELS as f64).contains(&duels) => Ok(duels as u64),
        _ => Err(format!("write a whole number from 1 to {}, such as 50000, 1e6 or 2M", grouped(limits::DUELS))),
    }
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    let share = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or_else(|| "write a share from 0 to below 1: 0.01 is one percentage point".to_owned())
}
