//! A scenario's scripts with every name settled. A side is 0 for `a` and 1 for `b`.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::Type;
use super::words::Words;
use crate::board::{Board, Relation};
use crate::diagnostic::{Error, Span, Text};
use crate::dice::{Comparison, Pool};
use crate::fraction::Fraction;
use crate::program::{Arithmetic, Ending, Owner, Unit};
use crate::rules::syntax::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FormulaId(pub usize);

#[derive(Clone, Copy)]
pub struct MoveId(pub usize);

/// A fighter, as the script around it sees them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Me,
    Foe,
    /// Of a side's line-up.
    First(usize),
    Local(LocalId),
}

/// The `me` and the `foe` of a formula or a move.
pub type Cast = [Who; 2];

pub struct GroupName {
    pub sides: Range<usize>,
    pub status: Status,
}

/// Which of a side's fighters a group has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Standing,
    Fallen,
    /// Standing or fallen.
    Arrived,
    Waiting,
}

pub struct Term {
    pub form: Form,
    pub of_type: Type,
    pub span: Span,
    /// If it may be text only because a cell is no formula: why that is none.
    pub blame: Option<Error>,
}

pub enum Form {
    /// True and false are 1 and 0, and text is its number among the [`Words`].
    Number(i64),
    Fraction(Fraction),
    /// A mistake that counts only if it is reached.
    Refused(Error),
    Round,
    /// Which of a series it is, from 1.
    Fight,
    /// Whether the finished fight ended so.
    Ended(Ending),
    Place(Place),
    Formula(FormulaId, Cast),
    /// The fighter's number among everyone, from 0.
    NumberOf(Who),
    /// Its place in its line-up, from 1.
    PlaceOf(Who),
    HasStatus(Who, Status),
    Summon(Who),
    Board(Box<BoardCall>),
    WithStored(Box<WithStored>),
    CountGroup(GroupName),
    /// A value for each of a side's teams.
    OfTeam {
        side: usize,
        values: Vec<i64>,
    },
    /// One formula for each row of a side's roster that is in play.
    Column {
        cast: Cast,
        cells: Arc<Cells>,
    },
    /// One formula for each record that the subject may be.
    Field {
        record: Box<Term>,
        cells: Arc<Cells>,
    },
    Average(Box<Term>),
    Bag {
        owner: Who,
        bag: usize,
    },
    /// Unless an item draws or calls a move, only the one picked need be worked out.
    List {
        items: Vec<Term>,
        is_lazy: bool,
    },
    /// The place, from 1, of the table's row that has this name.
    RowOf {
        table: usize,
        names: Vec<i64>,
        name: Box<Term>,
    },
    Index(Box<[Term; 2]>),
    Arithmetic(Box<Term>, Vec<(Arithmetic, Term)>),
    Clamp(Box<[Term; 3]>),
    Rounded(Rounding, Box<Term>),
    /// One comparison stands between each term and the next, and all must hold.
    Compare(Vec<Comparison>, Vec<Term>),
    /// A value, and a list to find it in.
    Among(Box<[Term; 2]>),
    Chance(Box<Term>),
    Call(MoveId, Cast, Vec<Term>),
    Not(Box<Term>),
    /// `or` ends at the first operand that is true, and `and` at the first that is false.
    Logic {
        ends_on: bool,
        operands: Vec<Term>,
    },
    /// An arm with no condition is the `else`.
    If(Vec<(Option<Term>, Body)>),
    Dice(Box<Pool<Term>>),
    Mixed(Vec<Term>, Box<Pool<Term>>),
    Count(Box<Term>),
    CountIn(Box<Term>, Box<Within>),
    /// One of the two is a roll, and the other the face that its dice are compared with.
    CountPassing(Comparison, Box<[Term; 2]>),
    Matches(Box<Term>),
    /// From a bag, a number of tokens.
    Draw {
        parts: Box<[Term; 2]>,
        returns: bool,
    },
    HandSum(Box<Term>, Box<Name>),
    Refill(Box<Term>),
}

/// Something that is said of a fighter whom state holds, such as `me.held_by.size`.
pub struct WithStored {
    pub fighter: Term,
    /// For each side that the fighter may be on, with the local that then stands for it.
    pub cases: [(LocalId, Body); 2],
    /// Whether it is false of `nobody`, and no error.
    pub allows_nobody: bool,
}

/// What has a place on the board.
pub enum Located {
    Fighter(Who),
    Square(Term),
}

