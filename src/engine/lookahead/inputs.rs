//! What a chooser sees, as the inputs of a network.
//!
//! Fighters of one squad are summed up together, so a horde has as few inputs as one goblin.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::network::{Input, WIDTH};
use crate::board::Body;
use crate::limits;
use crate::program::{Among, FIRST, FighterState, Fighters, Owner, Program, ROUND, Situation, Slot};

/// Further state of a fighter is not looked at.
const MOST_NAMES: usize = 48;
/// A number is held within so many standard deviations of its mean.
const FARTHEST: f32 = 6.0;

/// Which row of weights each input has.
pub struct Layout {
    pub state: FighterState,
    names: usize,
    squads: Vec<Fighters>,
    squad_of: Vec<usize>,
    /// Each slot with its row. Locals of one name share one.
    shared: Vec<(Slot, usize)>,
    locals: FxHashMap<Slot, usize>,
    /// The first row of each block.
    sources: usize,
    of_squads: usize,
    /// For the chooser, its foe, and a fighter who may be picked.
    roles: [usize; 3],
    of_squares: usize,
    /// By source: the row of its first output.
    outputs: Vec<usize>,
    pub first_output: usize,
    pub rows: usize,
}

/// Besides its state, a squad has: whether any stand, how many, how many have still to act, how soon one will, and how near one is.
const OF_A_SQUAD: usize = 5;
/// And a fighter has: how soon it acts, its distance, its `x` and `y`, whether it is the chooser, and whether it is the foe.
const OF_A_FIGHTER: usize = 6;
/// Besides its rank, a square has: its `x` and `y`, its distance, and for each side the nearest's distance and how many are near.
const OF_A_SQUARE: usize = 7;

/// The inputs of some situations and their options, one after another.
#[derive(Default)]
pub struct Seen {
    pub inputs: Vec<Input>,
    pub options: Vec<SeenOption>,
}

pub struct SeenOption {
    pub option: usize,
    pub inputs: Range<usize>,
    pub output: u32,
    pub is_habit: bool,
}

impl Seen {
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.options.clear();
    }
}

/// By row: the mean of its input, and one over its spread.
pub type Scales = [[f32; 2]];

struct Writer<'a> {
    inputs: &'a mut Vec<Input>,
    scales: Option<&'a Scales>,
}

impl Writer<'_> {
    /// Flags are never scaled, so they are left out while the scales are being measured.
    #[inline]
    fn flag(&mut self, row: usize) {
        self.inputs.extend(self.scales.map(|_| (row as u32, 1.0)));
    }

    #[inline]
    fn number(&mut self, row: usize, value: i64) {
        let scaled = |scales: &Scales| ((value as f32 - scales[row][0]) * scales[row][1]).clamp(-FARTHEST, FARTHEST);
        self.inputs.push((row as u32, self.scales.map_or(value as f32, scaled)));
    }
}

/// A situation, with how many turns each fighter has to wait. One who has acted in this round waits longer than there are fighters.
struct Scene<'a> {
    program: &'a Program,
    slots: &'a [i64],
    cast: [usize; 2],
    waits: SmallVec<[i64; 32]>,
}

