// Generated from `protocol.rs`, by `UPDATE_TYPES=1 cargo test --lib`.

type Question = { "ask": "edit", project: Project, changes: Array<Change>, } | { "ask": "preview", project: Project, } | { "ask": "look", project: Project, stage: Stage, saved: { [key in string]: string } | null, } | { "ask": "pairing", project: Project, address: string, } | { "ask": "odds", project: Project, expression: string, } | { "ask": "explain", project: Project, } | { "ask": "tune", project: Project, vary: Array<string>, } | { "ask": "fit", project: Project, record: string, } | { "ask": "worth", project: Project, names: [string, string] | null, } | { "ask": "report", project: Project, } | { "ask": "open", files: Array<EncodedFile>, main: string | null, 
/**
 * For a draft, as `--column` takes them.
 */
columns: Array<string>, } | { "ask": "add_files", project: Project, files: Array<EncodedFile>, } | { "ask": "files_in_use", project: Project, } | { "ask": "download", project: Project, originals: { [key in string]: string }, };

type Project = { 
/**
 * The name of the scenario's own file.
 */
main: string, files: { [key in string]: string }, seed: number, };

type Stage = "fine" | "full";

type Change = { "kind": "set", knob: string, value: string, } | { "kind": "put", path: Array<string>, value: string, } | { "kind": "add", path: Array<string>, } | { "kind": "rename", path: Array<string>, name: string, } | { "kind": "remove", path: Array<string>, } | { "kind": "move_up", path: Array<string>, } | { "kind": "cell", side: Side, row: number, column: number, value: string, } | { "kind": "remove_row", side: Side, row: number, } | { "kind": "paste", side: Side, row: number, column: number, text: string, } | { "kind": "replace", file: string, at: number, old: string, new: string, };

type Side = "sizes" | "opponents";

type EncodedFile = { path: string, base64: string, };

type Answer = { "ask": "edit", "answer": { [key in string]: string } } | { "ask": "preview", "answer": Preview } | { "ask": "look", "answer": Picture } | { "ask": "pairing", "answer": string } | { "ask": "odds", "answer": string } | { "ask": "explain", "answer": StudyPage } | { "ask": "tune", "answer": StudyPage } | { "ask": "fit", "answer": StudyPage } | { "ask": "worth", "answer": StudyPage } | { "ask": "report", "answer": string } | { "ask": "open", "answer": Imported } | { "ask": "add_files", "answer": Imported } | { "ask": "files_in_use", "answer": { [key in string]: string } } | { "ask": "download", "answer": EncodedFile };

type Preview = { form: Form, picture: Picture | null, error: Problem | null, };

type Picture = { verdict: string, tone: Tone, method: string, is_rough: boolean, has_duel: boolean, 
/**
 * HTML by the id of its element. The engine has escaped all of the user's text.
 */
parts: { [key in string]: string }, 
/**
 * A preview leaves parts of the game out, so it has none of these.
 */
warnings: Array<string> | null, };

type Tone = "plain" | "good" | "unsure" | "bad";

type StudyPage = { html: string, offers: Array<Offer>, };

type Offer = { label: string, is_met: boolean, changes: Array<Change>, };

type DraftForm = { choices: Array<ColumnChoice>, columns: Array<string>, left_out: Array<string>, 
/**
 * Why there is no game yet.
 */
problem: string | null, };

type ColumnChoice = { 
/**
 * As `--column` takes it.
 */
role: string, label: string, column: string | null, 
/**
 * Some of its cells, or what takes its place.
 */
shown: string, };

type Problem = { 
/**
 * With the line that it is about.
 */
text: string, 
/**
 * The cause and the hint.
 */
summary: string, file: string | null, line: number | null, fixes: Array<Fix>, 
/**
 * A file that the scenario names and the page does not hold.
 */
missing_file: string | null, };

type Form = { title: string, outline: Outline, 
/**
 * In the order of the outline's params.
 */
params: Array<Control>, rosters: Array<Roster>, rows: Array<string>, words: Array<Word>, 
/**
 * Each map's lines, by its name.
 */
maps: { [key in string]: string }, 
/**
 * Each space that a row has, with the first row that has it.
 */
spaces: Array<[number, string]>, };

type Control = { kind: ControlKind, value: string, 
/**
 * The least, the most and the step.
 */
slider: [number, number, number] | null, };

type ControlKind = "slider" | "switch" | "formula" | "across";

type Roster = { side: Side, 
/**
 * `None` if it can only be edited as text.
 */
cells: Array<Array<string>> | null, };

type Outline = { path: Array<string>, 
/**
 * By key. An entry that is only a value has that under an empty key.
 */
values: { [key in string]: string }, 
/**
 * By key. A table such as `[duel]` is a list of one.
 */
lists: { [key in string]: Array<Outline> }, 
/**
 * Of a team or a series: each row's or rival's name and its count, which may be empty.
 */
members: Array<[string, string]>, is_inherited: boolean, };

type Imported = { 
/**
 * If there are any, the user must first pick one of these paths.
 */
choices: Array<string>, main: string, files: { [key in string]: string }, 
/**
 * In Base64, the bytes of each file that has a byte-order mark, another encoding or other line endings.
 */
originals: { [key in string]: string }, 
/**
 * If the game was drafted from a list.
 */
draft: DraftForm | null, };

type Fix = { label: string, change: Change, };

type Vocabulary = { 
/**
 * By heading, such as `rule.option`. The top of the file has an empty one.
 */
sections: { [key in string]: Array<KeyInfo> }, words: Array<Word>, };

type KeyInfo = { name: string, about: string, input: Input, choices: Array<string>, };

type Input = "text" | "script" | "switch" | "bounds" | "table" | "list";

type Word = { text: string, kind: WordKind, about: string, };

type WordKind = "keyword" | "function" | "param" | "table" | "member" | "shared";
