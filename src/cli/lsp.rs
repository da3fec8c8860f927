use super::Outcome;
use super::session::Session;
use crate::base::Failure;

#[derive(clap::Args)]
#[command(after_help = "Example, in Neovim:\n  vim.lsp.start({ cmd = { 'forge', 'lsp' } })")]
pub struct Args {
    /// Some editors pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run() -> Result<Outcome, Failure> {
    let was_shut_down = crate::lsp::serve(Session::open()?.cwd)?;
    Ok(if was_shut_down { Outcome::Clean } else { Outcome::Faulty })
}
