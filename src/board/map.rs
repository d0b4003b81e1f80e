//! A map's squares, and lines of sight over them.

use super::body::Body;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    Floor,
    Wall,
    /// Floor that costs double.
    Difficult,
    /// Floor where this side starts.
    Start(usize),
}

impl Terrain {
    pub const ALL: [Self; 5] = [Self::Floor, Self::Wall, Self::Difficult, Self::Start(0), Self::Start(1)];

    pub fn letter(self) -> char {
        match self {
            Self::Floor => '.',
            Self::Wall => '#',
            Self::Difficult => '~',
            Self::Start(side) => ['a', 'b'][side],
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    terrain: Vec<Terrain>,
    /// For each corner of a square: how many walls lie above it and to its left.
    walls: Vec<i32>,
}

impl Map {
    pub fn new(width: usize, terrain: Vec<Terrain>) -> Self {
        let (height, corners) = (terrain.len() / width, width + 1);
        let mut walls = vec![0; corners * (height + 1)];
        for (at, &square) in terrain.iter().enumerate() {
            let corner = at / width * corners + at % width;
            walls[corner + corners + 1] =
                walls[corner + 1] + walls[corner + corners] - walls[corner] + i32::from(square == Terrain::Wall);
        }
        Self { width: width as i32, height: height as i32, terrain, walls }
    }

    /// Its place among [`Self::squares`].
    pub fn place_of(&self, square: Body) -> usize {
        (square.y * self.width + square.x) as usize
    }

    pub fn terrain(&self, square: Body) -> Terrain {
        self.terrain[self.place_of(square)]
    }

    /// Row by row.
    pub fn squares(&self) -> impl Iterator<Item = Body> + use<> {
        let width = self.width;
        (0..width * self.height).map(move |at| Body::square(at % width, at / width))
    }

    pub fn floor(&self) -> impl Iterator<Item = Body> {
        self.squares().filter(|&square| self.terrain(square) != Terrain::Wall)
    }

    pub fn has_walls(&self) -> bool {
        self.walls.last() != Some(&0)
    }

    /// Whether all its squares are floor.
    pub fn fits(&self, body: Body) -> bool {
        let inside = |start: i32, length: i32| start >= 0 && start + body.space <= length;
        inside(body.x, self.width) && inside(body.y, self.height) && self.is_clear_around(body, body)
    }

    /// Whether the smallest rectangle that holds both has no wall.
    fn is_clear_around(&self, one: Body, other: Body) -> bool {
        let span = |from: i32, to: i32| [from.min(to), (from + one.space).max(to + other.space)];
        let ([left, right], [top, bottom]) = (span(one.x, other.x), span(one.y, other.y));
        let walls = |x: i32, y: i32| self.walls[(y * (self.width + 1) + x) as usize];
        walls(right, bottom) + walls(left, top) == walls(left, bottom) + walls(right, top)
    }

    pub fn sees(&self, one: Body, other: Body) -> bool {
        let by_some_line = || one.squares().any(|from| other.squares().any(|to| self.is_line_clear(from, to)));
        one.is_placed() && other.is_placed() && (self.is_clear_around(one, other) || by_some_line())
    }

    /// Goes through each square whose inside the line meets. At an exact corner it passes between the two beside it.
    fn is_line_clear(&self, from: Body, to: Body) -> bool {
        let ([across, down], mut square) = ([to.x - from.x, to.y - from.y], from);
        // Below 0, the line next meets the side of a square, and above 0 its top or bottom.
        let mut lead = down.abs() - across.abs();
        while square != to {
            let (moves_across, moves_down) = (i32::from(lead <= 0), i32::from(lead >= 0));
            square = Body::square(square.x + moves_across * across.signum(), square.y + moves_down * down.signum());
            lead += 2 * (moves_across * down.abs() - moves_down * across.abs());
            if self.terrain(square) == Terrain::Wall {
                return false;
            }
        }
        true
    }
}
