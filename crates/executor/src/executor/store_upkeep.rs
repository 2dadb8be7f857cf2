//! The store's work in the background: its check after a crash, and checkpoints.

use std::sync::Arc;
use std::thread;

use sereno_domain::LogEvent;
use sereno_project::{catch_panic, replay};
use sereno_protocol::Result;
use sereno_store::ProjectRecord;

use super::Executor;

impl Executor {
    /// Call once it has started. `on_damage` should end the process, since only a start can set the store aside.
    pub fn keep_up_store(&self, on_damage: impl FnOnce() + Send + 'static) -> Result<()> {
        let app = Arc::clone(&self.0.app);
        app.store.note_started()?;
        thread::spawn(move || {
            if let Err(failure) = app.store.check_late::<LogEvent>() {
                tracing::error!(%failure, "the store is damaged, which the next start deals with");
                return on_damage();
            }
            let save = |project: &ProjectRecord| {
                if let Err(failure) = catch_panic(|| replay::fold(&app.store, project)) {
                    tracing::warn!(%failure, project = %project.id, "a checkpoint was not made");
                }
            };
            loop {
                sereno_host::give_back_memory();
                if let Err(failure) = app.store.when_checkpoints_are_due(save) {
                    tracing::warn!(%failure, "no checkpoints were made");
                }
            }
        });
        Ok(())
    }
}
