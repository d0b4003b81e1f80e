//! Timing the real program, start-up and files included, and printing values beside their aims.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The least of a few tries, since other work on the machine only ever adds time.
pub fn seconds<T>(tries: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let started = Instant::now();
        std::hint::black_box(work());
        started.elapsed().as_secs_f64()
    };
    (0..tries).map(once).fold(f64::MAX, f64::min)
}

/// `arguments` are split at spaces. Unless they say otherwise, a run fights its duels and does not test its findings.
pub fn command(arguments: &str, out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sizeup"));
    command.args(arguments.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    if arguments.starts_with("run") && !arguments.contains("--scrutiny") {
        command.args(["--scrutiny", "none"]);
    }
    if !arguments.starts_with("odds") && !arguments.starts_with("check") {
        command.arg("--out").arg(out);
    }
    command
}

pub fn program(tries: usize, arguments: &str, out: &Path) -> f64 {
    seconds(tries, || {
        let status = command(arguments, out).status().expect("sizeup starts");
        // `tune` and `fit` may rightly find no answer.
        assert!(
            status.success()
                || (["tune", "fit"].iter().any(|name| arguments.starts_with(name)) && status.code() == Some(1)),
            "`sizeup {arguments}` failed"
        );
    })
}

/// The process's peak resident memory, where the system tells it as Linux does.
pub fn peak_megabytes(arguments: &str, out: &Path) -> Option<f64> {
    let mut child = command(arguments, out).spawn().expect("sizeup starts");
    let mut peak = None;
    while child.try_wait().expect("sizeup can be waited for").is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
        peak = kilobytes.map(|kilobytes| kilobytes / 1024.0).or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    peak
}

pub enum Aim {
    AtLeast(f64),
    AtMost(f64),
}

pub fn report(what: &str, figure: f64, aim: Aim) {
    let (is_met, aim) = match aim {
        Aim::AtLeast(least) => (figure >= least, format!("at least {least}")),
        Aim::AtMost(most) => (figure <= most, format!("at most {most}")),
    };
    println!("  {what:<62} {figure:>9.2}   {aim:<13} {}", if is_met { "met" } else { "MISSED" });
}
