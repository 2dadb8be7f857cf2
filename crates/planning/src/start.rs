//! Starting a plan on a work branch of its own.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sereno_branches::move_work_branch;
use sereno_domain::{Draft, Intent, LogEvent, Origin, PlanState, Rewrite, Storable};
use sereno_plan::{Plan, SpecBeside, slug};
use sereno_project::plan_files::{self, commit_plan, spec_hash};
use sereno_project::plan_folders::plan_number;
use sereno_project::{GatesGuard, ProjectHandle};
use sereno_protocol::{CommitId, Gate, Inspection, Result, Role, Source};
use sereno_repo::{Repo, TreeEdit};
use sereno_report::Done;
use sereno_sessions::agents::AgentRegistry;
use sereno_workspace::secrets::Secrets;

use crate::messages::{LeftOut, PlanningMessage};
use crate::prd::Prd;
use crate::repo_commands::UsersFiles;
use crate::requests::DraftRequest;
use crate::source::{Input, read};
use crate::{drafting, drafts, earlier};

pub fn inspect(source: &Source) -> Result<Inspection> {
    Ok(match read(source)? {
        Input::Prd(Prd { title, text, included, left_out, .. }) => {
            Inspection { title, features: None, words: text.split_whitespace().count() as u32, included, left_out }
        }
        Input::Plan(list) => {
            let words = list.features.iter().map(|feature| feature.description.split_whitespace().count() as u32).sum();
            let spec = spec_beside(source, &list)?;
            let left_out = |name: &String| PlanningMessage::NamedFile { name, reason: LeftOut::OtherSpec }.into();
            Inspection {
                title: list.project.unwrap_or("Feature list".to_owned()),
                features: Some(list.features.len() as u32),
                words,
                included: spec.files,
                left_out: spec.unrelated.iter().map(left_out).collect(),
            }
        }
    })
}

/// All that a plan takes from its source. It is read on the user's machine, wherever the plan then runs.
#[derive(Clone, Serialize, Deserialize)]
pub struct SourceContent {
    document: SourceDocument,
    #[serde(skip)]
    pub mock_ups: Vec<(String, Vec<u8>)>,
    /// The source's path in the repository and its bytes, if it is the repository's `feature_list.json`.
    pub imported: Option<(String, Vec<u8>)>,
}

#[derive(Clone, Serialize, Deserialize)]
enum SourceDocument {
    Prd { title: String, text: String },
    Plan { list: Plan, spec: Option<String> },
}

/// `root` is that of the repository in which the plan starts.
pub fn read_source(source: &Source, root: &Path) -> Result<SourceContent> {
    let (document, mock_ups) = match read(source)? {
        Input::Prd(prd) => (SourceDocument::Prd { text: prd.text_with_omissions(), title: prd.title }, prd.mock_ups),
        Input::Plan(list) => (SourceDocument::Plan { spec: spec_beside(source, &list)?.text, list }, Vec::new()),
    };
    Ok(SourceContent { document, mock_ups, imported: imported(root, source) })
}

pub fn start(project: &ProjectHandle, source: &Source, web: bool, folder: Option<&Path>) -> Result<()> {
    start_from(project, read_source(source, &project.root)?, web, folder)
}

/// Validates the input fully before it touches the project's current plan.
pub fn start_from(project: &ProjectHandle, content: SourceContent, web: bool, folder: Option<&Path>) -> Result<()> {
    let SourceContent { document, mock_ups, imported } = content;
    let project = &project.lock_gates();
    project.require_idle()?;
    let repo = project.repo()?;
    let base = repo.current_branch()?;
    let files = UsersFiles::of(&repo, &base)?;
    let subfolder = files.subfolder_at(project, folder)?;
    let inherited = files.commands(&subfolder)?;
    let (title, prd, draft, spec) = match document {
        SourceDocument::Prd { title, text } => {
            AgentRegistry::create(project, &project.app.config()?, &[Role::Planner], &Secrets::default())?;
            (title, Some(text), None, None)
        }
        SourceDocument::Plan { list, spec } => {
            list.problems().into_iter().next().map_or(Ok(()), Err)?;
            let title = list
                .project
                .clone()
                .unwrap_or_else(|| project.root.file_name().unwrap_or_default().to_string_lossy().into_owned());
            let own = inherited.clone().unwrap_or_default();
            let commands = if subfolder.is_empty() { own } else { files.with_usual(own, &subfolder) };
            (title, None, Some(Draft { list: list.into(), commands, inherited }.begun_in(&subfolder)), spec)
        }
    };

    let origin = Origin { title, base, subfolder, prd, imported, ..Origin::default() };
    let needs_planner = draft.as_ref().is_none_or(|draft| !draft.list.without_checks().is_empty());
    let mut then = Vec::new();
    // The user wrote an imported list's spec, so the plan gate is the only one.
    if let Some(text) = spec {
        let text = drafts::tidy(&text);
        let hash = spec_hash(&text);
        then.extend([LogEvent::SpecWritten { text }, LogEvent::SpecApproved { hash }]);
    }
    then.extend(earlier::events(
        project,
        &repo,
        &origin.base,
        draft.as_ref().map_or(&[], |draft| &draft.list.features),
    )?);
    then.extend(draft.map(|draft| LogEvent::PlanDrafted { draft: draft.to_stored() }));
    start_work_branch(project, &repo, origin, then, mock_ups)?;
    let gate = project.with_plan(PlanState::gate)?.unwrap_or(Gate::Plan);
    if needs_planner {
        drafting::launch(project, gate, DraftRequest { web, ..DraftRequest::default() })
    } else {
        Ok(())
    }
}

