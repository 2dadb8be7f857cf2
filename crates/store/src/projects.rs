//! The list of projects.

use rusqlite::Row;
use serde::Serialize;
use sereno_protocol::{ErrorCode, OrFail, ProjectId, Result, Time};

use crate::Store;
use crate::messages::Doing;
use crate::store::APPEND;

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectRecord {
    pub id: ProjectId,
    /// Where its repository was last seen.
    pub root: String,
    /// Identifies its repository. None for a project of format 1 that has not been seen since the migration.
    pub identity: Option<String>,
    /// Another repository has been seen at `root` since.
    pub displaced: bool,
    /// Its spending in events that are no longer in its log.
    pub earlier_spending: Option<String>,
    /// Forgotten at the user's request. The record stays, so that its id is not reused and its spending counts.
    pub forgotten: bool,
}

impl Store {
    /// Pass `id` to keep the id that the project had in a lost store.
    pub fn add_project(&self, id: Option<ProjectId>, root: &str, identity: Option<&str>) -> Result<ProjectId> {
        let insert = "INSERT INTO projects (id, root, identity) VALUES (?1, ?2, ?3)";
        self.events.insert(Doing::AddProject, insert, (id.map(|id| id.0), root, identity)).map(ProjectId)
    }

    pub fn projects(&self) -> Result<Vec<ProjectRecord>> {
        let select = "SELECT id, root, identity, displaced, earlier_spending, forgotten FROM projects ORDER BY id";
        let project = |row: &Row<'_>| {
            Ok(ProjectRecord {
                id: ProjectId(row.get(0)?),
                root: row.get(1)?,
                identity: row.get(2)?,
                displaced: row.get(3)?,
                earlier_spending: row.get(4)?,
                forgotten: row.get(5)?,
            })
        };
        self.events.rows(Doing::ListProjects, select, (), project)
    }

    pub fn update_project(&self, project: &ProjectRecord) -> Result<()> {
        self.events.query(Doing::AddProject, |database| update(database, project))
    }

    /// Updates the project and replaces its whole log with `events`, or does neither.
    pub fn replace_log<F: Serialize>(&self, project: &ProjectRecord, at: Time, events: &[F]) -> Result<()> {
        let events: Result<Vec<_>, _> = events.iter().map(serde_json::to_string).collect();
        let events = events.or_fail(ErrorCode::Store, Doing::ReplaceLog)?;
        let _no_checkpoint = self.coordination.lock_logs();
        self.remove_checkpoints(project.id)?;
        self.events.query(Doing::ReplaceLog, |database| {
            let transaction = database.transaction()?;
            update(&transaction, project)?;
            transaction.execute("DELETE FROM events WHERE project = ?1", [project.id.0])?;
            events.iter().try_for_each(|event| transaction.execute(APPEND, (project.id.0, at.0, event)).map(drop))?;
            transaction.commit()
        })
    }
}

fn update(database: &rusqlite::Connection, project: &ProjectRecord) -> rusqlite::Result<()> {
    let ProjectRecord { id, root, identity, displaced, earlier_spending, forgotten } = project;
    let update = "UPDATE projects SET root = ?2, identity = ?3, displaced = ?4, earlier_spending = ?5, forgotten = ?6 \
                  WHERE id = ?1";
    database.execute(update, (id.0, root, identity, displaced, earlier_spending, forgotten)).map(drop)
}
