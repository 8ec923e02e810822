//! The `clbind` command.

fn main() -> std::process::ExitCode {
    clbind::internals::cli::main()
}
