//! Claude Code, in print mode with streams of JSON both ways.

mod cloud;
mod meter;
mod pricing;

use std::time::Duration;

pub(super) use cloud::connect_to_cloud;
use meter::Meter;
use pricing::Pricing;
pub use pricing::claude_code_knows_price;
use serde_json::{Map, Value, json};
use sereno_protocol::{Action, Cost, Message, Time};

use super::config_dir::ConfigDir;
use super::error::time;
use super::reserve::UsageWindow;
use super::session::{ANSWERED, CliAdapter, CliSession, diff, list, text};
use super::{CliAgent, CliLaunch, Payer, Transcript, resumed};
use crate::ending::MAX_RETRY_DELAY;
use crate::messages::Note;
use crate::{Assignment, Ending, Permit, note};

/// With the user's settings as the only source, those of the repository are not read.
const ARGUMENTS: &str = "-p --verbose --input-format stream-json --output-format stream-json \
    --include-partial-messages --permission-mode default --permission-prompt-tool stdio --setting-sources user \
    --strict-mcp-config";
/// These tools need a person, another checkout, or a long-lived session.
const UNWANTED_TOOLS: &str =
    "AskUserQuestion,EnterPlanMode,ExitPlanMode,EnterWorktree,ExitWorktree,ScheduleWakeup,CronCreate,RemoteTrigger";
const ASK_TOOLS: [&str; 5] = ["Bash", "Monitor", "Edit", "Write", "NotebookEdit"];

const USAGE_REQUEST: &str = "get_usage";

#[derive(Default)]
pub(super) struct Claude {
    meter: Meter,
    /// It was asked for its usage and has not answered.
    awaits_usage: bool,
    /// This version does not take that request, so its usage is estimated.
    refuses_usage: bool,
    resets_at: Option<Time>,
    /// Claude Code's code for the last error, such as `rate_limit`.
    error: String,
    session_id: String,
}

impl Claude {
    pub fn prepare(agent: &CliAgent, assignment: &Assignment, launch: &mut CliLaunch) -> Self {
        // Web searches run at the provider, where the sandbox's proxy cannot filter them.
        let search = if assignment.sandbox.network.open_web { "" } else { ",WebSearch" };
        let mut options = vec![
            format!("--disallowed-tools={UNWANTED_TOOLS}{search}"),
            format!("--settings={}", json!({"permissions": {"ask": ASK_TOOLS}, "autoMemoryEnabled": false})),
            format!("--max-turns={}", assignment.turns),
        ];
        options.extend(agent.model.as_ref().map(|model| format!("--model={model}")));
        options.extend(assignment.options.effort.level().map(|level| format!("--effort={}", level.as_ref())));
        options.extend(resumed(assignment).0.map(|earlier| format!("--resume={}", earlier.id)));
        if !assignment.options.keeps_conversation {
            options.push("--no-session-persistence".to_owned());
        }
        if agent.payer() == Payer::Login {
            // It also locks token refreshes in this folder, so several sessions can share the login.
            launch
                .program
                .env
                .insert("CLAUDE_SECURESTORAGE_CONFIG_DIR".into(), agent.login_folder.display().to_string());
        }
        // The user may pass it a token of their own, from `claude setup-token`.
        let billing: Vec<_> = agent.env.keys().filter(|name| agent.brand.is_billing_variable(name)).collect();
        let has_token = agent.key.is_none() && billing == ["CLAUDE_CODE_OAUTH_TOKEN"];
        let has_subscription = has_token || agent.has_subscription();
        let pricing = Pricing::of(agent);
        // It would count a subscription's tokens against this limit too, at their list price, and it knows no other.
        if !has_subscription && let Pricing::Reported { factor } = pricing {
            options.push(format!("--max-budget-usd={:.4}", (assignment.budget.0 / factor).max(0.0001)));
        }
        launch.program.argv.extend(ARGUMENTS.split_whitespace().map(String::from).chain(options));
        launch.program.env.insert("CLAUDE_CODE_MAX_RETRIES".into(), "5".into());
        launch.program.env.extend(launch.base_url.as_ref().map(|url| ("ANTHROPIC_BASE_URL".into(), url.clone())));
        Self { meter: Meter::new(has_subscription, pricing), ..Self::default() }
    }

    fn on_assistant(&mut self, line: &Value, cli: &mut CliSession) {
        let message = &line["message"];
        if message["model"] == "<synthetic>" {
            self.meter.on_request_failed();
            return text(&line["error"]).clone_into(&mut self.error);
        }
        if self.meter.count(message) {
            cli.flush();
        }
        for block in list(&message["content"]) {
            match text(&block["type"]) {
                "text" if line["parent_tool_use_id"].is_null() => cli.append_text(text(&block["text"])),
                "tool_use" => {
                    let (tool, subject) = describe(text(&block["name"]), &block["input"], cli);
                    cli.tool_started(text(&block["id"]), tool, &subject);
                }
                _ => {}
            }
        }
    }

