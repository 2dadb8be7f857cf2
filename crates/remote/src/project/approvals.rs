//! What the user was shown at the gates, and has approved. Tools on this machine obey `sereno.toml` and the instructions
//! for agents, which no feature's diff shows, so accepting compares them with this.

use serde::{Deserialize, Serialize};
use sereno_plan::{read_settings, write_commands};
use sereno_project::digest;
use sereno_project::plan_files::{folder_of_commands_file, proposed_by, shareable};
use sereno_protocol::{Commands, Discovery, Documents, Gate, PlanView, Result};

use super::RemoteProject;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Approvals {
    /// The hashes that `mark_shown` was last given.
    shown_spec: Option<String>,
    shown_plan: Option<String>,
    /// The spec's hash and the proposed files, as a client last got them.
    served: (Option<String>, Vec<ProposedFile>),
    files: Vec<ProposedFile>,
    /// Of each approval, since the work branch keeps the commit of each.
    commands: Vec<Commands>,
}

/// Its path, and the digest of its text.
type ProposedFile = (String, String);

impl Approvals {
    /// A client may have got the new plan's documents already.
    pub(super) fn begin_plan(&mut self) {
        *self = Self { served: self.served.clone(), ..Self::default() };
    }

    /// Whether the user has approved writing `after` to `path`, in place of `before`.
    pub(super) fn allow(&self, path: &str, before: Option<&[u8]>, after: &[u8]) -> bool {
        let Some(folder) = folder_of_commands_file(path) else {
            return before.is_none() && self.files.contains(&(path.to_owned(), digest(after)));
        };
        let Ok((commands, listed)) = read_settings(after) else { return false };
        // No gate shows the hosts or the `packages` of the user's own file, and Sereno never changes them.
        let (had, had_listed) = before.and_then(|bytes| read_settings(bytes).ok()).unwrap_or_default();
        let is_rest_kept = commands.hosts.iter().all(|host| had.hosts.contains(host))
            && (listed.included, listed.excluded) == (had_listed.included, had_listed.excluded);
        let mut approved = self.commands.iter().flat_map(Commands::by_folder).filter(|(other, _)| *other == folder);
        is_rest_kept && approved.any(|(_, approved)| as_written(approved) == as_written(&commands))
    }
}

/// One folder's commands as its `sereno.toml` gives them back, which drops blank ones.
fn as_written(commands: &Commands) -> Option<Commands> {
    read_settings(write_commands(&shareable(commands).without_packages()).as_bytes()).ok().map(|(read, _)| read)
}

/// The hash that clients get and give back. The remote could keep its own hash while it swaps the commands.
pub(super) fn plan_hash_here(plan: &PlanView) -> Option<String> {
    let commands = digest(serde_json::json!(plan.commands).to_string().as_bytes());
    Some(format!("{}-{commands}", plan.plan_hash.as_ref()?))
}

fn proposed(discovery: Option<&Discovery>) -> Vec<ProposedFile> {
    let files = discovery.into_iter().flat_map(proposed_by);
    files.map(|(path, text)| (path.to_owned(), digest(text.as_bytes()))).collect()
}

impl RemoteProject {
    pub(super) fn mark_shown(&self, gate: Gate, hash: &str) -> Result<()> {
        self.change_record(|record| {
            let Approvals { shown_spec, shown_plan, .. } = &mut record.approvals;
            *(if gate == Gate::Spec { shown_spec } else { shown_plan }) = Some(hash.to_owned());
        })
    }

    /// If the proposed files are not those that were shown with the spec, the spec counts as not shown.
    pub(super) fn serve_documents(&self, mut documents: Documents) -> Result<Documents> {
        self.change_record(|record| {
            let approvals = &mut record.approvals;
            let files = proposed(documents.discovery.as_ref());
            if approvals.served.1 != files {
                approvals.shown_spec = None;
            }
            approvals.served = (documents.spec_hash.clone(), files);
            (documents.shown_spec, documents.shown_plan) = (approvals.shown_spec.clone(), approvals.shown_plan.clone());
        })?;
        Ok(documents)
    }

    /// The remote's hash for the plan that a client has named by `hash`, with its commands. None if that plan is gone.
    pub(super) fn plan_named(&self, hash: Option<&str>) -> Option<(String, Commands)> {
        self.with_received(|view| {
            let plan = view.summary.plan.as_ref();
            let plan = plan.filter(|plan| hash.is_none() || plan_hash_here(plan).as_deref() == hash)?;
            Some((plan.plan_hash.clone()?, plan.commands.clone()))
        })
    }

    /// Call before the remote is told, since its reply may be lost. Returns the hash to send it.
    pub(super) fn note_approval(&self, gate: Gate, hash: Option<String>) -> Result<Option<String>> {
        if gate == Gate::Spec {
            self.change_record(|record| {
                let Approvals { served: (served_hash, served), files, .. } = &mut record.approvals;
                if hash.is_none() || hash == *served_hash {
                    files.retain(|file| !served.contains(file));
                    files.extend(served.clone());
                }
            })?;
            return Ok(hash);
        }
        let Some((hash_there, commands)) = self.plan_named(hash.as_deref()) else { return Ok(hash) };
        self.change_record(|record| {
            record.approvals.commands.retain(|earlier| *earlier != commands);
            record.approvals.commands.push(commands);
        })?;
        Ok(hash.and(Some(hash_there)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_settings_file_may_hold_only_the_commands_that_were_approved_for_its_folder() {
        let mut commands =
            Commands { verify: vec!["make".into()], hosts: vec!["a.test".into()], ..Commands::default() };
        commands.of_folder_mut("web").setup = Some("npm ci".into());
        let approvals = Approvals { commands: vec![commands], ..Approvals::default() };
        let own = "hosts = ['own.test']
packages = ['web']
";
        let allows = |path, text: &str| approvals.allow(path, Some(own.as_bytes()), text.as_bytes());

        assert!(allows(
            "sereno.toml",
            &format!(
                "# Mine
{own}verify = 'make'"
            )
        ));
        assert!(approvals.allow("web/sereno.toml", None, b"setup = 'npm ci'"));
        assert!(!approvals.allow("api/sereno.toml", None, b"setup = 'npm ci'"));
        assert!(!allows(
            "sereno.toml",
            &format!(
                "{own}verify = 'make'
services = 'sh x'"
            )
        ));
        assert!(!allows(
            "sereno.toml",
            "hosts = ['a.test']
packages = ['web']
verify = 'make'"
        ));
        assert!(!allows(
            "sereno.toml",
            "packages = ['web', 'fixtures']
verify = 'make'"
        ));
    }
}
