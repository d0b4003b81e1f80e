//! Edges that lead to one node and change the two meters independently.

use crate::model::Edge;

/// For one meter, each change with its chance, lowest first.
pub type Changes = Vec<(i64, f64)>;

pub struct Leg {
    pub to: usize,
    pub chance: f64,
    pub changes: [Changes; 2],
}

/// `None` unless they are such edges.
pub fn leg(edges: &[Edge]) -> Option<Leg> {
    if edges.iter().any(|edge| edge.to != edges[0].to) {
        return None;
    }
    let chance: f64 = edges.iter().map(|edge| edge.chance).sum();
    let changes = [0, 1]
        .map(|side| merged(edges.iter().map(|edge| (i64::from(edge.change[side]), edge.chance / chance)).collect()));
    if changes.iter().all(|changes| changes.len() > 1) {
        let joint = merged(edges.iter().map(|edge| (edge.change, edge.chance / chance)).collect());
        let alone =
            |side: usize, change: i32| changes[side][changes[side].partition_point(|entry| entry.0 < change.into())].1;
        // Both sum to 1, so a pair that is missing shows as a surplus in the others.
        let apart: f64 = joint.iter().map(|([a, b], together)| (together - alone(0, *a) * alone(1, *b)).abs()).sum();
        if apart > 1e-14 {
            return None;
        }
    }
    Some(Leg { to: edges[0].to as usize, chance, changes })
}

fn merged<K: Ord + Copy>(mut entries: Vec<(K, f64)>) -> Vec<(K, f64)> {
    entries.sort_by_key(|entry| entry.0);
    entries.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum())).collect()
}
