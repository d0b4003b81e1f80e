//! The fighters of one pairing. They are numbered from 0: side `a` first, in line-up order.

use std::ops::Range;

use smallvec::SmallVec;

use super::slot::Slot;

/// In a slot that holds a fighter's number.
pub const NOBODY: i64 = -1;

/// Fighters whose numbers run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fighters {
    pub start: usize,
    pub end: usize,
}

impl Fighters {
    pub fn one(fighter: usize) -> Self {
        Self { start: fighter, end: fighter + 1 }
    }

    pub fn count(self) -> usize {
        self.end - self.start
    }

    pub fn all(self) -> Range<usize> {
        self.start..self.end
    }

    /// `None` if the two have nobody in common.
    pub fn within(self, others: Self) -> Option<Self> {
        let (start, end) = (self.start.max(others.start), self.end.min(others.end));
        (start < end).then_some(Self { start, end })
    }
}

/// Neighbours of one row, who share their code.
#[derive(Clone, Copy)]
pub struct Squad {
    /// Its place among the scenario's rows.
    pub row: usize,
    pub fighters: Fighters,
}

#[derive(Clone, Default)]
pub struct LineUps {
    squads: SmallVec<[Squad; 2]>,
    pub sides: [Fighters; 2],
    /// In a series: those of side `b` in each fight.
    pub fights: Vec<Fighters>,
    /// Whether a study chose their numbers, so that the scenario's maps need not have starts for them all.
    pub is_repeated: bool,
}

impl LineUps {
    pub fn one_each(rows: [usize; 2]) -> Self {
        let mut line_ups = Self::default();
        (0..2).for_each(|side| line_ups.add(side, rows[side], 1));
        line_ups
    }

    /// With so many on each side, whose line-up is cut short or repeated.
    pub fn repeated_to(&self, fighters: [usize; 2]) -> Self {
        let mut repeated = Self { is_repeated: true, ..Self::default() };
        for (side, count) in fighters.into_iter().enumerate() {
            let rows: Vec<usize> = self
                .squads(self.sides[side])
                .flat_map(|squad| std::iter::repeat_n(squad.row, squad.fighters.count()))
                .collect();
            rows.iter().cycle().take(count).for_each(|&row| repeated.add(side, row, 1));
        }
        repeated
    }

    /// All of side `a` must be added before any of side `b`.
    pub fn add(&mut self, side: usize, row: usize, count: usize) {
        let start = self.sides[side].end;
        let fighters = Fighters { start, end: start + count };
        match self.squads.last_mut().filter(|last| last.row == row && start > self.sides[side].start) {
            Some(last) => last.fighters.end = fighters.end,
            None => self.squads.extend((count > 0).then_some(Squad { row, fighters })),
        }
        self.sides[side].end = fighters.end;
        self.sides[1] = Fighters { start: self.sides[0].end, end: fighters.end };
    }

    pub fn everyone(&self) -> Fighters {
        Fighters { start: 0, end: self.sides[1].end }
    }

    pub fn side_of(&self, fighter: usize) -> usize {
        usize::from(fighter >= self.sides[0].end)
    }

    /// Those of a side who take part in one fight of a series, or in the only fight.
    pub fn in_fight(&self, side: usize, fight: usize) -> Fighters {
        self.fights.get(fight).copied().filter(|_| side == 1).unwrap_or(self.sides[side])
    }

    /// Those that these fighters belong to, cut down to them.
    pub fn squads(&self, among: Fighters) -> impl Iterator<Item = Squad> {
        let later = &self.squads[self.squads.partition_point(|squad| squad.fighters.end <= among.start)..];
        later.iter().map_while(move |squad| Some(Squad { fighters: squad.fighters.within(among)?, ..*squad }))
    }

    /// The rows of a side, each once.
    pub fn rows(&self, side: usize) -> indexmap::IndexSet<usize> {
        self.squads(self.sides[side]).map(|squad| squad.row).collect()
    }
}

/// A fighter that is certain, or the one whose number a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Somebody {
    Known(usize),
    In(Slot),
}

impl Somebody {
    pub fn now(self, slots: &[i64]) -> usize {
        match self {
            Self::Known(fighter) => fighter,
            Self::In(slot) => slots[slot] as usize,
        }
    }
}

/// A slot for each of some fighters, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PerFighter {
    pub first: Slot,
    pub fighters: Fighters,
}

impl PerFighter {
    #[inline]
    pub fn slot(self, fighter: usize) -> Slot {
        self.first + fighter - self.fighters.start
    }

    pub fn slots(self) -> Range<Slot> {
        self.first..self.first + self.fighters.count()
    }

    pub fn narrowed(self, fighters: Fighters) -> Self {
        Self { first: self.slot(fighters.start), fighters }
    }
}

/// A set of fighters, with a bit for each in the slots from `first`. It sees only those of `among`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub first: Slot,
    pub among: Fighters,
}

const BITS: usize = i64::BITS as usize;

impl Group {
    pub fn narrowed(self, among: Fighters) -> Self {
        Self { among, ..self }
    }

    pub fn only(self, fighter: usize) -> Self {
        self.narrowed(Fighters::one(fighter))
    }

    #[inline]
    pub fn slots(self) -> Range<Slot> {
        self.first + self.among.start / BITS..self.first + self.among.end.div_ceil(BITS)
    }

    /// The bits of one of its slots that stand for those whom it sees.
    #[inline]
    pub fn mask(self, slot: Slot) -> u64 {
        let lowest = (slot - self.first) * BITS;
        (u64::MAX << self.among.start.saturating_sub(lowest))
            & (u64::MAX >> (lowest + BITS).saturating_sub(self.among.end))
    }

    #[inline]
    pub fn count(self, slots: &[i64]) -> usize {
        let words = self.slots().filter(|&slot| slots[slot] != 0);
        words.map(|slot| (slots[slot] as u64 & self.mask(slot)).count_ones() as usize).sum()
    }

    #[inline]
    pub fn has(self, slots: &[i64], fighter: usize) -> bool {
        slots[self.first + fighter / BITS] >> (fighter % BITS) & 1 == 1
    }

    #[inline]
    pub fn mark(self, slots: &mut [i64], fighter: usize, is_in: bool) {
        let word = &mut slots[self.first + fighter / BITS];
        *word = *word & !(1 << (fighter % BITS)) | i64::from(is_in) << (fighter % BITS);
    }

    /// In line-up order.
    #[inline]
    pub fn each(self, slots: &[i64], mut visit: impl FnMut(usize)) {
        for slot in self.slots() {
            let mut bits = slots[slot] as u64 & self.mask(slot);
            while bits != 0 {
                visit((slot - self.first) * BITS + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    /// The member that has this many before it. It halves each word, so that a horde costs no more than a band.
    #[inline]
    pub fn member(self, slots: &[i64], mut before: usize) -> Option<usize> {
        for slot in self.slots() {
            let (mut bits, mut fighter) = (slots[slot] as u64 & self.mask(slot), (slot - self.first) * BITS);
            let mut half = BITS;
            while before > 0 && half > 0 && bits != 0 {
                let below = (bits & u64::MAX >> (BITS - half)).count_ones() as usize;
                if below <= before {
                    (bits, fighter, before) = (bits.unbounded_shr(half as u32), fighter + half, before - below);
                }
                half /= 2;
            }
            if bits != 0 {
                return Some(fighter + bits.trailing_zeros() as usize);
            }
        }
        None
    }
}
