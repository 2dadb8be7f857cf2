//! Starting a plan on a work branch of its own.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use sereno_domain::{Draft, Fact, Intent, Origin, Rewrite};
use sereno_plan::{Document, slug};
use sereno_protocol::{Gate, Inspection, Oid, Result, Role, Source};
use sereno_repo::Repo;
use sereno_report::Done;

use super::{drafts, planner, require_idle};
use crate::branch::files::commit_plan;
use crate::branch::move_work_branch;
use crate::site::Site;
use crate::team::Team;

pub fn inspect(source: &Source) -> Result<Inspection> {
    Ok(match read(source)? {
        Document::Prd { title, text } => {
            Inspection { title, features: None, words: text.split_whitespace().count() as u32 }
        }
        Document::Plan(list) => {
            let words = list.features.iter().map(|feature| feature.description.split_whitespace().count() as u32).sum();
            Inspection {
                title: list.project.unwrap_or("Feature list".to_owned()),
                features: Some(list.features.len() as u32),
                words,
            }
        }
    })
}

/// All that can be wrong with the input is found before the project's current plan is touched.
pub fn start(site: &Arc<Site>, source: &Source) -> Result<()> {
    let _gates = site.gates.lock();
    require_idle(site)?;
    let (repo, document) = (site.repo()?, read(source)?);
    let base = repo.current_branch()?;
    let onto = repo.tip(&base)?;
    if let Some(unsupported) = onto.as_ref().map(|commit| repo.unsupported(commit)).transpose()?.flatten() {
        return Err(unsupported);
    }
    let inherited = drafts::inherited_commands(site, &repo, &base)?;
    let (title, prd, draft) = match document {
        Document::Prd { title, text } => {
            Team::hire(site, &site.common.config()?, &[Role::Planner])?;
            (title, Some(text), None)
        }
        Document::Plan(list) => {
            list.problems().into_iter().next().map_or(Ok(()), Err)?;
            let title = list
                .project
                .clone()
                .unwrap_or_else(|| site.root.file_name().unwrap_or_default().to_string_lossy().into_owned());
            (title, None, Some(Draft { list, commands: inherited.clone().unwrap_or_default(), inherited }))
        }
    };

    let (number, name) = (next_number(site, &repo, onto.as_ref())?, slug(&title));
    let (folder, branch) = (format!("specs/{number:03}-{name}"), free_branch(&repo, &name)?);
    let origin = Origin { number, title, folder, branch: branch.clone(), base, prd, imported: imported(site, source) };
    let needs_planner = draft.as_ref().is_none_or(|draft| !draft.list.without_checks().is_empty());
    let mut then = vec![
        Fact::PlanStarted { origin },
        Fact::Rewritten { rewrite: Rewrite { onto: onto.clone(), ..Rewrite::default() } },
    ];
    then.extend(draft.map(|draft| Fact::PlanDrafted { draft: Box::new(draft) }));
    let plan = site.plan_after(&then)?;
    drafts::write(site, &plan)?;
    {
        let _branches = site.branches.lock();
        let to = commit_plan(&repo, &plan, onto.as_ref(), &Done::new())?;
        move_work_branch(site, &repo, None, Intent { branch, to, then })?;
    }
    drafts::watch(site);
    if needs_planner { planner::launch(site, plan.gate().unwrap_or(Gate::Plan), None) } else { Ok(()) }
}

fn read(source: &Source) -> Result<Document> {
    match source {
        Source::File { path } => sereno_plan::read_file(Path::new(path)),
        Source::Text { text } => sereno_plan::read_text("the pasted text", text),
    }
}

/// The source's place in the repository and its bytes, if it lies there.
fn imported(site: &Site, source: &Source) -> Option<(String, Vec<u8>)> {
    let Source::File { path } = source else { return None };
    let file = fs::canonicalize(path).ok()?;
    let inside = file.strip_prefix(&site.root).ok()?.to_str()?;
    // Only the list is ever written over.
    (inside == crate::branch::files::LIST_FILE).then(|| Some((inside.to_owned(), fs::read(&file).ok()?)))?
}

fn next_number(site: &Site, repo: &Repo, base: Option<&Oid>) -> Result<u32> {
    let files = base.map(|commit| repo.entries(commit)).transpose()?.unwrap_or_default();
    let in_specs =
        files.iter().filter_map(|(path, _)| path.strip_prefix("specs/")?.split_once('-')?.0.parse::<u16>().ok());
    let current = site.read(|state| state.plan.as_ref().map(|plan| plan.origin.number));
    Ok(in_specs.map(u32::from).chain(current).max().unwrap_or(0) + 1)
}

fn free_branch(repo: &Repo, name: &str) -> Result<String> {
    let (taken, first) = (repo.branches()?, format!("sereno/{name}"));
    let mut names = [first.clone()].into_iter().chain((2..).map(|n| format!("{first}-{n}")));
    Ok(names
        .find(|name| !taken.iter().any(|other| other == name || other.starts_with(&format!("{name}/"))))
        .unwrap_or_default())
}
