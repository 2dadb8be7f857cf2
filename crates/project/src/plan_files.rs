//! The files on a work branch that the executor alone writes. They are made anew for each commit, so
//! they never conflict.

use sereno_domain::{Draft, Landing, Origin, PlanState};
use sereno_plan::{amend_commands, write_commands};
use sereno_protocol::{Commands, CommitId, Discovery, Package, Result, Size, TreeIsh, path_from};
use sereno_repo::{Moves, Repo, TreeEdit};
use sereno_report::{Done, PRETTIER_FORMATS_NOTHING, PROGRESS_MARK, ignored_by_prettier, plan_message};

use crate::files::digest;
use crate::plan_folders::plan_folders;

pub const LIST_FILE: &str = "feature_list.json";
pub const PROGRESS_FILE: &str = "PROGRESS.md";
pub const COMMANDS_FILE: &str = "sereno.toml";
pub const CONSTITUTION_FILE: &str = "specs/constitution.md";
pub const INSTRUCTIONS_FILE: &str = "AGENTS.md";
pub const CLAUDE_FILE: &str = "CLAUDE.md";
/// In the plan's folder.
pub const PRETTIER_FILE: &str = ".prettierrc";
/// How far back Sereno's own commits are looked for.
pub const SEARCHED_COMMITS: usize = 2_000;