pub enum BoardCall {
    Space(Who),
    /// Of some bodies, with the length of a shape.
    Relation(Relation, Vec<Located>, Option<Term>),
    FromCentre([Located; 2]),
    HasWay {
        who: Who,
        target: Located,
        reach: Term,
    },
    Approach {
        walk: Walk,
        target: Located,
        reach: Term,
    },
    WalkBy {
        walk: Walk,
        keys: Vec<Term>,
    },
    Push {
        who: Who,
        from: Located,
        steps: Term,
    },
    Resize {
        who: Who,
        space: Term,
    },
}

pub struct Walk {
    pub who: Who,
    pub speed: Term,
    pub step_rules: Vec<ResolvedRule>,
    pub distance_after: LocalId,
    /// Whether it stands where `stop` could.
    pub may_stop: bool,
}

/// `passes` and `shares`, for a `me` and an `other` whose sides are known.
pub struct ResolvedContact {
    pub other: LocalId,
    pub passes: Option<Term>,
    pub shares: Option<Term>,
}

pub struct ResolvedBoard {
    pub name: Text,
    pub board: Arc<Board>,
    pub space: Option<[Term; 2]>,
    pub crowd: Option<[Term; 2]>,
    /// By the side of `me`, and then of `other`.
    pub contacts: [[ResolvedContact; 2]; 2],
}

pub type Cells = FxHashMap<usize, FormulaId>;

#[derive(Clone, Copy)]
pub enum Rounding {
    Down,
    Up,
    /// Halves go up.
    Nearest,
}

pub enum Within {
    Range([Term; 2]),
    List(Term),
}

/// What can be assigned to.
#[derive(Clone, Copy)]
pub enum Place {
    Local(LocalId),
    /// Of a fighter, or with none of the field.
    State(StateId, Option<Who>),
}

#[derive(Default)]
pub struct Body {
    pub acts: Vec<Act>,
    pub value: Option<Box<Term>>,
    /// Of a loop: whether a `break` stands anywhere in it.
    pub can_break: bool,
}

pub enum Act {
    Let(LocalId, Term),
    Assign {
        place: Place,
        operator: Option<Arithmetic>,
        value: Term,
        span: Span,
    },
    /// To one item of a list of state or, with no index, to all of them.
    AssignItems {
        items: Vec<Place>,
        index: Option<Box<Term>>,
        operator: Option<Arithmetic>,
        value: Term,
        span: Span,
    },
    Repeat {
        count: Term,
        body: Body,
    },
    While {
        condition: Term,
        body: Body,
    },
    For {
        local: LocalId,
        over: Box<Within>,
        body: Body,
    },
    ForGroup(Box<GroupLoop>),
    /// Over a list, with `where`, `by` or `take`.
    ForItems {
        list: Box<Term>,
        pass: Box<Pass>,
        most: Option<Term>,
        is_random: bool,
    },
    ForSquares {
        pass: Box<Pass>,
        most: Option<Term>,
        is_choice: bool,
        span: Span,
    },
    /// Takes one of the options that are on, of the rule or move that is this holder.
    Decide(usize, Vec<ResolvedOption>),
    Say(std::sync::Arc<str>),
    Stop,
    Break,
    Do(Term),
}

pub struct GroupLoop {
    pub group: GroupName,
    /// For each side of the group.
    pub passes: Vec<Pass>,
    pub most: Option<Term>,
    /// Whether the ties that its keys leave are broken evenly, and not by line-up order.
    pub is_random: bool,
    pub is_choice: bool,
    pub span: Span,
}

pub struct Pass {
    pub local: LocalId,
    pub condition: Option<Term>,
    pub keys: Vec<Term>,
    pub body: Body,
}

pub struct Local {
    pub name: String,
    /// At the point that the resolver has reached: adding to true or false makes it a number.
    pub of_type: Type,
    pub is_reassigned: bool,
    /// Whether it starts as a quotient that was rounded down.
    pub is_quotient: bool,
    /// Whether it is a move's argument or a loop's variable, and no `let`.
    pub is_given: bool,
    /// If it stands for a fighter, that one's side.
    pub fighter: Option<usize>,
    pub blame: Option<Error>,
    pub site: LocalSite,
}

/// Tells a `let` from every other, and stays the same when the scenario is resolved again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LocalSite {
    pub file: String,
    pub offset: usize,
    pub name: String,
    /// Of the move that it stands in.
    pub arguments: Vec<Type>,
}

