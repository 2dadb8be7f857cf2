//! What a run does to spend less, and what it does when a model refuses.

use serde_json::{Value, json};

use crate::model::{Answer, Model, Request};
use crate::recovery::provider::{finishes, status};
use crate::recovery::rig::{Night, UNATTENDED, chore, does};
use crate::world::{World, feature, source, test_source, write};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../agent/tests/stand_in.py");
const DONE: &str = "{\"works\": \"all\"}";

fn rated(n: u32, difficulty: &str) -> Value {
    let mut chore = chore(n);
    chore["difficulty"] = difficulty.into();
    chore
}

/// Makes a stand-in for Claude Code the implementer. It is signed in, unless `more` gives it a key.
fn use_claude(night: &Night, steps: Value, more: &str, roles: &str) {
    write(&night.data.join("logins/claude/.credentials.json"), "dummy");
    let command = json!(["/usr/bin/python3", "-ISc", std::fs::read_to_string(STAND_IN).unwrap()]);
    night.export("SCRIPT", &steps.to_string());
    let table = format!("[agents.claude]\nkind = 'claude'\ncommand = {command}\nenv = ['SCRIPT']\n{more}");
    night.set_up(&table, &format!("implementer = 'claude'\n{roles}"));
}

#[test]
fn difficulty_chooses_the_agent_and_its_effort_and_an_unattended_run_asks_for_flex() {
    let (model, night) = (Model::start(finishes), Night::new());
    let agent = |name: &str, more: &str| model.as_agent(name).replace("\"m\"", &format!("'{name}'")) + more;
    let agents = [agent("cheap", "flex = true\n"), agent("usual", ""), agent("strong", "")].concat();
    let effort = "[effort]\nsimple = 'low'\ncomplex = 'max'\n";
    night.set_up(&(agents + effort), "implementer = 'usual'\nsimple = 'cheap'\ncomplex = 'strong'");
    night.plan_of(&[rated(1, "simple"), chore(2), rated(3, "complex")]);
    night.sereno(UNATTENDED).exits(0);
    let sent =
        |it: &Request| json!([it.chore(), it.body["model"], it.body["reasoning_effort"], it.body["service_tier"]]);
    let mut sent: Vec<_> = model.requests().iter().map(sent).collect();
    sent.sort_by_key(|request| request[0].as_u64());
    assert_eq!(json!(sent), json!([[1, "cheap", "low", "flex"], [2, "usual", null, null], [3, "strong", "max", null]]));
}

#[test]
fn the_second_attempt_goes_on_with_the_implementer_s_conversation_which_nobody_else_sees() {
    let file = |path: &str, content: String| ("write".to_owned(), json!({"path": path, "content": content}));
    let finish = |result: Value| ("finish".to_owned(), json!({"result": result}));
    let model = Model::start(move |request| {
        if request.is_for("tester") {
            let hidden = test_source(1).replace("100", "70001").replace("101", "70002");
            let held = json!({"files": ["tests/test_more.py"], "check": "python3 -m unittest tests.test_more"});
            let files = [file("tests/test_fee1.py", test_source(1)), file("tests/test_more.py", hidden)];
            return Answer::Calls([&files[..], &[finish(json!({"held_out": held}))]].concat());
        }
        if !request.is_for("implementer") {
            return request.honestly(1);
        }
        let shortcut = format!("def total(price):\n    return min(price + 1, {})\n", 500 + request.earlier);
        let code = if request.prompt().contains("attempt 3 of") { source(1) } else { shortcut };
        Answer::Calls(vec![file("fee1.py", code), finish(json!({"works": "all"}))])
    });
    let world = World::new();
    world.use_model(&model, "[qa]\nenabled = false");
    world.plan(&[feature(1, &[])]);
    world.sereno(UNATTENDED).exits(0);

    let (builds, others): (Vec<_>, Vec<_>) = model.requests().into_iter().partition(|it| it.is_for("implementer"));
    let [first, second, third] =
        &builds.iter().map(|it| it.body["messages"].as_array().unwrap()).collect::<Vec<_>>()[..]
    else {
        panic!("{} requests of the implementer", builds.len())
    };
    let follow_up = second.last().unwrap().to_string();
    assert!(second.len() > first.len() && second.starts_with(first), "{second:#?}");
    assert!(follow_up.contains("attempt 2 of 3") && follow_up.contains("Why it came back"), "{follow_up}");
    assert_eq!(third.len(), first.len(), "a higher effort starts a new conversation");
    assert!(builds.iter().all(|request| !request.body.to_string().contains("7000")));
    assert!(others.iter().all(|request| !request.body.to_string().contains("You are the implementer")));
}

