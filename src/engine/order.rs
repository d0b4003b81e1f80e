//! The order of a duel. It stands here once, and every engine follows it.

use crate::rules::{DuelProgram, FIRST, Fault, Memory, Program, ROUND, Stmt};

/// How a duel ends, from side `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Win,
    Loss,
    Draw,
    Timeout,
}

impl Ending {
    /// Given who is out once the duel is over.
    #[inline]
    pub fn of(out: [bool; 2]) -> Self {
        match out {
            [false, true] => Self::Win,
            [true, false] => Self::Loss,
            [true, true] => Self::Draw,
            [false, false] => Self::Timeout,
        }
    }
}

/// A place in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Opening,
    FirstTurn,
    SecondTurn,
}

/// A piece of a program that runs as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhaseId {
    Start,
    Opening,
    Turn(usize),
    Measure(usize),
}

impl PhaseId {
    pub fn statements(self, program: &Program) -> [&[Stmt]; 2] {
        match (self, &program.duel) {
            (Self::Measure(measure), _) if program.measures[measure].at_end => [&[], &program.measures[measure].body],
            (Self::Measure(measure), _) => [&program.setup, &program.measures[measure].body],
            (_, None) => [&program.setup, &[]],
            (Self::Start, Some(duel)) => [&program.setup, &duel.begin],
            (Self::Opening, Some(duel)) => [&[], duel.opening.as_deref().unwrap_or(&[])],
            (Self::Turn(side), Some(duel)) => [&[], &duel.turns[side]],
        }
    }
}

impl Part {
    pub fn all(duel: &DuelProgram) -> &'static [Self] {
        &[Self::Opening, Self::FirstTurn, Self::SecondTurn][usize::from(duel.opening.is_none())..]
    }

    #[inline]
    pub fn phase(self, first: usize) -> PhaseId {
        match self {
            Self::Opening => PhaseId::Opening,
            Self::FirstTurn => PhaseId::Turn(first),
            Self::SecondTurn => PhaseId::Turn(1 - first),
        }
    }

    #[inline]
    pub fn tests_out(self, duel: &DuelProgram) -> bool {
        !duel.simultaneous || self == Self::SecondTurn
    }
}

/// The start and then every part of every round, as the round and whether `out` is tested after it.
pub fn schedule(duel: &DuelProgram) -> impl Iterator<Item = (u32, bool)> {
    let rounds = (1..=duel.max_rounds)
        .flat_map(move |round| Part::all(duel).iter().map(move |part| (round, part.tests_out(duel))));
    [(0, true)].into_iter().chain(rounds)
}

/// Something that can run a phase on the state of one duel.
pub trait Player {
    type Error: From<Fault>;

    fn memory(&mut self) -> &mut Memory;
    fn run(&mut self, phase: PhaseId) -> Result<(), Self::Error>;
}

/// Plays one duel, and leaves its last state and its length in the player's memory.
#[inline]
pub fn play<P: Player>(duel: &DuelProgram, player: &mut P) -> Result<Ending, P::Error> {
    let who_is_out = |memory: &Memory| Ok::<_, Fault>([memory.holds(&duel.out[0])?, memory.holds(&duel.out[1])?]);
    player.memory().slots[..=FIRST].fill(0);
    player.run(PhaseId::Start)?;
    let mut out = who_is_out(player.memory())?;
    for round in 1..=duel.max_rounds {
        for part in Part::all(duel) {
            if out != [false; 2] {
                return Ok(Ending::of(out));
            }
            let slots = &mut player.memory().slots;
            slots[ROUND] = round.into();
            let phase = part.phase(slots[FIRST] as usize);
            player.run(phase)?;
            if part.tests_out(duel) {
                out = who_is_out(player.memory())?;
            }
        }
    }
    Ok(Ending::of(out))
}