/// A move, for one pair of fighters and one list of types.
pub struct ResolvedMove {
    /// Its place among the scenario's moves.
    pub index: usize,
    pub takes: Vec<LocalId>,
    pub body: Body,
    pub before: Vec<ResolvedRule>,
    pub after: Vec<ResolvedRule>,
    /// What holds its value for the `after` rules.
    pub result: Option<LocalId>,
    pub of_type: Type,
}

/// An entry of `[fighter]` or a condition for one side, an entry of `[field]`, or one item of a list in either.
pub struct State {
    pub owner: Owner,
    pub name: String,
    pub start: Term,
    /// If no script assigns to it, a constant start can be folded.
    pub is_assigned: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// With its place among the scenario's conditions.
    Condition(usize),
    /// Who last set the condition that is the state just before this one.
    Source,
}

pub struct ResolvedRule {
    /// Its place among the scenario's rules.
    pub index: usize,
    pub when: Option<Term>,
    pub body: Body,
}

pub struct ResolvedOption {
    /// Its place among its holder's options.
    pub index: usize,
    pub when: Option<Term>,
    pub habit: Option<Term>,
    pub body: Body,
}

pub struct ResolvedMeasure {
    pub when: Option<Term>,
    pub body: Body,
    pub unit: Unit,
}

pub enum Focus {
    Earliest,
    Random,
    Highest(Box<[Term; 2]>),
}

/// What is given for each side is resolved with that side as `me`.
pub struct ResolvedDuel {
    pub out: [Term; 2],
    pub initiative: Option<[Term; 2]>,
    pub number: Option<[Term; 2]>,
    pub focus: Focus,
    pub max_rounds: Term,
    pub at_timeout: Option<[Term; 2]>,
    pub arrives: Option<[Term; 2]>,
    pub round: Vec<ResolvedRule>,
    pub turn_start: [Vec<ResolvedRule>; 2],
    pub turns: [Vec<ResolvedRule>; 2],
    pub turn_end: [Vec<ResolvedRule>; 2],
    pub round_end: Vec<ResolvedRule>,
    pub fall: [Vec<ResolvedRule>; 2],
    /// Side `a`'s.
    pub rest: Vec<ResolvedRule>,
    /// Whether `out` rolls dice.
    pub is_out_by_chance: bool,
}

pub struct Blank {
    /// Its place among the scenario's rows.
    pub row: usize,
    pub column: String,
    /// Whether the row has no such cell at all, which is a mistake.
    pub is_missing: bool,
    pub error: Error,
}

#[derive(Default)]
pub struct Rules {
    pub formulas: Vec<Term>,
    pub moves: Vec<ResolvedMove>,
    pub words: Words,
    pub locals: Vec<Local>,
    /// The columns of the rosters that some script reads.
    pub columns: FxHashSet<String>,
    /// The columns that some script asks about with `has` or `??`.
    pub optional_columns: FxHashSet<String>,
    /// The cells of rosters that are read as numbers or records, and are blank or missing.
    pub blanks: Vec<Blank>,
    /// By record: the row that it is of, unless it is a table's.
    pub record_rows: Vec<Option<usize>>,
    pub pairs: Option<Term>,
    /// By side, team and member: its count, if one is given.
    pub counts: [Vec<Vec<Option<Term>>>; 2],
    /// Whether any script speaks of `allies`, `foes` or `everyone`.
    pub has_groups: bool,
    /// Whether any speaks of a `fallen` group.
    pub names_fallen: bool,
    /// Whether `out`, `at_timeout` or a measure of the end reads a condition.
    pub conditions_matter_at_end: bool,
    /// Each comes after those that its start reads, and the field's come last.
    pub states: Vec<State>,
    /// By side, bag and kind of token: its count when full.
    pub bags: [Vec<Vec<Term>>; 2],
    pub setup: [Vec<ResolvedRule>; 2],
    pub duel: Option<ResolvedDuel>,
    pub board: Option<ResolvedBoard>,
    /// Whether any script calls `approach`, and whether any calls `resize`.
    pub approaches: bool,
    pub resizes: bool,
    pub measures: Vec<ResolvedMeasure>,
    /// For each target, its `pairs`.
    pub targets: Vec<Option<Term>>,
    /// Warnings, and ambiguities, which have an upgrade and are errors.
    pub lints: Vec<Error>,
    /// What earlier releases read in another way, for `sizeup upgrade` to point out.
    pub changed_meanings: Vec<Error>,
}

impl Rules {
    /// Those that no script has a use for.
    pub fn unexpected_blanks(&self) -> impl Iterator<Item = &Blank> {
        self.blanks.iter().filter(|blank| !self.optional_columns.contains(&blank.column.to_lowercase()))
    }
}
