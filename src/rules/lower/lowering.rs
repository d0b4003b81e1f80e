//! The state of one lowering, and how it emits and folds.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Fighter, Val};
use crate::diagnostic::{Result, Span, grouped};
use crate::dice::Comparison;
use crate::limits;
use crate::program::{
    Arithmetic, ErrorCause, Expr, FIRST, Fighters, Group, LineUps, Memory, Owner, PerFighter, Program, ReplayMarker,
    Site, Slot, SlotKind, SlotName, Somebody, Stmt,
};
use crate::rules::nesting::Nesting;
use crate::rules::resolve::{FormulaId, LocalId, Rules};
use crate::scenario::{Pairing, Scenario};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// Keeps what has a name, even if it is certain, and cues each rule. Best play is solved on this, so
    /// that one solution serves a run, its replay and its advice.
    Replay,
}

/// What a local holds.
pub struct Binding {
    pub value: Val,
    /// If it is ever assigned to: its value at this point, if that is certain.
    pub known: Option<i64>,
    pub branches: usize,
    pub loops: usize,
}

/// Where a piece of state is kept.
#[derive(Clone)]
pub enum Stored {
    /// In one slot, or nowhere if it is constant.
    Once(Expr),
    Each(PerFighter),
}

/// One side's bags of one name: each kind's count, and its count when full.
#[derive(Clone, Default)]
pub struct Filled {
    pub counts: Vec<Stored>,
    pub full: Vec<Stored>,
}

/// What a fight of line-ups keeps track of. A group that the scenario has no use for is `None`.
pub struct Melee {
    pub standing: Group,
    pub fallen: Option<Group>,
    /// Those who have joined the present fight, and those who have not fallen in any.
    pub arrived: Option<Group>,
    pub survivors: Option<Group>,
    /// Those who have a place in the order of turns, if the fallen keep theirs.
    pub placed: Option<Group>,
    /// Those who stand, and those who may have fallen, whose `out` must be tested again.
    pub touched: Group,
    pub touched_fallen: Option<Group>,
    /// The fighters' state that `out` reads, each by its first slot.
    pub watched: FxHashSet<Slot>,
    /// While `out` is lowered: the side that it is about.
    pub judged_side: Option<usize>,
    /// Whether `out` can change with no change to the fighter's own state.
    pub needs_retest: bool,
    /// Whether a script may change the watched state of a fallen fighter.
    pub changes_fallen: bool,
    /// All the fighters' state, and the slots of it that may be read after their fighter falls.
    pub stored: Vec<PerFighter>,
    pub remembered: FxHashSet<Slot>,
    /// For a side of several rows: the place among them, from 1, of the first to lose a fighter.
    pub first_losses: [Option<Slot>; 2],
    pub arrivals: Option<Arrivals>,
}

#[derive(Clone, Copy)]
pub struct Arrivals {
    pub waiting: Group,
    /// Those of them who will come unbidden, and in how many rounds.
    pub due: Group,
    pub rounds_left: PerFighter,
}

/// The engines count the rounds of a whole series, so it keeps the present fight's round in a slot of its own.
#[derive(Clone, Copy)]
pub struct Series {
    /// From 1.
    pub fight: Slot,
    pub round: Slot,
    /// The number of the present fight's first rival.
    pub first_rival: Slot,
    /// A place in `Ending::ALL`, and below 0 until the series is over.
    pub ending: Slot,
    /// The first of a slot for each fight, which has its length as a `Unit::SometimesWhole`.
    pub lengths: Slot,
}

/// What a fight on a board keeps track of, besides the program's bodies.
#[derive(Default)]
pub struct OnBoard {
    /// By fighter: its space as it is placed, and the most that it shares a square with, itself included.
    pub sizes: Vec<[i64; 2]>,
    /// For each side: its turns, and then those that it ended short for each `Shortfall`.
    pub counts: Option<[[Slot; 4]; 2]>,
    /// In a turn: whose it is, and the slot for the shortfall of its latest approach.
    pub turn: Option<(Somebody, Slot)>,
    /// In `step` rules: the walk that they interrupt.
    pub walk: Option<Interrupted>,
    /// In `passes` and `shares`: `other`, who is known to stand.
    pub other: Option<Somebody>,
    pub is_showing_area: bool,
}

#[derive(Clone, Copy)]
pub struct Interrupted {
    pub walker: Fighter,
    /// These two are set once a rule fires, and once one moves anybody.
    pub has_fired: Slot,
    pub has_moved: Slot,
    /// Where the walker ends if it goes no further.
    pub last_stop: [Slot; 2],
}

