//! Running plain loops in the widest vector registers that the processor has.
//!
//! The loops are ordinary Rust, compiled once for each width. So every processor, and a browser,
//! gives the same bits.

#[cfg(any(target_arch = "x86_64", feature = "terminal"))]
use std::sync::atomic::{AtomicU16, Ordering};

#[cfg(any(target_arch = "x86_64", feature = "terminal"))]
static WIDEST: AtomicU16 = AtomicU16::new(u16::MAX);

/// Keeps to registers of at most so many bits, so that one machine can measure the speed of each width.
#[cfg(feature = "terminal")]
pub fn cap(bits: u16) {
    WIDEST.store(bits, Ordering::Relaxed);
}

/// Only what is inlined into `work` is widened, so it and its loops must be `#[inline(always)]`.
#[inline]
pub fn widened<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if x86::has_avx2() {
        // SAFETY: the processor has the features that each function is compiled for.
        return unsafe { if x86::has_avx512() { x86::with_avx512(work) } else { x86::with_avx2(work) } };
    }
    work()
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    fn allows(bits: u16) -> bool {
        bits <= super::WIDEST.load(super::Ordering::Relaxed)
    }

    pub fn has_avx2() -> bool {
        allows(256)
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    pub fn has_avx512() -> bool {
        allows(512)
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
    }

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub(super) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx2,bmi2,popcnt,avx512bw,avx512vl,avx512dq")]
    pub(super) fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
