//! A Monte Carlo balance simulator for tabletop games.
//!
//! A **scenario** is a TOML file that holds a game's sizes and rules. A **pairing** is one size
//! against another, and a **duel** is one fight between them. A **measure** is a further question
//! asked of every pairing.
//!
//! Load a scenario, run it, and get a [polars](https://docs.rs/polars) dataframe:
//!
//! ```
//! use sizeup::{Engine, Options, Scenario};
//!
//! let scenario = Scenario::load("scenarios/the-fade.toml")?.set("health=10")?;
//! let results = scenario.run(&Options::default().engine(Engine::Exact))?;
//!
//! let pairings = results.pairings()?;
//! assert_eq!(pairings.height(), 10 * 10);
//! // The first pairing is size 1 against itself, which is even.
//! let score = pairings.column("score")?.f64()?.get(0).unwrap();
//! assert!((score - 0.5).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]
// Much of the crate is reached only from the command line.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "dataframes")]
mod api;
mod board;
mod cancellation;
#[cfg(feature = "terminal")]
mod cli;
mod diagnostic;
mod dice;
mod engine;
mod eval;
mod fraction;
mod limits;
mod model;
mod ordering;
mod program;
mod report;
mod results;
mod rules;
mod scenario;
mod seal;
mod service;
mod studio;
mod vectors;

#[cfg(feature = "dataframes")]
pub use api::{Check, Gate, Options, Results, Scenario, Study, odds};
pub use diagnostic::{Error, Result};
#[cfg(feature = "dataframes")]
pub use eval::Engine;
#[cfg(feature = "dataframes")]
pub use polars::frame::DataFrame;

/// The `sizeup` program. It is public only so that the binary can reach it.
#[cfg(feature = "terminal")]
#[doc(hidden)]
pub use cli::main as command_line;
