//! The ids in commands and replies, as they cross between machines. A remote's sessions and terminals are told from
//! this machine's by the top bits of their ids, which hold the remote's slot.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sereno_protocol::{Command, ID_BITS, ProjectId};

/// Where a command can name its project.
const PROJECT_FIELDS: [&str; 3] = ["/project", "/purpose/project", "/table/project"];

/// From 1. This machine is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot(u32);

impl Slot {
    pub(crate) fn after(machines: usize) -> Option<Self> {
        u32::try_from(machines + 1).ok().filter(|slot| *slot <= u32::MAX >> ID_BITS).map(Self)
    }

    pub(crate) fn of(id: u32) -> Self {
        Self(id >> ID_BITS)
    }

    /// Whatever the remote sends, the result names nothing of this machine or of another remote.
    pub(crate) fn id_here(self, id_there: u32) -> u32 {
        self.0 << ID_BITS | id_there & !(u32::MAX << ID_BITS)
    }

    pub(crate) fn id_there(self, id_here: u32) -> u32 {
        id_here & !(u32::MAX << ID_BITS)
    }

    /// `value` with the ids of its sessions as clients here know them, and `rewrite` applied to each failure's place.
    pub(crate) fn translate<T: Serialize + DeserializeOwned>(
        self,
        value: &T,
        rewrite: &dyn Fn(&str) -> String,
    ) -> Option<T> {
        let mut json = serde_json::to_value(value).ok()?;
        self.visit(&mut json, "", rewrite);
        serde_json::from_value(json).ok()
    }

    /// `field` is the name of the field that holds `json`, or that holds the list in which it is.
    fn visit(self, json: &mut Value, field: &str, rewrite: &dyn Fn(&str) -> String) {
        match json {
            Value::Number(id) if field == "session" => *id = self.id_here(id.as_u64().unwrap_or(0) as u32).into(),
            Value::String(place) if field == "place" => *place = rewrite(place),
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(item, field, rewrite)),
            Value::Object(fields) => {
                for (name, value) in fields.iter_mut().filter(|(name, _)| *name != "args") {
                    self.visit(value, if field == "sessions" && name == "id" { "session" } else { name }, rewrite);
                }
            }
            _ => {}
        }
    }
}

pub(crate) fn project_of(command: &Command) -> Option<ProjectId> {
    let json = serde_json::to_value(command).ok()?;
    PROJECT_FIELDS.iter().find_map(|field| json.pointer(field)?.as_u64()?.try_into().ok()).map(ProjectId)
}

pub(crate) fn with_project(command: &Command, id: ProjectId) -> Option<Command> {
    let mut json = serde_json::to_value(command).ok()?;
    let field = PROJECT_FIELDS.iter().find(|field| json.pointer(field).is_some_and(Value::is_number))?;
    *json.pointer_mut(field)? = id.0.into();
    serde_json::from_value(json).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use sereno_protocol::TerminalUse;

    use super::*;

    #[test]
    fn no_id_from_a_remote_can_name_a_session_of_this_machine() {
        let slot = Slot::after(1).unwrap();
        let sent = json!({"session": u32::MAX, "sessions": [{"id": 3}], "brief": {"id": 3}});
        let shown = slot.translate(&sent, &str::to_owned).unwrap();
        for field in ["/session", "/sessions/0/id"] {
            assert_eq!(Slot::of(shown.pointer(field).unwrap().as_u64().unwrap() as u32), slot);
        }
        assert_eq!(slot.id_there(shown["sessions"][0]["id"].as_u64().unwrap() as u32), 3);
        assert_eq!(shown["brief"]["id"], 3);
    }

    #[test]
    fn a_project_is_found_and_replaced_inside_a_purpose_too() {
        let start = |id| Command::OpenTerminal { purpose: TerminalUse::Start { project: id, feature: "1".into() } };
        assert_eq!(project_of(&start(ProjectId(4))), Some(ProjectId(4)));
        assert_eq!(with_project(&start(ProjectId(4)), ProjectId(9)), Some(start(ProjectId(9))));
        assert_eq!(project_of(&Command::Settings), None);
    }
}
