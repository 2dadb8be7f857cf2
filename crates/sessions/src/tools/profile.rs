//! The project's browser profile. Agents never get the profile itself, only a copy of the logins for allowed sites,
//! so any number of jobs can use it at once.

use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use sereno_execution::{Excerpt, Exit, Program, run_outside};
use sereno_host::Config;
use sereno_project::{AppContext, ProjectHandle, save};
use sereno_protocol::Result;
use sereno_workspace::{is_sandboxed, logins_file, read_logins};

use super::playwright::{Playwright, ToolSandbox, output_of};
use crate::messages::{SessionError, SessionMessage};

const LONGEST_SIGN_IN: Duration = Duration::from_hours(2);
const LONGEST_EXPORT: Duration = Duration::from_mins(5);

/// Uses no keychain, because the sandbox could not get the key from it to read the cookies.
const OPEN: &str = r#"exec "$SERENO_CHROMIUM" --user-data-dir="$SERENO_PROFILE" --password-store=basic --use-mock-keychain --restore-last-session --no-first-run --no-default-browser-check"#;

/// Returns once the user has closed the window.
pub fn sign_in_browser(project: &ProjectHandle) -> Result<()> {
    static WINDOW: Mutex<()> = Mutex::new(());
    let _window = WINDOW.try_lock().ok_or(SessionError::SignInOpen)?;
    let app = &project.app;
    let config = project.app.config()?;
    let profile = project.dir.join("browser/profile");
    let sandboxed = is_sandboxed(&config)?;
    let playwright = Playwright::ready(app, &config, sandboxed, &app.closing)?;
    // In a profile that it considers new, Chromium deletes session cookies on exit.
    let preferences = profile.join("Default/Preferences");
    if !preferences.exists() {
        save(&preferences, b"{}")?;
    }
    show_window(app, &playwright.chromium, &profile)?;

    let mut tool_sandbox = ToolSandbox::new(app, sandboxed)?;
    tool_sandbox.sandbox.read = playwright.needs;
    tool_sandbox.sandbox.write = vec![profile.clone()];
    let mut argv = Vec::from(["node", "-e", include_str!("logins.js")].map(String::from));
    let paths = [playwright.folder.join("node_modules/playwright-core"), playwright.chromium, profile];
    argv.extend(paths.map(|path| path.to_string_lossy().into_owned()));
    argv.extend(allowed(project, &config).into_iter().filter(|host| !host.starts_with('*')));
    let program = Program { argv, ..Program::shell("", LONGEST_EXPORT) };
    let logins = output_of(&tool_sandbox.sandbox, &program, &app.closing, &SessionMessage::ExportLogins.into())?;
    save(&logins_file(&project.dir), logins.as_bytes())
}

fn show_window(app: &AppContext, chromium: &Path, profile: &Path) -> Result<()> {
    let mut env = app.machine.env.clone();
    let mut said = Excerpt::new(0, 600);
    let paths = [("SERENO_CHROMIUM", chromium), ("SERENO_PROFILE", profile)];
    env.extend(paths.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())));
    let ran = run_outside(OPEN, profile, &env, LONGEST_SIGN_IN, &app.closing, &mut |_, bytes| said.push(bytes))?;
    if ran.exit == Exit::Code(0) {
        return Ok(());
    }
    Err(SessionError::ChromiumFailed { output: said.text().trim() }.into())
}

/// The logins for allowed hosts, as Playwright's storage state.
pub fn allowed_logins(project: &ProjectHandle, config: &Config) -> Result<String> {
    let mut logins = read_logins(&project.dir)?;
    let hosts = allowed(project, config);
    let is_allowed = |domain: &str| hosts.iter().any(|host| serves(without_port(host), domain));
    logins.cookies.retain(|cookie| cookie["domain"].as_str().is_some_and(is_allowed));
    logins.origins.retain(|storage| {
        let address = storage["origin"].as_str().and_then(|origin| origin.split_once("://"));
        address.is_some_and(|(_, host)| is_allowed(without_port(host)))
    });
    Ok(json!(logins).to_string())
}

/// The hosts that the user configured or granted. A host from a plan or a package manager gets no login.
fn allowed(project: &ProjectHandle, config: &Config) -> Vec<String> {
    let grants = config.grants_for(&project.root);
    let local = grants.ports.iter().flat_map(|port| [format!("localhost:{port}"), format!("127.0.0.1:{port}")]);
    local.chain(grants.hosts.clone()).chain(project.read(|state| state.permissions.hosts())).collect()
}

/// Whether a browser would send a cookie of `domain` to a host that `pattern` admits.
fn serves(pattern: &str, domain: &str) -> bool {
    let shared = domain.starts_with('.') && format!(".{pattern}").ends_with(domain);
    shared || domain == pattern || pattern.strip_prefix('*').is_some_and(|below| domain.ends_with(below))
}

fn without_port(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name)
}
