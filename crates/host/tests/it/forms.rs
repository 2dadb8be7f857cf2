use std::fs;
use std::path::{Path, PathBuf};

use sereno_host::{Config, Form, remove_agent, remove_mcp_server};
use sereno_protocol::{Result, Role, SettingsTable};
use tempfile::TempDir;

const SETTINGS: &str = r#"# My settings

# The one that I wrote
[agents.mine]
kind = "command"
command = ["~/bin/agent", "two words"] # careful
hosts = [
    # The vendor
    "api.example.com",
    "old.example.com",
]

[agents.local]
kind = "builtin"
provider = "openai-compatible"
base_url = "http://127.0.0.1:8080/v1"
model = "small" # for now
key_env = "LOCAL_KEY"
key_name = "spare"

[roles]
default = "local"
fallback = "mine" # at night
reviewer = "mine"

[prices.mine]
input = 1
output = 2
"#;

struct File {
    _folder: TempDir,
    path: PathBuf,
}

impl File {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        fs::write(&path, text).unwrap();
        Self { _folder: folder, path }
    }

    fn save_in(&self, root: Option<&Path>, table: SettingsTable, typed: &[(&str, &str)]) -> Result<()> {
        let typed = typed.iter().map(|(key, text)| ((*key).to_owned(), (*text).to_owned())).collect();
        Form::read(&self.path, table, root)?.edit(&typed)?.save()
    }

    fn save(&self, table: SettingsTable, typed: &[(&str, &str)]) -> Result<()> {
        self.save_in(None, table, typed)
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn agent_for(&self, role: Role) -> String {
        Config::load(&self.path).unwrap().agent_for(role).unwrap().0
    }
}

fn agent(name: &str) -> SettingsTable {
    SettingsTable::Agent { name: Some(name.to_owned()) }
}

const NEW_AGENT: SettingsTable = SettingsTable::Agent { name: None };
const NEW_SERVER: SettingsTable = SettingsTable::McpServer { name: None };

#[test]
fn an_edit_keeps_the_comments_and_the_keys_that_the_form_does_not_show() {
    let file = File::new(SETTINGS);
    file.save(agent("local"), &[("model", "large")]).unwrap();
    file.save(agent("mine"), &[("hosts", "api.example.com")]).unwrap();
    assert_eq!(file.text(), SETTINGS.replace("\"small\"", "\"large\"").replace("    \"old.example.com\",\n", ""));
}

#[test]
fn a_form_that_is_sent_back_as_it_was_read_changes_nothing() {
    let file = File::new(SETTINGS);
    for table in [agent("mine"), agent("local"), SettingsTable::Limits, SettingsTable::LocalServers] {
        let fields = Form::read(&file.path, table.clone(), None).unwrap().view().fields;
        file.save(table, &Vec::from_iter(fields.iter().map(|field| (&*field.key, &*field.value)))).unwrap();
        assert_eq!(file.text(), SETTINGS);
    }
}

#[test]
fn a_renamed_agent_keeps_its_place_its_roles_and_its_price() {
    let file = File::new(SETTINGS);
    file.save(agent("mine"), &[("name", "own")]).unwrap();
    assert_eq!(file.text(), SETTINGS.replace("mine", "own"));
}

#[test]
fn a_refusal_names_its_field_and_leaves_the_file_alone() {
    let file = File::new(SETTINGS);
    let sandbox = SettingsTable::Sandbox { project: None };
    let cases: [(_, &[_], _, _); 13] = [
        (NEW_AGENT, &[("name", " "), ("model", "m")], "name", "give it a name"),
        (NEW_AGENT, &[("name", "local"), ("model", "m")], "name", "is taken"),
        (agent("mine"), &[("name", "local")], "name", "is taken"),
        (NEW_AGENT, &[("name", "new")], "model", "blank"),
        (agent("mine"), &[("command", "run 'it")], "command", "not closed"),
        (agent("mine"), &[("price.input", "3")], "price.output", "blank"),
        (agent("local"), &[("cloud", "bedrock"), ("bedrock.region", "US East")], "bedrock.region", "lower-case"),
        (agent("local"), &[("kind", "codex"), ("auth", "login")], "base_url", "login's token"),
        (NEW_SERVER, &[("name", "browser"), ("url", "https://example.com")], "name", "Sereno's own"),
        (NEW_SERVER, &[("name", "s"), ("url", "http://example.com"), ("auth", "key")], "url", "https://"),
        (sandbox, &[("ports", "5432, 80")], "ports", "entry 2: expected a port"),
        (SettingsTable::Limits, &[("host_wait", "30")], "host_wait", "with its unit"),
        (SettingsTable::Limits, &[("budget", "2,5")], "budget", "dollars"),
    ];
    for (table, typed, field, words) in cases {
        let failure = file.save(table, typed).unwrap_err();
        assert!(failure.place.as_deref() == Some(field) && failure.to_string().contains(words), "{typed:?}: {failure}");
        assert_eq!(file.text(), SETTINGS);
    }
}

