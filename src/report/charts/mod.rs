//! Charts. A [`HeatMap`], [`Bars`] or [`Lines`] lays itself out as a [`Picture`], which plotters
//! draws as SVG and as PNG. `of_run` chooses the charts of a run.

mod axis;
mod bars;
mod heat_map;
mod labels;
mod lines;
mod multiples;
pub mod of_maps;
pub mod of_run;
pub mod of_series;
pub mod of_sweep;
pub mod palette;
mod picture;

pub use axis::brief;
pub use bars::{Bar, Bars};
pub use heat_map::{Cell, HeatMap};
pub use labels::pairing_axes;
pub use lines::{Lines, Series};
pub use picture::{Label, Picture};