    /// Asked after each billed request, so that the budget holds within a turn and across jobs. It is not asked while a
    /// subscription pays, since it would then ask Anthropic for the plan's limits each time.
    fn ask_for_usage(&mut self, cli: &mut CliSession) {
        if self.refuses_usage {
            self.on_usage(&Value::Null, cli);
        } else if self.meter.is_billed() && !std::mem::replace(&mut self.awaits_usage, true) {
            control(cli, json!({"subtype": USAGE_REQUEST, "skip_behaviors": true, "detached": true}));
        }
    }

    fn on_usage(&mut self, session: &Value, cli: &mut CliSession) {
        let usd = &session["total_cost_usd"];
        (self.awaits_usage, self.refuses_usage) = (false, !usd.is_number());
        let cost =
            if self.refuses_usage { self.meter.estimate() } else { self.meter.report(usd, &session["model_usage"]) };
        if cost != Cost::default() {
            // The next request is taken to cost what this one did.
            cli.spend(cost, cost);
        }
    }

    fn on_result(&mut self, result: &Value, cli: &mut CliSession) -> Ending {
        let cost = self.meter.report(&result["total_cost_usd"], &result["modelUsage"]);
        // Its budget was what our tightest limit left. Reserving more fails, which tells the host which limit it hit.
        let at_budget = result["subtype"] == "error_max_budget_usd";
        if cost != Cost::default() {
            cli.spend(cost, if at_budget { cost } else { Cost::default() });
        }

        text(&result["session_id"]).clone_into(&mut self.session_id);
        let errors = list(&result["errors"]).iter().map(text).chain([text(&result["result"])]);
        match text(&result["subtype"]) {
            _ if at_budget => Ending::OutOfBudget,
            "error_max_turns" => Ending::out_of_turns(cli.assignment),
            _ if result["stop_reason"] == "refusal" => cli.declined(text(&result["result"])),
            // A limit or a bad login has the subtype `success` too.
            "success" if result["is_error"] != true => ANSWERED,
            _ => {
                let status = result["api_error_status"].as_u64().or(match self.error.as_str() {
                    "authentication_failed" => Some(401),
                    "billing_error" => Some(402),
                    "rate_limit" => Some(429),
                    _ => None,
                });
                cli.classify_error(status, &errors.collect::<Vec<_>>().join("\n"), self.resets_at)
            }
        }
    }
}

impl CliAdapter for Claude {
    fn begin(&mut self, cli: &mut CliSession) {
        // Sent on stdin, so that the MCP servers' environment variables appear in no file or command line.
        let servers = cli.assignment.tools.iter().filter_map(|server| {
            let (command, args) = server.command.split_first()?;
            Some((server.name.clone(), json!({"type": "stdio", "command": command, "args": args, "env": server.env})))
        });
        let servers: Map<_, _> = servers.collect();
        if !servers.is_empty() {
            control(cli, json!({"subtype": "mcp_set_servers", "servers": servers}));
        }
        self.prompt(resumed(cli.assignment).1, cli);
    }

    fn on_message(&mut self, message: &Value, cli: &mut CliSession) -> Option<Ending> {
        match text(&message["type"]) {
            "assistant" => self.on_assistant(message, cli),
            "user" => {
                let blocks = list(&message["message"]["content"]);
                for block in blocks.iter().filter(|block| block["type"] == "tool_result") {
                    let parts = list(&block["content"]).iter().map(|part| text(&part["text"]));
                    let output: String = parts.chain([text(&block["content"])]).collect();
                    cli.tool_finished(text(&block["tool_use_id"]), block["is_error"] != true, &Message::text(output));
                }
                // A sub-agent's requests are not streamed.
                if !message["parent_tool_use_id"].is_null() {
                    self.ask_for_usage(cli);
                }
            }
            "system" if message["subtype"] == "status" && message["status"] == "requesting" => {
                self.meter.on_request_sent()
            }
            "stream_event" => match text(&message["event"]["type"]) {
                "message_start" => self.meter.on_response_start(&message["event"]["message"]),
                "message_delta" => {
                    self.meter.count_output(&message["event"]["usage"]);
                    self.meter.on_response_end();
                }
                "message_stop" => {
                    self.meter.on_response_end();
                    self.ask_for_usage(cli);
                }
                _ => {}
            },
            "control_request" => {
                let request = &message["request"];
                let id = &message["request_id"];
                let response = if request["subtype"] == "can_use_tool" {
                    json!({"subtype": "success", "request_id": id, "response": decide(request, cli)})
                } else {
                    json!({"subtype": "error", "request_id": id, "error": "Sereno does not take this request"})
                };
                cli.send(&json!({"type": "control_response", "response": response}));
            }
            "control_response" if message["response"]["request_id"] == USAGE_REQUEST => {
                self.on_usage(&message["response"]["response"]["session"], cli);
            }
            "control_response" => {
                for (name, error) in message["response"]["response"]["errors"].as_object().into_iter().flatten() {
                    note(cli.host, Note::ServerFailed { name, cause: Message::text(text(error)) });
                }
            }
            "rate_limit_event" => {
                let limit = &message["rate_limit_info"];
                if (limit["isUsingOverage"] == true || limit["overageInUse"] == true) && !self.meter.is_billed() {
                    self.meter.start_billing();
                    note(cli.host, Note::UsesCredits { name: &cli.agent.name });
                    self.ask_for_usage(cli);
                }
                self.resets_at = time(&limit["resetsAt"]).filter(|_| limit["status"] == "rejected");
                cli.keep_reserve(usage_windows(limit));
            }
            "system" if message["subtype"] == "api_retry" => {
                self.meter.on_request_failed();
                let delay = Duration::from_millis(message["retry_delay_ms"].as_f64().unwrap_or(0.0) as u64);
                let why = text(&message["error"]);
                match delay > MAX_RETRY_DELAY {
                    true => cli.stop(cli.classify_error(Some(429), why, Some(Time::now().plus(delay)))),
                    false => cli.on_retry(delay, why),
                }
            }
            "result" => return Some(self.on_result(message, cli)),
            _ => {}
        }
        None
    }

