//! What depends on the walls alone, and is worth remembering from one fight to the next.

use rustc_hash::FxHashMap;

use super::bits::{self, Bits};
use super::body::Body;
use super::footprint::Board;
use super::search::{Search, Terms};

/// The goals that are remembered may take 8 MB.
const MOST_WORDS: usize = 1 << 20;

#[derive(Default)]
pub struct Goals {
    /// By the walker's space, the target and the reach.
    sets: FxHashMap<(i32, Body, i32), Bits>,
    /// Each with a space: positions that are joined to each other and to no other.
    regions: Vec<(i32, Bits)>,
    /// How many squares it has ever looked at.
    pub work: u64,
}

impl Goals {
    /// The positions from which a body of this space reaches the target and sees it.
    pub fn of(&mut self, board: &Board, space: i32, target: Body, reach: i32) -> &[u64] {
        if self.sets.len() * board.grid.words > MOST_WORDS {
            self.sets.clear();
        }
        self.sets.entry((space, target, reach)).or_insert_with(|| {
            let (map, grid, around) = (&board.map, board.grid, |start: i32, most: i32, length: i32| {
                (start - most - space + 1).max(0)..(start + target.space + most + space - 1).min(length)
            });
            let squares = around(target.y, reach, map.height)
                .flat_map(|y| around(target.x, reach, map.width).map(move |x| Body::square(x, y)));
            let (mut seeing, mut near) = (vec![0; grid.words], vec![0; grid.words]);
            for square in squares.inspect(|_| self.work += 1).filter(|&square| map.fits(square)) {
                if map.sees(square, target) {
                    grid.overlapping(square, space, |at, bits| seeing[at] |= bits);
                }
                if board.diagonal.distance(Body { space, ..square }, target) <= reach {
                    bits::insert(&mut near, grid.bit(square.position()));
                }
            }
            (0..grid.words).map(|at| seeing[at] & near[at] & board.footprint(space).fits[at]).collect()
        })
    }

    /// Whether the walker could get to a goal if no other fighter stood in its way.
    pub fn has_way(&mut self, board: &Board, search: &mut Search, walker: Body, target: Body, reach: i32) -> bool {
        let (start, footprint) = (board.grid.bit(walker.position()), board.footprint(walker.space));
        let known = self.regions.iter().position(|(space, region)| *space == walker.space && bits::has(region, start));
        let (space, region) = known.map(|at| self.regions.swap_remove(at)).unwrap_or_else(|| {
            let terms = Terms { board, footprint, open: &footprint.fits, is_backward: false, most_cost: i32::MAX };
            search.start_at(start).run(terms, |_| false);
            (walker.space, search.seen.clone())
        });
        let has_way = bits::meet(&region, self.of(board, space, target, reach));
        self.regions.push((space, region));
        has_way
    }
}