impl Layout {
    pub fn of(program: &Program) -> Self {
        let (state, line_ups) = (FighterState::of(program), &program.line_ups);
        let squads: Vec<Fighters> = line_ups.squads(line_ups.everyone()).map(|squad| squad.fighters).collect();
        let (names, mut rows) = (state.names.len().min(MOST_NAMES), WIDTH);
        let mut block = |count: usize| {
            rows += count;
            rows - count
        };
        let field =
            program.named_numbers().into_iter().filter(|(_, label)| label.owner == Owner::Field).map(|(slot, _)| slot);
        let shared = [ROUND, FIRST].into_iter().chain(field.take(MOST_NAMES)).map(|slot| (slot, block(1))).collect();
        let (mut named, mut locals) = (IndexSet::new(), FxHashMap::default());
        for decision in &program.decisions {
            let mut loops = 0..;
            for slot in &decision.locals {
                let name = program.labels.get(slot).map(|label| &label.name).ok_or_else(|| loops.next());
                locals.insert(*slot, named.insert_full(name).0);
            }
        }
        let first_local = block(named.len());
        locals.values_mut().for_each(|row| *row += first_local);
        let count = program.decisions.iter().map(|decision| decision.source + 1).max().unwrap_or(0);
        let (sources, of_squads) = (block(count), block(squads.len() * (OF_A_SQUAD + 2 * names)));
        let roles = [(); 3].map(|()| block(OF_A_FIGHTER + names + squads.len() * (1 + names)));
        let (of_squares, first_output) = (block(OF_A_SQUARE + limits::CHOSEN_SQUARES), block(0));
        let has_options = |source: usize| {
            program.decisions.iter().any(|decision| decision.source == source && decision.among == Among::Options)
        };
        let outputs = (0..count).map(|source| block(if has_options(source) { limits::OPTIONS } else { 1 })).collect();
        let squad_of = squads.iter().enumerate().flat_map(|(at, squad)| squad.all().map(move |_| at)).collect();
        Self {
            state,
            names,
            squads,
            squad_of,
            shared,
            locals,
            sources,
            of_squads,
            roles,
            of_squares,
            outputs,
            first_output,
            rows,
        }
    }

    /// Adds the situation's inputs and gives their places. Then it adds each of the `open` options.
    pub fn look(
        &self,
        program: &Program,
        situation: &Situation<'_>,
        open: &[usize],
        scales: Option<&Scales>,
        seen: &mut Seen,
    ) -> Range<usize> {
        let (&Situation { decision, slots, .. }, start) = (situation, seen.inputs.len());
        let scene = Scene {
            program,
            slots,
            cast: [decision.chooser, decision.foe].map(|who| who.now(slots)),
            waits: waits(program, slots),
        };
        let mut writer = Writer { inputs: &mut seen.inputs, scales };
        writer.flag(self.sources + decision.source);
        self.shared.iter().for_each(|&(slot, row)| writer.number(row, slots[slot]));
        decision.locals.iter().for_each(|slot| writer.number(self.locals[slot], slots[*slot]));
        if self.squad_of.len() > 2 {
            (0..self.squads.len()).for_each(|squad| self.squad(squad, &scene, &mut writer));
        }
        (0..2).for_each(|role| self.fighter(role, scene.cast[role], &scene, &mut writer));
        let (end, habit) = (writer.inputs.len(), decision.by_habit(slots));
        for &option in open {
            let (first, mut output) = (writer.inputs.len(), self.outputs[decision.source]);
            match decision.among {
                Among::Options => output += option,
                Among::Fighters(_) => self.fighter(2, option, &scene, &mut writer),
                Among::Squares(squares) => self.square(option, slots[squares + option], &scene, &mut writer),
            }
            seen.options.push(SeenOption {
                option,
                inputs: first..writer.inputs.len(),
                output: output as u32,
                is_habit: option == habit,
            });
        }
        start..end
    }

    fn squad(&self, squad: usize, Scene { program, slots, cast, waits }: &Scene<'_>, writer: &mut Writer<'_>) {
        let (first, fighters) = (self.of_squads + squad * (OF_A_SQUAD + 2 * self.names), self.squads[squad]);
        let standing: SmallVec<[usize; 32]> =
            fighters.all().filter(|&fighter| program.stands(fighter, slots)).collect();
        let Some(soonest) = standing.iter().map(|&fighter| waits[fighter]).min() else { return };
        writer.flag(first);
        writer
            .number(first + 2, standing.iter().filter(|&&fighter| waits[fighter] < waits.len() as i64).count() as i64);
        writer.number(first + 3, soonest);
        standing
            .iter()
            .filter_map(|&fighter| program.distance([cast[0], fighter], slots))
            .min()
            .inspect(|&nearest| writer.number(first + 4, nearest));
        if fighters.count() > 1 {
            writer.number(first + 1, standing.len() as i64);
        }
        for (place, &(name, _)) in
            self.state.slots[standing[0]].iter().enumerate().filter(|(_, (name, _))| *name < self.names)
        {
            let values = standing
                .iter()
                .filter_map(|&fighter| self.state.slots[fighter].get(place))
                .map(|&(_, slot)| slots[slot]);
            writer.number(first + OF_A_SQUAD + 2 * name, values.clone().fold(0, i64::saturating_add));
            if fighters.count() > 1 {
                writer.number(first + OF_A_SQUAD + 2 * name + 1, values.min().unwrap_or(0));
            }
        }
    }

