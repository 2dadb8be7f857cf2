//! Real package managers, with this user's toolchains and mirrors. These tests need the network.

use sereno_execution::{Exit, package_hosts};

use crate::scene::{Scene, put};

/// Allows what `command` is refused, as the user would, until it succeeds.
fn install(files: &[(&str, &str)], command: &str) -> Scene {
    let mut scene = Scene::new();
    let wanted =
        ["PATH", "RUSTUP_", "PYENV_", "NVM_", "PIP_", "NPM_CONFIG_", "SSL_", "NODE_EXTRA_", "HTTPS_PROXY", "NO_PROXY"];
    let env = std::env::vars().filter(|(name, _)| wanted.iter().any(|start| name.to_uppercase().starts_with(start)));
    scene.sandbox.user_env = env.collect();
    scene.sandbox.home = std::env::home_dir().unwrap();
    let mirrors = package_hosts(&scene.sandbox.home, &scene.sandbox.user_env);
    for (name, text) in files {
        put(&scene.sandbox.tree.join(name), text);
    }
    loop {
        let seen = scene.sh(command);
        if seen.ran.exit == Exit::Code(0) {
            break;
        }
        assert!(!seen.ran.refused.is_empty(), "{seen:?}");
        let network = &mut scene.sandbox.network;
        for host in seen.ran.refused {
            if mirrors.contains(&host) { &mut network.trusted_hosts } else { &mut network.hosts }.push(host);
        }
    }
    let network = std::mem::take(&mut scene.sandbox.network);
    assert!(network.hosts.len() + network.trusted_hosts.len() > 0, "nothing went through the proxy");
    scene
}

#[test]
fn npm_installs_through_the_proxy_and_then_from_its_cache() {
    let package = r#"{"name": "app", "version": "1.0.0", "dependencies": {"is-number": "7.0.0"}}"#;
    let scene = install(&[("package.json", package)], "npm install --package-lock-only --fetch-retries=0 && npm ci");
    assert_eq!(scene.ok(r#"npm ci --offline >&2 && node -p 'require("is-number")(5)'"#), "true\n");
}

#[test]
fn pip_installs_into_a_venv_through_the_proxy() {
    let scene =
        install(&[], "{ test -d venv || python3 -m venv venv; } && venv/bin/pip install --retries 0 six==1.16.0");
    assert_eq!(scene.ok("venv/bin/python -c 'import six; print(six.__version__)'"), "1.16.0\n");
}

#[test]
fn cargo_builds_through_the_proxy_and_the_build_stays_fresh() {
    let manifest = "[package]\nname = 'app'\nedition = '2021'\n[dependencies]\nitoa = '1'\n";
    let main = r#"fn main() { print!("{}", itoa::Buffer::new().format(42)) }"#;
    let scene = install(&[("Cargo.toml", manifest), ("src/main.rs", main)], "CARGO_NET_RETRY=0 cargo build");
    let again = scene.sh("cargo run --offline");
    assert!(again.out == "42" && !again.err.contains("Compiling"), "{again:?}");
}