/// Starts a work branch with no documents.
pub fn start_for_tasks(project: &GatesGuard) -> Result<()> {
    let repo = project.repo()?;
    let origin =
        Origin { title: "Tasks".to_owned(), base: repo.current_branch()?, only_tasks: true, ..Origin::default() };
    let continued = earlier::events(project, &repo, &origin.base, &[])?;
    start_work_branch(project, &repo, origin, continued, Vec::new())
}

/// Gives `origin` its number, its folder and its branch, makes it the project's plan, and logs `more` events.
fn start_work_branch(
    project: &GatesGuard,
    repo: &Repo,
    origin: Origin,
    more: Vec<LogEvent>,
    mock_ups: Vec<(String, Vec<u8>)>,
) -> Result<()> {
    let onto = repo.tip(&origin.base)?;
    let number = next_number(project, repo, onto.as_ref())?;
    let name = slug(&origin.title);
    let folder = format!("specs/{number:03}-{name}");
    let branch = free_branch(repo, &name)?;
    let mut then = vec![
        LogEvent::PlanStarted { origin: Origin { number, folder, branch: branch.clone(), ..origin } },
        LogEvent::Rewritten { rewrite: Rewrite { onto: onto.clone(), ..Rewrite::default() } },
    ];
    then.extend(more);
    let plan = project.plan_after(&then)?;
    drafts::write(project, &plan)?;
    {
        let project = &sereno_branches::lock(project, &project.app.closing)?;
        let mut to = commit_plan(repo, &plan, onto.as_ref(), &Done::new())?;
        if !mock_ups.is_empty() {
            let folder = plan_files::mock_ups_folder(&plan.origin);
            let write = |(path, bytes)| TreeEdit::Write { path: format!("{folder}/{path}"), bytes };
            let tree = repo.edit(&to, &mock_ups.into_iter().map(write).collect::<Vec<_>>())?;
            to = repo.recommit(&to, &tree, onto.as_ref())?;
        }
        move_work_branch(project, repo, None, Intent { branch, to, then })?;
    }
    Ok(())
}

fn spec_beside(source: &Source, list: &Plan) -> Result<SpecBeside> {
    let Source::File { path } = source else { return Ok(SpecBeside::default()) };
    sereno_plan::spec_of(Path::new(path), list)
}

fn imported(root: &Path, source: &Source) -> Option<(String, Vec<u8>)> {
    let Source::File { path } = source else { return None };
    let file = dunce::canonicalize(path).ok()?;
    let inside = file.strip_prefix(root).ok()?.to_str()?;
    // Only the list is ever written over.
    if inside != plan_files::LIST_FILE {
        return None;
    }
    Some((inside.to_owned(), fs::read(&file).ok()?))
}

fn next_number(project: &ProjectHandle, repo: &Repo, base: Option<&CommitId>) -> Result<u32> {
    let files = base.map(|commit| repo.paths(commit)).transpose()?.unwrap_or_default();
    let in_specs = files.iter().filter_map(|path| plan_number(path));
    let current = project.read(|state| state.plan.as_ref().map(|plan| plan.origin.number));
    Ok(in_specs.chain(current).max().unwrap_or(0) + 1)
}

fn free_branch(repo: &Repo, name: &str) -> Result<String> {
    let taken = repo.branches()?;
    let first = format!("sereno/{name}");
    let mut names = [first.clone()].into_iter().chain((2..).map(|n| format!("{first}-{n}")));
    Ok(names
        .find(|name| !taken.iter().any(|other| other == name || other.starts_with(&format!("{name}/"))))
        .unwrap_or_default())
}
