//! Telling keywords, names and dice apart.

use super::vocabulary::{BUILT_IN_NAMES, RESERVED, has};

pub const SUFFIXES: [&str; 7] = ["ro", "rr", "kh", "kl", "dh", "dl", "k"];

pub const QUOTES: [char; 2] = ['"', '\''];

pub fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a script could use this as the name of a param or a local.
pub fn is_free_name(name: &str) -> bool {
    let well_formed = name.chars().all(in_word) && name.starts_with(|c: char| !c.is_ascii_digit());
    well_formed && !has(RESERVED, name) && !has(BUILT_IN_NAMES, name) && !is_die(name)
}

/// A script without its comments and layout, for telling a real edit from a rewording.
pub fn gist(script: &str) -> String {
    let code = script.lines().map(|line| {
        let mut quote = None;
        let starts_comment = |c: char| {
            quote = if quote == Some(c) { None } else { quote.or(QUOTES.contains(&c).then_some(c)) };
            c == '#' && quote.is_none()
        };
        line.split(starts_comment).next().unwrap_or("")
    });
    code.flat_map(str::chars).filter(|c| !c.is_whitespace() && *c != ';').collect()
}

pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Whether a whole word is a die with its suffixes, as `d20kh` is and `d20_bonus` is not.
pub fn is_die(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let mut rest = match lower.strip_prefix('d') {
        Some(_) if word.starts_with("dF") => &lower[2..],
        Some(rest) if rest.starts_with(is_digit) => rest.trim_start_matches(is_digit),
        _ => return false,
    };
    while let Some(after) = SUFFIXES.iter().find_map(|suffix| rest.strip_prefix(suffix)) {
        rest = after.trim_start_matches(is_digit);
    }
    rest.is_empty()
}

/// Whether dice with no count start here.
pub fn starts_dice(text: &str) -> bool {
    let word = &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())];
    is_die(word) || (word.eq_ignore_ascii_case("d") && text[1..].starts_with(['(', '%', '{']))
}
