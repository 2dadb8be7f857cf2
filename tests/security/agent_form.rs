//! Setting up an agent together with its key.

use std::fs;

use sereno_protocol::{AgentSetup, Command, KeyState, KeyText, NewKey, Provider, SettingsTable, method};

use crate::world::World;

#[test]
fn a_refused_agent_or_key_leaves_both_as_they_were() {
    let world = World::new();
    world.status();
    let set_up = |base_url: &str, model: &str, key: &str| {
        let (provider, base_url) = (Provider::OpenaiCompatible, Some(base_url.to_owned()));
        let agent = AgentSetup { name: "own".to_owned(), provider, base_url, model: model.to_owned() };
        let key = Some(NewKey { text: KeyText(key.to_owned()), in_memory: true });
        world.client().send(Command::SetUpAgent { agent, key, keep_roles: false })
    };
    let settings = || (world.client().send(Command::Settings), fs::read(world.data.join("config.toml")).unwrap());
    let (first, second) = ("http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1");
    set_up(first, "small", "dummy-first").unwrap();
    let before = settings();
    assert!(format!("{:?}", before.0).contains("InMemory"));

    for (url, model, key) in [("no address", "small", "dummy"), (second, " ", "dummy"), (second, "small", "two words")]
    {
        set_up(url, model, key).unwrap_err();
        assert_eq!(settings(), before);
    }
    assert!(format!("{:?}", set_up(second, "small", "dummy-second").unwrap()).contains(second));
}

#[test]
fn a_key_follows_its_agents_name_and_never_its_address_and_goes_with_it() {
    let world = World::new();
    world.status();
    let client = world.client();
    let save = |name: Option<&str>, typed: &[(&str, &str)], key: Option<&str>| {
        client.call(method::SaveForm {
            table: SettingsTable::Agent { name: name.map(String::from) },
            values: typed.iter().map(|(key, text)| ((*key).to_owned(), (*text).to_owned())).collect(),
            key: key.map(|key| NewKey { text: KeyText(key.to_owned()), in_memory: true }),
        })
    };
    let add =
        |name, key| save(None, &[("name", name), ("model", "m"), ("base_url", "http://127.0.0.1:1")], key).unwrap();
    let key_of = |name: &str| {
        client.call(method::Settings {}).unwrap().agents.into_iter().find(|agent| agent.name == name).unwrap().key
    };
    add("old", Some("dummy"));
    save(Some("old"), &[("name", "new")], None).unwrap();
    add("old", None);
    assert_eq!((key_of("new"), key_of("old")), (KeyState::InMemory, KeyState::Missing));

    let moved = [("base_url", "http://127.0.0.1:2")];
    for key in [None, Some("two words")] {
        assert_eq!(save(Some("new"), &moved, key).unwrap_err().place.as_deref(), Some("key"));
    }
    save(Some("new"), &moved, Some("dummy-second")).unwrap();

    let onto_others = save(Some("old"), &[("key_name", "new")], Some("dummy-third"));
    assert_eq!(onto_others.unwrap_err().place.as_deref(), Some("key_name"));

    let remove = |name: &str| client.call(method::RemoveAgent { name: name.to_owned(), heir: None }).unwrap();
    save(Some("old"), &[("key_name", "new")], None).unwrap();
    remove("old");
    assert_eq!(key_of("new"), KeyState::InMemory);
    remove("new");
    add("new", None);
    assert_eq!(key_of("new"), KeyState::Missing);
}
