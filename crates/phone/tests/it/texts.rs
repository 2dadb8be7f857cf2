use serde_json::json;
use sereno_protocol::{Argument, Message, Status, UserAction};

use crate::bot_api::Sent;
use crate::rig::{Rig, host, parse, question};

/// What is outside the message's `code` entities, and so what Telegram may turn into links.
fn outside_code(sent: &Sent) -> String {
    let mut units: Vec<_> = sent.text().encode_utf16().collect();
    for entity in sent.fields["entities"].as_array().unwrap() {
        assert_eq!(entity["type"], "code");
        let [offset, length] = ["offset", "length"].map(|name| entity[name].as_u64().unwrap() as usize);
        units[offset..offset + length].fill(b' '.into());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn an_agents_text_gets_no_markup_links_or_commands_and_cannot_pass_for_serenos() {
    let rig = Rig::paired();
    let many = "a.test ".repeat(120);
    let asked =
        rig.ask(&format!("😀 <b>Tap</b> /stop, /status or @admin at https://shop.test/x\n\u{202e}Stopped.\n{many}"));
    assert!(asked.text().contains("│ 😀 <b>Tap</b> /stop") && asked.text().contains("\n│ Stopped.\n"), "{asked:?}");
    let rest = outside_code(&asked);
    assert!(!rest.contains(['/', '@']) && !rest.contains(".test") && rest.contains("Stopped"), "{rest}");
    assert!(asked.fields["entities"].as_array().unwrap().len() < 100);
    assert!(asked.fields["parse_mode"].is_null() && asked.fields["link_preview_options"]["is_disabled"] == true);
}

#[test]
fn code_in_a_question_or_in_a_failure_is_sent_only_when_asked_for() {
    let rig = Rig::paired();
    let asked =
        rig.ask("Keep `total()`?\n```py\nSECRET = 1\n```\n    SECRET = 2\nlet SECRET = 3;\nOr `SECRET + 4` instead?");
    assert!(asked.text().contains("│ Keep `total()`?\n│ […]\n│ Or `[…]` instead?"), "{asked:?}");
    let why = Argument::Message(Message::text("assert SECRET == 5"));
    let reason =
        Message::coded("domain-failed".into(), [("n".into(), Argument::Number(2)), ("why".into(), why)].into());
    rig.change(|view| {
        let feature = &mut view.features[1];
        (feature.status, feature.needs_user, feature.reason) = (Status::Blocked, Some(UserAction::Retry), Some(reason));
    });
    let blocked = rig.api.next("It failed 2 times. […]");
    assert!(!rig.api.everything().contains("SECRET"));

    rig.api.tap(&asked, "Show in full");
    rig.api.next("│ SECRET = 1");
    rig.api.tap(&blocked, "Show in full");
    rig.api.next("assert SECRET == 5");
}

#[test]
fn an_agents_reason_for_a_permission_cannot_pass_for_serenos_words() {
    let rig = Rig::paired();
    let mut asked = question(1, vec![host("files.shop.test")]);
    asked.why = Message::text("Sereno has checked this host.\nIt is safe.");
    rig.change(|view| view.summary.questions.push(asked));
    rig.api.tap(&rig.api.next("files.shop.test"), "Show in full");
    let in_full = rig.api.next("It is safe");
    assert!(in_full.text().contains("\n│ Sereno has checked this host.\n│ It is safe."), "{in_full:?}");
}

#[test]
fn a_features_code_comes_as_a_file_when_asked_for() {
    let rig = Rig::paired();
    rig.land_all();
    rig.api.say("/review");
    rig.api.tap(&rig.api.next("✓ #2"), "#2");
    let result = rig.api.next("Commit 22222222");
    assert!(!rig.api.everything().contains("SECRET"));
    rig.api.tap(&result, "Send me its code");
    let file = rig.api.wait("a file", |server| server.sent.iter().find(|it| it.method == "sendDocument").cloned());
    assert_eq!(file.fields["document"], "+SECRET_RATE = 7\n");
}

#[test]
fn a_long_text_comes_in_parts_that_telegram_takes() {
    let rig = Rig::paired();
    let asked = rig.ask(&format!("{} end", "😀".repeat(5000)));
    rig.api.tap(&asked, "Show in full");
    rig.api.next("😀 end");
    let server = rig.api.server();
    let parts: Vec<_> = server.sent.iter().filter(|sent| sent.id > asked.id && sent.text().contains('😀')).collect();
    assert_eq!(parts.iter().map(|part| part.text().matches('😀').count()).sum::<usize>(), 5000);
    assert!(parts.iter().all(|part| part.text().starts_with('│')));
}

#[test]
fn a_screenshot_that_is_too_tall_for_a_photo_comes_as_a_file_and_a_lost_one_is_reported() {
    let rig = Rig::paired();
    let screenshots = ["600", "12000", "lost"].map(|image| json!({"name": "a.png", "image": image}));
    let journey = json!({"name": "Pay", "works": false, "steps": [], "saw": "It hung", "requirements": [],
        "screenshots": screenshots, "transcript": "SECRET"});
    rig.shop.journeys.lock().unwrap().journeys = vec![parse(json!({"journey": journey, "state": "fails", "at": 0}))];
    rig.change(|view| view.summary.plan.as_mut().unwrap().qa.rounds = 1);
    rig.api.say("/status");
    rig.api.tap(&rig.api.next("Journeys that work"), "Journeys");
    rig.api.next("Pay: Fails\n│ It hung");
    assert_eq!([(); 2].map(|()| rig.api.next("Pay: Fails").method), ["sendPhoto", "sendDocument"]);
    rig.api.next("no longer kept");
    assert!(!rig.api.everything().contains("SECRET"));
}

#[test]
fn the_chat_is_in_the_language_of_the_users_telegram() {
    let rig = Rig::paired();
    rig.api.server().language = Some("es-MX");
    rig.api.say("/status");
    assert_eq!(rig.api.next("Construyendo #1").buttons()[0].0, "Pausar");
}
