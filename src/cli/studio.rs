//! `sizeup studio`, and the hidden commands behind it.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use super::{output, search};
use crate::diagnostic::{Error, Result};
use crate::studio::server::Server;
use crate::studio::{answer, page, progress_line};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file
    scenario: PathBuf,
    /// The port on 127.0.0.1; 0 takes any [default: 7493, or any if that is taken]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
}

impl Arguments {
    pub fn run(self) -> Result<u8> {
        let server = Server::bind(&search::one_file(&self.scenario)?, self.port)?;
        output::text(&format!("{}\n", server.address()))?;
        output::note("The studio is at that address, which is for you alone. Ctrl-C stops it.");
        if self.open
            && let Err(cause) = open::that_detached(server.address())
        {
            output::note(&format!("warning: cannot open a browser ({}): open the address yourself", cause.kind()));
        }
        server.serve().map(|()| 0)
    }
}

/// Answers the first line of standard input.
pub fn work() -> Result<u8> {
    let mut request = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut request).is_err() || request.is_empty() {
        return Ok(0);
    }
    // The input stays open for as long as the server lives, so no worker outlasts it.
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        std::process::exit(0);
    });
    let reply = answer(&request, |percent| drop(output::data(format!("{}\n", progress_line(percent)).as_bytes())));
    output::data(format!("{reply}\n").as_bytes()).map(|()| 0)
}

pub fn print_page(engine: &Path) -> Result<u8> {
    let engine =
        std::fs::read(engine).map_err(|cause| Error::new(format!("cannot read {}: {cause}", engine.display())))?;
    output::data(page::standalone(&engine)?.as_bytes()).map(|()| 0)
}
