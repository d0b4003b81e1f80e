//! A board in the terminal.

use crate::board::{Map, Terrain};
use crate::program::LineUps;
use crate::report::scenes::Pieces;

/// Capitals for side `a`, and small letters for side `b`.
fn letter(fighter: usize, line_ups: &LineUps) -> char {
    let side = line_ups.side_of(fighter);
    char::from([b'A', b'a'][side] + ((fighter - line_ups.sides[side].start) % 26) as u8)
}

pub fn key(pieces: &Pieces, line_ups: &LineUps, names: &[String]) -> String {
    let fighters: Vec<String> =
        pieces.each().map(|(fighter, _)| format!("{} is {}", letter(fighter, line_ups), names[fighter])).collect();
    format!("  {}. A + has fallen, and a digit counts those who share a square.", fighters.join(", "))
}

pub fn lines(map: &Map, pieces: &Pieces, line_ups: &LineUps) -> Vec<String> {
    let floor = map.squares().map(|square| match map.terrain(square) {
        Terrain::Start(_) => Terrain::Floor.letter(),
        other => other.letter(),
    });
    let (mut letters, mut standing): (Vec<char>, Vec<u32>) = floor.map(|letter| (letter, 0)).collect();
    for (fighter, piece) in pieces.each() {
        for place in piece.body.squares().map(|square| map.place_of(square)) {
            standing[place] += u32::from(!piece.has_fallen);
            letters[place] = match (standing[place], piece.has_fallen) {
                (0, _) => '+',
                (_, true) => letters[place],
                (1, _) => letter(fighter, line_ups),
                (count, _) => char::from_digit(count, 10).unwrap_or('*'),
            };
        }
    }
    letters
        .chunks(map.width as usize)
        .map(|row| row.iter().fold("   ".to_owned(), |line, letter| format!("{line} {letter}")))
        .collect()
}
