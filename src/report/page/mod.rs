//! Self-contained HTML pages, from the files of `templates/`: a run's `report`, with its `matrix`
//! and `pairing` panels, a study, a scenario's `card` for the gallery, and the `live` parts that the studio shows.

pub mod address;
mod board;
mod card;
mod choices;
mod download;
mod drawn;
mod findings;
pub mod live;
mod matrix;
mod pairing;
mod render;
mod report;
mod rules;

pub use card::Card;
pub use download::SmallTables;
pub use drawn::{Drawn, RunCharts};
pub(super) use render::render;
pub use render::study;
pub use report::report;