    /// Each piece of state comes twice: on the scale of all fighters, and on that of its own squad.
    fn fighter(
        &self,
        role: usize,
        fighter: usize,
        Scene { program, slots, cast, waits }: &Scene<'_>,
        writer: &mut Writer<'_>,
    ) {
        let (first, is_melee) = (self.roles[role], waits.len() > 2);
        let own = first + OF_A_FIGHTER + self.names + self.squad_of[fighter] * (1 + self.names);
        writer.flag(own);
        for &(name, slot) in self.state.slots[fighter].iter().filter(|(name, _)| *name < self.names) {
            writer.number(own + 1 + name, slots[slot]);
            if is_melee {
                writer.number(first + OF_A_FIGHTER + name, slots[slot]);
            }
        }
        if is_melee {
            writer.number(first, waits[fighter]);
        }
        if let Some((bodies, distance)) = program.bodies.as_ref().zip(program.distance([cast[0], fighter], slots)) {
            let [x, y] = bodies.of(fighter, |slot| slots[slot]).position().map(i64::from);
            (first + 1..).zip([distance, x, y]).for_each(|(row, value)| writer.number(row, value));
        }
        (0..2).filter(|&at| role == 2 && cast[at] == fighter).for_each(|at| writer.flag(first + 4 + at));
    }

    fn square(
        &self,
        rank: usize,
        square: i64,
        Scene { program, slots, cast, .. }: &Scene<'_>,
        writer: &mut Writer<'_>,
    ) {
        let Some(bodies) = &program.bodies else { return };
        let [x, y] = [square % limits::MAP_SIDE as i64, square / limits::MAP_SIDE as i64];
        let distance = |fighter: usize| {
            i64::from(
                bodies
                    .board
                    .diagonal
                    .distance(Body { x: x as i32, y: y as i32, space: 1 }, bodies.of(fighter, |slot| slots[slot])),
            )
        };
        let [a, b] = program.line_ups.sides.map(|side| {
            let distances =
                side.all().filter(|&fighter| fighter != cast[0] && program.stands(fighter, slots)).map(distance);
            [distances.clone().min().unwrap_or(0), distances.filter(|&distance| distance <= 2).count() as i64]
        });
        (self.of_squares..)
            .zip([x, y, distance(cast[0]), a[0], a[1], b[0], b[1]])
            .for_each(|(row, value)| writer.number(row, value));
        writer.flag(self.of_squares + OF_A_SQUARE + rank);
    }
}

fn waits(program: &Program, slots: &[i64]) -> SmallVec<[i64; 32]> {
    let fighters = program.line_ups.everyone().count();
    let mut waits = smallvec![2 * fighters as i64; fighters];
    let Some(turns) = program.fight.as_ref().and_then(|fight| fight.turn_order.as_ref()).filter(|_| slots[ROUND] > 0)
    else {
        return waits;
    };
    let mut counts = [0, fighters as i64];
    for (place, &fighter) in (0..).zip(&slots[turns.order.slots()]) {
        if let Some(fighter) = usize::try_from(fighter).ok().filter(|&fighter| program.stands(fighter, slots)) {
            let count = &mut counts[usize::from(place < slots[turns.done])];
            (waits[fighter], *count) = (*count, *count + 1);
        }
    }
    waits
}
