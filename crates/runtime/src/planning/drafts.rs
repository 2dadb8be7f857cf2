//! The spec and the plan as files that the user can edit in their own editor. A file is always written
//! before its fact, so one that differs from the log is the newer of the two.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sereno_domain::{Draft, Fact, PlanState};
use sereno_plan::{Document, read_commands, write_commands};
use sereno_protocol::{Commands, ErrorCode, Failure, OrFail, Result};
use sereno_repo::Repo;

use crate::branch::files::{COMMANDS_FILE, LIST_FILE, shareable};
use crate::site::Site;
use crate::vault::{digest, save};

pub struct DraftFiles {
    pub spec: PathBuf,
    pub list: PathBuf,
    commands: PathBuf,
    dir: PathBuf,
}

impl DraftFiles {
    pub fn of(site: &Site, plan: &PlanState) -> Self {
        let dir = site.dir.join("drafts").join(format!("{:03}", plan.origin.number));
        Self { spec: dir.join("spec.md"), list: dir.join(LIST_FILE), commands: dir.join(COMMANDS_FILE), dir }
    }
}

pub fn spec_hash(text: &str) -> String {
    digest(text.as_bytes())
}

pub fn plan_hash(draft: &Draft) -> String {
    digest((draft.list.to_feature_list() + &write_commands(&draft.commands)).as_bytes())
}

/// As the spec is stored, so that an editor's habits at the end of a file change no hash.
pub fn tidy(spec: &str) -> String {
    format!("{}\n", spec.replace("\r\n", "\n").trim_end())
}

/// Records a fact that changes the spec or the plan.
pub fn record(site: &Site, fact: Fact) -> Result<()> {
    let before = site.with_plan(PlanState::clone)?;
    let after = site.plan_after(std::slice::from_ref(&fact))?;
    let files = DraftFiles::of(site, &after);
    for ((file, text), (_, old)) in texts(&files, &after).into_iter().zip(texts(&files, &before)) {
        // A file that this fact does not change may hold an edit that the user has yet to finish.
        text.filter(|text| Some(text) != old.as_ref()).map_or(Ok(()), |text| save(file, text.as_bytes()))?;
    }
    site.record(fact)
}

/// Writes the files of a new plan.
pub fn write(site: &Site, plan: &PlanState) -> Result<()> {
    let files = DraftFiles::of(site, plan);
    fs::create_dir_all(&files.dir).or_fail(ErrorCode::Io, format_args!("make {}", files.dir.display()))?;
    for (file, text) in texts(&files, plan) {
        match text {
            Some(text) => save(file, text.as_bytes())?,
            None if file.exists() => fs::remove_file(file).or_fail(ErrorCode::Io, "clear an old draft")?,
            None => {}
        }
    }
    Ok(())
}

fn texts<'a>(files: &'a DraftFiles, plan: &PlanState) -> [(&'a Path, Option<String>); 3] {
    [
        (&files.spec, plan.spec.as_ref().map(|spec| spec.text.clone())),
        (&files.list, plan.shown().map(|draft| draft.list.to_feature_list())),
        (&files.commands, plan.shown().map(|draft| write_commands(&draft.commands))),
    ]
}

/// Brings edits into the app as they are saved. Every gate reads the files too, so it does not rest on this.
pub fn watch(site: &Arc<Site>) {
    let Ok(files) = site.with_plan(|plan| DraftFiles::of(site, plan)) else { return };
    let watched = Arc::downgrade(site);
    let watch = sereno_host::watch(vec![files.spec, files.list, files.commands], move || {
        let Some(site) = watched.upgrade() else { return };
        let _gates = site.gates.lock();
        if let Err(failure) = take_in_edits(&site) {
            tracing::info!(%failure, "an edited draft cannot be read");
        }
    });
    let watch = watch.inspect_err(|failure| tracing::warn!(%failure, "the drafts are not watched")).ok();
    let old = std::mem::replace(&mut *site.watch.lock(), watch);
    // Its thread may be waiting for `gates`, which the caller can hold.
    std::thread::spawn(move || drop(old));
}

/// Records what the user has changed in the draft files or in the repository's `sereno.toml`, which
/// reopens its gate. The caller holds `site.gates`.
pub fn take_in_edits(site: &Site) -> Result<()> {
    let read = read_edits(site);
    let trouble = read.clone().err().filter(|failure| failure.code != ErrorCode::WrongState);
    if site.with_plan(|plan| plan.file_trouble != trouble)? {
        site.record(Fact::DraftFilesRead { trouble })?;
    }
    read
}

fn read_edits(site: &Site) -> Result<()> {
    let (files, origin, spec, shown) = site.with_plan(|plan| {
        (
            DraftFiles::of(site, plan),
            plan.origin.clone(),
            plan.spec.as_ref().map(|spec| spec.text.clone()),
            plan.shown().cloned(),
        )
    })?;
    if (origin.prd.is_some() || spec.is_some()) && files.spec.exists() {
        let text = tidy(&sereno_plan::read_plain(&files.spec)?);
        if Some(&text) != spec.as_ref() {
            site.record(Fact::SpecWritten { text })?;
        }
    }

    let Some(shown) = shown else { return Ok(()) };
    let mut edited = shown.clone();
    if changed(&files.list, &shown.list.to_feature_list()).is_some() {
        let Document::Plan(list) = sereno_plan::read_file(&files.list)? else {
            let failure = Failure::new(ErrorCode::BadInput, format!("{} holds no feature list", files.list.display()));
            return Err(failure.hint("undo your edit of it"));
        };
        edited.list = list;
    }
    if let Some(bytes) = changed(&files.commands, &write_commands(&shown.commands)) {
        edited.commands = read_commands(&bytes)?;
    }
    if plan_hash(&edited) != plan_hash(&shown) {
        site.record(Fact::PlanDrafted { draft: Box::new(edited.clone()) })?;
    }

    let inherited = inherited_commands(site, &site.repo()?, &origin.base)?;
    match inherited.filter(|own| Some(own) != edited.inherited.as_ref() && *own != shareable(&edited.commands)) {
        Some(own) => {
            let commands = Commands { hosts: edited.commands.hosts, ..own.clone() };
            record(
                site,
                Fact::PlanDrafted { draft: Box::new(Draft { list: edited.list, commands, inherited: Some(own) }) },
            )
        }
        None => Ok(()),
    }
}

fn changed(file: &Path, written: &str) -> Option<Vec<u8>> {
    fs::read(file).ok().filter(|bytes| bytes != written.as_bytes())
}

/// The repository's own `sereno.toml`: as the user has it on disk while they are on `base`, else as committed there.
pub fn inherited_commands(site: &Site, repo: &Repo, base: &str) -> Result<Option<Commands>> {
    let file = site.root.join(COMMANDS_FILE);
    let bytes = if repo.current_branch().is_ok_and(|current| current == base) && file.exists() {
        Some(fs::read(&file).or_fail(ErrorCode::Settings, format_args!("read {}", file.display()))?)
    } else {
        repo.tip(base)?.map(|tip| repo.read(&tip, COMMANDS_FILE)).transpose()?.flatten()
    };
    bytes.map(|bytes| Ok(shareable(&read_commands(&bytes)?))).transpose()
}
