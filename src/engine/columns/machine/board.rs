//! Operations on a board, which go through the lanes one at a time.

use rand_pcg::Pcg64Mcg;

use super::columns::{Columns, LANES, LaneError};
use super::lane::Lane;
use crate::board::{Board, Navigator, Relation};
use crate::engine::columns::code::{Col, PER_WORD, Words};
use crate::program::{BoardOp, Bodies, FightState, Slot, SpotList};

pub struct OnBoard {
    navigator: Navigator,
    /// By list, and then by lane.
    lists: Vec<SpotList>,
    rng: Pcg64Mcg,
}

struct OneLane<'c, N> {
    columns: &'c mut Columns<N>,
    lane: usize,
    standing: &'c Words,
    is_too_narrow: bool,
}

impl<N: Lane> FightState for OneLane<'_, N> {
    #[inline]
    fn get(&self, slot: Slot) -> i64 {
        self.columns.at(slot, self.lane % LANES)
    }

    #[inline]
    fn set(&mut self, slot: Slot, value: i64) {
        match N::try_from(value) {
            Ok(value) => self.columns[slot][self.lane % LANES] = value,
            Err(_) => self.is_too_narrow = true,
        }
    }

    #[inline]
    fn stands(&self, fighter: usize) -> bool {
        self.get(self.standing.columns[fighter / PER_WORD]) >> (fighter % PER_WORD) & 1 == 1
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
    pub fn apply<N: Lane>(
        &mut self,
        columns: &mut Columns<N>,
        op: &BoardOp,
        bodies: &Bodies,
        standing: &Words,
        mask: Col,
    ) -> Result<(), LaneError> {
        let (lanes, lists) = (columns.lanes(mask), &mut self.lists[op.cursor.list * LANES..][..LANES]);
        let mut state = OneLane { columns, lane: 0, standing, is_too_narrow: false };
        for lane in lanes {
            state.lane = lane;
            op.apply(bodies, &mut state, &mut lists[lane], &mut self.navigator, &mut self.rng)?;
        }
        if state.is_too_narrow { Err(LaneError::TooNarrow) } else { Ok(()) }
    }
}

impl<N: Lane> Columns<N> {
    #[inline(never)]
    pub fn relate(
        &mut self,
        into: Col,
        relation: Relation,
        board: &Board,
        parts: &[Col],
        mask: Col,
    ) -> Result<(), LaneError> {
        let mut numbers = [0; Relation::MOST_NUMBERS];
        self.one_by_one(into, mask, |columns, lane| {
            numbers.iter_mut().zip(parts).for_each(|(number, &part)| *number = columns.at(part, lane));
            Ok(relation.value(board, &numbers))
        })
    }
}
