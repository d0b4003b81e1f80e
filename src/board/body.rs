//! The squares that a fighter fills, and the distance between two such.

/// The `x` of a fighter who is not on the board. It is far from every square.
pub const NOWHERE: i32 = -1_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    pub x: i32,
    pub y: i32,
    /// The length of its side.
    pub space: i32,
}

impl Body {
    pub fn square(x: i32, y: i32) -> Self {
        Self { x, y, space: 1 }
    }

    pub fn at(self, [x, y]: [i32; 2]) -> Self {
        Self { x, y, ..self }
    }

    pub fn position(self) -> [i32; 2] {
        [self.x, self.y]
    }

    pub fn is_placed(self) -> bool {
        self.x != NOWHERE
    }

    pub fn squares(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.space * self.space).map(move |at| Self::square(self.x + at % self.space, self.y + at / self.space))
    }

    /// In half squares, so that it is whole.
    pub fn centre(self) -> [i32; 2] {
        [2 * self.x + self.space, 2 * self.y + self.space]
    }

    /// From its centre to the other's, in half squares.
    pub fn toward(self, other: Self) -> [i32; 2] {
        let ([x, y], [to_x, to_y]) = (self.centre(), other.centre());
        [to_x - x, to_y - y]
    }

    /// The square of the straight line between their centres.
    pub fn separation(self, other: Self) -> i32 {
        let [across, down] = self.toward(other);
        across * across + down * down
    }
}

/// The cost of a diagonal step, in half squares: 2, 3 or 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagonal(pub i32);

impl Diagonal {
    pub const STRAIGHT: Self = Self(2);

    #[inline]
    pub fn distance(self, one: Body, other: Body) -> i32 {
        let gap = |from: i32, to: i32| (to - from - one.space + 1).max(from - to - other.space + 1).max(0);
        let (across, down) = (gap(one.x, other.x), gap(one.y, other.y));
        across.max(down) + (self.0 - 2) * across.min(down) / 2
    }
}
