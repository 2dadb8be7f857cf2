use sereno_phone::{Action, Landed};
use sereno_protocol::{Access, CommitId, ErrorCode, Message, Permission, QuestionId, RunState, Status, UserAction};

use crate::bot_api::USER;
use crate::rig::{Rig, commit, host, question};

fn decide(answer: &str) -> Action {
    Action::Decide { feature: "1".into(), question: "Which currency?".into(), answer: answer.into() }
}

fn landed(id: &str) -> Landed {
    Landed { id: id.into(), commit: commit(id) }
}

#[test]
fn a_button_works_once_even_if_its_update_is_repeated_or_the_executor_restarts() {
    let mut rig = Rig::paired();
    let asked = rig.ask("Which currency?");
    let press = rig.api.press(USER, &asked, "Take the suggestion");
    rig.api.next("#1 has your answer");
    rig.restart();
    rig.api.deliver(press);
    assert!(rig.api.tap(&asked, "Take the suggestion").contains("used already"));
    assert_eq!(rig.actions(), [decide("Euros")]);
    assert_eq!(rig.api.server().calls.iter().filter(|(method, _)| method == "answerCallbackQuery").count(), 2);

    assert_eq!(rig.api.tap(&asked, "Answer"), "", "its other button outlives the restart");
    assert_eq!(rig.api.everything().matches("has a question").count(), 1);
}

#[test]
fn only_a_reply_to_the_question_answers_it_and_a_tapped_command_never_does() {
    let rig = Rig::paired();
    let asked = rig.ask("Which currency?");
    rig.api.say("Pounds");
    rig.api.reply(&asked, "/yes");
    rig.api.tap(&asked, "Answer");
    let prompt = rig.api.next("Reply to this message");
    assert_eq!(prompt.fields["reply_markup"]["force_reply"], true);
    rig.api.reply(&prompt, "/etc/currency has it");
    rig.api.next("has your answer");
    rig.api.reply(&prompt, "No, yen");
    rig.api.next("used already");
    assert_eq!(rig.actions(), [decide("/etc/currency has it")]);
}

#[test]
fn the_buttons_of_a_question_that_is_over_do_not_answer_it_when_it_is_asked_again() {
    let rig = Rig::paired();
    let first = rig.ask("Which currency?");
    rig.set_question(0, None);
    let second = rig.ask("Which currency?");
    assert!(rig.api.tap(&first, "Take").contains("dealt with"));
    rig.api.reply(&second, "Yen");
    rig.api.next("has your answer");
    assert_eq!(rig.actions(), [decide("Yen")]);
}

#[test]
fn hosts_can_be_allowed_and_anything_else_only_denied() {
    let rig = Rig::paired();
    let key = Permission::Access { access: Access::Read { path: "~/.ssh".into() } };
    rig.change(|view| {
        view.summary.questions = vec![question(1, vec![host("a.test")]), question(2, vec![host("b.test"), key])]
    });
    rig.api.tap(&rig.api.next("reach a.test"), "Allow for this run");
    rig.api.next("Allowed until the run ends");
    let allow = |id, host: &str| Action::AllowHosts { question: QuestionId(id), hosts: vec![host.into()] };
    assert_eq!(rig.actions(), [allow(1, "a.test")]);
    assert!(rig.api.next("only at your computer").buttons().iter().all(|(label, _)| !label.starts_with("Allow")));

    rig.change(|view| {
        for beyond in [allow(1, "other.test"), allow(2, "b.test")] {
            assert_eq!(beyond.check(view).unwrap_err().code, ErrorCode::WrongState);
        }
        assert!(Action::Accept { features: vec![] }.check(view).is_err(), "that would accept everything");
    });
}

#[test]
fn the_buttons_of_a_run_or_a_plan_do_nothing_to_the_next_one() {
    let rig = Rig::paired();
    let status = rig.api.next("Building #1");
    rig.api.tap(&status, "Stop");
    let confirmation = rig.api.next("Stop the run?");
    rig.change(|view| view.summary.run.as_mut().unwrap().state = RunState::Paused);
    assert!(rig.api.tap(&status, "Pause").contains("paused already"));
    rig.change(|view| view.summary.run.as_mut().unwrap().number = 2);
    assert!(rig.api.tap(&confirmation, "Stop the run").contains("That run has ended"));
    rig.change(|view| view.summary.plan.as_mut().unwrap().number = 2);
    assert!(rig.api.tap(&status, "Skip #1").contains("no longer the current one"));
    assert_eq!(rig.actions(), []);
}

#[test]
fn a_retry_takes_a_note() {
    let rig = Rig::paired();
    let reason = Some(Message::text("stuck"));
    rig.change(|view| {
        let feature = &mut view.features[1];
        (feature.status, feature.needs_user, feature.reason) =
            (Status::Blocked, Some(UserAction::Retry), reason.clone());
    });
    rig.api.tap(&rig.api.next("#2 Fee 2 is blocked"), "Retry with a note");
    rig.api.reply(&rig.api.next("To retry #2"), "Round down");
    rig.api.next("within what is left of its budget");
    assert_eq!(rig.actions(), [Action::Retry { feature: "2".into(), reason, note: Some("Round down".into()) }]);
}

#[test]
fn accepting_says_what_it_brings_along_and_is_bound_to_those_commits() {
    let rig = Rig::paired();
    rig.land_all();
    let confirmation = || {
        rig.api.say("/review");
        rig.api.tap(&rig.api.next("✓ #2 Fee 2: proven.\n✓ #3"), "#3");
        rig.api.tap(&rig.api.next("Commit 33333333"), "Accept");
        rig.api.next("Accept into main?")
    };
    let (first, second) = (confirmation(), confirmation());
    assert!(first.text().contains("That brings along:\n✗ #1 Fee 1: not proven (simulated).\n✓ #2"), "{first:?}");
    assert_eq!(rig.api.tap(&first, "Accept these 3"), "");
    rig.api.next("Accepted into main");

    rig.change(|view| view.features[0].commit = Some(CommitId("abc".into())));
    assert!(rig.api.tap(&second, "Accept these 3").contains("#1 has changed"));
    assert_eq!(rig.actions(), [Action::Accept { features: ["1", "2", "3"].map(landed).into() }]);
}

#[test]
fn sending_back_names_what_leaves_with_it_and_takes_a_note() {
    let rig = Rig::paired();
    rig.land_all();
    rig.api.say("/review");
    rig.api.tap(&rig.api.next("✗ #1"), "#1");
    rig.api.tap(&rig.api.next("│ The bank is a stub"), "Send back");
    rig.api.reply(&rig.api.next("keep their work: #2"), "Use the real bank");
    rig.api.next("Taken off");
    let note = Some("Use the real bank".into());
    assert_eq!(rig.actions(), [Action::SendBack { feature: landed("1"), dependants: vec!["2".into()], note }]);
}
