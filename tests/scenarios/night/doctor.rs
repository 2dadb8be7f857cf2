//! Preflight tries what the night will, where the night will.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::recovery::rig::{Night, UNATTENDED, does};
use crate::world::{Outcome, write};

fn probe(probes: &Value, subject: &str) -> Value {
    probes["probes"].as_array().unwrap().iter().find(|probe| probe["subject"] == subject).unwrap().clone()
}

#[test]
fn each_failure_comes_with_its_fix_and_no_command_runs_before_it_is_approved() {
    let night = Night::new();
    let notes = night.notes.display();
    let commands =
        format!("setup = 'touch {notes}/set-up; test -e {notes}/installs'\nverify = ['test -e {notes}/passes']");
    night.commit(&[("sereno.toml", &commands)]);
    write(&night.repo.join("forgotten.py"), "");
    night
        .sereno(&["doctor"])
        .exits(0)
        .says("ok    Agent: scripted answers")
        .says("will not see forgotten.py")
        .says("not tried");
    assert!(!night.notes.join("set-up").exists());

    night.plan_chores(1);
    for (subject, mend) in [("setup", "installs"), ("verify", "passes")] {
        let probes = night.sereno(&["doctor", "--json"]).exits(1).json();
        let failed = probe(&probes, subject);
        assert_eq!((&probes["ok"], &failed["health"]), (&json!(false), &json!("failed")));
        assert!(failed["fix"].is_string() && failed["summary"].to_string().contains(mend), "{failed}");
        night.note(mend);
    }
    night.sereno(&["doctor"]).exits(0).says("1 check passed").says("Disk: ").says("warn  Power: The machine may");
    assert_eq!((night.statuses(), &night.status()["run"]["number"]), (vec!["pending".to_owned()], &Value::Null));

    write(&night.root.join("agent/agent.sh"), "echo Please log in; exit 1");
    night.sereno(&["doctor"]).exits(1).says("FAIL  Agent").says("Please log in").says("fix: ").says("1 check passed");
}

#[test]
fn outside_a_repository_it_looks_at_the_sandbox_and_the_keys() {
    let night = Night::new();
    let doctor = || Outcome::of(night.start_in(&night.root, &["doctor"]));
    doctor().exits(0).says("ok    Sandbox").says("inside a repository");
    night.sereno(&["agent", "add", "cloud", "--provider", "anthropic"]).exits(0);
    doctor().exits(1).says("sereno key set cloud");
    night.configure("[agents.team]\nkind = 'builtin'\nprovider = 'openai'\nmodel = 'any'\nkey_name = 'shared'");
    night.sereno(&["agent", "use", "team"]).exits(0);
    doctor().exits(1).says("sereno key set shared");
}

#[test]
fn with_no_agent_it_says_so_in_a_repository_and_outside_one() {
    let night = Night::new();
    write(&night.data.join("config.toml"), "local_servers = []\n[browser]\nenabled = false");
    for folder in [&night.repo, &night.root] {
        let report = Outcome::of(night.start_in(folder, &["doctor"])).exits(1).says("sereno agent find").stdout;
        assert_eq!(report.matches("FAIL").count(), 1, "{report}");
    }
}

#[test]
fn it_tries_the_sandbox_and_the_browser_from_the_inside() {
    let night = Night::new();
    let doctor = || Outcome::of(night.start_in(&night.root, &["doctor"]));
    night.configure("[qa]\nenabled = true");
    doctor().exits(0).says("your home is hidden").says("ok    Sandbox: The browser renders a page");

    let broken = night.root.join("home/opt/chromium");
    write(&broken, "#!/bin/sh\necho \"$@\"; echo cannot open libnss3.so >&2\n");
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    let settings = "[browser]\nchromium = '~/opt/chromium'";
    night.configure(&format!("[qa]\nenabled = true\n{settings}"));
    doctor().exits(0).says("warn  Sandbox").says("libnss3.so").says("sereno browser off");
    night.configure(&format!("{settings}\nenabled = true\n[projects.{:?}]\nread = ['~']", night.repo));
    night.sereno(&["doctor"]).exits(1).says("FAIL  Sandbox").says("libnss3.so").says("read your whole home folder");
}

