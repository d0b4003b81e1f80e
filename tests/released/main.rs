//! What the first release promised. Nothing in this folder is ever edited: a later release that
//! fails here has broken someone's program.
//!
//! `scenarios/` holds the shipped games and their baselines as of commit ed25a5c.

mod api;
mod commands;

fn stored(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/scenarios").join(name)
}
