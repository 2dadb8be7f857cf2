//! What a reboot of this machine would do to a run and to its keys.

use sereno_host::{Keys, Machine};
use sereno_protocol::{AgentView, Health, KeyState, Probe, ProbeSubject, RebootCheck};

use crate::messages::Finding;
use crate::probe::probe;
use crate::service::Service;

pub fn examine_reboot(machine: &Machine, keys: &Keys, agents: &[AgentView]) -> RebootCheck {
    let (service, can_enable_service) = Service(machine).examine();
    let in_use: Vec<_> = agents.iter().filter(|agent| !agent.roles.is_empty()).collect();
    let needs_key =
        |agent: &&AgentView| !agent.signs_in && ![KeyState::NotNeeded, KeyState::FromCommand].contains(&agent.key);
    let storage = (in_use.is_empty() || in_use.iter().any(needs_key)).then(|| key_storage(keys));
    let probes = [service].into_iter().chain(storage).chain(in_use.into_iter().filter_map(credential)).collect();
    RebootCheck { probes, can_enable_service }
}

fn key_storage(keys: &Keys) -> Probe {
    let (health, finding) = match keys.lasting_place() {
        Some(KeyState::Encrypted) => (Health::Good, Finding::KeysEncrypted),
        Some(_) => (Health::Warning, Finding::KeysInKeychain),
        None => (Health::Warning, Finding::KeysCannotBeKept),
    };
    probe(ProbeSubject::Keychain, health, finding)
}

fn credential(view: &AgentView) -> Option<Probe> {
    let agent = &view.name;
    let finding = match view.key {
        KeyState::InMemory => Finding::KeyInMemory { agent },
        KeyState::InEnvironment => Finding::KeyInEnvironment { agent },
        KeyState::NotNeeded if view.signs_in => Finding::LoginInFile { agent },
        _ => return None,
    };
    Some(probe(ProbeSubject::Keychain, Health::Warning, finding))
}