    fn prompt(&mut self, text: &str, cli: &mut CliSession) {
        cli.send(&json!({"type": "user", "message": {"role": "user", "content": text}}));
    }

    fn interrupt(&mut self, cli: &mut CliSession) -> bool {
        control(cli, json!({"subtype": "interrupt"}));
        true
    }

    fn unreported_cost(&self, _: &CliSession) -> Cost {
        self.meter.unreported()
    }

    fn transcript(&self, dir: &ConfigDir) -> Option<Transcript> {
        let id = &self.session_id;
        let read = |project: &String| Transcript::read(dir, id, "projects", &format!("{project}/{id}.jsonl"));
        let transcript = dir.list("projects").iter().find_map(read)?;
        // With these lines it would report the earlier session's cost again, and count it against the new budget.
        let is_cost = |line: &str| serde_json::from_str(line).is_ok_and(|line: Value| line["type"] == "cost-state");
        let text = transcript.text.split_inclusive('\n').filter(|line| !is_cost(line)).collect();
        Some(Transcript { text, ..transcript })
    }
}

/// `unifiedWindows` has the usual windows. The event's own `utilization` is that of any window that is nearly full.
fn usage_windows(limit: &Value) -> impl Iterator<Item = UsageWindow> {
    let usual = limit["unifiedWindows"].as_object().into_iter().flat_map(Map::values);
    usual.chain(Some(limit).filter(|limit| limit["rateLimitType"] != "overage")).filter_map(|window| {
        Some(UsageWindow {
            used_percent: window["utilization"].as_f64()? * 100.0,
            resets_at: time(&window["resetsAt"]),
        })
    })
}

fn control(cli: &CliSession, request: Value) {
    cli.send(&json!({"type": "control_request", "request_id": request["subtype"], "request": request}));
}

fn decide(request: &Value, cli: &mut CliSession) -> Value {
    let tool = text(&request["tool_name"]);
    let mut input = request["input"].clone();
    let (kind, subject) = describe(tool, &input, cli);
    let permit = match kind {
        "run" => cli.permit(Action::Run { command: subject }),
        "write" | "edit" => {
            let new = ["content", "new_string", "new_source"].map(|field| text(&input[field])).concat();
            cli.permit(Action::Edit { diff: diff(&subject, text(&input["old_string"]), &new), paths: vec![subject] })
        }
        // Reads and network access are confined by the sandbox.
        _ => Permit::Allow,
    };
    match permit {
        Permit::Allow => {}
        Permit::Amend { action: Action::Run { command }, .. } => input["command"] = command.into(),
        Permit::Deny { reason } | Permit::Amend { why: reason, .. } => {
            return json!({"behavior": "deny", "message": reason.english()});
        }
    }
    json!({"behavior": "allow", "updatedInput": input})
}

/// Our name for the tool, and what it is used on.
fn describe<'a>(tool: &'a str, input: &Value, cli: &CliSession) -> (&'a str, String) {
    let path = |field: &str| cli.path(text(&input[field]));
    match tool {
        "Bash" | "Monitor" => ("run", text(&input["command"]).to_owned()),
        "Read" => ("read", path("file_path")),
        "Write" => ("write", path("file_path")),
        "Edit" => ("edit", path("file_path")),
        "NotebookEdit" => ("edit", path("notebook_path")),
        "Grep" | "Glob" => ("search", text(&input["pattern"]).to_owned()),
        _ => {
            let subject = ["description", "skill", "url", "query"].iter().find_map(|field| input[field].as_str());
            (tool, subject.unwrap_or_default().to_owned())
        }
    }
}
