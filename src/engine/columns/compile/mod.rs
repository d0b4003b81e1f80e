//! From a program to operations on columns. The `builder` hands out columns, `optimise` tidies each stage,
//! and the other files each compile one kind of thing.

mod builder;
mod chance;
mod expressions;
mod graph;
mod groups;
mod loops;
mod optimise;
mod sets;
mod statements;
mod temporaries;

pub use graph::compile;
