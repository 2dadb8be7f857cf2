//! One issue, under the field names of GitHub, GitLab, Gitea, Jira, Linear, Azure Boards, Asana, beads or Backlog.md.

use serde_json::Value;
use sereno_protocol::{Kind, Status};

use crate::Feature;
use crate::feature_json::{self, DEPENDENCIES, Fields, NAMES, each, get, plain, scalar, take};

/// Fields that trackers write, and lists of features do not.
const MARKERS: [&str; 9] =
    ["number", "iid", "identifier", "gid", "issuetype", "issuekey", "body", "closedat", "parenttaskid"];
/// Jira and Azure Boards nest an issue in the first, and a GitHub project in the second.
const NESTS: [&str; 2] = ["fields", "content"];
const TEXTS: [(&str, &str); 7] = [
    ("description", ""),
    ("body", ""),
    ("reprosteps", "Steps to reproduce:\n"),
    ("design", "Design:\n"),
    ("notes", "Notes:\n"),
    ("comments", "Comments:\n"),
    ("comment", "Comments:\n"),
];
const PARENTS: [&str; 6] = ["parent", "parentkey", "parentid", "parentissue", "parenttaskid", "epic"];
/// Not kept, since the plan is committed and these may hold e-mail addresses.
const PEOPLE: [&str; 9] =
    ["assignee", "assignees", "assignedto", "author", "createdby", "creator", "owner", "reporter", "user"];

/// What a tracker says of an issue besides what its feature holds.
#[derive(Default)]
pub(super) struct Issue {
    pub line: Option<usize>,
    /// The id in the tracker's database, by which other issues may refer to it.
    pub database_id: Option<String>,
    pub parent: Option<String>,
    pub blockers: Vec<String>,
    pub is_epic: bool,
    /// It was closed without being built, or is a pull request.
    pub is_dropped: bool,
}

pub(crate) fn is_issue(fields: &Fields) -> bool {
    let is_ours = ["name", "description", "status", "verification", "dependencies"].map(|key| fields.contains_key(key));
    let has = |key: &&str| get(fields, key).is_some();
    let state = get(fields, "state").and_then(Value::as_str).map(plain);
    let is_marked = MARKERS.iter().any(has) || matches!(state.as_deref(), Some("open" | "opened" | "closed"));
    is_ours.contains(&false) && (is_marked && NAMES.iter().any(has) || NESTS.iter().any(|key| nests(fields, key)))
}

fn nests(fields: &Fields, key: &str) -> bool {
    let inner = fields.get(key).and_then(Value::as_object);
    inner.is_some_and(|inner| ["summary", "title", "System.Title"].iter().any(|title| inner.contains_key(*title)))
}

impl Issue {
    pub(super) fn read(mut fields: Fields, line: Option<usize>) -> (Feature, Self) {
        unnest(&mut fields);
        let mut issue = Self { line, database_id: take_id(&mut fields), ..Self::default() };
        issue.take_relations(&mut fields);
        let types = ["issuetype", "workitemtype", "type"].iter().filter_map(|key| get(&fields, key).and_then(label));
        let types: Vec<_> = types.map(|word| plain(&word)).collect();
        let labels = get(&fields, "labels").map(nodes).unwrap_or_default().iter().filter_map(label);
        let labels: Vec<_> = labels.collect();
        let is_labelled = |word| labels.iter().flat_map(|all| all.split([',', ':', '/'])).any(|one| plain(one) == word);
        issue.is_epic = types.iter().any(|word| word == "epic") || is_labelled("epic");
        let is_pull_request = types.iter().any(|word| word == "pullrequest")
            || fields.get("pull_request").is_some_and(|request| !request.is_null());
        issue.is_dropped = take_state(&mut fields) || is_pull_request;

        let texts = TEXTS.iter().filter_map(|(key, heading)| {
            // GitHub's API gives a count as `comments`.
            let text = take(&mut fields, key, |value| (!value.is_number()).then(|| text(value)))?;
            (!text.trim().is_empty()).then(|| format!("{heading}{}", text.trim().replace("\r\n", "\n")))
        });
        let description = texts.collect::<Vec<_>>().join("\n\n");
        fields.insert("description".to_owned(), description.into());
        fields.retain(|key, _| !PEOPLE.contains(&&plain(key)[..]));

        let mut feature = Feature::from_fields(fields);
        feature.extra.retain(|key, value| !value.is_null() && (!value.is_object() || feature_json::is_criteria(key)));
        if !labels.is_empty() {
            take(&mut feature.extra, "labels", |_| Some(()));
            feature.extra.insert("labels".to_owned(), labels.clone().into());
        }
        if feature.kind == Kind::default() {
            let typed = types.iter().find_map(|word| feature_json::kind(&word.as_str().into()));
            feature.kind = typed.or(is_labelled("bug").then_some(Kind::Fix)).unwrap_or_default();
        }
        (feature, issue)
    }

