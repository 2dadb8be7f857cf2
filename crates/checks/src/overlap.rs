//! Work in a check tree that goes on while the job does something else.

use std::{panic, thread};

use sereno_execution::Cancel;
use sereno_project::Slot;
use sereno_protocol::Result;
use sereno_workspace::{Workspace, WorkspaceKind};

use crate::checker::FeatureChecker;

impl FeatureChecker<'_> {
    /// Gives `act` this checker, in the check tree of `slot`.
    pub(crate) fn in_check_tree<T>(
        &self,
        slot: &Slot,
        cancel: &Cancel,
        act: impl FnOnce(FeatureChecker) -> Result<T>,
    ) -> Result<T> {
        let owner = self.workspace.owner.clone();
        let workspace = &Workspace::open(self.context, slot, WorkspaceKind::Check, owner, cancel)?;
        act(FeatureChecker { workspace, ..*self })
    }
}

/// Runs `side` on another thread while `main` runs, and waits for both. If `main` fails, `side` is cancelled.
pub(crate) fn overlap<S: Send, M, E>(
    cancel: &Cancel,
    side: impl FnOnce(&Cancel) -> S + Send,
    main: impl FnOnce() -> Result<M, E>,
) -> Result<(S, M), E> {
    let cancel = &cancel.child_token();
    thread::scope(|scope| {
        let side = scope.spawn(move || side(cancel));
        let _cancels_side = cancel.clone().drop_guard();
        let main = main()?;
        Ok((side.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), main))
    })
}
