//! What a feature changes: its diff, and the files on either side of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sereno_domain::FeatureState;
use sereno_project::ProjectHandle;
use sereno_project::plan_files::is_managed;
use sereno_protocol::{Diff, DiffSide, FeatureId, FileContent, Result, TreeId};
use sereno_repo::{Moves, Repo};
use sereno_workspace::{Vault, picture_format};

const MOST_PATCH_BYTES: usize = 4 << 20;
const MOST_FILE_BYTES: usize = 8 << 20;

pub fn diff(project: &ProjectHandle, id: &FeatureId, since_last_look: bool) -> Result<Diff> {
    let (repo, (_, feature_state), folder) =
        (project.repo()?, project.feature(id)?, project.with_plan(|plan| plan.origin.folder.clone())?);
    let files = match ends(&repo, &feature_state, since_last_look)? {
        Some((from, to)) => {
            repo.diff([&from, &to], Moves::AsOne, &|path| !is_managed(&folder, path), MOST_PATCH_BYTES)?
        }
        None => Vec::new(),
    };
    Ok(Diff {
        commit: feature_state.landing.map(|landing| landing.commit),
        files,
        has_last_look: feature_state.reviewed_commit.is_some(),
    })
}

pub fn file(
    project: &ProjectHandle,
    id: &FeatureId,
    since_last_look: bool,
    path: &str,
    side: DiffSide,
) -> Result<FileContent> {
    let repo = project.repo()?;
    let Some((from, to)) = ends(&repo, &project.feature(id)?.1, since_last_look)? else {
        return Ok(FileContent::Absent);
    };
    Ok(content(repo.read(if side == DiffSide::Before { &from } else { &to }, path)?))
}

pub fn screenshot(project: &ProjectHandle, image: &str) -> FileContent {
    content(Vault::of(project).image(image))
}

/// The diff's two trees. The last viewed commit is rebased on the current base first, to hide other features' work.
fn ends(repo: &Repo, feature_state: &FeatureState, since_last_look: bool) -> Result<Option<(TreeId, TreeId)>> {
    let (base, to) = match (&feature_state.landing, &feature_state.work) {
        (Some(landing), _) => (repo.parent_tree(&landing.commit)?, repo.tree_of(&landing.commit)?),
        (None, Some(work)) => (repo.tree_of(&work.base)?, work.tree.clone()),
        (None, None) => return Ok(None),
    };
    let from = match feature_state.reviewed_commit.as_ref().filter(|_| since_last_look) {
        Some(seen) => repo.merge(&repo.parent_tree(seen)?, &base, seen)?.tree,
        None => base,
    };
    Ok(Some((from, to)))
}

fn content(bytes: Option<Vec<u8>>) -> FileContent {
    let Some(bytes) = bytes else { return FileContent::Absent };
    let unshown = FileContent::Unshown { bytes: bytes.len().try_into().unwrap_or(u32::MAX) };
    let format = match picture_format(&bytes) {
        _ if bytes.len() > MOST_FILE_BYTES => return unshown,
        Some(format) => format,
        None if bytes.contains(&0) => return unshown,
        None => return FileContent::Text { text: String::from_utf8_lossy(&bytes).into_owned() },
    };
    FileContent::Image { mime: format!("image/{format}"), base64: BASE64_STANDARD.encode(bytes) }
}
