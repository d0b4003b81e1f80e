//! Statements that ask where a fighter can go. Each has one meaning, which `dice` and `columns` both run.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;

use super::expression::Site;
use super::fighters::{Fighters, Group, PerFighter};
use super::runtime_error::{ErrorCause, RuntimeError};
use super::slot::Slot;
use crate::board::{Board, Body, Contact, Navigator, Spot};

/// Where a fight on a board keeps its bodies.
#[derive(Clone, Hash)]
pub struct Bodies {
    pub board: Arc<Board>,
    /// Each fighter's `x`, `y` and space.
    pub parts: [PerFighter; 3],
    pub standing: Group,
    /// How many lists the cursors have.
    pub lists: usize,
}

impl Bodies {
    #[inline]
    pub fn of(&self, fighter: usize, read: impl Fn(Slot) -> i64) -> Body {
        let [x, y, space] = &self.parts;
        body([x.slot(fighter), y.slot(fighter), space.slot(fighter)], read)
    }

    pub fn has_slot(&self, slot: Slot) -> bool {
        self.parts.iter().any(|part| part.slots().contains(&slot))
    }
}

#[inline]
fn body([x, y, space]: [Slot; 3], read: impl Fn(Slot) -> i64) -> Body {
    Body { x: read(x) as i32, y: read(y) as i32, space: read(space) as i32 }
}

/// The slots in which an operation leaves its answer, and the list of positions that goes with them.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Cursor {
    pub x: Slot,
    pub y: Slot,
    /// In half squares.
    pub cost: Slot,
    /// What else the task finds.
    pub answer: Slot,
    /// Of the list.
    pub length: Slot,
    pub list: usize,
}

/// A fighter, and what it may do with the squares of each of the others.
#[derive(Clone, Debug, Hash)]
pub struct Mover {
    pub who: Slot,
    pub contacts: Vec<(Fighters, Contacts)>,
    pub crowd: i64,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Contacts {
    Same(Contact),
    /// Each slot holds a [`Contact`]'s number.
    Each(PerFighter),
}

#[derive(Clone, Debug, Hash)]
pub enum Task {
    /// Puts the mover on the board, unless it is there.
    Place {
        mover: Mover,
        side: usize,
        overflows: bool,
        refusal: Site,
    },
    /// Finds the end of the walk, and answers with its `Shortfall` or 0. It may list the steps too.
    Approach {
        mover: Mover,
        target: [Slot; 3],
        speed: Slot,
        reach: Slot,
        lists_steps: bool,
    },
    /// Lists the positions where a walk may end.
    Reachable {
        mover: Mover,
        speed: Slot,
    },
    /// Lists the steps to the cursor's position.
    Route(Mover),
    /// These two find a position, and answer with the steps made or with whether there is room.
    Push {
        mover: Mover,
        from: [Slot; 3],
        steps: Slot,
    },
    Resize {
        mover: Mover,
        space: Slot,
    },
    HasWay {
        who: Slot,
        target: [Slot; 3],
        reach: Slot,
    },
    /// Moves the cursor on in its list, and answers with whether the mover may stop there.
    Next,
    /// Notes the cursor's position with its keys, if it is among the best so many. A key that is marked holds the bits of a float.
    Rank {
        keys: Vec<(Slot, bool)>,
        most: Slot,
    },
    /// Lists the noted positions, highest first. Ties are shuffled.
    Sort,
}

#[derive(Clone, Debug, Hash)]
pub struct BoardOp {
    pub task: Task,
    pub cursor: Cursor,
}

/// The slots of one fight.
pub trait FightState {
    fn get(&self, slot: Slot) -> i64;
    fn set(&mut self, slot: Slot, value: i64);
    fn stands(&self, fighter: usize) -> bool;
}

/// Its keys, and then a random one that breaks ties.
type Ranked = (SmallVec<[i64; 4]>, Spot);

/// What one cursor of one fight holds outside its slots.
#[derive(Clone, Default)]
pub struct SpotList {
    /// The next is last.
    spots: Vec<Spot>,
    ranked: Vec<Ranked>,
}

impl SpotList {
    fn sort(&mut self) {
        self.ranked.sort_unstable_by(|one, other| other.0.cmp(&one.0));
    }

    /// Once the list is full it stays in order, and most positions are turned away by one comparison.
    #[inline]
    fn rank(&mut self, keys: impl Iterator<Item = i64> + Clone, spot: Spot, most: i64, rng: &mut Pcg64Mcg) {
        let is_full = self.ranked.len() as i64 >= most;
        if is_full
            && self.ranked.last().is_none_or(|(worst, _)| keys.clone().lt(worst[..worst.len() - 1].iter().copied()))
        {
            return;
        }
        let entry: Ranked = (keys.chain([rng.random()]).collect(), spot);
        if is_full {
            self.ranked.insert(self.ranked.partition_point(|other| other.0 > entry.0), entry);
            self.ranked.pop();
        } else {
            self.ranked.push(entry);
            if self.ranked.len() as i64 == most {
                self.sort();
            }
        }
    }
}

impl Mover {
    /// Says whether the mover is on the board. `space` takes the place of its own.
    #[inline]
    fn surround(
        &self,
        space: Option<i32>,
        bodies: &Bodies,
        state: &impl FightState,
        navigator: &mut Navigator,
    ) -> bool {
        let (who, read) = (state.get(self.who) as usize, |slot: Slot| state.get(slot));
        let own = bodies.of(who, read);
        navigator.start_with(Body { space: space.unwrap_or(own.space), ..own });
        for &(fighters, contacts) in &self.contacts {
            for other in fighters.all() {
                if other != who && state.stands(other) {
                    navigator.add_other(
                        bodies.of(other, read),
                        match contacts {
                            Contacts::Same(contact) => contact,
                            Contacts::Each(values) => Contact::ALL[read(values.slot(other)) as usize],
                        },
                    );
                }
            }
        }
        navigator.limit_sharing(self.crowd);
        own.is_placed()
    }
}

impl Cursor {
    #[inline]
    fn spot(self, state: &impl FightState) -> Spot {
        let [x, y, cost] = [self.x, self.y, self.cost].map(|slot| state.get(slot) as i32);
        Spot { position: [x, y], cost, may_stop: true }
    }

