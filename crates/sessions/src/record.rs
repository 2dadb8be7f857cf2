//! An agent's session in the log. It ends there only once the agent's work is saved.

use sereno_domain::{LogEvent, OpenSession, Storable};
use sereno_project::cancelled;
use sereno_protocol::{Result, Role, SessionId, StopReason};
use sereno_workspace::{Record, RunContext, Workspace};

use crate::unsaved::{WorkSession, save_waiting_work};

pub struct AgentRecord<'a> {
    pub(crate) session: Record<'a>,
    context: &'a RunContext,
    work: Option<WorkSession>,
}

impl<'a> AgentRecord<'a> {
    pub(crate) fn begin(workspace: &Workspace<'a>, role: Role, agent: &str, prompt: &str) -> Result<Self> {
        let context = workspace.context;
        if let Some(id) = workspace.owner.feature()
            && save_waiting_work(&context.project, Some(context), Some(id))?
        {
            // The agent's tree was checked out without that work, so the job starts again.
            return Err(cancelled());
        }
        let open = OpenSession { owner: workspace.owner.clone(), role: Some(role), slot: Some(workspace.slot) };
        let write_note = |id| WorkSession::of(id, &open).map_or(Ok(()), |work| work.write_note(context));
        let session = Record::begin(context, open.clone(), agent, prompt, write_note)?;
        Ok(Self { work: WorkSession::of(session.id(), &open), session, context })
    }

    pub fn id(&self) -> SessionId {
        self.session.id()
    }

    pub fn check_stored(&self) -> Result<()> {
        self.session.check_stored()
    }
}

impl Drop for AgentRecord<'_> {
    /// An error may have come between the agent's end and the recording of its work.
    fn drop(&mut self) {
        let project = &self.context.project;
        let saved = self.work.as_ref().map_or(Ok(true), |work| work.save_or_move(project, Some(self.context)));
        self.session.stays_open = saved != Ok(true);
        // The work is still in the job's worktree, which the run must not use again.
        if let Err(failure) = saved {
            project.record_or_only_apply(LogEvent::RunClosing {
                reason: StopReason::Interrupted,
                failure: Some(failure.to_stored()),
            });
            project.interrupt();
        }
    }
}
