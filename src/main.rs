//! The `sizeup` program.

fn main() -> std::process::ExitCode {
    sizeup::command_line()
}
