//! Dice as other tools write them, and what to type here.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::diagnostic::Error;

/// A pattern, and a hint in which `${1}` is its first group.
const NOTATIONS: &[(&str, &str)] = &[
    // AnyDice
    (r"\[\s*explode\s+([^\]]+)\]", "type `${1}!!` for a die that explodes into itself"),
    (r"\[\s*highest\s+(\w+)\s+of\s+(\w*d\w+)\s*\]", "type `${2}kh${1}` to keep the highest"),
    (r"\[\s*lowest\s+(\w+)\s+of\s+(\w*d\w+)\s*\]", "type `${2}kl${1}` to keep the lowest"),
    (r"\[\s*highest\s+of\s+(\w+)\s+and\s+(\w+)\s*\]", "type `max(${1}, ${2})`"),
    (r"\[\s*lowest\s+of\s+(\w+)\s+and\s+(\w+)\s*\]", "type `min(${1}, ${2})`"),
    (r"\[\s*count\s+(\d+)\s+in\s+(\w+)\s*\]", "type `count(${2} == ${1})`"),
    (r"^\s*output\s+(.+?)(\s+named\s.*)?$", "leave out `output`: type `${1}`"),
    (r"(\d*)d\{\s*1\s*\.\.\s*(\d+)\s*\}", "type `${1}d${2}`, or list every face, as in `d{2,3,4}`"),
    (r"d\{[^}]*\.\.", "list every face, as in `d{2,3,4}`"),
    (r"d\{[^}]*\d\s*:", "write a face once for each time that it shows, as in `d{0,0,0,1}`"),
    (r"\b(\d*d\d+)(d\d+)\b", "type `(${1})${2}` to roll that many dice, or `${1}dl1` to drop the lowest"),
    // Foundry, Roll20 and chat bots
    (r"^\s*[/!](?:roll|gmroll|gr|r)\s+(.+)$", "leave out the command: type `${1}`"),
    (r"\[\[\s*([^\[\]]+?)\s*\]\]", "leave out the brackets: type `${1}`"),
    (r"(\d*d\d+)c[sf]=(\d+)", "type `count(${1} == ${2})` to count dice"),
    (r"(\d*d\d+)c[sf]([<>]=?)(\d+)", "type `count(${1} ${2} ${3})` to count dice"),
    (r"(\d*d\d+)r([<>=]*\d+)", "type `${1}ro${2}` to reroll once, or `${1}rr${2}` to reroll until it stands"),
    (r"(\d*d\d+)(?:x|e)([<>=]*\d*)(?:\W|$)", "type `${1}!${2}` to explode"),
    (
        r"(\d*d\d+)u\b",
        "for faces that cannot repeat, put one token for each in a [bag] and `draw` them; `matches(${1}) == 1` asks whether none did",
    ),
    (r"((?:^|\W)\d*d?\d+)\[\s*([a-z][^\]]*)\]", "leave out the label `[${2}]`; a comment starts with `#`"),
    (r"(\w+)\s*//\s*(\d+)", "type `${1} / ${2}`: it already rounds down"),
];

/// Gives an error the hint of the first notation that its line is written in.
pub fn translated(error: Error, line: &str) -> Error {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        NOTATIONS.iter().map(|(pattern, _)| Regex::new(&format!("(?i){pattern}")).expect("a valid pattern")).collect()
    });
    let line = &line[..line.floor_char_boundary(500)];
    let found = PATTERNS.iter().zip(NOTATIONS).find_map(|(pattern, (_, hint))| Some((pattern.captures(line)?, hint)));
    let Some((groups, template)) = found else { return error };
    let mut hint = String::new();
    groups.expand(template, &mut hint);
    error.hint(hint)
}
