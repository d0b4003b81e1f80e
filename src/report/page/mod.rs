//! Self-contained HTML pages, from the files of `templates/`: a run's `report`, with its `matrix`
//! and `pairing` panels, a study, and a scenario's `card` for the gallery.

pub(super) mod address;
mod card;
mod choices;
mod download;
mod matrix;
mod pairing;
mod render;
mod report;
mod rules;

pub use card::Card;
pub(super) use render::render;
pub use render::{Drawn, Origin, study};
pub use report::{RunCharts, report};