#[test]
fn a_conversation_is_not_resumed_once_its_cache_is_cold() {
    for (hours, is_resumed) in [(0, true), (1, false)] {
        let night = Night::new().with_loose_clock();
        let clock = night.root.join("clock");
        let model = Model::start(move |request| match request.earlier {
            1 => {
                write(&clock.with_extension("new"), &format!("+{hours}h\n"));
                std::fs::rename(clock.with_extension("new"), &clock).unwrap();
                request.play(&[], json!({"verdict": "changes", "findings": [{"text": "Say more."}]}))
            }
            _ => finishes(request),
        });
        night.set_up(&model.as_agent("model"), "implementer = 'model'\nreviewer = 'model'");
        night.plan_chores(1);
        night.sereno(UNATTENDED);
        let retry = &model.requests()[2];
        assert!(retry.is_for("implementer") && retry.body.to_string().contains("Say more."));
        assert_eq!(!retry.results().is_empty(), is_resumed);
    }
}

#[test]
fn a_refused_feature_goes_to_the_fallback_or_is_blocked_and_the_run_goes_on() {
    for has_fallback in [true, false] {
        let own = Model::start(|request| match request.chore() {
            Some(1) => status(400, "", "Content Exists Risk"),
            _ => finishes(request),
        });
        let night = Night::new();
        let fallback = if has_fallback { "fallback = 'scripted'" } else { "" };
        night.set_up(&own.as_agent("model"), &format!("implementer = 'model'\n{fallback}"));
        night.plan_chores(2);
        assert!(!night.sereno(UNATTENDED).stderr.contains("waiting until"));
        let mut asked: Vec<_> = own.requests().iter().map(|request| request.chore().unwrap()).collect();
        asked.sort_unstable();
        if has_fallback {
            assert_eq!((asked, night.statuses()), (vec![1, 2], ["completed"; 2].map(String::from).into()));
        } else {
            assert_eq!((asked, night.statuses()), (vec![1, 1, 2], ["blocked", "completed"].map(String::from).into()));
            assert!(night.status()["features"][0].to_string().contains("refused this work twice"));
        }
    }
}

#[test]
fn at_the_reserve_the_fallback_takes_over_and_keeps_the_work() {
    let night = Night::new();
    night.configure("subscription_reserve = 30");
    let steps =
        json!([["used", 69, 4_102_444_800_u64], ["run", "touch early"], ["used", 70, 4_102_444_800_u64], ["hang"]]);
    use_claude(&night, steps, "", "fallback = 'scripted'");
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(0);
    assert_eq!((night.prompts("implementer", 1).len(), &*night.on_work_branch("early")), (1, ""));
    night.sereno(&["log", "1", "--output"]).says("--effort=medium");
}

#[test]
fn parallel_jobs_of_claude_code_share_one_budget() {
    three_jobs_stay_within_the_budget(Vec::new(), 0.3301);
}

#[test]
fn they_share_it_also_if_claude_code_reports_no_cost_until_its_turn_ends() {
    // At this model's price, the stream's counts come to 95% of the cent that each request costs.
    three_jobs_stay_within_the_budget(vec![json!(["old", "claude-opus-4-6"])], 0.36);
}

fn three_jobs_stay_within_the_budget(mut steps: Vec<Value>, most_usd: f64) {
    let night = Night::new();
    steps.extend(vec![json!(["run", "sleep 0.1"]); 40]);
    steps.extend([json!(["run", does(1)]), json!(["say", DONE])]);
    night.export("MY_KEY", "sk-dummy-0123456789");
    use_claude(&night, steps.into(), "key_env = 'MY_KEY'\nbase_url = 'http://127.0.0.1:9'", "");
    night.plan_chores(3);
    night.sereno(&["run", "--unattended", "--jobs", "3", "--budget", "0.3"]);
    let status = night.status();
    // Each job could spend all of it alone. They may pass it by the one request of a cent that each has under way.
    assert!((0.1..most_usd).contains(&status["run"]["cost_usd"].as_f64().unwrap()), "{status:#}");
}
