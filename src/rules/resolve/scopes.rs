//! Names declared by `let`, block by block.

use rustc_hash::FxHashMap;

use super::tree::LocalId;

#[derive(Default)]
pub struct Scopes {
    by_name: FxHashMap<String, Vec<LocalId>>,
    in_order: Vec<String>,
}

impl Scopes {
    pub fn declare(&mut self, name: &str, local: LocalId) {
        self.by_name.entry(name.to_owned()).or_default().push(local);
        self.in_order.push(name.to_owned());
    }

    pub fn get(&self, name: &str) -> Option<LocalId> {
        self.by_name.get(name)?.last().copied()
    }

    /// A mark to pass to [`Self::close`] at the end of a block.
    pub fn open(&self) -> usize {
        self.in_order.len()
    }

    pub fn close(&mut self, mark: usize) {
        for name in self.in_order.drain(mark..) {
            self.by_name.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn names(&self) -> &[String] {
        &self.in_order
    }
}
