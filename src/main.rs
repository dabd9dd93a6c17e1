//! The `medphrase` command. The `medphrase-cli` crate holds all that it does.

fn main() -> std::process::ExitCode {
    medphrase_cli::main()
}
