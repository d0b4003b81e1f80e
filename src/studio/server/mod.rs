//! Serving the studio to one person, on their own machine.
//!
//! `routes` lets nobody else in, `workers` answer each request in a process of their own, and `disk` knows the scenario's files.

mod disk;
mod routes;
mod workers;

pub use routes::Server;
pub use workers::WORKER_COMMAND;
