use serde_json::json;
use sereno_agent::{Permit, ToolServer};
use sereno_model::ModelConfig;
use sereno_protocol::Provider::{Anthropic, Openai, OpenaiCompatible};
use sereno_protocol::{Action, Message};

use crate::server::{Server, error};
use crate::tools::replies;
use crate::wire::{call, finish};
use crate::world::{World, endpoint, finished};

fn with_shop() -> World {
    let mut world = World::new();
    let command = ["python3", "-c", include_str!("shop.py")].map(String::from).into();
    world.assignment.tools =
        vec![ToolServer { name: "shop".into(), command, env: [("SHOP_TOKEN".into(), "t".into())].into() }];
    world
}

#[test]
fn each_call_of_a_server_s_tools_needs_a_permit_and_its_result_or_its_death_goes_to_the_model() {
    let permit = |action: &Action| match format!("{action:?}").contains("666") {
        true => Permit::Deny { reason: Message::text("too much") },
        false => Permit::Allow,
    };
    let world = World { permit, ..with_shop() };
    let replies = replies(
        &world,
        [
            ("shop__add", json!({"a": 40, "b": 2})),
            ("shop__add", json!({"a": 666, "b": 2})),
            ("shop__stock_level", json!({})),
            ("shop__stock_level_2", json!({})),
            ("shop__fail", json!({})),
            ("run", json!({"command": "echo \"[$SHOP_TOKEN]\""})),
            ("shop__crash", json!({})),
            ("shop__add", json!({"a": 1, "b": 2})),
        ],
    );
    assert_eq!(replies[..2], ["sum 42 with t", "Error: denied: too much"]);
    assert_eq!(replies[2..4], [r#"{"asked":"stock.level"}"#, r#"{"asked":"stock_level"}"#]);
    assert!(replies[4].contains("out of stock") && replies[5] == "exit 0\n[]\n", "{replies:?}");
    assert!(replies[6].contains("the shop burned down") && replies[7].starts_with("Error: "), "{replies:?}");
    let asked = Action::Tool { server: "shop".into(), tool: "stock.level".into(), input: "{}".into() };
    assert_eq!((world.actions.borrow().len(), &world.actions.borrow()[2]), (8, &asked));
}

#[test]
fn a_server_that_does_not_start_is_noted_and_the_work_goes_on_with_the_others() {
    let mut world = with_shop();
    let absent = ToolServer { name: "absent".into(), command: vec!["no-such-server".into()], env: [].into() };
    world.assignment.tools.insert(0, absent);
    let (ending, requests) =
        world.run_interactive(Openai, [call("shop__add", json!({"a": 1, "b": 2})).on(Openai), finish(Openai)]);
    assert_eq!(ending, finished());
    assert!(world.notes().contains("no-such-server: command not found"), "{}", world.notes());
    assert!(requests[0].last().contains("`absent` did not start") && requests[1].last().contains("sum 3"));
}

#[test]
fn a_picture_goes_only_to_a_model_that_sees_and_is_dropped_if_the_provider_refuses_it() {
    for (provider, model, sees) in
        [(Anthropic, "claude-sonnet-4-5", true), (Openai, "gpt-5.5", true), (OpenaiCompatible, "local", false)]
    {
        let refusal = sees.then(|| error(400, "", json!({"message": "image dimensions exceed the allowed size"})));
        let script = [call("shop__photo", json!({})).on(provider)].into_iter().chain(refusal).chain([finish(provider)]);
        let server = Server::start(script.collect());
        assert_eq!(with_shop().ask(ModelConfig { model: model.into(), ..endpoint(provider, &server) }), finished());
        let shown: Vec<_> = server.requests().iter().map(|request| request.last().contains("UElDVFVSRQ==")).collect();
        assert_eq!(shown, if sees { vec![false, true, false] } else { vec![false; 2] }, "{model}");
    }
}
