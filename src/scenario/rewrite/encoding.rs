//! Turning an edited text back into bytes, in the way that its file was written.

use std::collections::VecDeque;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use rustc_hash::FxHashMap;

/// With the encoding and the byte-order mark of `old`. Each line that `old` has too keeps its own ending.
pub fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let encoding = Encoding::for_bom(old).map(|(encoding, _)| encoding);
    let mark = if encoding.is_some() { "\u{feff}" } else { "" };
    let text = mark.to_owned() + &with_endings_of(&UTF_8.decode(old).0, text);
    match encoding.filter(|&encoding| encoding != UTF_8) {
        None => text.into_bytes(),
        Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Some(_) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// A spreadsheet ends its rows in CR LF and the lines within a cell in LF, so one file can have both.
/// An edited line takes the ending of the line that it replaces.
fn with_endings_of(old: &str, text: &str) -> String {
    let old = ended_lines(old);
    let mut places: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
    old.iter().enumerate().for_each(|(at, (line, _))| places.entry(line).or_default().push_back(at));
    let (mut new, mut next) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let Some(line) = line.strip_suffix('\n') else { return new + line };
        let at = places.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(next);
        new.extend([line, old.get(at).or(old.first()).map_or("\n", |(_, ending)| ending)]);
        next = at + 1;
    }
    new
}

fn ended_lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(end) = text.find(['\r', '\n']) {
        let next = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        lines.push((&text[..end], &text[end..next]));
        text = &text[next..];
    }
    lines
}
