//! The fighters' named numbers, for whatever compares one fighter with another.

use indexmap::IndexSet;

use super::pairing::{Owner, Program, SlotKind};
use super::slot::Slot;

pub struct FighterState {
    /// Each with whether it is true or false.
    pub names: IndexSet<(String, bool)>,
    /// By fighter: the place of each of its names, and its slot.
    pub slots: Vec<Vec<(usize, Slot)>>,
    /// By fighter.
    pub rows: Vec<usize>,
}

impl FighterState {
    pub fn of(program: &Program) -> Self {
        let squads = program.line_ups.squads(program.line_ups.everyone());
        let rows: Vec<usize> = squads.flat_map(|squad| squad.fighters.all().map(move |_| squad.row)).collect();
        let (mut names, mut slots) = (IndexSet::new(), vec![Vec::new(); rows.len()]);
        for (slot, label) in program.named_numbers() {
            if let Owner::Fighter(fighter) = label.owner {
                slots[fighter].push((names.insert_full((label.name.clone(), label.kind == SlotKind::Truth)).0, slot));
            }
        }
        Self { names, slots, rows }
    }

    /// 0 if the fighter has none of that name.
    pub fn value(&self, fighter: usize, name: usize, slots: &[i64]) -> i64 {
        self.slots[fighter].iter().find(|(own, _)| *own == name).map_or(0, |&(_, slot)| slots[slot])
    }
}
