//! Self-contained HTML pages, from the files of `templates/`: a run's `report`, with its `matrix`
//! and `pairing` panels, a study, and the `gallery` of several scenarios.

mod choices;
mod gallery;
mod matrix;
mod pairing;
mod render;
mod report;
mod rules;

pub use gallery::{Card, gallery};
pub use render::{Drawn, study};
pub use report::{RunCharts, report};
