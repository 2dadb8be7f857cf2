//! The run context: everything that a run, the planner or a replay works with, fixed when it starts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use sereno_domain::Origin;
use sereno_ecosystems::{Report, TestPaths, cache_markers, is_prose, never_committed};
use sereno_host::{Config, Grants, Machine};
use sereno_plan::Feature;
use sereno_project::plan_files::{folder_of_commands_file, is_managed};
use sereno_project::refs::{note_tip, work_tip};
use sereno_project::{ProjectHandle, digest, follow_renames};
use sereno_protocol::{
    Commands, CommitId, ErrorCode, ErrorSource, Failure, Message, OrFail, Result, TreeIsh, is_within,
};
use sereno_repo::{Ignored, Repo, Worktree};

use crate::caches::TreeCaches;
use crate::environment::{grants, toolchain, with_answers};
use crate::messages::{Doing, Hint};
use crate::packages::AffectedPackages;
use crate::registries::Registries;
use crate::secrets::{Secrets, granted_secrets, passed, secrets_in, tool_secrets};

/// Jobs start from the last few tips, so older reports are of no use.
const KEPT_REPORTS: usize = 16;
/// A verification with more tests is not remembered, to bound the memory of a long plan.
const MOST_REMEMBERED_TESTS: u32 = 500;

pub struct RunContext {
    pub project: Arc<ProjectHandle>,
    pub repo: Repo,
    pub origin: Origin,
    /// With the environment of the client that asked for this work.
    pub machine: Arc<Machine>,
    /// A digest of that environment. What has passed with another is checked again.
    pub toolchain: String,
    pub config: Config,
    pub grants: Grants,
    /// The commands that the user has approved, package by package. Empty until then. In the sandbox, a `setup`
    /// that is on trial takes the place of the approved one.
    pub approved: Commands,
    /// The same as one list, each to be run from the root.
    pub commands: Commands,
    pub affected_packages: AffectedPackages,
    pub tests: TestPaths,
    pub sandboxed: bool,
    /// The ignored files that the user has granted to worktrees.
    pub copies: FileContents,
    /// Those in `copies`, in granted variables and in the tool servers' settings, and each created agent's key.
    pub secrets: Secrets,
    pub(crate) registries: Arc<Registries>,
    pub(crate) caches: TreeCaches,
    /// The granted variables whose credentials are among `secrets`.
    variables: Mutex<BTreeMap<String, String>>,
    reports: Mutex<Vec<(CommitId, Reports)>>,
    /// What each feature's verification last reported, by its command.
    own_reports: Mutex<BTreeMap<String, Arc<Report>>>,
    worktrees: Mutex<BTreeMap<PathBuf, Worktree>>,
    loopback: Mutex<()>,
}

/// By path.
pub type FileContents = BTreeMap<String, Vec<u8>>;

/// What `verify` steps reported, by their commands.
pub type Reports = BTreeMap<String, Option<Report>>;

impl RunContext {
    /// With no plan it looks at the user's own branch.
    pub fn open(project: &ProjectHandle) -> Result<Self> {
        let repo = project.repo()?;
        follow_renames(project);
        let config = project.app.config()?;
        let sandboxed = is_sandboxed(&config)?;
        let planned = project.with_plan(|plan| {
            let commands = if sandboxed { plan.commands() } else { plan.agreed_commands() };
            (plan.origin.clone(), commands.cloned().unwrap_or_default())
        });
        let (origin, commands) = match planned {
            Ok(planned) => planned,
            Err(_) => (Origin { base: repo.current_branch()?, ..Origin::default() }, Commands::default()),
        };
        let grants = grants(project, &config);
        let copy = |path: &String| {
            let bytes = fs::read(project.root.join(path)).or_fail(ErrorCode::Settings, Doing::Copy { path });
            Ok((path.clone(), bytes.map_err(|failure| failure.hint(Hint::CreateCopied))?))
        };
        let copies: BTreeMap<_, _> = grants.copy.iter().map(copy).collect::<Result<_>>()?;
        let secrets = Secrets::default();
        secrets.add(tool_secrets(&project.app.machine, &config));
        let machine = project.machine();
        // A `setup` that is only on trial must not bring a registry or its token within reach.
        let agreed = project.with_plan(|plan| plan.agreed_commands().map(Commands::flattened)).ok().flatten();
        let context = Self {
            registries: Arc::new(Registries::new(project, &machine, &origin.base, agreed.unwrap_or_default())),
            toolchain: toolchain(&machine, &grants),
            machine,
            caches: TreeCaches::default(),
            variables: Mutex::default(),
            project: project.shared(),
            repo,
            tests: TestPaths::of(&commands)?,
            reports: Mutex::default(),
            own_reports: Mutex::default(),
            worktrees: Mutex::default(),
            loopback: Mutex::default(),
            origin,
            config,
            grants,
            commands: commands.flattened(),
            approved: commands,
            affected_packages: AffectedPackages::default(),
            sandboxed,
            copies,
            secrets,
        };
        context.add_secrets(context.copies.values().flat_map(|file| secrets_in(file)));
        // Work that a crash left behind is saved before any sandbox is made.
        context.granted_variables();
        context.granted_logins();
        Ok(context)
    }

    /// A digest of the toolchain and the grants that a command would get now.
    pub fn environment(&self) -> String {
        let answered = self.project.read(|state| (state.permissions.accesses(), state.permissions.hosts()));
        digest(format!("{}{:?}{answered:?}", self.toolchain, self.grants).as_bytes())
    }

    /// `grants`, and what the user has allowed since.
    pub(crate) fn current_grants(&self) -> Grants {
        with_answers(&self.project, self.grants.clone())
    }

