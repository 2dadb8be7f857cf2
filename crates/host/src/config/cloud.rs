//! An agent's `bedrock` or `vertex`, and its `key_command`.

use serde::Deserialize;

use crate::messages::AgentProblem;

/// Google's own tool, with the login that its libraries use.
pub(super) const VERTEX_KEY_COMMAND: &str = "gcloud auth application-default print-access-token";

#[derive(Clone, Debug, PartialEq)]
pub struct CloudConfig {
    pub region: String,
    /// Only Vertex has one.
    pub project: Option<String>,
    /// Prints a short-lived key. With none, the agent has a stored key.
    pub key_command: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BedrockTable {
    region: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VertexTable {
    project: String,
    region: Option<String>,
}

impl CloudConfig {
    /// `names_key` is whether the agent has `key_name` or `key_env`.
    pub(super) fn read(
        bedrock: Option<BedrockTable>,
        vertex: Option<VertexTable>,
        key_command: Option<String>,
        names_key: bool,
    ) -> Result<Option<Self>, AgentProblem> {
        if names_key && key_command.is_some() {
            return Err(AgentProblem::TwoKeys);
        }
        let cloud = match (bedrock, vertex) {
            (None, None) if key_command.is_none() => return Ok(None),
            (Some(BedrockTable { region }), None) => Self { region, project: None, key_command },
            (None, Some(VertexTable { project, region })) => Self {
                region: region.unwrap_or_else(|| "global".to_owned()),
                project: Some(project),
                key_command: key_command.or_else(|| (!names_key).then(|| VERTEX_KEY_COMMAND.to_owned())),
            },
            _ => return Err(AgentProblem::NeedsOneCloud),
        };
        // Both become part of the address that gets the key. An old project's id has its domain before a colon.
        let is_id = |text: &str, signs: &str| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || signs.contains(c))
        };
        if !is_id(&cloud.region, "-") || cloud.project.as_ref().is_some_and(|project| !is_id(project, "-.:")) {
            return Err(AgentProblem::InvalidCloudId);
        }
        Ok(Some(cloud))
    }
}
