//! `benches/games/room.toml`, with breadth-first searches over an array for each move.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::{dice, die, rates};

const ROOM: &str = "................ ................ ......##........ ......##......bb aa............bb \
                    aa............bb ..............bb ........##...... ........##...... ................";
const CORRIDOR: &str = "aa...........bbb aa...........bbb";
const STEPS: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
const FAR: i32 = i32::MAX;

type Position = [i32; 2];
type Grid<T> = [[T; 16]; 10];

struct Map {
    /// For a body of one square, and for one of four.
    fits: [Grid<bool>; 2],
    starts: [Vec<Position>; 2],
}

#[derive(Clone, Copy)]
struct Fighter {
    at: Position,
    /// The ogre's is 2.
    size: i32,
    hp: i32,
    has_reaction: bool,
}

fn get<T: Copy>(grid: &Grid<T>, [x, y]: Position) -> Option<T> {
    grid.get(y as usize)?.get(x as usize).copied()
}

fn positions() -> impl Iterator<Item = Position> {
    (0..10).flat_map(|y| (0..16).map(move |x| [x, y]))
}

fn map(text: &str) -> Map {
    let rows: Vec<&[u8]> = text.split(' ').map(str::as_bytes).collect();
    let letter = |x: usize, y: usize| *rows.get(y).and_then(|row| row.get(x)).unwrap_or(&b'#');
    let fits = |size: usize| {
        std::array::from_fn(|y| {
            std::array::from_fn(|x| (0..size * size).all(|at| letter(x + at % size, y + at / size) != b'#'))
        })
    };
    let starts = |side: u8| positions().filter(|&[x, y]| letter(x as usize, y as usize) == side).collect();
    Map { fits: [fits(1), fits(2)], starts: [starts(b'a'), starts(b'b')] }
}

fn distance(one: &Fighter, other: &Fighter) -> i32 {
    let gap = |axis: usize| {
        (other.at[axis] - one.at[axis] - one.size + 1).max(one.at[axis] - other.at[axis] - other.size + 1)
    };
    gap(0).max(gap(1)).max(0)
}

fn apart(one: &Fighter, other: &Fighter) -> i32 {
    [0, 1].map(|axis| (2 * (one.at[axis] - other.at[axis]) + one.size - other.size).pow(2)).iter().sum()
}

fn least<K: Ord + Copy>(items: impl Iterator<Item = (K, Position)>, rng: &mut Pcg64Mcg) -> Position {
    let (mut best, mut ties): (Option<(K, Position)>, i32) = (None, 0);
    for (key, item) in items {
        if best.is_none_or(|(lowest, _)| key <= lowest) {
            ties = if best.is_some_and(|(lowest, _)| key == lowest) { ties + 1 } else { 1 };
            best = if ties == 1 || rng.random_range(0..ties) == 0 { Some((key, item)) } else { best };
        }
    }
    best.expect("there is somewhere to go").1
}

fn neighbours(from: Position, fits: &Grid<bool>, open: &Grid<bool>) -> impl Iterator<Item = Position> {
    let is_allowed = move |to: &Position| {
        get(open, *to) == Some(true)
            && [[from[0], to[1]], [to[0], from[1]]].iter().all(|&side| get(fits, side) == Some(true))
    };
    STEPS.into_iter().map(move |[x, y]| [from[0] + x, from[1] + y]).filter(is_allowed)
}

fn search(from: impl Iterator<Item = Position>, most: i32, fits: &Grid<bool>, open: &Grid<bool>) -> Grid<i32> {
    let (mut costs, mut queue, mut next) = ([[FAR; 16]; 10], Vec::with_capacity(160), 0);
    queue.extend(from.inspect(|&[x, y]| costs[y as usize][x as usize] = 0));
    while let Some(&[x, y]) = queue.get(next).filter(|&&[x, y]| costs[y as usize][x as usize] < most) {
        for to in neighbours([x, y], fits, open) {
            if costs[to[1] as usize][to[0] as usize] == FAR {
                costs[to[1] as usize][to[0] as usize] = costs[y as usize][x as usize] + 1;
                queue.push(to);
            }
        }
        next += 1;
    }
    costs
}

