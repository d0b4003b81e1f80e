//! Names declared by `let`, block by block.

use rustc_hash::FxHashMap;

pub struct Scopes<'a, T> {
    by_name: FxHashMap<&'a str, Vec<T>>,
    in_order: Vec<&'a str>,
}

impl<T> Default for Scopes<'_, T> {
    fn default() -> Self {
        Self { by_name: FxHashMap::default(), in_order: Vec::new() }
    }
}

impl<'a, T> Scopes<'a, T> {
    pub fn declare(&mut self, name: &'a str, value: T) {
        self.by_name.entry(name).or_default().push(value);
        self.in_order.push(name);
    }

    pub fn get(&mut self, name: &str) -> Option<&mut T> {
        self.by_name.get_mut(name)?.last_mut()
    }

    /// A mark to pass to [`Self::close`] at the end of a block.
    pub fn open(&self) -> usize {
        self.in_order.len()
    }

    pub fn close(&mut self, mark: usize) {
        for name in self.in_order.drain(mark..) {
            self.by_name.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn names(&self) -> &[&'a str] {
        &self.in_order
    }
}
