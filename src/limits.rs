//! The stated limits on input. `docs/limits.md` lists them; they may rise and never fall.

pub const FILE_BYTES: u64 = 10 * 1024 * 1024;
/// Reading TOML takes memory for each mark of punctuation, so their number is bounded too.
pub const FILE_VALUES: usize = 1_000_000;
/// A roster's or a table's own file, which may be a whole list with its descriptions.
pub const LIST_BYTES: u64 = 50 * 1024 * 1024;
/// Of a workbook, once it is unpacked.
pub const WORKBOOK_BYTES: u64 = 100 * 1024 * 1024;
/// Records and lists within each other, in one cell.
pub const CELL_NESTING: usize = 32;
/// Of a list that is sorted as a fight runs.
pub const SORTED_ITEMS: usize = 60;
pub const SCENARIO_BYTES: u64 = 100 * 1024 * 1024;
/// As written, before `only`.
pub const LIST_ROWS: usize = 50_000;
pub const ROSTER_ROWS: usize = 1_000;
/// Of the params of `[across]`.
pub const SETTINGS: usize = 1_000;
/// In all the settings together.
pub const PAIRINGS: usize = 1_000_000;
/// On one side.
pub const FIGHTERS: usize = 200;
/// In one series. Their rivals together count as one side.
pub const FIGHTS: usize = 20;
/// Of a map, in squares each way.
pub const MAP_SIDE: usize = 128;
/// The side of the square that one fighter fills.
pub const SPACE: i64 = 24;
/// In one list of state.
pub const STATE_ITEMS: usize = 1_000;
/// The `before` and `after` rules that one call of a move can lead to, through the moves that those call in turn.
pub const REACTIONS: usize = 1_000;
/// Loops over fighters, one within another.
pub const NESTED_GROUPS: usize = 4;
/// Of one rule.
pub const OPTIONS: usize = 60;
/// What best play may take on, in one pairing: fighters in all, positions, the outcomes of all their moves,
/// and those times the rounds that it takes for the scores to settle.
pub const CHOOSING_FIGHTERS: usize = 8;
pub const POSITIONS: usize = 1_500_000;
pub const POSITION_OUTCOMES: usize = 10_000_000;
pub const SWEEP_WORK: u64 = 8_000_000_000;
pub const COLUMNS: usize = 1_000;
pub const TOKEN_KINDS: usize = 1_000;
pub const DICE: i64 = 10_000;
/// What explosions may grow one roll to.
pub const EXPLODED_DICE: usize = 1_000_000;
pub const FACES: i64 = 1_000_000;
/// With this bound on a listed face, no total of a roll can overflow.
pub const FACE_VALUE: i64 = 10_000_000_000;
pub const TOKENS: i64 = 10_000;
pub const NESTING: usize = 100;
/// Expressions within formulas within expressions, all counted together.
pub const COMBINED_NESTING: usize = 1_000;
pub const ROUNDS: i64 = 100_000;
pub const STEPS: u64 = 1_000_000;
pub const DICE_PER_STEP: u64 = 100;
/// Numbers, names and operations in all the scripts of a scenario.
pub const TERMS: usize = 2_000_000;
/// Rolls, draws and locals in one pairing, once its formulas are written out.
pub const SLOTS: usize = 250_000;
pub const DUELS: u64 = 1_000_000_000_000;
/// Pairings times measures: the rows of `measures.csv`.
pub const MEASURE_ROWS: usize = 3_000_000;
pub const MEASURE_VALUES: usize = 1_000_000;
pub const SWEEP_POINTS: usize = 10_000;
pub const SWEEP_ROWS: usize = 1_000_000;
pub const BASELINE_BYTES: u64 = 100 * 1024 * 1024;
/// Pairings times the score and the measures.
pub const BASELINE_VALUES: usize = 250_000;
pub const BASELINE_ROWS: usize = 6 * BASELINE_VALUES;
/// For `explain` and `tune`, which hold many runs at once.
pub const STUDY_PAIRINGS: usize = 40_000;
/// It holds all of a scenario's files, as they are and as they were saved.
pub const STUDIO_REQUEST_BYTES: usize = 20 * 1024 * 1024;
/// Of the squares that a `choose` ranks highest, so many are open to strong play.
pub const CHOSEN_SQUARES: usize = 8;
/// Of one assumption. A range with more values is tried at so many, evenly spaced.
pub const ALTERNATIVES: usize = 201;
/// Different pairings, each with its params, in a record of playtests.
pub const PLAYTESTED_PAIRINGS: usize = 1_000;
