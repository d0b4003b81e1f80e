//! A document for a terminal. Colour only repeats what the words say, so it can be stripped.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Block, Document, Tone, Toned};
use crate::diagnostic::one_line;

const WIDEST_CELL: usize = 48;

/// Cut to at most `room` columns.
pub fn fitted(text: &str, room: usize) -> String {
    let text = one_line(text);
    if text.width() <= room {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

pub fn padded(text: &str, width: usize, to_the_right: bool) -> String {
    let space = " ".repeat(width.saturating_sub(text.width()));
    if to_the_right { space + text } else { format!("{text}{space}") }
}

fn styled(text: &str, tone: Tone, bold: bool) -> String {
    let colour = match tone {
        Tone::Plain => None,
        Tone::Good => Some(AnsiColor::Green),
        Tone::Unsure => Some(AnsiColor::Yellow),
        Tone::Bad => Some(AnsiColor::Red),
    };
    let style = Style::new().fg_color(colour.map(Into::into));
    let style = if bold { style.bold() } else { style };
    format!("{style}{text}{style:#}")
}

impl Document {
    pub fn for_terminal(&self) -> String {
        let mut text = if self.title.is_empty() {
            String::new()
        } else {
            styled(&one_line(&self.title), Tone::Plain, true) + "\n"
        };
        for block in &self.blocks {
            text += &match block {
                Block::Verdict(Toned { text, tone }) => styled(&one_line(text), *tone, true) + "\n",
                Block::Heading(heading) => format!("\n{}\n", styled(&one_line(&heading.text), Tone::Plain, true)),
                Block::Paragraph(paragraph) => one_line(&paragraph.text) + "\n",
                Block::Rest { text, .. } => format!("{text}\n"),
                Block::Charts { .. } => String::new(),
                Block::List { items } => items.iter().map(|(lead, text)| item(lead, text)).collect(),
                Block::Table { header, rows } => table(header, rows),
                Block::Verbatim(verbatim) => verbatim.text.lines().map(|line| format!("  {line}\n")).collect(),
            };
        }
        text
    }
}

fn item(lead: &Toned, text: &str) -> String {
    match lead.text.as_str() {
        "" => format!("  - {}\n", one_line(text)),
        words => {
            let lead = styled(&one_line(words), lead.tone, lead.tone == Tone::Plain);
            format!("  - {}\n", format!("{lead} {}", one_line(text)).trim_end())
        }
    }
}

fn table(header: &[String], rows: &[Vec<Toned>]) -> String {
    let header: Vec<Toned> = header.iter().map(Toned::from).collect();
    let lines = || [&header].into_iter().chain(rows);
    let widths: Vec<usize> = (0..header.len())
        .map(|column| lines().map(|line| fitted(&line[column].text, WIDEST_CELL).width()).max().unwrap_or(0))
        .collect();
    let is_number =
        |cell: &Toned| cell.text.trim_start_matches(['+', '-', '<', '>']).starts_with(|c: char| c.is_ascii_digit());
    let numeric: Vec<bool> = (0..header.len()).map(|column| rows.iter().all(|row| is_number(&row[column]))).collect();
    let line = |(at, cells): (usize, &Vec<Toned>)| {
        let cell = |(column, cell): (usize, &Toned)| {
            let width = if column + 1 == cells.len() && !numeric[column] { 0 } else { widths[column] };
            styled(&padded(&fitted(&cell.text, WIDEST_CELL), width, numeric[column]), cell.tone, at == 0)
        };
        format!("  {}\n", cells.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())
    };
    lines().enumerate().map(line).collect()
}
