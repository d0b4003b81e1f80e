//! Choosing the widest vector registers that the processor has.
//!
//! The loops are written once, and compiled for each width. So every processor, and a browser, gives the same bits.

use std::sync::atomic::{AtomicU16, Ordering};

use fearless_simd::{Level, dispatch};

static WIDEST: AtomicU16 = AtomicU16::new(u16::MAX);

/// Keeps to registers of at most so many bits, so that one machine can measure the speed of each width.
#[cfg(feature = "terminal")]
pub fn cap(bits: u16) {
    WIDEST.store(bits, Ordering::Relaxed);
}

pub fn level() -> Level {
    let found = Level::new();
    capped(found).unwrap_or(found)
}

#[cfg(target_arch = "x86_64")]
fn capped(found: Level) -> Option<Level> {
    match WIDEST.load(Ordering::Relaxed) {
        ..256 => found.as_sse4_2().map(Level::Sse4_2),
        256..512 => found.as_avx2().map(Level::Avx2),
        _ => None,
    }
}

/// Other processors have only 128 bits.
#[cfg(not(target_arch = "x86_64"))]
fn capped(_: Level) -> Option<Level> {
    None
}

/// For plain loops. Only what is inlined into `work` is widened, so it and its loops must be `#[inline(always)]`.
#[inline]
pub fn widened<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(level(), _ => work())
}
