//! Squares, distance, sight and paths. It knows nothing of scenarios.
//!
//! A [`Map`] has the floor, and a [`Body`] fills a square of it. A *position* is a body's top left square. `bits` holds
//! sets of positions, `footprint` those where a body fits, and `search` spreads over them by cost. A [`Navigator`] answers
//! with those where one fighter can go among the others. `shapes` has cones, lines and flanking.

mod bits;
mod body;
mod footprint;
mod goals;
mod map;
mod navigator;
mod search;
mod shapes;
mod text;

pub use body::{Body, Diagonal, NOWHERE};
pub use footprint::Board;
pub use map::{Map, Terrain};
pub use navigator::{Contact, Navigator, Shortfall, Spot};
pub use shapes::Relation;