/// Answers `/api/ps` and `/api/show` as Ollama does. Returns its port.
fn ollama() -> u16 {
    let loaded = [("small:latest", 4096), ("fixed:8b", 32768), ("old:latest", 8192), ("large:latest", 65536)];
    let running = json!({"models": loaded.map(|(name, size)| json!({"name": name, "context_length": size}))});
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut reader, mut head, mut body) = (BufReader::new(&stream), String::new(), String::new());
            while reader.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.take(length.unwrap_or(0)).read_to_string(&mut body).unwrap();
            let most = if body.contains("old") { 8192 } else { 131_072 };
            let shown = json!({
                "parameters": if body.contains("fixed") { "top_k     20\nnum_ctx   32768" } else { "" },
                "model_info": {"general.architecture": "llama", "llama.context_length": most},
            });
            let reply = if head.starts_with("GET /api/ps ") { &running } else { &shown };
            write!(&stream, "HTTP/1.0 200 OK\r\n\r\n{reply}").unwrap();
        }
    });
    port
}

#[test]
fn too_small_a_context_in_ollama_comes_with_the_fix_that_applies() {
    let night = Night::new();
    let base_url = format!("http://127.0.0.1:{}/v1", ollama());
    for (model, health, summary, fix) in [
        ("small", "failed", "only 4096 tokens", "restart Ollama with OLLAMA_CONTEXT_LENGTH=64000, or"),
        ("fixed:8b", "warning", "only 32768 tokens", "PARAMETER num_ctx 64000"),
        ("fixed:unloaded", "warning", "only 32768 tokens", "FROM fixed:unloaded"),
        ("old", "failed", "only 8192 tokens", "takes at most 8192"),
        ("small:unloaded", "warning", "is not loaded", "ollama run small:unloaded"),
        ("large", "good", "65536 tokens", "null"),
    ] {
        let agent =
            format!("kind = 'builtin'\nprovider = 'openai-compatible'\nmodel = '{model}'\nbase_url = '{base_url}'");
        write(&night.data.join("config.toml"), &format!("[browser]\nenabled = false\n[agents.ollama]\n{agent}"));
        let found = probe(&Outcome::of(night.start_in(&night.root, &["doctor", "--json"])).json(), "agent");
        assert_eq!(found["health"], health, "{found}");
        assert!(found["summary"].to_string().contains(summary) && found["fix"].to_string().contains(fix), "{found}");
    }
}

#[test]
fn a_submodule_that_lacks_its_commit_stops_preflight() {
    let night = Night::new();
    let link = format!("160000,{},suite", night.git(&["rev-parse", "HEAD"]));
    night.git(&["update-index", "--add", "--cacheinfo", &link]);
    night.git(&["commit", "-qm", "Add a submodule"]);
    night.git(&["init", "-q", "suite"]);
    night.sereno(&["doctor"]).exits(1).says("git submodule update").says("suite");
}

#[test]
fn a_tool_that_only_the_login_shell_finds_is_run_and_the_shells_keys_reach_no_agent() {
    let night = Night::new()
        .with("SHELL", "/bin/bash")
        .with("PATH", "/usr/bin:/bin")
        .with("ANTHROPIC_API_KEY", "dummy-in-the-shell");
    let shim = night.root.join("home/shims/lint-it");
    write(&shim, &format!("#!/bin/sh\ntouch {}/linted\n", night.notes.display()));
    fs::set_permissions(&shim, fs::Permissions::from_mode(0o755)).unwrap();
    write(&night.root.join("home/.bash_profile"), "echo Welcome back; export PATH=$HOME/shims:$PATH\n");
    night.commit(&[("sereno.toml", "verify = ['lint-it']"), (".gitignore", ".env\n")]);
    write(&night.repo.join(".env"), "ANTHROPIC_API_KEY=dummy-in-the-file\n");
    night.plan_chores(1);
    night.sereno(&["doctor"]).exits(0).says("1 check passed");
    assert!(night.notes.join("linted").exists());

    night.script("implementer", 1, &[&(does(1) + "{ env; cat .env; } > \"$NOTES/seen\"; true")]);
    night.sereno(UNATTENDED).exits(0).notes("Billed: ");
    let seen = fs::read_to_string(night.notes.join("seen")).unwrap();
    assert!(seen.contains("SERENO_ROLE") && !seen.contains("dummy-in-the"), "{seen}");
}