#[test]
fn each_kind_of_agent_is_written_with_the_keys_of_its_kind_alone() {
    let cases: [(&[_], _); 5] = [
        (&[("kind", "codex"), ("auth", "key")], "kind = 'codex'\nkey_name = 'a'"),
        (
            &[("kind", "command"), ("command", "run 'a b'"), ("model", "m")],
            "kind = 'command'\ncommand = ['run', 'a b']",
        ),
        (
            &[("kind", "claude"), ("cloud", "vertex"), ("vertex.project", "p")],
            "kind = 'claude'\nvertex = { project = 'p' }",
        ),
        (
            &[("cloud", "bedrock"), ("bedrock.region", "r"), ("model", "m"), ("auth", "command"), ("key_command", "k")],
            "kind = 'builtin'\nbedrock = { region = 'r' }\nmodel = 'm'\nkey_command = 'k'",
        ),
        (
            &[
                ("kind", "acp"),
                ("command", "x"),
                ("login.command", "x in"),
                ("login.folder_env", "H"),
                ("login.files", "f"),
            ],
            "kind = 'acp'\ncommand = ['x']\nlogin = { command = ['x', 'in'], folder_env = 'H', files = ['f'] }",
        ),
    ];
    for (typed, table) in cases {
        let file = File::new("");
        file.save(NEW_AGENT, &[typed, &[("name", "a")]].concat()).unwrap();
        assert!(file.text().replace('"', "'").contains(&format!("[agents.a]\n{table}\n")), "{}", file.text());
        file.save(agent("a"), &[("kind", "command"), ("command", "other")]).unwrap();
        assert_eq!(file.agent_for(Role::Tester), "a");
    }
}

#[test]
fn an_agent_that_is_added_for_one_role_leaves_the_others_to_the_only_agent() {
    let file = File::new("[agents.first]\nkind = 'codex'\n");
    file.save(NEW_AGENT, &[("name", "second"), ("kind", "claude"), ("role", "tester")]).unwrap();
    for role in Role::ALL {
        assert_eq!(file.agent_for(role), if role == Role::Tester { "second" } else { "first" });
    }
}

#[test]
fn a_removed_agents_roles_go_to_its_heir_and_the_files_heading_stays() {
    let file = File::new(SETTINGS);
    assert!(remove_agent(&file.path, "local", None).unwrap_err().to_string().contains("is the default agent"));
    remove_agent(&file.path, "mine", Some("local")).unwrap();
    assert!(file.text().starts_with("# My settings\n\n[agents.local]"), "{}", file.text());
    assert!(file.text().contains("fallback = \"local\" # at night"));
    remove_agent(&file.path, "local", None).unwrap();
    assert!(Config::load(&file.path).unwrap().agents.is_empty());
}

#[test]
fn an_mcp_server_changes_its_kind_and_no_roles_differ_from_all() {
    let file = File::new("");
    let shop = || SettingsTable::McpServer { name: Some("shop".to_owned()) };
    file.save(NEW_SERVER, &[("name", "shop"), ("url", "https://example.com/mcp"), ("auth", "key")]).unwrap();
    assert_eq!(file.text(), "[mcp.shop]\nurl = \"https://example.com/mcp\"\nkey_name = \"mcp-shop\"\n");
    file.save(shop(), &[("transport", "stdio"), ("command", "serve"), ("roles", "")]).unwrap();
    assert_eq!(file.text(), "[mcp.shop]\ncommand = [\"serve\"]\nroles = []\n");
    file.save(shop(), &[("roles", "planner, tester, implementer, reviewer, security, qa")]).unwrap();
    assert!(!file.text().contains("roles"));
    remove_mcp_server(&file.path, "shop").unwrap();
    assert_eq!(file.text(), "");
}

#[test]
fn a_projects_grants_are_edited_as_one_however_its_path_is_spelled() {
    let file = File::new("[projects.'/no/shop']\nports = [5432]\n[projects.'/no/shop/']\nports = [6379]\n");
    let (root, table) = (Path::new("/no/shop"), SettingsTable::Sandbox { project: None });
    let fields = Form::read(&file.path, table.clone(), Some(root)).unwrap().view().fields;
    assert!(fields.iter().any(|field| field.value == "5432, 6379"));
    file.save_in(Some(root), table, &[("ports", "5432"), ("write", "/data/a b\n"), ("memory", "1 GB")]).unwrap();
    let config = Config::load(&file.path).unwrap();
    let own = config.grants_for(root);
    assert_eq!((own.ports, own.write, own.memory), (vec![5432], vec!["/data/a b".into()], Some(1 << 30)));
    assert!(config.grants_for(Path::new("/no/other")).write.is_empty());
}

#[test]
fn every_limit_and_every_grant_has_a_field() {
    // These have controls of their own: under Prices, under Effort, and beside the sandbox's state.
    let elsewhere = ["unpriced_tokens", "subscription_reserve", "allow_unconfined"];
    for (name, table) in [("limits", SettingsTable::Limits), ("sandbox", SettingsTable::Sandbox { project: None })] {
        // The refusal of an unknown key lists the known ones.
        let refusal = Config::load(&File::new(&format!("[{name}]\nunknown = 1")).path).unwrap_err().message.to_string();
        let mut keys: Vec<_> = refusal.split('`').skip(3).step_by(2).collect();
        assert!(keys.len() > 4, "{refusal}");
        let fields = Form::read(&File::new("").path, table, None).unwrap().view().fields;
        keys.retain(|key| !elsewhere.contains(key) && fields.iter().all(|field| field.key != *key));
        assert_eq!(keys, [""; 0], "under [{name}]");
    }
}