fn strike(all: &mut [Fighter], me: usize, foe: usize, rng: &mut Pcg64Mcg) {
    let is_helped =
        me > 0 && (1..all.len()).any(|ally| ally != me && all[ally].hp > 0 && distance(&all[ally], &all[foe]) <= 1);
    let roll = if is_helped { die(20, rng).max(die(20, rng)) } else { die(20, rng) };
    if roll >= if me == 0 { 12 - 6 } else { 11 - 4 } {
        all[foe].hp -= if me == 0 { dice(2, 8, rng) + 4 } else { die(4, rng) + 2 };
    }
}

fn approach(map: &Map, all: &mut [Fighter], me: usize, foe: usize, rng: &mut Pcg64Mcg) {
    let (own, target, fits) = (all[me], all[foe], &map.fits[all[me].size as usize - 1]);
    let (there, mut open, mut stops) = (|at: Position| Fighter { at, ..own }, *fits, *fits);
    for (_, other) in all.iter().enumerate().filter(|(at, other)| *at != me && other.hp > 0) {
        for y in (other.at[1] - own.size + 1).max(0) as usize..(other.at[1] + other.size) as usize {
            for x in (other.at[0] - own.size + 1).max(0) as usize..(other.at[0] + other.size) as usize {
                (stops[y][x], open[y][x]) = (false, open[y][x] && other.size == own.size);
            }
        }
    }
    let may_stop = |at: &Position| get(&stops, *at) == Some(true);
    let spent = search([own.at].into_iter(), 4 + 2 * own.size, fits, &open);
    let to_go = search(positions().filter(may_stop).filter(|&at| distance(&there(at), &target) <= 1), FAR, fits, &open);
    let ends = positions().filter(may_stop).filter(|&at| get(&spent, at) != Some(FAR));
    let end = least(
        ends.map(|at| {
            ((get(&to_go, at), distance(&there(at), &target).max(1), get(&spent, at), apart(&there(at), &target)), at)
        }),
        rng,
    );
    let (left, mut last_stop) =
        (search([end].into_iter(), spent[end[1] as usize][end[0] as usize], fits, &open), own.at);
    while all[me].at != end && all[me].hp > 0 {
        let steps = neighbours(all[me].at, fits, &open).filter(|&to| get(&left, to) < get(&left, all[me].at));
        let next = least(steps.map(|to| (apart(&there(to), &there(end)), to)), rng);
        for enemy in if me == 0 { 1..all.len() } else { 0..1 } {
            let is_leaving = distance(&all[enemy], &all[me]) <= 1 && distance(&all[enemy], &there(next)) > 1;
            if is_leaving && all[enemy].has_reaction && all[enemy].hp > 0 && all[me].hp > 0 {
                all[enemy].has_reaction = false;
                strike(all, enemy, me, rng);
            }
        }
        all[me].at = next;
        last_stop = if may_stop(&next) { next } else { last_stop };
    }
    all[me].at = last_stop;
}

fn ogre_wins(map: &Map, rng: &mut Pcg64Mcg) -> bool {
    let mut all = [Fighter { at: map.starts[0][0], size: 2, hp: 59, has_reaction: true }; 7];
    let mut free = map.starts[1].clone();
    all[1..].fill_with(|| Fighter {
        at: free.swap_remove(rng.random_range(0..free.len())),
        size: 1,
        hp: 5,
        has_reaction: true,
    });
    let mut order: [(i32, u32, usize); 7] =
        std::array::from_fn(|me| (-die(20, rng) - if me == 0 { -1 } else { 2 }, rng.random(), me));
    order.sort_unstable();
    for (_, _, me) in order.into_iter().cycle().take(30 * 7) {
        let enemies = if me == 0 { 1..all.len() } else { 0..1 };
        let foe = enemies.filter(|&foe| all[foe].hp > 0).min_by_key(|&foe| distance(&all[me], &all[foe]));
        let Some(foe) = foe.filter(|_| all[0].hp > 0) else { break };
        all[me].has_reaction = true;
        if all[me].hp > 0 && distance(&all[me], &all[foe]) > 1 {
            approach(map, &mut all, me, foe, rng);
        }
        if all[me].hp > 0 && distance(&all[me], &all[foe]) <= 1 {
            strike(&mut all, me, foe, rng);
        }
    }
    all[1..].iter().all(|kobold| kobold.hp <= 0)
}

pub fn win_rates(duels: u64) -> Vec<f64> {
    rates([ROOM, CORRIDOR].into_iter().map(map), duels, ogre_wins)
}
