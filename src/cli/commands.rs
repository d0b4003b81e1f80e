//! The list of commands, and the program's entry.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::{
    baseline, check, compare, explain, fit, new, odds, output, replay, run, signals, sweep, tune, upgrade, watch, worth,
};
use crate::diagnostic::Result;
use crate::eval::thread_pool;

/// Who beats whom in your tabletop game, why, and what to change.
#[derive(Parser)]
#[command(name = "sizeup", version, after_help = "To start:\n  sizeup new game.toml\n  sizeup studio game.toml --open")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; never changes a result [default: every core]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    #[arg(display_order = 50)]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Move a slider and see the balance move, in your browser
    #[cfg(feature = "server")]
    #[command(after_help = "Example:\n  sizeup studio game.toml --open")]
    Studio(super::studio::Arguments),

    /// Print the studio as one file, around an engine compiled to WebAssembly
    #[cfg(feature = "server")]
    #[command(hide = true)]
    StudioPage { engine: std::path::PathBuf },
    /// Who beats whom? Prints the matrix and findings; writes data, charts and the report
    #[command(after_help = "Example:\n  sizeup run game.toml --set health=25 --open")]
    Run(run::Arguments),
    /// What does this roll give? Its exact distribution
    #[command(after_help = "Example:\n  sizeup odds \"4d6dl1\" \"3d6\" \"6k3! >= 25\"")]
    Odds(odds::Arguments),
    /// What happens in one fight? Every rule, die and change of state
    #[command(after_help = "Example:\n  sizeup replay game.toml Small Large --winner Small")]
    Replay(replay::Arguments),
    /// Record today's balance in NAME.baseline.csv beside each scenario
    #[command(after_help = "Example:\n  sizeup baseline scenarios")]
    Baseline(baseline::Arguments),
    /// Are the targets met, and has anything moved since the baseline? Exits 1 if not
    #[command(after_help = "Example:\n  sizeup check scenarios --junit balance.xml --markdown comment.md")]
    Check(check::Arguments),
    /// What did my edit do?
    #[command(after_help = "Example:\n  sizeup compare game.baseline.csv game.toml")]
    Compare(compare::Arguments),
    /// Which rule causes the imbalance?
    #[command(after_help = "Example:\n  sizeup explain game.toml Small Large")]
    Explain(explain::Arguments),
    /// How does balance move with one knob, or two?
    #[command(after_help = "Example:\n  sizeup sweep game.toml --vary health=10..40:5 --vary Small.fist=1d4,1d6")]
    Sweep(sweep::Arguments),
    /// Which values meet my targets with the least change? Exits 1 if none does
    #[command(
        after_help = "Example:\n  sizeup tune game.toml --vary \"*.dodge=-5..5\" --keep-order --write tuned.toml"
    )]
    Tune(tune::Arguments),
    /// How many of these equal one of those, and what should each cost?
    #[command(
        after_help = "Example:\n  sizeup worth game.toml --cost points\n  sizeup worth game.toml Party Horde --vary goblins --until \"Health lost=Giant\""
    )]
    Worth(worth::Arguments),
    /// Which values of my assumptions explain the playtests? Exits 1 if none do
    #[command(after_help = "Example:\n  sizeup fit game.toml fights.csv --write fitted.toml")]
    Fit(fit::Arguments),
    /// Run again at each save, and say what moved
    #[command(after_help = "Example:\n  sizeup watch game.toml --open")]
    Watch(watch::Arguments),
    /// Write a commented scenario to start from
    #[command(after_help = "Example:\n  sizeup new game.toml --from the-fade")]
    New(new::Arguments),
    /// Rewrite what has become an error in a stored scenario, keeping its meaning and its comments
    #[command(after_help = "Example:\n  sizeup upgrade scenarios")]
    Upgrade(upgrade::Arguments),
    /// Print the scenario's JSON Schema, for an editor
    #[command(after_help = "Example:\n  sizeup schema > sizeup.schema.json")]
    Schema,
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(sizeup completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(with_minus_signs_kept(std::env::args_os().collect()));
    signals::handle();
    let status = cap_vectors()
        .and_then(|()| thread_pool(arguments.threads.map(usize::from)))
        .and_then(|pool| pool.install(|| dispatch(arguments.command)));
    ExitCode::from(status.unwrap_or_else(|error| {
        output::error(&error);
        output::BROKEN
    }))
}

fn cap_vectors() -> Result<()> {
    let Some(bits) = std::env::var_os("SIZEUP_VECTOR_BITS") else { return Ok(()) };
    let known = [128, 256, 512].into_iter().find(|known: &u16| bits == *known.to_string());
    known.map(crate::vectors::cap).ok_or_else(|| {
        crate::diagnostic::Error::new(format!("SIZEUP_VECTOR_BITS cannot be `{}`", bits.display()))
            .hint("set it to 128, 256 or 512")
    })
}

/// A leading space keeps `odds "-d6"` from being read as a flag.
fn with_minus_signs_kept(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "odds") {
        for argument in &mut arguments[2..] {
            if let Some(text) =
                argument.to_str().filter(|text| text.starts_with('-') && !text.starts_with("--") && *text != "-h")
            {
                *argument = format!(" {text}").into();
            }
        }
    }
    arguments
}

fn dispatch(command: Command) -> Result<u8> {
    match command {
        #[cfg(feature = "server")]
        Command::Studio(arguments) => arguments.run(),

        #[cfg(feature = "server")]
        Command::StudioPage { engine } => super::studio::print_page(&engine),
        Command::Run(arguments) => arguments.run(),
        Command::Odds(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run(),
        Command::Baseline(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Compare(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run(),
        Command::Sweep(arguments) => arguments.run(),
        Command::Tune(arguments) => arguments.run(),
        Command::Worth(arguments) => arguments.run(),
        Command::Fit(arguments) => arguments.run(),
        Command::Watch(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(),
        Command::Upgrade(arguments) => arguments.run(),
        Command::Schema => output::data(crate::scenario::json_schema().as_bytes()).map(|()| 0),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sizeup", &mut script);
            output::data(&script).map(|()| 0)
        }
    }
}
