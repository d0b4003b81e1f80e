//! Operations on a board, which go through the lanes one at a time.

use rand_pcg::Pcg64Mcg;

use super::by_lane::ByLane;
use super::columns::Columns;
use super::plane::LANES;
use crate::board::{Board, Navigator, Relation};
use crate::engine::columns::code::Col;
use crate::program::{BoardOp, Bodies, FightState, RuntimeError, Slot, SpotList};

pub struct OnBoard {
    navigator: Navigator,
    /// By list, and then by lane.
    lists: Vec<SpotList>,
    rng: Pcg64Mcg,
}

struct OneLane<'c> {
    columns: ByLane<'c>,
    lane: usize,
    standing: Col,
}

impl FightState for OneLane<'_> {
    #[inline(always)]
    fn get(&self, slot: Slot) -> i64 {
        self.columns.get(slot, self.lane)
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, value: i64) {
        self.columns.set(slot, self.lane, value);
    }

    #[inline(always)]
    fn stands(&self, fighter: usize) -> bool {
        self.columns.has(self.standing, fighter, self.lane)
    }
}

impl OnBoard {
    pub fn new(bodies: &Bodies, rng: Pcg64Mcg) -> Self {
        Self {
            navigator: Navigator::new(bodies.board.clone()),
            lists: vec![SpotList::default(); bodies.lists * LANES],
            rng,
        }
    }

    #[inline(never)]
    pub fn apply(
        &mut self,
        columns: &mut Columns,
        op: &BoardOp,
        bodies: &Bodies,
        mask: Col,
    ) -> Result<(), RuntimeError> {
        let lists = &mut self.lists[op.cursor.list * LANES..][..LANES];
        let lanes = *columns.mask(mask);
        let mut state = OneLane { columns: columns.by_lane(&lanes), lane: 0, standing: bodies.standing.first };
        for lane in lanes.lanes() {
            state.lane = lane;
            op.apply(bodies, &mut state, &mut lists[lane], &mut self.navigator, &mut self.rng)?;
        }
        Ok(())
    }
}

impl Columns {
    #[inline(never)]
    pub fn relate(&mut self, [into, mask]: [Col; 2], relation: Relation, board: &Board, parts: &[Col]) {
        let (lanes, mut numbers) = (*self.mask(mask), [0; Relation::MOST_NUMBERS]);
        self.all[into].fill(0);
        let mut columns = self.by_lane(&lanes);
        for lane in lanes.lanes() {
            numbers.iter_mut().zip(parts).for_each(|(number, &part)| *number = columns.get(part, lane));
            columns.set(into, lane, relation.value(board, &numbers));
        }
    }
}
