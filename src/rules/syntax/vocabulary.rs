//! The words of the language. The parser, the resolver's hints and the studio's editor all read them here.

/// Each with what it does. No param or local can have one of these names.
pub const RESERVED: &[(&str, &str)] = &[
    ("let", "Names a value until its block ends: let damage = d6"),
    ("if", "Runs a block when a condition holds: if hit { … } else { … }"),
    ("else", "The block for when the condition of an if fails."),
    ("repeat", "Runs a block so many times: repeat 3 { … }"),
    ("stop", "Skips the rest of this phase."),
    ("and", "True if both conditions hold."),
    ("or", "True if either condition holds."),
    ("not", "True if the condition fails."),
    ("true", "A condition that always holds."),
    ("false", "A condition that never holds."),
];

/// These are reserved too, but they start an expression as any name does.
pub const BUILT_IN_NAMES: &[(&str, &str)] = &[
    ("me", "The fighter whose rule this is."),
    ("foe", "The enemy that it faces."),
    ("field", "The state that all fighters share: field.distance"),
    ("round", "The round's number, from 1."),
];

/// These have their meaning only where no name of the user's could stand.
pub const CONTEXTUAL: &[(&str, &str)] = &[
    ("for", "Loops over a range, a list or a group: for x in foes { … }"),
    ("choose", "The fighter's side picks one of a group, or of squares: choose x in foes by -x.hp { … }."),
    ("say", "Adds a line to the story of a fight, and changes nothing: say \"The blade shatters\""),
    ("while", "Runs a block as long as a condition holds."),
    ("break", "Leaves the innermost loop."),
    ("in", "Whether a value is in a range, a list or a group: roll in 19..20"),
    ("where", "Keeps those of a group for whom a condition holds."),
    ("by", "Sorts a group, highest first. Further keys break ties: by x.hp, random"),
    ("take", "Keeps at most so many of a group."),
    ("all", "Before a group, it takes in the fallen too: all allies"),
    ("fallen", "Before a group, it means those who have fallen: fallen allies"),
    ("waiting", "Before a group, it means those who have not arrived: waiting allies"),
    ("random", "After by, an even pick: for x in foes by random take 1 { … }"),
    ("nobody", "No fighter. State that starts as this can hold one."),
    ("result", "In an after rule: the value of the move."),
    ("fight", "Which fight of a series this is, from 1."),
    ("won", "In a measure of the end: whether side a won."),
    ("lost", "In a measure of the end: whether side a lost."),
    ("walk", "On a board, goes to the position where a value is highest: walk me.speed by distance(me, foe)"),
    (
        "squares",
        "The floor of a board: for spot in squares by count(x in foes where distance(x, spot) <= 2) take 1 { … }",
    ),
    ("distance_after", "In a step rule: the distance to the walker once its step is made."),
    ("other", "In passes and shares: the fighter whose squares me would enter."),
    ("allies", "Those of my side who stand, me included."),
    ("foes", "Those of the other side who stand."),
    ("everyone", "All who stand, side a first."),
];

/// What every fighter has, after a dot.
pub const BUILT_IN_MEMBERS: &[(&str, &str)] = &[
    ("name", "The name of its row."),
    ("side", "1 for side a, and 2 for side b."),
    ("place", "Its place in its line-up, from 1."),
    ("space", "On a board, the side of the square that it fills."),
    ("row", "The place of its row in the roster, from 1."),
];

/// Each with its arguments, and what it gives. `…` stands for any number of further arguments.
pub const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("min", "x, …", "The least of the values."),
    ("max", "x, …", "The greatest of the values."),
    ("sum", "x.hp for x in foes", "Adds a value up over a group. min and max can go over one too."),
    ("abs", "x", "The value without its sign."),
    ("clamp", "x, low, high", "The value, held between two others."),
    ("div_up", "x, y", "Divides, and rounds up."),
    ("floor", "x", "Rounds down."),
    ("ceil", "x", "Rounds up."),
    ("round", "x", "Rounds to the nearest. Halves go up."),
    ("chance", "35%", "True with this chance."),
    ("roll", "me.bag, dice", "Draws tokens from a bag, and puts each back."),
    ("count", "roll >= 5", "How many dice pass, or how many are in a group, a hand or a bag."),
    ("matches", "roll", "How many dice are in the largest equal set."),
    ("total", "roll", "The sum of a roll's dice, as one number."),
    ("once", "3d6", "In starting state: a roll that is made once, as the fight starts."),
    ("draw", "me.bag, tokens", "Takes tokens out of a bag."),
    ("refill", "me.bag", "Puts every token back in a bag."),
    ("summon", "x", "Brings a waiting fighter into the fight at once."),
    ("has", "me.breath", "Whether a cell or a field is there and not empty."),
    ("average", "2d6 + 3", "The exact mean of a formula. It rolls nothing."),
    ("distance", "x, y", "The squares between two fighters or squares. Neighbours are at 1."),
    ("from_centre", "x, y", "The distance from the middle of x to y."),
    ("sees", "x, y", "Whether some line between the two passes through no wall."),
    (
        "in_cone",
        "x, from, toward, length",
        "Whether x is in a quarter of a circle that opens toward a fighter or a square.",
    ),
    ("in_line", "x, from, toward, length", "Whether x is on a line that points at a fighter or a square."),
    ("flanks", "me, ally, foe", "Whether the first two are on opposite sides of the third."),
    ("has_way", "me, foe, reach", "Whether the walls let a fighter get within reach."),
    (
        "approach",
        "me, foe, speed, reach",
        "Walks toward a position from which to attack, and gives the movement spent.",
    ),
    ("push", "x, from, steps", "Moves x straight away, or with steps below 0 nearer, and gives the steps made."),
    ("resize", "x, space", "Changes the side of the square that x fills, and says whether there was room."),
];

pub fn has(words: &[(&str, &str)], word: &str) -> bool {
    words.iter().any(|(known, _)| *known == word)
}
