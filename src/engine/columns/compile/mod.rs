//! From a program to operations on columns. The `builder` hands out columns, and the other files
//! each compile one kind of thing with it.

mod builder;
mod chance;
mod expressions;
mod graph;
mod groups;
mod locals;
mod statements;

pub use graph::compile;