    fn take_relations(&mut self, fields: &mut Fields) {
        let mut take_all = |key| take(fields, key, |value| Some(nodes(value).to_vec())).unwrap_or_default();
        let parents: Vec<_> = PARENTS.into_iter().flat_map(&mut take_all).collect();
        self.parent = parents.iter().find_map(reference);
        let links: Vec<_> =
            DEPENDENCIES.into_iter().chain(["inwardissuelink(blocks)"]).flat_map(&mut take_all).collect();
        for link in links {
            // beads keeps every kind of link in one list.
            let kind = ["dependency_type", "dep_type", "type"].iter().find_map(|key| link.get(key)?.as_str());
            match kind.map(plain).as_deref() {
                Some("parentchild") => self.parent = reference(&link),
                None | Some("blocks" | "waitsfor" | "conditionalblocks") => {
                    let ids = reference(&link).unwrap_or_default();
                    let ids = ids.split([',', ';']).map(|id| id.trim().trim_start_matches('#'));
                    self.blockers.extend(ids.filter(|id| !["", "none"].contains(&&plain(id)[..])).map(str::to_owned));
                }
                Some(_) => {}
            }
        }
        let jira_blockers = take_all("issuelinks").into_iter().filter(|link| link["type"]["name"] == "Blocks");
        self.blockers.extend(jira_blockers.filter_map(|link| reference(&link["inwardIssue"])));
        // These repeat what the other issues say of themselves.
        for key in ["dependents", "subissues", "blocking"] {
            take_all(key);
        }
    }
}

fn unnest(fields: &mut Fields) {
    for key in NESTS {
        if nests(fields, key)
            && let Some(Value::Object(inner)) = fields.shift_remove(key)
        {
            // Jira's subtasks are issues of the export too.
            let inner = inner.into_iter().filter(|(name, _)| name != "subtasks");
            // Azure Boards writes `System.Title`.
            fields.extend(inner.map(|(name, value)| (name.rsplit('.').next().unwrap_or_default().to_owned(), value)));
        }
    }
}

/// Makes `id` the one that people use, and returns the database's.
fn take_id(fields: &mut Fields) -> Option<String> {
    let own = get(fields, "id").and_then(scalar);
    let is_from_api = ["url", "html_url", "node_id"].iter().any(|key| fields.contains_key(*key));
    let is_opaque = own.as_ref().is_none_or(|id| is_from_api || pattern!(r"^(I_|PVTI_|MD\w{10}|\d{7})").is_match(id));
    let keys = ["issuekey", "identifier", "iid", "key", "number", "issueid", "gid"];
    let mut usable = keys.iter().filter(|key| is_opaque || ["identifier", "iid"].contains(key) || is_jira(fields, key));
    let key = usable.find(|key| get(fields, key).and_then(scalar).is_some())?;
    let shown = take(fields, key, scalar)?;
    let database_id = take(fields, "id", scalar).or_else(|| take(fields, "issueid", scalar));
    fields.insert("id".to_owned(), shown.trim_start_matches('#').into());
    database_id
}

fn is_jira(fields: &Fields, key: &str) -> bool {
    get(fields, key).and_then(Value::as_str).is_some_and(|id| pattern!(r"^[A-Z][A-Z0-9_]*-[0-9]+$").is_match(id))
}

