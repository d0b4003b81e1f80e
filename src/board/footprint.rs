//! What a map allows a body of one size, with no other fighter on it. All the fights on a board share this.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3Default;

use super::bits::{Bits, Grid};
use super::body::{Body, Diagonal};
use super::map::{Map, Terrain};
use crate::limits;

/// A map, with the cost of a diagonal step on it.
#[derive(Debug)]
pub struct Board {
    pub map: Arc<Map>,
    pub diagonal: Diagonal,
    pub(super) grid: Grid,
    digest: u128,
    /// By space, from 1.
    footprints: [OnceLock<Footprint>; limits::SPACE as usize],
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest.hash(hasher);
    }
}

/// Sets of positions.
#[derive(Debug)]
pub struct Footprint {
    pub fits: Bits,
    /// Those below a position where it fits, and those above one. A diagonal step needs them.
    pub below_fit: Bits,
    pub above_fit: Bits,
    /// Those that cover no difficult floor and those that cover some, if any does.
    pub by_terrain: Option<[Bits; 2]>,
    /// For each side, those that cover its start, in sets that cover ever fewer of its squares.
    pub starts: [Vec<Bits>; 2],
}

impl Board {
    pub fn new(map: Arc<Map>, diagonal: Diagonal) -> Self {
        let mut hasher = Xxh3Default::new();
        (&map, diagonal).hash(&mut hasher);
        Self {
            grid: Grid::of(&map),
            map,
            diagonal,
            digest: hasher.digest128(),
            footprints: std::array::from_fn(|_| OnceLock::new()),
        }
    }

    /// Whether a body of this space has a position that covers some of the side's start.
    pub fn can_start(&self, space: i32, side: usize) -> bool {
        !self.footprint(space).starts[side].is_empty()
    }

    #[inline]
    pub(super) fn footprint(&self, space: i32) -> &Footprint {
        self.footprints[space as usize - 1].get_or_init(|| self.new_footprint(space))
    }

    fn new_footprint(&self, space: i32) -> Footprint {
        let (map, grid) = (&self.map, self.grid);
        let bodies: Vec<Body> =
            map.squares().map(|square| Body { space, ..square }).filter(|&body| map.fits(body)).collect();
        let covered =
            |body: &Body, terrain: Terrain| body.squares().filter(|&square| map.terrain(square) == terrain).count();
        let moved = |down: i32| grid.set_of(bodies.iter().map(|body| [body.x, body.y + down]));
        let (difficult, plain): (Vec<Body>, Vec<Body>) =
            bodies.iter().partition(|body| covered(body, Terrain::Difficult) > 0);
        let starts = [0, 1].map(|side| {
            let mut starts: Vec<(usize, [i32; 2])> =
                bodies.iter().map(|body| (covered(body, Terrain::Start(side)), body.position())).collect();
            starts.retain(|(squares, _)| *squares > 0);
            starts.sort_unstable();
            let alike = starts.chunk_by(|one, other| one.0 == other.0).rev();
            alike.map(|alike| grid.set_of(alike.iter().map(|(_, position)| *position))).collect()
        });
        let by_terrain = (!difficult.is_empty())
            .then(|| [plain, difficult].map(|some| grid.set_of(some.into_iter().map(Body::position))));
        Footprint { fits: moved(0), below_fit: moved(1), above_fit: moved(-1), by_terrain, starts }
    }
}
