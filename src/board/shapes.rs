//! What can be asked of two or three bodies.

use super::body::Body;
use super::footprint::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Distance,
    Sees,
    /// Whether the first is in the shape that starts at the second, points at the third and has some length.
    InCone,
    InLine,
    /// Whether the first two are on opposite sides of the third.
    Flanks,
}

impl Relation {
    /// Three for each body, and then a length.
    pub const MOST_NUMBERS: usize = 10;

    #[inline]
    pub fn value(self, board: &Board, numbers: &[i64; Self::MOST_NUMBERS]) -> i64 {
        let body = |at: usize| Body { x: numbers[at] as i32, y: numbers[at + 1] as i32, space: numbers[at + 2] as i32 };
        let [first, second, third] = [body(0), body(3), body(6)];
        let is_near = |body: Body| i64::from(board.diagonal.distance(second, body)) <= numbers[9];
        i64::from(match self {
            Self::Distance => return board.diagonal.distance(first, second).into(),
            Self::Sees => board.map.sees(first, second),
            _ if ![first, second, third].into_iter().all(Body::is_placed) => false,
            Self::InCone => {
                first.squares().any(|square| is_near(square) && is_in_cone(second.toward(square), second.toward(third)))
            }
            Self::InLine => {
                first.squares().any(|square| is_near(square) && is_in_line(second.toward(square), second.toward(third)))
            }
            Self::Flanks => first.squares().any(|one| second.squares().any(|other| crosses(one, other, third))),
        })
    }
}

/// How far `offset` goes along `aim` and how far to one side of it, each times the length of `aim`.
fn along_and_aside(offset: [i32; 2], aim: [i32; 2]) -> [i32; 2] {
    [offset[0] * aim[0] + offset[1] * aim[1], (offset[0] * aim[1] - offset[1] * aim[0]).abs()]
}

/// A quarter of a circle.
fn is_in_cone(offset: [i32; 2], aim: [i32; 2]) -> bool {
    let [along, aside] = along_and_aside(offset, aim);
    along > 0 && aside <= along
}

/// Whether the ray meets the square's inside. One that runs along an edge meets the squares on both sides.
fn is_in_line(offset: [i32; 2], aim: [i32; 2]) -> bool {
    let ([along, aside], corner) = (along_and_aside(offset, aim), aim[0].abs() + aim[1].abs());
    along > 0 && (aside < corner || (aside == corner && aim.contains(&0)))
}

/// Whether the line between two squares' centres meets two opposite edges of the body, their ends included.
fn crosses(one: Body, other: Body, body: Body) -> bool {
    let (from, line, low) = (one.centre(), one.toward(other), body.position().map(|start| 2 * start));
    [(0, 1), (1, 0)].into_iter().any(|(axis, aside)| {
        let edges = [low[axis], low[axis] + 2 * body.space].map(|edge| edge - from[axis]);
        edges.into_iter().all(|edge| {
            // Where the line meets this edge, from the edge's start, times the line's length along the axis.
            let met = ((from[aside] - low[aside]) * line[axis] + line[aside] * edge) * line[axis].signum();
            (edge > 0) != (edge > line[axis]) && (0..=2 * body.space * line[axis].abs()).contains(&met)
        })
    })
}