    /// The user can grant one during a run. Its credentials join `secrets` before any command gets it.
    pub fn granted_variables(&self) -> BTreeMap<String, String> {
        let granted = passed(&self.machine, &self.current_grants().env);
        let mut known = self.variables.lock();
        let new = granted.iter().filter(|(name, _)| !known.contains_key(*name));
        self.add_secrets(new.flat_map(|(name, value)| granted_secrets(name, value)));
        known.extend(granted.clone());
        granted
    }

    /// A value that the user has committed is only a default, and redacting it would damage their files.
    pub(crate) fn add_secrets(&self, values: impl Iterator<Item = String>) {
        let is_committed = |value: &String| {
            let tip = self.repo.tip(&self.origin.base).ok().flatten();
            // Git looks for any one line of a text, and a key's first line is no secret.
            tip.is_some_and(|tip| value.lines().all(|line| self.repo.mentions(&tip, line).unwrap_or(false)))
        };
        self.secrets.add(values.filter(|value| !is_committed(value)).collect::<Vec<_>>());
    }

    pub fn tip(&self) -> Result<CommitId> {
        if !self.origin.branch.is_empty() {
            if let Some(tip) = self.repo.tip(&self.origin.branch)? {
                note_tip(&self.repo, &self.origin.branch);
                return Ok(tip);
            }
            // The user may have renamed it since this was opened.
            follow_renames(&self.project);
            return work_tip(&self.repo, &self.project.with_plan(|plan| plan.origin.clone())?);
        }
        self.repo.tip(&self.origin.base)?.map_or_else(|| self.repo.commit(&self.repo.empty_tree()?, None, "Empty"), Ok)
    }

    pub fn open_worktree(&self, dir: &Path) -> Result<Worktree> {
        self.repo
            .worktree(dir, Ignored { patterns: never_committed().collect(), cache_markers: cache_markers().collect() })
    }

    /// Opening a worktree runs crash recovery, so each is opened once per run and cached.
    pub fn job_worktree(&self, dir: &Path) -> Result<Worktree> {
        let open = self.worktrees.lock().get(dir).filter(|_| dir.is_dir()).cloned();
        let worktree = open.map_or_else(|| self.open_worktree(dir), Ok)?;
        self.worktrees.lock().insert(dir.to_owned(), worktree.clone());
        Ok(worktree)
    }

    pub fn text(&self, treeish: &dyn TreeIsh, path: &str) -> Result<Option<String>> {
        Ok(self.repo.read(treeish, path)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// The folder in which the feature's task or plan was begun.
    pub fn subfolder_of(&self, feature: &Feature) -> Result<String> {
        self.project.with_plan(|plan| plan.subfolder_of(feature))
    }

    pub fn is_bare(&self, commit: &CommitId) -> Result<bool> {
        is_bare(&self.repo, &self.origin, commit, "")
    }

    pub fn redact(&self, text: &str) -> String {
        sereno_store::redact(text, &self.secrets.all())
    }

    pub fn redact_failure(&self, failure: &Failure) -> Failure {
        let redact = |message: &Message| message.map_text(&|text| self.redact(text));
        // Its source is dropped, since that may hold a secret too.
        let source = ErrorSource::default();
        Failure {
            message: redact(&failure.message),
            hint: failure.hint.as_ref().map(redact),
            source,
            ..failure.clone()
        }
    }

    pub fn reports_on(&self, commit: &CommitId) -> Option<Reports> {
        self.reports.lock().iter().find(|(known, _)| known == commit).map(|(_, reports)| reports.clone())
    }

    pub fn keep_reports(&self, commit: &CommitId, reports: Reports) {
        let mut kept = self.reports.lock();
        kept.insert(0, (commit.clone(), reports));
        kept.truncate(KEPT_REPORTS);
    }

    pub fn last_report_of(&self, verification: &str) -> Option<Arc<Report>> {
        self.own_reports.lock().get(verification).cloned()
    }

    pub fn keep_report_of(&self, verification: &str, report: Option<&Report>) {
        let mut kept = self.own_reports.lock();
        match report.filter(|report| report.counts.passed <= MOST_REMEMBERED_TESTS) {
            Some(report) => kept.insert(verification.to_owned(), Arc::new(report.clone())),
            None => kept.remove(verification),
        };
    }

    /// Whether each command has a loopback of its own, as only in Linux's sandbox.
    pub fn has_own_loopback(&self) -> bool {
        self.sandboxed && cfg!(target_os = "linux")
    }

    /// On a shared loopback, two jobs' checks could want the same port or reach each other's server, so they take turns.
    pub(crate) fn wait_for_loopback(&self) -> Option<MutexGuard<'_, ()>> {
        (!self.has_own_loopback()).then(|| self.loopback.lock())
    }
}

/// Fails if no sandbox is available, unless the user has waived it.
pub fn is_sandboxed(config: &Config) -> Result<bool> {
    match sereno_execution::probe() {
        Err(failure) if !config.sandbox_waived() => Err(failure),
        probed => Ok(probed.is_ok()),
    }
}

/// Whether a commit holds no code in `folder` yet, so that `setup` and `verify` have nothing to apply to.
pub fn is_bare(repo: &Repo, origin: &Origin, commit: &CommitId, folder: &str) -> Result<bool> {
    let no_code =
        |path: &str| is_prose(path) || is_managed(&origin.folder, path) || folder_of_commands_file(path).is_some();
    Ok(repo.files(commit)?.iter().all(|path| !is_within(folder, &path) || no_code(&path)))
}
