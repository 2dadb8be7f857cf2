//! `webhook`. An address is a secret, so it is never an argument and is never printed.

use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{Result, Webhook, method};

use crate::args::settings::WebhookVerb;
use crate::messages::{Secret, SetupText};
use crate::print::{self, one_line, quoted, say, say_next};
use crate::secret;

pub fn webhook(client: &Client, verb: WebhookVerb) -> Result<()> {
    match verb {
        WebhookVerb::Add { name, kind } => {
            let address = secret::read(Secret::Address, &name)?;
            client.call(method::SetWebhook { webhook: Webhook { name: name.clone(), kind: kind.into() }, address })?;
            say(SetupText::WebhookAdded { name: &name })?;
            say_next(&format!("sereno webhook test {}", quoted(&name)))
        }
        WebhookVerb::Remove { name } => {
            client.call(method::RemoveWebhook { name: name.clone() })?;
            say(SetupText::WebhookRemoved { name: &name })
        }
        WebhookVerb::Test { name } => {
            client.call(method::TestWebhook { name: name.clone() })?;
            say(SetupText::WebhookTested { name: &name })
        }
        WebhookVerb::List(output) => match client.call(method::Settings {})?.webhooks.as_slice() {
            all if output.json => print::json(&json!(all)),
            [] => say(SetupText::NoWebhooks).and_then(|()| say_next("sereno webhook add phone --kind ntfy")),
            all => all.iter().try_for_each(|hook| say(format_args!("{}: {}", one_line(&hook.name), hook.kind))),
        },
    }
}
