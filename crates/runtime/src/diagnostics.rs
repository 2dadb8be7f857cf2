//! A report for whoever helps with a fault: versions, settings and the executor's log, with no secret in it.

use std::fs;

use secrecy::ExposeSecret;
use sereno_protocol::{PROTOCOL_VERSION, Result};

use crate::site::Common;
use crate::team::is_secret;
use crate::{settings, webhooks};

const LOG_LINES: usize = 300;

pub fn report(common: &Common) -> Result<String> {
    let machine = &common.machine;
    let log = fs::read(machine.data_dir.join("executor.log")).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let lines: Vec<_> = log.lines().collect();
    let text = format!(
        "Sereno {} (protocol {PROTOCOL_VERSION}) on {} {}\n\n## Settings\n\n{:#?}\n\n## Log\n\n{}\n",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH,
        settings::view(common),
        lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"),
    );
    let mut secrets: Vec<_> =
        machine.env.iter().filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value.clone()).collect();
    for (name, hook) in common.config().map(|config| config.webhooks).unwrap_or_default() {
        secrets.extend(webhooks::address(common, &name, &hook).map(|address| address.expose_secret().to_owned()));
    }
    Ok(sereno_store::redact(&text, &secrets).replace(&*machine.home.to_string_lossy(), "~"))
}