pub fn is_managed(plan_folder: &str, path: &str) -> bool {
    path == LIST_FILE
        || path == PROGRESS_FILE
        || path.strip_prefix(plan_folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The `sereno.toml` of a package's folder, or of the root.
pub fn commands_file(folder: &str) -> String {
    path_from(folder, COMMANDS_FILE)
}

/// The reverse of `commands_file`.
pub fn folder_of_commands_file(path: &str) -> Option<&str> {
    let before = path.strip_suffix(COMMANDS_FILE)?;
    if before.is_empty() { Some(before) } else { before.strip_suffix('/') }
}

/// Where the images and pages that came with the PRD are.
pub fn mock_ups_folder(origin: &Origin) -> String {
    format!("{}/mock-ups", origin.folder)
}

/// How much changed between two trees and in which files, ignoring the plan's files.
pub fn measure(repo: &Repo, plan_folder: &str, from: &dyn TreeIsh, to: &dyn TreeIsh) -> Result<(Size, Vec<String>)> {
    let diff = repo.diff([from, to], Moves::AsOne, &|path| !is_managed(plan_folder, path), 0)?;
    let (added, removed) = diff.iter().fold((0, 0), |sum, file| (sum.0 + file.size.added, sum.1 + file.size.removed));
    Ok((
        Size { added, removed },
        diff.into_iter().flat_map(|file| file.renamed_from.into_iter().chain([file.path])).collect(),
    ))
}

/// The landed features for which `counts` holds.
pub fn done(plan: &PlanState, counts: impl Fn(&Landing) -> bool) -> Done {
    let landed = plan.landed().filter(|(_, _, landing)| counts(landing));
    let completed = |id, landing: &Landing| {
        plan.delivery.verified.get(id).map_or((landing.at, landing.run), |verified| verified.completed)
    };
    landed.map(|(feature, _, landing)| (feature.id.clone(), completed(&feature.id, landing))).collect()
}

/// `feature_list.json` and `PROGRESS.md` for a commit that holds the features in `done`.
pub fn progress(plan: &PlanState, done: &Done) -> Vec<TreeEdit> {
    plan.approved.iter().flat_map(|approved| progress_of(plan, approved, done)).collect()
}

fn progress_of(plan: &PlanState, draft: &Draft, done: &Done) -> [TreeEdit; 2] {
    [
        write(LIST_FILE, sereno_report::feature_list(plan, &draft.list, done)),
        write(PROGRESS_FILE, sereno_report::progress(plan, &draft.list, done)),
    ]
}

/// A commit on `parent` that brings the plan's documents up to date, or `parent` itself if they are.
pub fn commit_plan(repo: &Repo, plan: &PlanState, parent: Option<&CommitId>, done: &Done) -> Result<CommitId> {
    let before = repo.tree_or_empty(parent)?;
    let in_folder = |name: &str| format!("{}/{name}", plan.origin.folder);
    let mut edits = Vec::new();
    edits.extend(plan.origin.prd.clone().map(|prd| write(&in_folder("prd.md"), prd)));
    // Only the work branch holds the mock-ups, so they are carried over whenever it is made anew.
    if plan.origin.prd.is_some()
        && let Some(tip) = repo.tip(&plan.origin.branch)?
    {
        edits.push(TreeEdit::Take { path: mock_ups_folder(&plan.origin), from: repo.tree_of(&tip)? });
    }
    edits.extend(spec_file(plan).map(|spec| write(&in_folder("spec.md"), spec)));
    if let Some(found) = plan.discovery.as_ref().filter(|_| plan.approved_spec.is_some()) {
        edits.extend(found.findings.clone().map(|findings| write(&in_folder("discovery.md"), findings)));
    }
    for (path, text) in proposed_files(plan) {
        if repo.read(&before, path)?.is_none() {
            edits.push(write(path, text));
        }
    }
    if let Some(draft) = plan.approved.as_ref().or(plan.draft.as_ref()) {
        if let Some(parent) = parent
            && repo.read(parent, &in_folder("plan.md"))?.is_none()
        {
            edits.extend(set_aside(repo, plan, parent)?);
        }
        edits.push(write(&in_folder("plan.md"), sereno_report::plan_document(plan, &draft.list)));
        edits.extend(progress_of(plan, draft, done));
        let mut inherited = draft.inherited.clone().unwrap_or_default();
        for (folder, proposed) in shareable(&draft.commands).by_folder() {
            let proposed = proposed.without_packages();
            if proposed != inherited.of_folder_mut(folder).without_packages() {
                let file = commands_file(folder);
                let own = repo.read(&before, &file)?.and_then(|own| amend_commands(&own, &proposed).ok());
                edits.push(write(&file, own.unwrap_or_else(|| write_commands(&proposed))));
            }
        }
    }
    if !edits.is_empty() {
        edits.push(write(&in_folder(PRETTIER_FILE), PRETTIER_FORMATS_NOTHING.to_owned()));
    }
    match (repo.edit(&before, &edits)?, parent) {
        (tree, Some(parent)) if tree == before => Ok(parent.clone()),
        (tree, _) => repo.commit(&tree, parent, &plan_message(&plan.origin)),
    }
}

/// What the planner proposed for a repository that lacks these files. Once committed they are the project's own.
pub fn proposed_files(plan: &PlanState) -> Vec<(&'static str, String)> {
    plan.discovery.as_ref().filter(|_| plan.approved_spec.is_some()).map(proposed_by).unwrap_or_default()
}

pub fn proposed_by(found: &Discovery) -> Vec<(&'static str, String)> {
    let files = [
        (CONSTITUTION_FILE, found.constitution.as_deref().map(ignored_by_prettier)),
        (INSTRUCTIONS_FILE, found.instructions.as_deref().map(ignored_by_prettier)),
        (CLAUDE_FILE, found.instructions.as_ref().map(|_| format!("@{INSTRUCTIONS_FILE}\n"))),
    ];
    files.into_iter().filter_map(|(path, text)| Some((path, text?))).collect()
}

/// `commands` without the hosts, since a file in the repository must never widen the sandbox.
pub fn shareable(commands: &Commands) -> Commands {
    let package =
        |package: &Package| Package { folder: package.folder.clone(), commands: shareable(&package.commands) };
    Commands { hosts: Vec::new(), packages: commands.packages.iter().map(package).collect(), ..commands.clone() }
}

/// Moves an earlier plan's list and progress to that plan's folder, and a user's own files of those names
/// to this plan's, so that writing ours loses neither.
fn set_aside(repo: &Repo, plan: &PlanState, parent: &CommitId) -> Result<Vec<TreeEdit>> {
    let continued = plan.origin.imported.as_ref().is_some_and(|(path, _)| path == LIST_FILE);
    let progress = repo.read(parent, PROGRESS_FILE)?;
    let ours = progress.as_ref().is_some_and(|text| String::from_utf8_lossy(text).contains(PROGRESS_MARK));
    let mut earlier = plan_folders(repo, parent)?.pop().map(|(_, folder)| folder).filter(|_| ours);
    if let Some(folder) = &earlier
        && repo.read(parent, &format!("{folder}/{LIST_FILE}"))?.is_some()
    {
        earlier = None;
    }
    let prefix = earlier.map_or(format!("{}/earlier-", plan.origin.folder), |folder| format!("{folder}/"));

    let list = repo.read(parent, LIST_FILE)?.filter(|_| !continued);
    let files = [(LIST_FILE, list), (PROGRESS_FILE, progress.filter(|_| !(continued && ours)))];
    Ok(files
        .into_iter()
        .filter_map(|(name, bytes)| Some(TreeEdit::Write { path: format!("{prefix}{name}"), bytes: bytes? }))
        .collect())
}

fn write(path: &str, text: String) -> TreeEdit {
    TreeEdit::Write { path: path.to_owned(), bytes: text.into_bytes() }
}

pub fn spec_hash(text: &str) -> String {
    digest(text.as_bytes())
}

pub fn plan_hash(draft: &Draft) -> String {
    digest((draft.list.to_feature_list() + &write_commands(&draft.commands)).as_bytes())
}

/// The approved spec as the work branch holds it: with the date and the hash of its approval, and of the plan's.
fn spec_file(plan: &PlanState) -> Option<String> {
    let of_plan = plan.approved.as_ref().zip(plan.approved_at).and_then(|(approved, at)| {
        let date = jiff::Timestamp::from_second(at.0 / 1000).ok()?;
        Some(format!("\nPlan approved {date}, as plan {}.\n", plan_hash(approved)))
    });
    Some(sereno_report::spec_with_approval(plan.approved_spec.as_ref()?) + &of_plan.unwrap_or_default())
}
