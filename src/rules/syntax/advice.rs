//! What to tell someone whose script does not parse: most often, what to type in its place.

use super::cursor::Parser;
use super::words::starts_dice;
use crate::diagnostic::{Error, Hint};

/// Text that people paste or carry over from other languages.
const HABITS: &[(&[&str], &str)] = &[
    (&["−", "–", "—", "‑"], "type a plain minus sign, `-`"),
    (&["×", "·", "⋅"], "type `*` to multiply"),
    (&["÷"], "type `/` to divide"),
    (&["≥", "=>"], "type `>=`"),
    (&["≤", "=<"], "type `<=`"),
    (&["≠", "~="], "type `!=`"),
    (
        &["“", "”", "‘", "’"],
        "type straight quotes around text; dice and numbers take none, so remove the quotes from those",
    ),
    (&["\"", "'"], "put `==` or `in` before text, as in `me.kind == \"undead\"`"),
    (&[".."], "a range follows `in`, as in `x in 19..20`"),
    (&["."], "a fraction starts with a digit, as in `0.5`"),
    (&["&"], "type `and`"),
    (&["|"], "type `or`"),
    (&["!"], "type `not`; to explode dice, put `!` right after them, as in `3d6!`"),
    (&["="], "type `==` to compare; `=` only assigns"),
    (&["?", ":"], "type `if condition { x } else { y }`"),
    (&["^"], "there are no powers: type `x * x`"),
    (&["/"], "a comment starts with `#`"),
    (&[","], "numbers have no commas: type `1000`, or `1.5`"),
];

/// Those of the habits that one symbol can replace.
const SYMBOLS: [(&[&str], &str); 9] = [
    (&["−", "–", "—", "‑"], "-"),
    (&["×", "·", "⋅", "x"], "*"),
    (&["÷"], "/"),
    (&["≥", "=>"], ">="),
    (&["≤", "=<"], "<="),
    (&["≠", "~="], "!="),
    (&["&&"], "and"),
    (&["||"], "or"),
    (&["elif", "elseif"], "else if"),
];

impl Parser<'_> {
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        let before = self.text.value[..self.at].trim_end();
        self.skip(false);
        let (rest, word) = (self.rest(), self.word());
        let found = if word.is_empty() { &rest[..rest.ceil_char_boundary(1.min(rest.len()))] } else { word };
        let habit = HABITS.iter().find(|(habits, _)| habits.iter().any(|habit| rest.starts_with(habit)));
        let hint = match (habit, word.to_lowercase().as_str()) {
            (Some((_, hint)), _) => (*hint).to_owned(),
            _ if starts_dice(rest) && before.ends_with(|c: char| c.is_ascii_digit() || c == ')') => {
                format!("dice have no space inside them: type `2{word}`, not `2 {word}`")
            }
            _ if starts_dice(rest) => format!("put a number of dice in brackets, as in `(me.size){word}`"),
            (_, "d" | "k" | "kh" | "kl") => "dice have no space inside them: type `2d6` or `4d6kh3`".to_owned(),
            (_, "x") => "type `*` to multiply".to_owned(),
            (_, "elif" | "elseif") => "type `else if`".to_owned(),
            (_, "where" | "by" | "take") => "a `for` has no clauses: put an `if` inside it".to_owned(),
            (_, "then") => "put the block in braces: `if condition { … }`".to_owned(),
            (_, keyword @ ("and" | "or" | "not" | "else")) if keyword != word => {
                format!("type `{keyword}` in lower case")
            }
            _ if found.trim().is_empty() => "something is missing at the end, or a bracket is not closed".to_owned(),
            _ => "write one statement on a line, with an operator such as `+` between values".to_owned(),
        };
        let mut symbols = SYMBOLS.iter().flat_map(|(typed, meant)| typed.iter().map(move |typed| (*typed, *meant)));
        let symbol = symbols.find(|(typed, _)| rest.starts_with(typed) && typed.len() >= word.len());
        let (found, hint) = match symbol {
            Some((typed, meant)) => (typed, Hint::from(hint).replacing(typed, meant)),
            None if found == "=" => (found, Hint::from(hint).replacing("=", "==")),
            None => (found, hint.into()),
        };
        let (shown, place) = match found {
            "" | "\n" => ("the end of the line".to_owned(), before.len().saturating_sub(1)..before.len()),
            _ => (format!("`{found}`"), self.at..self.at + found.len()),
        };
        self.part(place).error(format!("expected {wanted}, found {shown}")).hint(hint)
    }
}
