//! The demo's agent, whose model replays recorded answers.

use std::collections::BTreeMap;
use std::time::Duration;

use sereno_agent::BuiltinAgent;
use sereno_model::RecordedTurn;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result, Role};

/// The turns of each session, under `ROLE CUE`. They are model-written, and the lost cent in the first attempt
/// at feature 3 is staged, to show a held-out test at work.
const RECORDING: &str = include_str!("../demo/recording.json");

/// Slow enough to follow on the board.
const PAUSE: Duration = Duration::from_millis(400);

pub fn agent(role: Role, recording_key: &str) -> Result<BuiltinAgent> {
    let mut sessions: BTreeMap<String, Vec<RecordedTurn>> =
        serde_json::from_str(RECORDING).or_fail(ErrorCode::Agent, "read the demo's recording")?;
    let turns = sessions.remove(&format!("{role} {recording_key}")).ok_or_else(|| {
        Failure::new(ErrorCode::Agent, format!("the demo has no recorded answer for this {role} session"))
            .hint("it can only play its own plan; start it afresh, or use an agent of your own on another folder")
    })?;
    Ok(BuiltinAgent::new(sereno_model::recorded(turns, PAUSE)))
}
