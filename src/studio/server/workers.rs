//! A process for each request. When the page hangs up the process is ended, whatever it was doing.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use axum::body::{Body, Bytes};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

/// The program's hidden command that answers one request.
pub const WORKER_COMMAND: &str = "studio-worker";

pub struct Workers {
    program: PathBuf,
    threads: usize,
    /// One is started ahead, so that a request need not wait for it.
    spare: Mutex<Option<Child>>,
}

impl Workers {
    pub fn new(threads: usize) -> io::Result<Self> {
        Ok(Self { program: std::env::current_exe()?, threads, spare: Mutex::default() })
    }

    fn start(&self) -> io::Result<Child> {
        let mut command = Command::new(&self.program);
        command.args([WORKER_COMMAND, "--threads", &self.threads.to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()
    }

    /// The worker's lines, as they come.
    pub async fn ask(&self, request: Bytes) -> io::Result<Body> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut worker = spare.map_or_else(|| self.start(), Ok)?;
        // JSON needs no line break, and the worker takes one for the end of the request.
        let line: Vec<u8> =
            request.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).chain([b'\n']).collect();
        worker.stdin.as_mut().expect("it is piped").write_all(&line).await?;
        *self.spare.lock().unwrap_or_else(PoisonError::into_inner) = self.start().ok();
        Ok(Body::from_stream(futures_util::stream::try_unfold(worker, async |mut worker| {
            let mut bytes = Vec::with_capacity(64 << 10);
            let read = worker.stdout.as_mut().expect("it is piped").read_buf(&mut bytes).await?;
            io::Result::Ok((read > 0).then_some((bytes, worker)))
        })))
    }
}