pub struct Lowering<'g> {
    pub scenario: &'g Scenario,
    pub rules: &'g Rules,
    pub pairing: Pairing,
    pub purpose: Purpose,
    /// A holder and one of its options, which side `a` may not take.
    pub banned: Option<(usize, usize)>,
    pub program: Program,
    pub out: Vec<Stmt>,
    /// The rule or measure being lowered, as an error would name it.
    pub holder: Arc<str>,
    /// The rule or move whose choices are now made. With `None`, as in a measure, habit makes them.
    pub choosing_in: Option<usize>,
    /// Each place in the scripts that has given a decision: its holder, and where in its file it starts.
    pub sources: IndexSet<(usize, usize)>,
    pub locals: FxHashMap<LocalId, Binding>,
    /// In the order of the rules' own, as far as they are begun.
    pub states: Vec<Stored>,
    pub bags: [Vec<Filled>; 2],
    /// `me` and `foe`.
    pub cast: [Fighter; 2],
    pub loop_fighters: FxHashMap<LocalId, Fighter>,
    /// `None` in a plain duel.
    pub melee: Option<Melee>,
    pub series: Option<Series>,
    pub on_board: OnBoard,
    /// With those whom `me` and `foe` may be.
    pub constants: FxHashMap<(FormulaId, [Fighters; 2]), Val>,
    /// How many formulas, uncertain branches and loops enclose this point.
    pub formulas: usize,
    pub branches: usize,
    pub loops: usize,
    pub terms: u64,
    expanded_terms: u64,
    depth: usize,
}

impl Nesting for Lowering<'_> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'g> Lowering<'g> {
    pub fn new(
        scenario: &'g Scenario,
        rules: &'g Rules,
        pairing: Pairing,
        line_ups: LineUps,
        purpose: Purpose,
    ) -> Self {
        Self {
            cast: line_ups.sides.map(Fighter::first_of),
            loop_fighters: FxHashMap::default(),
            melee: None,
            series: None,
            on_board: OnBoard::default(),
            banned: None,
            scenario,
            rules,
            pairing,
            purpose,
            program: Program { slots: FIRST + 1, line_ups, ..Program::default() },
            out: Vec::new(),
            holder: Arc::default(),
            choosing_in: None,
            sources: IndexSet::new(),
            locals: FxHashMap::default(),
            states: Vec::new(),
            bags: Default::default(),
            constants: FxHashMap::default(),
            formulas: 0,
            branches: 0,
            loops: 0,
            terms: 0,
            expanded_terms: 0,
            depth: 0,
        }
    }

    pub fn replay_marker(&mut self, replay_marker: ReplayMarker, about: Option<Fighter>) {
        let who = about.map(|fighter| fighter.who);
        self.out.extend((self.purpose == Purpose::Replay).then_some(Stmt::ReplayMarker(replay_marker, who)));
    }

    /// A marker that a survey needs too, so that it stands in every program.
    pub fn survey_marker(&mut self, marker: ReplayMarker, about: Option<Fighter>) {
        self.out.push(Stmt::ReplayMarker(marker, about.map(|fighter| fighter.who)));
    }

    pub fn turn_marker(&mut self, me: Fighter) {
        if self.scenario.has_conditions() || self.rules.board.is_some() {
            self.survey_marker(ReplayMarker::Turn, Some(me))
        } else {
            self.replay_marker(ReplayMarker::Turn, Some(me))
        }
    }

    /// For what a replay does not tell step by step, so that it stays as plain as in a run.
    pub fn untold<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let purpose = std::mem::replace(&mut self.purpose, Purpose::Run);
        let lowered = lower(self);
        self.purpose = purpose;
        lowered
    }

    pub fn slot(&mut self) -> Slot {
        self.program.slots += 1;
        self.program.slots - 1
    }

    pub fn slots_for(&mut self, fighters: Fighters) -> PerFighter {
        self.program.slots += fighters.count();
        PerFighter { first: self.program.slots - fighters.count(), fighters }
    }

    pub fn group(&mut self) -> Group {
        let group = Group { first: self.program.slots, among: self.program.line_ups.everyone() };
        self.program.slots = group.slots().end;
        group
    }

    pub fn site(&mut self, span: &Span) -> Site {
        self.program.sites.push((span.clone(), Arc::clone(&self.holder)));
        Site(self.program.sites.len() - 1)
    }

    pub fn label(&mut self, slot: Slot, owner: Owner, name: &str, kind: SlotKind) {
        if owner != Owner::Rule || self.purpose == Purpose::Replay {
            self.program.labels.insert(slot, SlotName { owner, name: name.to_owned(), kind });
        }
    }

    pub fn store(&mut self, value: Expr) -> Slot {
        let slot = self.slot();
        self.out.push(Stmt::Set(slot, value));
        slot
    }

    /// The value as it is now, safe from later statements.
    pub fn fixed(&mut self, value: Expr) -> Expr {
        if value.number().is_some() { value } else { Expr::Slot(self.store(value)) }
    }

    /// Runs `lower` and hands back the statements that it emitted.
    pub fn captured<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        let outer = std::mem::take(&mut self.out);
        let value = lower(self)?;
        Ok((std::mem::replace(&mut self.out, outer), value))
    }

    pub fn statements(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Stmt>> {
        self.captured(lower).map(|(statements, ())| statements)
    }

    pub fn only_if(&mut self, condition: Expr, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if condition == Expr::Number(1) {
            return lower(self);
        }
        self.branches += 1;
        let body = self.statements(lower)?;
        self.branches -= 1;
        self.out.extend((!body.is_empty()).then(|| Stmt::only_if(condition, body)));
        Ok(())
    }

    pub fn set(&mut self, slot: Slot, number: i64) {
        self.out.push(Stmt::Set(slot, Expr::Number(number)));
    }

    /// Lowers an operand that follows `earlier` ones.
    ///
    /// If it emits statements, the earlier operands are stored first. That keeps the order of
    /// evaluation, and lets `d6 + d6 + d6` carry one running sum where it would carry each die.
    pub fn after<T>(&mut self, earlier: &mut [Expr], lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (statements, value) = self.captured(lower)?;
        if !statements.is_empty() {
            for operand in earlier {
                *operand = self.fixed(std::mem::replace(operand, Expr::Number(0)));
            }
            self.out.extend(statements);
        }
        Ok(value)
    }

    /// Counts terms that the designer did not type one by one, as those of a formula or a bag.
    pub fn spend_terms(&mut self, terms: usize, span: &Span) -> Result<()> {
        self.terms += terms as u64;
        self.expanded_terms += terms as u64;
        if self.expanded_terms > limits::STEPS { Err(ErrorCause::TooManySteps.error(span)) } else { Ok(()) }
    }

    /// Lowers one more term, within the limits on work and depth.
    pub fn deeper<T>(&mut self, span: &Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.formulas == 0 {
            self.terms += 1;
        } else {
            self.spend_terms(1, span)?;
        }
        if self.program.slots.max(self.program.rolls.len()) > limits::SLOTS {
            let most = grouped(limits::SLOTS as u64);
            let message = format!("written out, the rules are past the limit of {most} rolls and values");
            return Err(span.error(message).hint("use `repeat`, or shorten formulas that use each other"));
        }
        self.nested(span, lower)
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        match (operator, left.number(), right.number()) {
            (_, Some(a), Some(b)) if let Ok(result) = operator.apply(a, b) => Expr::Number(result),
            (Arithmetic::Add | Arithmetic::Subtract, None, Some(0))
            | (Arithmetic::Multiply | Arithmetic::Divide, None, Some(1)) => left,
            _ => Expr::Arithmetic(operator, Box::new([left, right]), self.site(span)),
        }
    }
}

