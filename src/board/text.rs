//! A map as users type it.

use std::fmt;
use std::ops::Range;

use super::map::{Map, Terrain};
use crate::diagnostic::{Offsets, Result, Text, plural};
use crate::limits;

const LETTERS: &str = "`.` is floor, `#` is wall, `~` costs double, and `a` and `b` are where the sides start";

/// One of these may stand between every two letters, as in a map that was copied from a spreadsheet.
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

impl Map {
    pub fn read(text: &Text) -> Result<Self> {
        let error = |part: Range<usize>, message: String| Offsets::of(text).part(text, part).error(message);
        let (mut start, mut terrain, mut width) = (text.value.len() - text.value.trim_start().len(), Vec::new(), 0);
        for (row, written) in text.value.trim().split('\n').enumerate() {
            let (line, first) = (written.trim(), start + written.len() - written.trim_start().len());
            start += written.len() + 1;
            let is_separated = line.chars().skip(1).step_by(2).all(|letter| SEPARATORS.contains(&letter));
            let letters = line.char_indices().step_by(1 + usize::from(is_separated));
            let (length, whole_line) = (letters.clone().count(), first..first + line.len());
            if length.max(row + 1) > limits::MAP_SIDE {
                let message = format!("this map is past the limit of {0} by {0} squares", limits::MAP_SIDE);
                return Err(error(whole_line, message).hint("draw only the part where the fight takes place"));
            }
            for (at, letter) in letters {
                let known = Terrain::ALL.into_iter().find(|known| known.letter() == letter.to_ascii_lowercase());
                terrain.push(known.ok_or_else(|| {
                    let name = if letter.is_whitespace() { "a space".to_owned() } else { format!("`{letter}`") };
                    error(first + at..first + at + letter.len_utf8(), format!("{name} is no square of a map"))
                        .hint(LETTERS)
                })?);
            }
            width = if row == 0 { length } else { width };
            if length != width {
                let message =
                    format!("this line of the map has {}, and the first has {width}", plural(length, "square"));
                return Err(
                    error(whole_line, message).hint("make every line as long, with `#` where there is no floor")
                );
            }
        }
        if let Some(start) = [0, 1].map(Terrain::Start).into_iter().find(|start| !terrain.contains(start)) {
            let side = start.letter();
            let hint = format!("write `{side}` on each square where its fighters may start");
            return Err(text.span.error(format!("this map has no start for side {side}")).hint(hint));
        }
        Ok(Self::new(width, terrain))
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.squares().try_for_each(|square| {
            write!(f, "{}{}", self.terrain(square).letter(), if square.x + 1 == self.width { "\n" } else { "" })
        })
    }
}
