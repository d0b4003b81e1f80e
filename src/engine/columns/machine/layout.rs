//! Laying outcomes out in the cells of the bins: Walker's alias method, with several aliases to a bin.

use crate::ordering::Order;

/// A shuffle looks among this many bytes.
pub const BINS: usize = 16;
/// The cells of one bin.
const DEPTH: usize = 256;
pub const CELLS: usize = BINS * DEPTH;

/// An outcome, after the number of its cells.
pub type Share = (usize, u64);

/// An alias for each bin, which takes the cells below its limit.
#[derive(Clone, Copy)]
pub struct Layer {
    /// Cells are numbered from -128, since signed bytes are the quicker to compare.
    pub limits: [u8; BINS],
    pub aliases: [u8; BINS],
}

/// One byte of the outcomes: each bin's own, and the layers that are laid over it in turn.
pub struct Layout {
    pub own: [u8; BINS],
    pub layers: Vec<Layer>,
}

/// How many outcomes fit in the bins.
pub fn capacity(layers: usize) -> usize {
    BINS * layers + 1
}

/// A layout for each byte. The shares must add up to all the cells.
pub fn lay_out(mut shares: Vec<Share>, layers: usize, bytes: usize) -> Vec<Layout> {
    shares.resize(capacity(layers), (0, 0));
    let bins: [Vec<Share>; BINS] = std::array::from_fn(|_| fill_a_bin(&mut shares, layers));
    let limits = |at: usize| std::array::from_fn(|bin| cells(&bins[bin][..=at]) as u8 ^ 0x80);
    let layout = |byte: usize| {
        let outcomes = |at: usize| std::array::from_fn(|bin| bins[bin][at].1.to_le_bytes()[byte]);
        let layer = |at: usize| Layer { limits: limits(at), aliases: outcomes(at) };
        Layout { own: outcomes(layers), layers: (0..layers).rev().map(layer).collect() }
    };
    (0..bytes).map(layout).collect()
}

fn cells(shares: &[Share]) -> usize {
    shares.iter().map(|(cells, _)| cells).sum()
}

/// Takes the whole share of an alias for each layer, and tops the bin up with its own outcome, which comes last.
fn fill_a_bin(left: &mut Vec<Share>, layers: usize) -> Vec<Share> {
    left.order();
    // The first run that is enough for a bin is too little without its last share.
    let first = left.windows(layers + 1).position(|run| cells(run) >= DEPTH).expect("the largest are enough");
    let mut bin: Vec<Share> = left.drain(first..first + layers).collect();
    let rest = DEPTH - cells(&bin);
    left[first].0 -= rest;
    bin.push((rest, left[first].1));
    bin
}
