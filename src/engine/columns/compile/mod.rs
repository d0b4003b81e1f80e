//! From a program to operations on columns. The `builder` hands out columns, `optimise` and `fold` tidy each stage,
//! and the other files each compile one kind of thing.

mod builder;
mod chance;
mod expressions;
mod fold;
mod graph;
mod groups;
mod loops;
mod optimise;
mod statements;
mod temporaries;

pub use graph::compile;
