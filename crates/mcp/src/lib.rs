//! Reaches MCP servers over streamable HTTP, with a key or an OAuth login, and relays them to programs that speak MCP
//! on a pipe. Credentials stay in this process. Knows nothing of agents, sandboxes or what a tool does.

mod login;
mod messages;
mod pending_login;
mod redactor;
mod relay;
mod server;
mod stored_login;

pub use messages::LoginMessage;
pub use pending_login::{await_login, begin_login, cancel_login, log_out, login_state};
pub use relay::{Relay, count_tools};
pub use server::HttpServer;
pub use stored_login::login_name;

/// Runs `work` on this thread. Nothing is logged meanwhile, since `rmcp` logs responses, which may hold a credential.
fn block_on<T>(work: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), || runtime.block_on(work));
    runtime.shutdown_background();
    Ok(result)
}
