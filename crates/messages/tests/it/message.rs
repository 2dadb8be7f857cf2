use serde_json::json;
use sereno_messages::{Language, Message};

#[test]
fn a_message_inside_another_is_translated_and_a_persons_words_are_not() {
    let message = Message::sentences([Message::text("1 and 2 more { $more }"), Message::list(["a", "b", "c"], 1)]);
    assert_eq!(message.to_string(), "1 and 2 more { $more } a and 2 more");
    assert_eq!(message.in_language(Language::Spanish), "1 and 2 more { $more } a y 2 más");
}

#[test]
fn a_message_is_stored_as_its_code_its_parameters_and_its_english() {
    let stored = json!({
        "code": "common-list-and-more",
        "args": {"items": {"items": ["a"], "separator": ", "}, "more": 1},
        "text": "a and 1 more",
    });
    assert_eq!(serde_json::to_value(Message::list(["a", "b"], 1)).unwrap(), stored);
    assert_eq!(serde_json::from_value::<Message>(stored).unwrap(), Message::list(["a", "b"], 1));
    assert_eq!(
        serde_json::from_value::<Message>(json!("An old sentence.")).unwrap(),
        Message::text("An old sentence.")
    );
}

#[test]
fn a_stored_message_that_the_catalogue_no_longer_fits_reads_as_it_was_written() {
    for code in ["common-dropped", "dropped-file", "common-list"] {
        let message: Message =
            serde_json::from_value(json!({"code": code, "args": {}, "text": "As written."})).unwrap();
        assert_eq!(message.in_language(Language::Spanish), "As written.");
    }
}

#[test]
fn text_that_is_replaced_is_gone_from_the_parameters_too() {
    let message = Message::lines([Message::list(["sk-1", "b"], 1)]).map_text(&|text| text.replace("sk-1", "<key>"));
    assert!(!serde_json::to_string(&message).unwrap().contains("sk-1"));
    assert_eq!(message.in_language(Language::Spanish), "<key> y 1 más");
}
