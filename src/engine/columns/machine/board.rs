//! Operations on a board, which go through the lanes one at a time.

use rand_pcg::Pcg64Mcg;

use super::columns::Columns;
use super::plane::LANES;
use crate::board::Navigator;
use crate::engine::columns::code::Col;
use crate::program::{BoardOp, Bodies, FightState, RuntimeError, Slot, SpotList};

pub struct OnBoard {
    navigator: Navigator,
    /// By list, and then by lane.
    lists: Vec<SpotList>,
    rng: Pcg64Mcg,
}

struct OneLane<'c> {
    columns: &'c mut Columns,
    lane: usize,
    standing: Col,
}

impl FightState for OneLane<'_> {
    #[inline]
    fn get(&self, slot: Slot) -> i64 {
        self.columns.numbers(slot).at(self.lane)
    }

    #[inline]
    fn set(&mut self, slot: Slot, value: i64) {
        self.columns.all[slot].set(self.lane, value);
    }

    #[inline]
    fn stands(&self, fighter: usize) -> bool {
        self.columns.numbers(self.standing).digit(fighter).has(self.lane)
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
        for lane in columns.mask(mask).lanes() {
            let mut state = OneLane { columns, lane, standing: bodies.standing.first };
            op.apply(bodies, &mut state, &mut lists[lane], &mut self.navigator, &mut self.rng)?;
        }
        Ok(())
    }
}