/// Works out an expression of constants. One that errors stays, to error if it is ever reached.
pub fn folded(expr: Expr) -> Expr {
    if expr.parts().all(|part| part.number().is_some()) {
        Memory::default().value(&expr).map_or(expr, Expr::Number)
    } else {
        expr
    }
}

pub fn compared(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    folded(Expr::Compare(comparison, Box::new([left, right])))
}

pub fn negated(condition: Expr) -> Expr {
    match condition {
        Expr::Compare(comparison, parts) => Expr::Compare(comparison.negated(), parts),
        other => compared(Comparison::Equal, other, Expr::Number(0)),
    }
}

pub fn holds(slot: Slot, comparison: Comparison, number: i64) -> Expr {
    compared(comparison, Expr::Slot(slot), Expr::Number(number))
}

pub fn any_of(tests: impl IntoIterator<Item = Expr>) -> Expr {
    first_of(tests.into_iter().collect(), true)
}

pub fn all_of(tests: impl IntoIterator<Item = Expr>) -> Expr {
    first_of(tests.into_iter().collect(), false)
}

/// `ends_on` if any of the tests is that, and otherwise its opposite: `or` for true, and `and` for false.
fn first_of(mut tests: Vec<Expr>, ends_on: bool) -> Expr {
    let ending = Expr::Number(ends_on.into());
    if tests.contains(&ending) {
        return ending;
    }
    tests.retain(|test| test.number().is_none());
    let Some(last) = tests.pop() else { return Expr::Number((!ends_on).into()) };
    if tests.is_empty() {
        return last;
    }
    let early = tests.into_iter().map(|test| [if ends_on { test } else { negated(test) }, ending.clone()]);
    Expr::Choose(early.chain([[Expr::Number(1), last]]).collect())
}
