use std::fs;
use std::sync::Arc;
use std::time::Duration;

use sereno_phone::{Phone, Timing};
use sereno_protocol::{ErrorCode, KeyText, NewKey, PhoneState};

use crate::bot_api::{TOKEN, USER, error};
use crate::rig::{QUICK, Rig};

const STRANGER: i64 = 99;

#[test]
fn the_code_pairs_the_first_user_who_sends_it_in_a_private_chat_and_nobody_else_gets_any_response() {
    let rig = Rig::unpaired(QUICK);
    let (api, code) = (&rig.api, rig.new_code());
    assert!(code.len() == 32 && code.chars().all(|c| c.is_ascii_hexdigit()), "{code}");
    let start = format!("/start {code}");
    let mut in_group = api.message(STRANGER, &start);
    in_group["message"]["chat"]["type"] = "group".into();
    api.deliver(in_group);
    for guess in ["/start", "/start 0", "/status", &code] {
        api.deliver(api.message(STRANGER, guess));
    }
    api.say(&start);
    api.deliver(api.message(STRANGER, &start));
    assert!(api.next("This chat is paired").text().contains("Telegram can read"));

    // The stranger has the same name and user name.
    api.press(STRANGER, &api.next("Building #1"), "Pause");
    api.deliver(api.message(STRANGER, "/status"));
    rig.settle();
    let expected = PhoneState::Paired { bot: "night_bot".into(), user: "Ana".into(), user_id: USER.to_string() };
    assert_eq!((rig.phone.view().state, rig.actions()), (expected, vec![]));
    let server = api.server();
    assert_eq!(server.sent.iter().map(|sent| sent.fields["chat_id"].as_i64().unwrap()).collect::<Vec<_>>(), [USER; 3]);
    assert!(server.calls.iter().all(|(method, _)| method != "answerCallbackQuery"));
}

#[test]
fn a_code_that_has_expired_pairs_nobody_and_a_new_one_needs_no_token() {
    let mut rig = Rig::unpaired(Timing { code_lifetime: Duration::ZERO, ..QUICK });
    rig.pair(TOKEN).unwrap();
    assert_eq!(rig.phone.view().state, PhoneState::Expired { bot: "night_bot".into() });
    assert!(!rig.phone.keeps_executor());

    rig.restart();
    rig.phone.pair(rig.shop.clone(), None).unwrap();
    assert!(matches!(rig.phone.view().state, PhoneState::Pairing { .. }) && rig.phone.keeps_executor());
}

#[test]
fn pairing_again_ends_the_earlier_pairing_with_its_code_and_its_buttons() {
    let rig = Rig::paired();
    let old = rig.api.next("Building #1");
    let (first, second) = (rig.new_code(), rig.new_code());
    rig.api.deliver(rig.api.message(STRANGER, &format!("/start {first}")));
    rig.api.say(&format!("/start {second}"));
    assert_eq!(rig.api.next("This chat is paired").fields["chat_id"], USER);
    assert!(rig.api.tap(&old, "Pause").contains("another pairing"));
}

#[test]
fn a_refused_token_leaves_the_pairing_as_it_was_and_no_error_or_file_holds_a_token() {
    let rig = Rig::paired();
    assert_eq!(rig.pair("4242:another").unwrap_err().code, ErrorCode::Key);
    assert_eq!(rig.pair("4242:a/../b").unwrap_err().code, ErrorCode::BadInput);
    let failures = [(0, "".into()), error(500, &format!("no route for /bot{TOKEN}/getMe"))];
    rig.api.server().failures.insert("getMe", failures.into());
    for expected in ["cannot be reached", "no route for"] {
        let failure = format!("{:?}", rig.pair(TOKEN).unwrap_err());
        assert!(failure.contains(expected) && !failure.contains("dummy"), "{failure}");
    }
    rig.settle();
    assert!(!fs::read_to_string(rig.folder.path().join("phone.json")).unwrap().contains("dummy"));
}

#[test]
fn the_token_is_not_sent_unencrypted_to_another_machine() {
    let rig = Rig::unpaired(QUICK);
    let phone = Phone::new(rig.folder.path(), Arc::default(), Some("http://bots.shop.test".into()), QUICK);
    let token = NewKey { text: KeyText(TOKEN.into()), in_memory: true };
    assert_eq!(phone.pair(rig.shop.clone(), Some(&token)).unwrap_err().code, ErrorCode::Settings);
}

#[test]
fn with_no_phone_paired_nothing_holds_the_executor_and_a_damaged_pairing_is_reported() {
    let mut rig = Rig::unpaired(QUICK);
    rig.restart();
    assert_eq!((Arc::strong_count(&rig.shop), rig.phone.keeps_executor()), (1, false));
    fs::write(rig.folder.path().join("phone.json"), "{").unwrap();
    rig.restart();
    assert_eq!(rig.phone.view().problem.unwrap().code, ErrorCode::Damaged);
    rig.phone.remove().unwrap();
    assert_eq!((rig.phone.view().problem, fs::read_dir(rig.folder.path()).unwrap().count()), (None, 0));
}
