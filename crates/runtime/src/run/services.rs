//! The project's `services` command, which runs outside the sandbox.

use sereno_domain::Owner;
use sereno_execution::{Cancel, Excerpt, Exit, run_outside};
use sereno_protocol::{ErrorCode, Failure, Result};

use crate::session::Record;
use crate::site::cancelled;
use crate::workshop::Workshop;

/// Runs in the user's own checkout, so that no agent's edit can change what starts outside the sandbox.
pub fn start_services(shop: &Workshop, cancel: &Cancel) -> Result<()> {
    let Some(command) = &shop.commands.services else { return Ok(()) };
    let record = Record::begin(shop, &Owner::Project, None, command, command)?;
    let (site, mut tail) = (&shop.site, Excerpt::new(0, 2_000));
    let ran = run_outside(
        command,
        &site.root,
        &site.common.machine.env,
        shop.config.limits.check,
        cancel,
        &mut |_, bytes| {
            record.output(bytes);
            tail.push(bytes);
        },
    )?;
    match ran.exit {
        Exit::Code(0) => Ok(()),
        Exit::Cancelled => Err(cancelled()),
        Exit::Code(_) | Exit::TimedOut => {
            let message = shop.redact(&format!("the services did not start: `{command}` failed\n{}", tail.text()));
            Err(Failure::new(ErrorCode::CheckFailed, message.trim_end())
                .hint("it must start them in the background and exit with 0"))
        }
    }
}
