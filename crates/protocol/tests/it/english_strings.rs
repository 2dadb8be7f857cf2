use serde_json::json;
use sereno_protocol::{ErrorCode, Failure, Message, StopReason, with_english_strings};

#[test]
fn a_coded_field_stays_a_string_with_its_code_beside_it() {
    let failure = Failure::new(ErrorCode::Io, StopReason::Budget).hint(Message::text("an agent's words"));
    let expected = json!([{
        "code": "io",
        "message": "The budget is used up",
        "message_message": {"code": "label-stop-budget", "args": {}, "text": "The budget is used up"},
        "place": null,
        "hint": "an agent's words",
    }]);
    assert_eq!(with_english_strings(json!([failure])), expected);
}

#[test]
fn a_list_of_messages_stays_a_list_of_strings() {
    let gaps = [Message::text("as typed"), StopReason::Budget.into()];
    let expected = json!({"gaps": ["as typed", "The budget is used up"], "gaps_messages": gaps});
    assert_eq!(with_english_strings(json!({"gaps": gaps})), expected);
}