    #[inline]
    fn show(self, state: &mut impl FightState, [x, y]: [i32; 2], cost: i32, answer: i64) {
        for (slot, value) in [(self.x, x.into()), (self.y, y.into()), (self.cost, cost.into()), (self.answer, answer)] {
            state.set(slot, value);
        }
    }
}

impl BoardOp {
    pub fn writes(&self, bodies: &Bodies) -> Vec<Slot> {
        let Cursor { x, y, cost, answer, length, .. } = self.cursor;
        match self.task {
            Task::Place { .. } => bodies.parts.iter().flat_map(|part| part.slots()).collect(),
            _ => vec![x, y, cost, answer, length],
        }
    }

    /// Whether it looks at the other fighters, which takes far longer than the rest.
    pub fn is_search(&self) -> bool {
        !matches!(self.task, Task::Next | Task::Rank { .. } | Task::Sort)
    }

    #[inline]
    pub fn apply(
        &self,
        bodies: &Bodies,
        state: &mut impl FightState,
        list: &mut SpotList,
        navigator: &mut Navigator,
        rng: &mut Pcg64Mcg,
    ) -> Result<(), RuntimeError> {
        let cursor = self.cursor;
        match self.task {
            Task::Next => {
                let spot = list.spots.pop().expect("a loop makes no more passes than its list is long");
                cursor.show(state, spot.position, spot.cost, spot.may_stop.into());
            }
            Task::Rank { ref keys, most } => {
                // The bits of negative floats run backward.
                let key = |&(slot, is_float): &(Slot, bool)| match state.get(slot) {
                    bits @ ..0 if is_float => bits ^ i64::MAX,
                    key => key,
                };
                list.ranked.truncate(state.get(cursor.length) as usize);
                list.rank(keys.iter().map(key), cursor.spot(state), state.get(most), rng);
                state.set(cursor.length, list.ranked.len() as i64);
            }
            _ => {
                list.spots.clear();
                self.search(bodies, state, list, navigator, rng)?;
                list.spots.reverse();
                state.set(cursor.length, list.spots.len() as i64);
            }
        }
        Ok(())
    }

    fn search(
        &self,
        bodies: &Bodies,
        state: &mut impl FightState,
        list: &mut SpotList,
        navigator: &mut Navigator,
        rng: &mut Pcg64Mcg,
    ) -> Result<(), RuntimeError> {
        let (cursor, read) = (self.cursor, |slot: Slot| state.get(slot));
        let own = |who: Slot| bodies.of(read(who) as usize, read);
        match &self.task {
            Task::Place { mover, .. } if own(mover.who).is_placed() => {}
            Task::Place { mover, side, overflows, refusal } => {
                mover.surround(None, bodies, state, navigator);
                let (who, position) = (read(mover.who) as usize, navigator.place(*side, *overflows, rng));
                let position = position.ok_or_else(|| ErrorCause::Refused.at(*refusal))?;
                bodies.parts.iter().zip(position).for_each(|(part, value)| state.set(part.slot(who), value.into()));
            }
            Task::Approach { mover, target, speed, reach, lists_steps }
                if mover.surround(None, bodies, state, navigator) =>
            {
                let (end, shortfall) = navigator.approach(body(*target, read), read(*speed), read(*reach), rng);
                if *lists_steps {
                    navigator.route(end, &mut list.spots, rng);
                }
                cursor.show(state, end.position, end.cost, shortfall.map_or(0, |shortfall| shortfall as i64));
            }
            Task::Reachable { mover, speed } if mover.surround(None, bodies, state, navigator) => {
                navigator.reachable(read(*speed), &mut list.spots)
            }
            Task::Route(mover) if mover.surround(None, bodies, state, navigator) => {
                navigator.route(cursor.spot(state), &mut list.spots, rng)
            }
            Task::Push { mover, from, steps } if mover.surround(None, bodies, state, navigator) => {
                let (position, made) = navigator.push(body(*from, read), read(*steps));
                cursor.show(state, position, 0, made);
            }
            Task::Resize { mover, space } if mover.surround(Some(read(*space) as i32), bodies, state, navigator) => {
                let position = navigator.resize(own(mover.who), rng);
                cursor.show(state, position.unwrap_or_default(), 0, position.is_some().into());
            }
            Task::HasWay { who, target, reach } => {
                let has_way = own(*who).is_placed() && navigator.has_way(own(*who), body(*target, read), read(*reach));
                state.set(cursor.answer, has_way.into());
            }
            Task::Sort => {
                list.ranked.truncate(read(cursor.length) as usize);
                list.sort();
                list.spots.extend(list.ranked.drain(..).map(|(_, spot)| spot));
            }
            // A fighter who is not on the board goes nowhere.
            Task::Approach { mover, .. } | Task::Push { mover, .. } | Task::Resize { mover, .. } => {
                let position = own(mover.who).position();
                cursor.show(state, position, 0, 0);
            }
            Task::Reachable { .. } | Task::Route(_) | Task::Next | Task::Rank { .. } => {}
        }
        Ok(())
    }
}
