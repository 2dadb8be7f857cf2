//! What another machine has, as far as its shell can tell without an executor.

use std::cmp::Ordering;
use std::env::consts::{ARCH, OS};
use std::time::Duration;

use sereno_host::{EXTEND_PATH, RemoteConfig, shell_quote};
use sereno_protocol::{Health, Message, Probe, ProbeSubject, Result};

use crate::messages::{Finding, Fix};
use crate::probe::probe;
use crate::prompts::Prompts;
use crate::shell::{Facts, Shell};

const RELEASE: &str = env!("CARGO_PKG_VERSION");
const LEAST_GIT: &str = "2.39";
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);

/// No program may read stdin, which holds the next script.
const SCRIPT: &str = r#"{
fact system "$(uname -s)"
fact processor "$(uname -m)"
fact release "$("$program" --version)"
"$program" proxy --help >/dev/null && fact proxy 1
fact git "$(git --version)"
git lfs version >/dev/null && fact lfs 1
fact bubblewrap "$(command -v bwrap)"
} </dev/null 2>/dev/null"#;

pub struct Survey {
    name: String,
    facts: Facts,
}

pub fn survey(prompts: &Prompts, name: &str, remote: &RemoteConfig) -> Result<Survey> {
    Survey::take(&mut Shell::open(prompts, name, remote)?, name, remote)
}

impl Survey {
    pub(crate) fn take(shell: &mut Shell, name: &str, remote: &RemoteConfig) -> Result<Self> {
        let program = shell_quote(remote.program.as_deref().unwrap_or("sereno"));
        // Behind a prefix, the link looks for `sereno` on the PATH as it is.
        let find = if remote.ssh.is_some() { format!("{EXTEND_PATH}; ") } else { String::new() };
        let script = format!("program=$({find}command -v {program})\n{EXTEND_PATH}\n{SCRIPT}");
        Ok(Self { name: name.to_owned(), facts: shell.run(&script, TIMEOUT)? })
    }

    /// Whether it has a `sereno` that a link can start.
    pub fn has_proxy(&self) -> bool {
        self.facts.contains_key("proxy")
    }

    /// A newer release there is never replaced, since an older one would refuse its store.
    pub fn can_install(&self) -> bool {
        self.is_same_system() && self.release_order() == Ordering::Less
    }

    pub fn probes(&self) -> Vec<Probe> {
        let mut probes = vec![self.sereno(), self.git()];
        if !self.facts.contains_key("lfs") {
            probes.push(probe(ProbeSubject::Git, Health::Warning, Finding::NoLfs));
        }
        // An executor tests the sandbox itself.
        if !self.has_proxy() && self.fact("system") == "Linux" && !self.facts.contains_key("bubblewrap") {
            probes.push(probe(ProbeSubject::Sandbox, Health::Failed, Finding::NoBubblewrap));
        }
        probes
    }

    /// How to get this release there.
    fn fix(&self) -> Message {
        if self.can_install() { Fix::Install { name: &self.name }.into() } else { self.build_there() }
    }

    pub(crate) fn build_there(&self) -> Message {
        let system = &format!("{} {}", self.fact("system"), self.fact("processor"));
        Fix::BuildThere { system, release: RELEASE }.into()
    }

    fn sereno(&self) -> Probe {
        let theirs = self.release();
        let health = if self.has_proxy() { Health::Warning } else { Health::Failed };
        let lacking = |finding| Probe { fix: Some(self.fix()), ..probe(ProbeSubject::Sereno, health, finding) };
        match self.release_order() {
            Ordering::Equal => probe(ProbeSubject::Sereno, Health::Good, Finding::SameRelease { release: theirs }),
            Ordering::Greater => probe(ProbeSubject::Sereno, health, Finding::NewerRelease { theirs, ours: RELEASE }),
            Ordering::Less if theirs.is_empty() => lacking(Finding::NoSereno),
            Ordering::Less if theirs == RELEASE => lacking(Finding::EarlierBuild { release: theirs }),
            Ordering::Less => lacking(Finding::OlderRelease { theirs, ours: RELEASE }),
        }
    }

    fn git(&self) -> Probe {
        let (health, finding) = match self.fact("git").strip_prefix("git version ") {
            None => (Health::Failed, Finding::NoGit),
            Some(version) if numbers(version) < numbers(LEAST_GIT) => {
                (Health::Warning, Finding::OldGit { version, least: LEAST_GIT })
            }
            Some(version) => (Health::Good, Finding::HasGit { version }),
        };
        probe(ProbeSubject::Git, health, finding)
    }

    /// Theirs against ours. A build with our number and no `proxy` is older.
    fn release_order(&self) -> Ordering {
        (numbers(self.release()), self.has_proxy()).cmp(&(numbers(RELEASE), true))
    }

    fn release(&self) -> &str {
        self.fact("release").strip_prefix("sereno ").unwrap_or_default()
    }

    fn is_same_system(&self) -> bool {
        let system = self.fact("system").replace("Darwin", "macos").to_lowercase();
        system == OS && self.fact("processor").replace("arm64", "aarch64") == ARCH
    }

    fn fact(&self, name: &str) -> &str {
        self.facts.get(name).map_or("", String::as_str)
    }
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-', ' ']).map_while(|part| part.parse().ok()).collect()
}
