//! `mcp login` and `mcp logout`. The executor carries them out, and this process opens the browser.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use sereno_client::Client;
use sereno_mcp::LoginMessage;
use sereno_protocol::{Result, method};

use crate::args::settings::McpVerb;
use crate::messages::{LANGUAGE, localized};
use crate::print::{note, say};

pub fn mcp(client: &Client, verb: McpVerb) -> Result<()> {
    let done = match &verb {
        McpVerb::Login { name, in_memory } => {
            let begin = method::BeginMcpLogin { name: name.clone(), language: *LANGUAGE, in_memory: *in_memory };
            let address = &client.call(begin)?.address;
            note(localized(&LoginMessage::Open { name, address }.into()));
            if io::stdin().is_terminal() {
                open_in_browser(address);
            }
            client.call(method::AwaitMcpLogin { name: name.clone() })?;
            if *in_memory { LoginMessage::Held { name } } else { LoginMessage::Stored { name } }
        }
        McpVerb::Logout { name } => {
            client.call(method::LogOutOfMcp { name: name.clone() })?;
            LoginMessage::Removed { name }
        }
    };
    say(localized(&done.into()))
}

fn open_in_browser(address: &str) {
    let (program, arguments): (_, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut opener = Command::new(program);
    opener.args(arguments).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // If it fails, the user has the address that was printed.
    drop(opener.spawn());
}
