//! A replay on a board, as what can be seen at the start and after each turn.

use crate::board::Body;
use crate::engine::{Event, Replay};
use crate::program::{LineUps, Movement, ReplayMarker};

#[derive(Clone, Copy)]
pub struct Piece {
    pub body: Body,
    pub has_fallen: bool,
}

/// Each fighter's piece, once it is on the board.
#[derive(Clone)]
pub struct Pieces(pub Vec<Option<Piece>>);

impl Pieces {
    pub fn new(line_ups: &LineUps) -> Self {
        Self(vec![None; line_ups.everyone().count()])
    }

    pub fn follow(&mut self, event: &Event, line_ups: &LineUps) {
        match *event {
            Event::Moved { fighter, bodies: [_, body], .. } => {
                self.0[fighter].get_or_insert(Piece { body, has_fallen: false }).body = body
            }
            Event::ReplayMarker(marker @ (ReplayMarker::Falls | ReplayMarker::StandsUp), Some(fighter)) => {
                self.0[fighter].iter_mut().for_each(|piece| piece.has_fallen = matches!(marker, ReplayMarker::Falls));
            }
            Event::ReplayMarker(ReplayMarker::FightBegins(fight @ 1..), _) => {
                self.0[line_ups.fights[fight - 1].all()].fill(None)
            }
            _ => {}
        }
    }

    pub fn each(&self) -> impl Iterator<Item = (usize, Piece)> + Clone {
        self.0.iter().enumerate().filter_map(|(fighter, piece)| Some((fighter, (*piece)?)))
    }
}

#[derive(Clone)]
pub struct Scene {
    /// Of a series, from 0.
    pub fight: usize,
    /// It is 0 at the start of a fight.
    pub round: i64,
    /// The turn's place among all the turns, and whose it is.
    pub turn: Option<(usize, usize)>,
    pub pieces: Pieces,
    pub reach: Option<i64>,
    /// Each has the bodies that one fighter passed through.
    pub walks: Vec<Vec<Body>>,
    pub pushes: Vec<[Body; 2]>,
    pub area: Vec<Body>,
}

impl Scene {
    fn still(fight: usize, round: i64, turn: Option<(usize, usize)>, pieces: Pieces) -> Self {
        Self { fight, round, turn, pieces, reach: None, walks: Vec::new(), pushes: Vec::new(), area: Vec::new() }
    }
}

pub fn scenes(replay: &Replay, line_ups: &LineUps) -> Vec<Scene> {
    let (mut scenes, mut scene) = (Vec::new(), Scene::still(0, 0, None, Pieces::new(line_ups)));
    let (mut round, mut turns, mut is_walking) = (0, 0, false);
    for event in &replay.events {
        let next = match *event {
            Event::ReplayMarker(ReplayMarker::FightBegins(fight @ 1..), _) => Some((fight, 0, None)),
            Event::ReplayMarker(ReplayMarker::Turn, Some(actor)) => Some((scene.fight, round, Some((turns, actor)))),
            _ => None,
        };
        if let Some((fight, round, turn)) = next {
            let next = Scene::still(fight, round, turn, scene.pieces.clone());
            scenes.push(std::mem::replace(&mut scene, next));
            turns += usize::from(turn.is_some());
        }
        match *event {
            Event::Round(number) => round = number,
            Event::Reach(fighter, reach) if scene.turn.is_some_and(|(_, actor)| actor == fighter) => {
                scene.reach = Some(reach)
            }
            Event::Area(ref squares) => scene.area.extend(squares),
            Event::Moved { movement: Movement::Pushed, bodies, .. } => scene.pushes.push(bodies),
            Event::Moved { movement: Movement::Walked, .. } => is_walking = false,
            Event::Moved { movement: Movement::Stepped, bodies, .. } => {
                match scene.walks.last_mut().filter(|_| is_walking) {
                    Some(walk) => walk.push(bodies[1]),
                    None => {
                        scene.walks.push(bodies.into());
                        is_walking = true;
                    }
                }
            }
            _ => {}
        }
        scene.pieces.follow(event, line_ups);
    }
    scenes.push(scene);
    scenes
}
