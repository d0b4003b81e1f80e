//! Small pieces of English that messages and reports share.

/// "A, B and C", or "A, B and 7 more" past `most` items.
pub fn listed<S: AsRef<str>>(items: &[S], most: usize) -> String {
    let mut words: Vec<String> = items.iter().take(most).map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most {
        words.push(format!("{} more", grouped((items.len() - most) as u64)));
    }
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "1 duel", "1,000 duels".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// "1,000,000".
pub fn grouped(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1_000),
    }
}

/// Text with no line break or control character, safe for a terminal, a label or XML.
pub fn one_line(text: &str) -> String {
    let breaks = |c: char| c.is_control() || c == ' ' || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.split(breaks).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}
