//! For each map, where each side stands and where it falls.

use indexmap::IndexMap;

use super::palette::{MUTED, Scale};
use super::picture::{MARGIN, Pen, Picture, WIDTH};
use crate::board::{Body, Terrain};
use crate::results::Run;
use crate::scenario::NamedMap;

const MOST_MAPS: usize = 12;
/// Squares of one shade are drawn together, which keeps a large map's picture small.
const SHADES: f64 = 7.0;

/// By square and side: standing, and then falling.
type Counts = Vec<[[f64; 2]; 2]>;

/// There are none if the scenario has no board.
pub fn all(run: &Run) -> Vec<Picture> {
    let mut maps: IndexMap<&str, (&NamedMap, Counts)> = IndexMap::new();
    for (pairing, outcome) in &run.outcomes {
        let (Ok(Some(map)), Some(survey)) = (run.scenario().map_in(pairing.setting), &outcome.survey) else { continue };
        let (_, counts) =
            maps.entry(&map.name.value).or_insert_with(|| (map, vec![[[0.0; 2]; 2]; survey.squares.len()]));
        for [side, kind] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            // Each pairing weighs the same, however large its bodies and long its fights.
            let total: f64 = survey.squares.iter().map(|square| f64::from(square[side][kind])).sum();
            for (count, square) in counts.iter_mut().zip(&survey.squares) {
                count[side][kind] += f64::from(square[side][kind]) / total.max(1.0);
            }
        }
    }
    maps.values().take(MOST_MAPS).map(|(map, counts)| picture(map, counts)).collect()
}

fn picture(NamedMap { name, board }: &NamedMap, counts: &Counts) -> Picture {
    let map = &board.map;
    let across = if map.width > 24 || map.width > 3 * map.height { 1 } else { 2 };
    let room = (WIDTH - MARGIN) / f64::from(across) - MARGIN;
    let square = (room / f64::from(map.width.max(map.height))).floor().clamp(2.0, 24.0);
    let caption = "Darker squares are filled more often, in a small sample of every pairing. Grey is wall.";
    let mut picture = Picture::new(WIDTH, &format!("On the map “{}”", name.value), caption);
    let (top, height) = (picture.height, f64::from(map.height) * square + 28.0);
    let squares: Vec<Body> = map.squares().collect();
    for (at, [side, kind]) in (0..).zip([[0, 0], [0, 1], [1, 0], [1, 1]]) {
        let [left, top] = [MARGIN + f64::from(at % across) * (room + MARGIN), top + f64::from(at / across) * height];
        let title = format!("{} {}", ["The row", "Its opponent"][side], ["stands", "falls"][kind]);
        picture.text([left, top + 8.0], title, Pen::LEFT);
        let most = counts.iter().map(|count| count[side][kind]).fold(f64::MIN_POSITIVE, f64::max);
        let colour = |square: &Body| match map.terrain(*square) {
            Terrain::Wall => MUTED,
            _ => [Scale::Rising, Scale::Warning][side]
                .at(((counts[map.place_of(*square)][side][kind] / most).sqrt() * SHADES).round() / SHADES),
        };
        for run in squares.chunk_by(|one, next| one.y == next.y && colour(one) == colour(next)) {
            let [x, y] = [left + f64::from(run[0].x) * square, top + 18.0 + f64::from(run[0].y) * square];
            picture.block([[x, y], [x + run.len() as f64 * square, y + square]], colour(&run[0]));
        }
        picture.height = top + height;
    }
    picture
}
