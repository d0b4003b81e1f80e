//! What each fighter of a pairing is called, and the words that both tellings of a fight share.

use super::claims::capitalised;
use crate::board::{Body, Diagonal};
use crate::diagnostic::plural;
use crate::program::{LineUps, Movement};
use crate::scenario::{Pairing, Row, Scenario};

/// By fighter: "Goblin 3" where a side has several, with the side in brackets where both have the row.
pub fn fighter_names(line_ups: &LineUps, scenario: &Scenario) -> Vec<String> {
    let rows = line_ups.sides.map(|side| {
        let fighters = line_ups.squads(side).flat_map(|squad| squad.fighters.all().map(move |_| squad.row));
        fighters.map(|row| capitalised(&scenario.row(row).label())).collect::<Vec<String>>()
    });
    let name = |side: usize, at: usize| {
        let (row, mut name) = (&rows[side][at], rows[side][at].clone());
        let alike = |others: &[String]| others.iter().filter(|other| *other == row).count();
        if alike(&rows[side]) > 1 {
            let mark = if row.ends_with(|c: char| c.is_ascii_digit()) { "#" } else { "" };
            name += &format!(" {mark}{}", alike(&rows[side][..=at]));
        }
        if alike(&rows[1 - side]) > 0 { format!("{name} ({})", ["a", "b"][side]) } else { name }
    };
    (0..2).flat_map(|side| (0..rows[side].len()).map(move |at| name(side, at))).collect()
}

/// "8 × size 1" for several of one row, with the side in brackets in a mirror match.
pub fn side_names(line_ups: &LineUps, scenario: &Scenario, pairing: Pairing) -> [String; 2] {
    let [a, b] = [0, 1].map(|side| side_name(scenario.pairing(pairing)[side], line_ups.sides[side].count()));
    if a == b { [format!("{a} (a)"), format!("{b} (b)")] } else { [a, b] }
}

pub fn side_name(row: &Row, fighters: usize) -> String {
    if fighters > 1 && row.line_up.is_empty() { format!("{fighters} × {}", row.label()) } else { row.label() }
}

/// "Fight 2: Ambush".
pub fn fight_heading(fight: usize, scenario: &Scenario, pairing: Pairing) -> String {
    format!("Fight {}: {}", fight + 1, scenario.pairing(pairing)[1].fights[fight].value)
}

/// Of a slot that holds a fighter.
pub fn stored_name(names: &[String], number: i64) -> &str {
    usize::try_from(number).map_or("nobody", |fighter| &names[fighter])
}

/// "gains frightened 2" or "loses frightened", if it has just come or gone.
pub fn condition_change(name: &str, before: i64, after: i64) -> Option<String> {
    match (before, after) {
        (..=0, 1) => Some(format!("gains {name}")),
        (..=0, 2..) => Some(format!("gains {name} {after}")),
        (1.., ..=0) => Some(format!("loses {name}")),
        _ => None,
    }
}

/// What a fighter does, as in "moves 3 squares". `None` if it is not worth telling.
pub fn movement(movement: Movement, [before, after]: [Body; 2]) -> Option<String> {
    let squares = Diagonal::STRAIGHT.distance(Body { space: 1, ..before }, Body { space: 1, ..after }) as usize;
    match movement {
        Movement::Walked if squares > 0 => Some(format!("moves {}", plural(squares, "square"))),
        Movement::Pushed => Some(format!("is pushed {}", plural(squares, "square"))),
        Movement::Resized => Some(format!("now fills {0} by {0} squares", after.space)),
        Movement::Placed | Movement::Stepped | Movement::Walked => None,
    }
}
