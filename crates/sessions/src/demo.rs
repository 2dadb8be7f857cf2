//! The demo's agent, whose model replays recorded answers.

use std::collections::BTreeMap;
use std::time::Duration;

use sereno_agent::BuiltinAgent;
use sereno_model::RecordedTurn;
use sereno_protocol::{ErrorCode, OrFail, Result, Role};

use crate::messages::{AgentError, AgentMessage};

/// The turns of each session, under `ROLE CUE`. They are model-written, and the lost cent in the first attempt
/// at feature 3 is staged, to show a held-out test at work.
const RECORDING: &str = include_str!("../demo/recording.json");

/// Slow enough to follow on the board.
const PAUSE: Duration = Duration::from_millis(400);

pub fn agent(role: Role, recording_key: &str) -> Result<BuiltinAgent> {
    let mut sessions: BTreeMap<String, Vec<RecordedTurn>> =
        serde_json::from_str(RECORDING).or_fail(ErrorCode::Agent, AgentMessage::ReadRecording)?;
    let turns = sessions.remove(&format!("{role} {recording_key}")).ok_or(AgentError::NotRecorded { role })?;
    Ok(BuiltinAgent::new(sereno_model::recorded(turns, PAUSE), None))
}
