//! `remote`: the user's other machines.

use serde_json::json;
use sereno_client::Client;
use sereno_protocol::{
    FeatureId, Health, Message, ProjectSummary, RemoteAddress, RemoteCheck, RemoteEntry, Result, errors, messages,
    method,
};

use crate::args::remote::{Addition, RemoteVerb, Switch};
use crate::doctor::say_probe;
use crate::messages::localized;
use crate::print::{self, note, quoted, say, say_next};
use crate::project::{absolute, client, client_for};

messages! {
    #[catalogue = "machines-cli"]
    enum Text<'a> {
        Checking { name: &'a str },
        AskInstall { name: &'a str },
        Installing { name: &'a str },
        AskService { name: &'a str },
        Removed { name: &'a str },
        NoMachines,
        Online,
        Offline,
        Sending { name: &'a str },
        RunsThere { project: &'a str, name: &'a str },
        RunsHere { project: &'a str },
        StaysThere { title: &'a str, name: &'a str, file: &'a str },
        StaysHere { title: &'a str, file: &'a str },
        Unaccepted { ids: &'a [FeatureId] },
        OnMachine { name: &'a str },
        KeyStored { name: &'a str, machine: &'a str },
        KeyEncrypted,
    }
}

errors! {
    #[catalogue = "machines-cli"]
    pub enum RemoteError {
        OnNeedsSetUp = BadInput,
    }
}

pub fn execute(verb: RemoteVerb) -> Result<()> {
    let client = &client()?;
    match verb {
        RemoteVerb::Add(addition) => add(client, addition),
        RemoteVerb::Remove { name } => {
            client.call(method::RemoveRemote { name: name.clone() })?;
            say(words(Text::Removed { name: &name }))
        }
        RemoteVerb::List(output) => list(client, output.json),
        RemoteVerb::Use { name, .. } => use_machine(client, name),
        RemoteVerb::Service { name, state } => {
            let there = client.clone().on_machine(Some(name));
            there.call(method::SetService { on: state == Switch::On })?.probes.iter().try_for_each(say_probe)
        }
    }
}

/// For the set-up commands. It says when they go to another machine, since a key may be about to.
pub fn set_up_client(on: Option<&str>) -> Result<Client> {
    let client = client_for(on)?;
    client.machine().inspect(|name| note(words(Text::OnMachine { name })));
    Ok(client)
}

/// There it may be in a keychain or encrypted.
pub fn say_key_stored(name: &str, machine: &str) -> Result<()> {
    say(words(Text::KeyStored { name, machine }))
}

pub fn key_encrypted() -> Message {
    Text::KeyEncrypted.into()
}

fn add(client: &Client, Addition { name, destination, command, yes, json }: Addition) -> Result<()> {
    let by_command = (!command.is_empty()).then_some(RemoteAddress::Command { words: command });
    if let Some(address) = destination.map(|destination| RemoteAddress::Ssh { destination }).or(by_command) {
        client.call(method::AddRemote { name: name.clone(), address })?;
    }
    let name = &name;
    let agrees = |question| -> Result<bool> { Ok(yes || !json && print::confirm(words(question))? == Some(true)) };
    let check_remote = || client.call(method::CheckRemote { name: name.clone() });
    note(words(Text::Checking { name }));
    let mut check = check_remote()?;
    if check.can_install {
        check.probes.first().inspect(|sereno| note(localized(&sereno.summary)));
        if agrees(Text::AskInstall { name })? {
            note(words(Text::Installing { name }));
            client.call(method::InstallOnRemote { name: name.clone() })?;
            check = check_remote()?;
        }
    }
    if check.can_enable_service && agrees(Text::AskService { name })? {
        let after = client.clone().on_machine(Some(name.clone())).call(method::SetService { on: true })?;
        // Checking it all again would have ssh ask for a passphrase again.
        for probe in &mut check.probes {
            if let Some(new) = after.probes.first().filter(|new| new.subject == probe.subject) {
                *probe = new.clone();
            }
        }
    }
    let RemoteCheck { probes, has_executor, .. } = check;
    let ok = probes.iter().all(|probe| probe.health != Health::Failed);
    if json {
        return print::json(&json!({"ok": ok, "probes": probes}));
    }
    probes.iter().try_for_each(say_probe)?;
    say_next(&if has_executor { format!("sereno remote use {name}") } else { format!("sereno remote add {name}") })
}

fn list(client: &Client, as_json: bool) -> Result<()> {
    let entries = client.call(method::Remotes {})?;
    let projects: Vec<_> = client.call(method::Snapshot {})?.projects.into_iter().map(|it| it.summary).collect();
    let using = |name: &str| -> Vec<&ProjectSummary> {
        projects.iter().filter(|it| it.machine.as_ref().is_some_and(|machine| machine.name == name)).collect()
    };
    let is_online = |name: &str| using(name).first().and_then(|it| it.machine.as_ref()).map(|machine| machine.online);
    if as_json {
        let describe = |RemoteEntry { name, address }: &RemoteEntry| {
            let roots: Vec<_> = using(name).iter().map(|project| &project.root).collect();
            json!({"name": name, "address": address, "online": is_online(name), "projects": roots})
        };
        return print::json(&json!({"remotes": entries.iter().map(describe).collect::<Vec<_>>()}));
    }
    if entries.is_empty() {
        return say(words(Text::NoMachines)).and_then(|()| say_next("sereno remote add NAME USER@HOST"));
    }
    for RemoteEntry { name, address } in &entries {
        let address = match address {
            RemoteAddress::Ssh { destination } => format!("ssh {destination}"),
            RemoteAddress::Command { words } => words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "),
        };
        let state = is_online(name).map(|online| words(if online { Text::Online } else { Text::Offline }));
        say(format!("{name}  {address}  {}", state.unwrap_or_default()).trim_end())?;
        using(name).iter().try_for_each(|project| say(format_args!("  {}", print::one_line(&project.root))))?;
    }
    Ok(())
}

fn use_machine(client: &Client, name: Option<String>) -> Result<()> {
    name.iter().for_each(|name| note(words(Text::Sending { name })));
    let used = client.call(method::UseRemote { path: absolute(".".as_ref())?, name: name.clone() })?;
    let project = &used.project.summary.name;
    say(words(name.as_deref().map_or(Text::RunsHere { project }, |name| Text::RunsThere { project, name })))?;
    let Some(left) = used.set_aside else { return Ok(()) };
    let (title, file) = (&print::one_line(&left.title), &quoted(&left.plan_file));
    say(words(left.machine.as_deref().map_or(Text::StaysHere { title, file }, |name| Text::StaysThere {
        title,
        name,
        file,
    })))?;
    if left.unaccepted.is_empty() { Ok(()) } else { say(words(Text::Unaccepted { ids: &left.unaccepted })) }
}

fn words(text: impl Into<Message>) -> String {
    localized(&text.into())
}
