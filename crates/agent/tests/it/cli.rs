//! What is special to agents that are CLIs: logins, keys, their config folder and their final message.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use sereno_agent::{Agent, Brand, CliAgent, DoubtfulWaits, Ending, Payer, Permit, SignIn, ToolServer};
use sereno_execution::admits;
use sereno_protocol::{Action, Activity, Cost, Message, Time, Usd};

use crate::server::{Server, error};
use crate::world::{KEY, World, finished};

pub const DONE: &str = "All done.\n```json\n{\"works\": \"all\"}\n```";
const BRANDS: [Brand; 3] = [Brand::Claude, Brand::Codex, Brand::Other];

/// A fake CLI, with a key and a base URL that never gets a request.
pub fn stand_in(world: &World, brand: Brand, script: Value) -> CliAgent {
    let program = include_str!("../stand_in.py");
    let own = SignIn { command: vec!["true".into()], folder_env: "ITS_HOME".into(), files: vec!["deep/login".into()] };
    CliAgent {
        name: "mine".into(),
        brand,
        command: ["/usr/bin/python3", "-ISc", program].map(String::from).into(),
        model: Some(if brand == Brand::Claude { "opusplan" } else { "some-model" }.into()),
        base_url: brand.api().map(|_| "http://127.0.0.1:9".into()),
        key: Some(KEY.into()),
        cloud: None,
        key_as: (brand == Brand::Other).then(|| "STAND_IN_API_KEY".into()),
        price: (brand != Brand::Claude).then(|| sereno_protocol::Price::new(1.0, 10.0)),
        env: [("SCRIPT".into(), script.to_string())].into(),
        hosts: Vec::new(),
        ports: Vec::new(),
        sign_in: brand.sign_in("true").or(Some(own)),
        login_folder: world.folder.path().join("login"),
        idle: Duration::from_secs(100),
        doubtful_waits: DoubtfulWaits::default(),
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn total(world: &World) -> Cost {
    world.costs.borrow().iter().fold(Cost::default(), |mut total, cost| {
        total += *cost;
        total
    })
}

#[test]
fn a_login_is_needed_is_a_subscription_only_if_known_to_be_and_keeps_its_refreshed_token() {
    for brand in BRANDS {
        let world = World::new();
        let agent = CliAgent { key: None, base_url: None, ..stand_in(&world, brand, json!([])) };
        let Ending::Refused(failure) = world.run(&agent) else { panic!("{brand:?} ran with no login") };
        assert!(failure.hint.unwrap().english().contains("sereno agent login mine"));

        let SignIn { folder_env, files, .. } = agent.sign_in.clone().unwrap();
        let (kept, file) = (agent.login_folder.join(&files[0]), format!("${folder_env}/{}", files[0]));
        write(&kept, "old\n");
        let refresh = format!("echo newer >> {file}; (cat {file}; echo newest) > ~/new; rm {file}; cp ~/new {file}");
        let script = json!([["run", format!("{refresh}; touch ${folder_env}/transcript")], ["say", DONE]]);
        assert_eq!(world.run(&CliAgent { env: stand_in(&world, brand, script).env, ..agent.clone() }), finished());
        assert_eq!(fs::read_to_string(kept).unwrap(), "old\nnewer\nnewest\n", "{brand:?}");
        let by_kind = total(&world).by_kind;
        let expected = match brand {
            Brand::Other => Cost { partly_unknown: true, unpriced_tokens: 20_200, ..Cost::default() },
            _ => Cost { subscription_tokens: 20_200, by_kind, ..Cost::default() },
        };
        assert_eq!(total(&world), expected, "{brand:?}");
        if matches!(brand, Brand::Claude | Brand::Codex) {
            assert_eq!(by_kind.parts().map(|part| part.tokens), [20_000, 0, 0, 200], "{brand:?}");
        }
        assert_eq!(agent.login_folder.read_dir().unwrap().count(), 1, "nothing of a session lasts but the login");
    }
}

#[test]
fn a_link_that_a_session_plants_moves_none_of_the_user_s_files() {
    let world = World::new();
    let theirs = world.assignment.sandbox.home.join("login");
    write(&theirs, "private");
    let plant = format!("rm -r $ITS_HOME/deep; ln -s {} $ITS_HOME/deep", world.assignment.sandbox.home.display());
    let agent = CliAgent { key: None, ..stand_in(&world, Brand::Other, json!([["run", plant], ["say", DONE]])) };
    write(&agent.login_folder.join("deep/login"), "old");
    assert_eq!(world.run(&agent), finished());
    assert_eq!(fs::read_to_string(agent.login_folder.join("deep/login")).unwrap(), "old");
    assert!(theirs.exists());
}

#[test]
fn a_key_reaches_the_provider_and_never_the_sandbox() {
    let server = Server::start(vec![error(429, "retry-after: 900", json!({"message": format!("slow down, {KEY}")}))]);
    let world = World::new();
    let post = |key: &str| {
        format!(
            "exec 3<>/dev/tcp/127.0.0.1/${{ANTHROPIC_BASE_URL##*:}}; \
             printf 'POST /v1/messages HTTP/1.1\\r\\nx-api-key: %s\\r\\ncontent-length: 2\\r\\n\\r\\n{{}}' {key} >&3; cat <&3"
        )
    };
    let look = format!(
        "env; cat /proc/*/environ /proc/*/cmdline; grep -r . $CLAUDE_CONFIG_DIR {}/login",
        world.folder.path().display()
    );
    let script = json!([["run", post("guess")], ["run", post("$ANTHROPIC_API_KEY")], ["run", look], ["limit", null]]);
    let agent = CliAgent { base_url: Some(format!("{}/gate", server.url)), ..stand_in(&world, Brand::Claude, script) };
    write(&agent.login_folder.join(".credentials.json"), "the-subscription");
    let (began, ending) = (Time::now(), world.run(&agent));

    let [request] = &server.requests()[..] else { panic!("only the session's token is passed on") };
    assert!(request.head.starts_with("post /gate/v1/messages") && request.head.contains(&format!("x-api-key: {KEY}")));
    let shown = world.terminal();
    assert!(shown.contains("HTTP/1.1 401") && shown.contains("slow down, <key>") && shown.contains("API_KEY=sereno-"));
    assert!(!shown.contains(KEY) && !shown.contains("the-subscription"));
    assert!(
        matches!(ending, Ending::Wait { until, .. } if until >= began.plus(Duration::from_secs(900))),
        "{ending:?}"
    );
}

#[test]
fn the_user_s_skills_and_instructions_are_there_to_read_and_nothing_else_of_theirs() {
    let world = World::new();
    let home = &world.assignment.sandbox.home;
    write(&home.join(".claude/CLAUDE.md"), "Be brief.\n");
    write(&home.join(".claude/projects/chat.jsonl"), "an old transcript");
    write(&home.join("dotfiles/deploy/SKILL.md"), "Deploy so.\n");
    fs::create_dir(home.join(".claude/skills")).unwrap();
    std::os::unix::fs::symlink("../../dotfiles/deploy", home.join(".claude/skills/deploy")).unwrap();
    let look = format!(
        "cd $CLAUDE_CONFIG_DIR; echo more >> CLAUDE.md; echo more >> skills/deploy/SKILL.md; \
         cat CLAUDE.md skills/*/SKILL.md {}/.claude/projects/* > $OLDPWD/seen",
        home.display()
    );
    world.run(&stand_in(&world, Brand::Claude, json!([["run", look], ["say", DONE]])));
    assert_eq!(world.file("seen").unwrap(), "Be brief.\nDeploy so.\n");
}

#[test]
fn the_model_the_tool_servers_an_edit_and_the_reason_for_a_refusal_get_through() {
    for brand in BRANDS {
        let permit = |action: &Action| match action {
            Action::Run { .. } => {
                Permit::Amend { action: Action::Run { command: "touch b".into() }, why: Message::text("no sudo") }
            }
            _ => Permit::Allow,
        };
        let mut world = World { permit, ..World::new() };
        let (command, env) = (vec!["clock-server".into()], [("ZONE".into(), "Madrid".into())].into());
        world.assignment.tools = vec![ToolServer { name: "clock".into(), command, env }];
        let script = json!([["write", "a.txt"], ["run", "touch a"], ["say", DONE]]);
        let agent = stand_in(&world, brand, script);
        assert_eq!(world.run(&agent), finished());

        let diff = "--- a/a.txt\n+++ b/a.txt\n@@ -0,0 +1 @@\n+x\n".to_owned();
        assert_eq!(world.actions.borrow()[0], Action::Edit { paths: vec!["a.txt".into()], diff });
        assert_eq!((world.file("a.txt").as_deref(), world.file("a")), (Some("x\n"), None));
        let told = world.terminal();
        assert!(
            [agent.model.as_deref().unwrap(), "clock-server", "Madrid", "touch b"].iter().all(|it| told.contains(it)),
            "{told}"
        );
        let usd = if brand == Brand::Codex { 0.033 } else { 0.03 };
        assert!((total(&world).usd.0 - usd).abs() < 1e-9, "{brand:?}: {:?}", total(&world));
        assert!(brand != Brand::Claude || told.contains("--max-turns=20") && told.contains("--max-budget-usd=5.0000"));
    }
}

#[test]
fn the_result_is_the_last_whole_object_and_a_missing_one_is_asked_for() {
    let broken = "{\"works\": \"draft\"}\n```json\n{\"findings\": [\n  {\"works\": \"inner\"},\n";
    for (messages, result, last_said) in [
        (
            vec!["Not {\"a\": 1} but\n{\"works\": \"all\"}\nDONE"],
            Some(json!({"works": "all"})),
            "Not {\"a\": 1} but\nDONE",
        ),
        (vec!["It is built.", "```json\n{\"works\": \"all\"}\n```"], Some(json!({"works": "all"})), "It is built."),
        (vec![broken, "Well.", "Done."], None, "Done."),
    ] {
        let (world, script) = (World::new(), messages.iter().map(|text| json!(["say", text])).collect());
        assert_eq!(world.run(&stand_in(&world, Brand::Claude, script)), Ending::Finished { result });
        assert_eq!(world.activities.borrow().last(), Some(&Activity::Said { text: last_said.into() }));
        assert!((total(&world).usd.0 - 0.01 * messages.len() as f64).abs() < 1e-9, "its totals are not added up twice");
    }
}

#[test]
fn codex_is_held_to_the_turns_and_the_budget_that_it_cannot_be_told() {
    let script = json!([["run", "true"], ["run", "true"], ["hang"]]);
    let mut world = World::new();
    world.assignment.turns = 2;
    assert!(matches!(world.run(&stand_in(&world, Brand::Codex, script.clone())), Ending::Limit { .. }));

    let world = World::new();
    world.affordable.set(2);
    assert_eq!(world.run(&stand_in(&world, Brand::Codex, script)), Ending::OutOfBudget);
    assert_eq!(world.bounds.borrow()[1].usd, Usd(0.011), "the next request is taken to cost what the last did");
}

#[test]
fn claude_code_is_held_to_the_budget_within_a_turn() {
    let world = World::new();
    world.affordable.set(2);
    let script = json!([["run", "true"], ["run", "true"], ["run", "touch late"], ["hang"]]);
    let ending = stand_in(&world, Brand::Claude, script).run(&world.assignment, &world);
    assert_eq!((ending.unwrap(), world.file("late")), (Ending::OutOfBudget, None));
    assert_eq!(world.costs.borrow()[0].usd, Usd(0.01), "other jobs see each request's cost at once");
    assert_eq!(world.bounds.borrow()[1].usd, Usd(0.01));
}

#[test]
fn under_a_subscription_only_usage_credits_count_against_the_budget() {
    let (request, credits) = (json!(["run", "true"]), json!(["credits"]));
    let whole = json!([request, request, request, credits, request, ["hang"]]);
    let streamed = json!([["streams"], request, request, request, credits, request, ["hang"]]);
    for (own_token, script) in [(false, &whole), (true, &whole), (true, &streamed)] {
        let world = World::new();
        world.affordable.set(1);
        let mut agent = CliAgent { key: None, base_url: None, ..stand_in(&world, Brand::Claude, script.clone()) };
        match own_token {
            true => _ = agent.env.insert("CLAUDE_CODE_OAUTH_TOKEN".into(), "dummy".into()),
            false => write(&agent.login_folder.join(".credentials.json"), "dummy"),
        }
        assert_eq!(agent.run(&world.assignment, &world).unwrap(), Ending::OutOfBudget);
        let total = total(&world);
        assert!(total.subscription_tokens == 30_300 && (total.usd.0 - 0.01).abs() < 1e-9, "{total:?}");
        assert!(world.notes().contains("usage credits") && !world.terminal().contains("--max-budget-usd"));
    }
}

#[test]
fn a_login_stops_at_the_reserve_and_waits_for_that_window_s_reset() {
    const RESET: i64 = 4_102_444_800;
    for brand in [Brand::Claude, Brand::Codex] {
        for (reserve, resets, has_key, stops) in
            [(30, RESET, false, true), (29, RESET, false, false), (30, 1000, false, false), (30, RESET, true, false)]
        {
            let mut world = World::new();
            world.assignment.options.subscription_reserve = reserve;
            let script = json!([["used", 70, resets], if stops { json!(["hang"]) } else { json!(["say", DONE]) }]);
            let agent = stand_in(&world, brand, script);
            write(&agent.login_folder.join(&agent.sign_in.as_ref().unwrap().files[0]), "dummy");
            match world.run(&if has_key { agent } else { CliAgent { key: None, base_url: None, ..agent } }) {
                Ending::Wait { until, reason } => {
                    assert!(stops && until == Time(RESET * 1000) && reason.english().contains("used 70%"), "{reason}");
                }
                ending => assert!(!stops && ending == finished() && !world.terminal().contains("interrupt")),
            }
        }
    }
}

#[test]
fn a_model_s_refusal_is_told_from_a_failure() {
    for brand in BRANDS {
        let world = World::new();
        let ending = world.run(&stand_in(&world, brand, json!([["decline"]])));
        assert!(matches!(&ending, Ending::Declined(it) if it.message.english().contains("declined")), "{ending:?}");
    }
}

#[test]
fn gemini_cli_needs_a_key_unless_it_has_a_cloud_project() {
    let world = World::new();
    let mut agent = CliAgent { key: None, ..stand_in(&world, Brand::Gemini, json!([])) };
    let Ending::Refused(failure) = world.run(&agent) else { panic!("it ran with no key") };
    assert!(failure.hint.unwrap().english().contains("sereno key set mine") && agent.payer() == Payer::Key);
    assert!(agent.sign_in(world.assignment.sandbox.clone()).is_err());

    agent.env.insert("GOOGLE_CLOUD_PROJECT".into(), "shop".into());
    let (_, login) = agent.sign_in(world.assignment.sandbox.clone()).unwrap();
    assert_eq!((agent.payer(), &*login.env["GOOGLE_CLOUD_PROJECT"]), (Payer::Login, "shop"));
}

#[test]
fn a_login_first_says_what_applies_in_the_user_s_language() {
    for (brand, locale, notice) in
        [(Brand::Claude, "C", "your own ordinary use"), (Brand::Codex, "es_ES.UTF-8", "código de dispositivo")]
    {
        let mut world = World::new();
        world.assignment.sandbox.user_env.insert("LANG".into(), locale.into());
        let mut agent = CliAgent { key: None, name: "$(echo it)".into(), ..stand_in(&world, brand, json!([])) };
        agent.sign_in.as_mut().unwrap().command = ["bash", "-c", "echo CI=$CI."].map(String::from).into();
        let (sandbox, login) = agent.sign_in(world.assignment.sandbox.clone()).unwrap();
        let mut shown = Vec::new();
        sandbox.run(&login, &world.assignment.cancel, &mut |_, bytes| shown.extend_from_slice(bytes)).unwrap();
        let shown = String::from_utf8(shown).unwrap();
        assert!([notice, " $(echo it) ", "CI=."].iter().all(|it| shown.contains(it)), "{shown}");
    }
}

#[test]
fn opencode_gets_its_provider_s_key_and_host_and_can_sign_in_to_copilot() {
    let world = World::new();
    let script = json!([["run", "echo $OPENCODE_AUTH_CONTENT > logins"], ["say", DONE]]);
    let agent = CliAgent { model: Some("zai-coding-plan/glm".into()), ..stand_in(&world, Brand::OpenCode, script) };
    assert_eq!(world.run(&agent), finished());
    let logins: Value = serde_json::from_str(&world.file("logins").unwrap()).unwrap();
    assert_eq!(logins, json!({"zai-coding-plan": {"type": "api", "key": KEY}}));

    let (sandbox, _) = agent.sign_in(world.assignment.sandbox.clone()).unwrap();
    let admitted = ["api.z.ai", "github.com", "api.deepseek.com"].map(|it| admits(&sandbox.network.trusted_hosts, it));
    assert_eq!(admitted, [true, true, false]);
}

#[test]
fn silence_is_a_wait_and_a_crash_is_a_failure_with_its_cost_unknown() {
    let world = World::new();
    let silent = CliAgent { idle: Duration::from_millis(500), ..stand_in(&world, Brand::Codex, json!([["hang"]])) };
    // Under load it may not even have finished its handshake by then.
    match world.run(&silent) {
        Ending::Wait { reason, .. } => assert!(reason.english().contains("said nothing")),
        ending => assert!(
            matches!(&ending, Ending::Failed(it) if it.message.english().contains("said nothing")),
            "{ending:?}"
        ),
    }

    let world = World::new();
    let script = json!([["old"], ["run", "true"], ["crash"]]);
    let ending = stand_in(&world, Brand::Claude, script).run(&world.assignment, &world);
    assert!(matches!(ending, Ok(Ending::Failed(failure)) if failure.message.english().contains("it broke")));
    let Cost { usd, partly_unknown, unpriced_tokens, .. } = total(&world);
    assert_eq!((usd.0, partly_unknown, unpriced_tokens), (0.0, true, 10_001));
}
