//! A typical fight on its board: a strip of rounds, and the scenes that `player.js` steps through.
//!
//! A scene is a few layers, each one SVG path in units of a square.

use serde_json::{Value, json};

use crate::board::{Board, Body, Terrain};
use crate::engine::Replay;
use crate::ordering::Order;
use crate::program::LineUps;
use crate::report::scenes::{Scene, scenes};

/// From the bottom up, as the classes of `board.css`.
const LAYERS: [&str; 9] = ["reach", "area", "fallen-a", "fallen-b", "side-a", "side-b", "actor", "walk", "push"];
const MOST_IN_STRIP: usize = 8;
/// Pieces times scenes. A larger fight is shown a round at a time, and then every few rounds.
const MOST_DRAWN: usize = 2_500;

pub fn fight(replay: &Replay, board: &Board, line_ups: &LineUps, names: &[String], turn_lines: &[usize]) -> Value {
    let (map, all) = (&board.map, scenes(replay, line_ups));
    let rounds: Vec<&Scene> =
        all.chunk_by(|one, next| (one.fight, one.round) == (next.fight, next.round)).filter_map(<[_]>::last).collect();
    let room = MOST_DRAWN / names.len();
    let played = if all.len() <= room { all.iter().collect() } else { evenly(&rounds, room) };
    let title = |scene: &Scene| {
        let fight = if line_ups.fights.is_empty() { String::new() } else { format!("Fight {}. ", scene.fight + 1) };
        if scene.round == 0 { fight + "The start" } else { format!("{fight}Round {}", scene.round) }
    };
    let mut before: [String; LAYERS.len()] = Default::default();
    let played = played.into_iter().map(|scene| {
        let now = layers(scene, board, line_ups);
        let changes: Value =
            (0..LAYERS.len()).filter(|&at| now[at] != before[at]).map(|at| json!([at, now[at]])).collect();
        before = now;
        let turn = scene.turn.filter(|_| all.len() <= room);
        json!([
            title(scene),
            turn.map(|(turn, actor)| turn_lines.get(turn).map_or(json!(names[actor]), |line| json!(line))),
            changes
        ])
    });
    let strip = evenly(&rounds, MOST_IN_STRIP).into_iter().map(|scene| {
        let pieces = LAYERS
            .into_iter()
            .zip(layers(scene, board, line_ups))
            .filter(|(class, path)| class.contains('-') && !path.is_empty());
        json!({ "title": title(scene), "layers": pieces.collect::<Vec<_>>() })
    });
    let of = |terrain: Terrain| filled(map.squares().filter(|&square| map.terrain(square) == terrain));
    let grid = (1..map.width)
        .map(|x| format!("M{x} 0v{}", map.height))
        .chain((1..map.height).map(|y| format!("M0 {y}h{}", map.width)));
    json!({
        "width": map.width, "height": map.height, "walls": of(Terrain::Wall), "difficult": of(Terrain::Difficult), "grid": grid.collect::<String>(),
        "strip": strip.collect::<Value>(),
        "scenes": json!([LAYERS, played.collect::<Value>()]).to_string(),
    })
}

/// At most so many, with the first and the last.
fn evenly<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    let count = all.len().min(most.max(2));
    (0..count).map(|at| all[at * (all.len() - 1) / (count - 1).max(1)]).collect()
}

fn layers(scene: &Scene, board: &Board, line_ups: &LineUps) -> [String; LAYERS.len()] {
    let actor = scene.turn.map(|(_, actor)| actor);
    let pieces = |is_chosen: &dyn Fn(usize, bool) -> bool| -> String {
        let chosen = scene.pieces.each().filter(|(fighter, piece)| is_chosen(*fighter, piece.has_fallen));
        chosen
            .map(|(fighter, piece)| {
                let alike = scene
                    .pieces
                    .each()
                    .filter(|(_, other)| (other.body, other.has_fallen) == (piece.body, piece.has_fallen));
                tile(piece.body, alike.clone().take_while(|(other, _)| *other != fighter).count(), alike.count())
            })
            .collect()
    };
    let side = |side: usize, are_fallen: bool| {
        pieces(&|fighter, has_fallen| line_ups.side_of(fighter) == side && has_fallen == are_fallen)
    };
    let reach =
        actor.and_then(|actor| scene.pieces.0[actor]).zip(scene.reach).into_iter().flat_map(|(piece, reach)| {
            board.map.floor().filter(move |&square| {
                i64::from(board.diagonal.distance(piece.body, square)) <= reach && board.map.sees(piece.body, square)
            })
        });
    let mut area = scene.area.clone();
    area.order_by_key(|&square| board.map.place_of(square));
    area.dedup();
    [
        filled(reach),
        filled(area.into_iter()),
        side(0, true),
        side(1, true),
        side(0, false),
        side(1, false),
        pieces(&|fighter, _| Some(fighter) == actor),
        scene.walks.iter().map(|walk| trail(walk)).collect(),
        scene.pushes.iter().map(|push| trail(push)).collect(),
    ]
}

/// Those who fill the very same squares divide them up.
fn tile(body: Body, place: usize, count: usize) -> String {
    let across = (count - 1).isqrt() + 1;
    let length = f64::from(body.space) / across as f64;
    let [x, y, length] = [
        f64::from(body.x) + (place % across) as f64 * length,
        f64::from(body.y) + (place / across) as f64 * length,
        length,
    ]
    .map(|number| (number * 100.0).round() / 100.0);
    format!("M{x} {y}h{length}v{length}h-{length}z")
}

/// The squares come row by row.
fn filled(squares: impl Iterator<Item = Body>) -> String {
    let squares: Vec<Body> = squares.collect();
    let runs = squares.chunk_by(|one, next| [one.x + 1, one.y] == next.position());
    runs.map(|run| format!("M{} {}h{2}v1h-{2}z", run[0].x, run[0].y, run.len())).collect()
}

/// A line through the bodies' centres.
fn trail(bodies: &[Body]) -> String {
    let points =
        bodies.iter().map(|body| body.centre().map(|half| f64::from(half) / 2.0)).map(|[x, y]| format!("{x} {y}"));
    format!("M{}", points.collect::<Vec<_>>().join(" "))
}