/// Replaces the tracker's fields for an issue's state with `status`. Returns whether it was closed without being built.
fn take_state(fields: &mut Fields) -> bool {
    let states = ["status", "state", "statuscategory", "statustype"].map(|key| take(fields, key, |v| Some(v.clone())));
    // A team names its own states, and Jira and Linear give each one a category.
    let names = |state: &Value| [label(state), scalar(&state["statusCategory"]["key"]), scalar(&state["type"])];
    let words: Vec<_> = states.iter().flatten().flat_map(names).flatten().filter(|word| !word.is_empty()).collect();
    let known: Vec<_> = words.iter().filter_map(|word| status(word)).collect();
    let has_date = |key| get(fields, key).and_then(Value::as_str).is_some_and(|date| pattern!("[2-9]").is_match(date));
    let is_ticked =
        |key| get(fields, key).is_some_and(|mark| ["true", "yes", "x", "1"].contains(&&plain(&mark.to_string())[..]));
    let is_closed = known.contains(&Status::Completed)
        || ["closed", "done", "completed"].into_iter().any(is_ticked)
        || known.is_empty() && ["closedat", "completedat", "completed", "resolved"].into_iter().any(has_date);
    let reasons = ["statereason", "resolution"].iter().filter_map(|key| label(get(fields, key)?));
    let is_dropped = words.iter().cloned().chain(reasons.filter(|_| is_closed)).any(|word| means_dropped(&word))
        || known.is_empty() && has_date("canceled");

    // A word such as `deferred` or `review` is left for the feature's own reading, which also warns of unknown ones.
    let is_deferred = |word: &&String| ["deferred", "onhold"].contains(&&plain(word)[..]);
    let word = match known.first() {
        _ if is_closed => Some(Status::Completed.to_string()),
        Some(status) => Some(words.iter().find(is_deferred).cloned().unwrap_or(status.to_string())),
        None => words.first().cloned(),
    };
    fields.extend(word.map(|word| ("status".to_owned(), word.into())));
    is_dropped
}

fn status(word: &str) -> Option<Status> {
    match &plain(word)[..] {
        "opened" | "reopened" | "new" | "backlog" | "triage" | "unstarted" | "ready" => Some(Status::Pending),
        "indeterminate" | "hooked" => Some(Status::InProgress),
        "merged" | "fixed" | "shipped" | "released" => Some(Status::Completed),
        _ => feature_json::status(word),
    }
}

fn means_dropped(word: &str) -> bool {
    pattern!("^(notplanned|duplicate|cancell?ed|wont(do|fix)|rejected|declined|removed|tombstone|cannotreproduce)$")
        .is_match(&plain(word))
}

/// The items of a list, which GraphQL and Jira wrap in an object.
fn nodes(value: &Value) -> &[Value] {
    each(value.get("nodes").or(value.get("comments")).unwrap_or(value))
}

fn label(value: &Value) -> Option<String> {
    scalar(value.get("name").unwrap_or(value))
}

/// The id of the issue that `value` refers to.
fn reference(value: &Value) -> Option<String> {
    let keys = ["depends_on_id", "identifier", "key", "iid", "number", "gid", "id"];
    scalar(keys.iter().find_map(|key| value.get(key)).unwrap_or(value)).filter(|id| !id.is_empty())
}

/// The text of a body or of comments. Jira Cloud gives it as a tree, in the Atlassian Document Format.
fn text(value: &Value) -> String {
    let inner = |separator| nodes(&value["content"]).iter().map(text).collect::<Vec<_>>().join(separator);
    match (value, value["type"].as_str()) {
        (Value::Array(parts), _) => parts.iter().map(text).collect::<Vec<_>>().join("\n\n"),
        (Value::Object(_), Some("hardBreak")) => "\n".to_owned(),
        (Value::Object(_), Some("paragraph" | "heading")) => inner(""),
        (Value::Object(_), Some("listItem")) => format!("- {}", inner("\n").replace('\n', "\n  ")),
        (Value::Object(_), Some("taskItem")) => format!("- {}", inner("")),
        (Value::Object(_), Some("tableRow")) => inner(" | "),
        (Value::Object(_), Some("codeBlock")) => format!("```\n{}\n```", inner("")),
        (Value::Object(fields), _) if fields.contains_key("content") => inner("\n"),
        (Value::Object(fields), _) => {
            let keys = ["text", "body", "nodes", "comments", "attrs", "url"];
            keys.iter().find_map(|key| fields.get(*key)).map(text).unwrap_or_default()
        }
        (Value::String(text), _) => text.clone(),
        _ => String::new(),
    }
}
