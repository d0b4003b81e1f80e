//! Counting work as it is done.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// How far the work has come, for another thread to show.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    may_end_early: AtomicBool,
    /// A pairing's own count also reports to that of the whole run, up to its share.
    whole: Option<Arc<Progress>>,
    /// For where no other thread can look.
    watcher: Option<fn(u64)>,
}

impl Progress {
    pub fn part_of(whole: &Arc<Self>, share: u64) -> Self {
        Self { total: share.into(), whole: Some(Arc::clone(whole)), ..Self::default() }
    }

    /// `watcher` is given each new percentage.
    pub fn watched(watcher: fn(u64)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// For the next piece of work, with the same watcher.
    pub fn afresh(&self) -> Self {
        Self { watcher: self.watcher, ..Self::default() }
    }

    pub fn expect(&self, more: u64) {
        let _ = self.total.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |total| Some(total.saturating_add(more)));
    }

    /// For a search, which stops when it has its answers.
    pub fn expect_at_most(&self, more: u64) {
        self.may_end_early.store(true, Ordering::Relaxed);
        self.expect(more);
    }

    pub fn may_end_early(&self) -> bool {
        self.may_end_early.load(Ordering::Relaxed)
    }

    pub fn advance(&self, by: u64) {
        let before = self.done.fetch_add(by, Ordering::Relaxed);
        if let Some(watcher) = self.watcher {
            let percent = |done: u64| (done.saturating_mul(100) / self.total.load(Ordering::Relaxed).max(1)).min(100);
            if percent(before + by) > percent(before) {
                watcher(percent(before + by));
            }
        }
        if let Some(whole) = &self.whole {
            whole.advance(by.min(self.total.load(Ordering::Relaxed).saturating_sub(before)));
        }
    }

    /// What is done, and what there is to do in all.
    pub fn counts(&self) -> (u64, u64) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }
}
