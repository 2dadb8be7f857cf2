//! The events in which the user stepped in. Approving at a gate does not count.

use sereno_protocol::StopReason;

use crate::messages::UserAction;
use crate::{FeatureEvent, LogEvent, Removal};

pub(crate) fn intervention(event: &LogEvent) -> Option<UserAction<'_>> {
    Some(match event {
        LogEvent::RunPaused => UserAction::Paused,
        LogEvent::RunClosing { reason: StopReason::Stopped, .. } => UserAction::Stopped,
        LogEvent::Answered { question, expired: false, .. } => UserAction::Answered { question: *question },
        LogEvent::Undone => UserAction::Undid,
        LogEvent::Rewritten { rewrite } => rewrite.removed.iter().find_map(|(id, removal)| match removal {
            Removal::Rejected { .. } => Some(UserAction::SentBack { id }),
            Removal::Rewound => Some(UserAction::Rewound { id }),
            Removal::TakenOver { .. } => Some(UserAction::TookOver { id }),
            _ => None,
        })?,
        LogEvent::Feature { id, event } => match event {
            FeatureEvent::Retried { .. } => UserAction::Retried { id },
            FeatureEvent::QuestionAnswered { .. } => UserAction::AnsweredFeature { id },
            FeatureEvent::Skipped => UserAction::Skipped { id },
            FeatureEvent::NoteAdded { .. } => UserAction::SentMessage { id },
            FeatureEvent::Released => UserAction::Released { id },
            FeatureEvent::AdmissionsCleared => UserAction::ClearedAdmissions { id },
            FeatureEvent::TakenOver { .. } => UserAction::TookOver { id },
            _ => return None,
        },
        _ => return None,
    })
}
