use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sereno_policy::{Decision, decide};

use crate::{UNATTENDED, assert_allowed, assert_denied, run};

#[test]
fn endless_nesting_is_denied_without_exhausting_the_stack() {
    for opener in ["(", "{ ", "$(", "\"$(", "${a:-", "$((", "if ", "case a in a) ", "[[ ! ", "<(", "env ", "eval "] {
        for depth in [40, 990, 9000] {
            let command = format!("{}pkill x", opener.repeat(depth));
            assert!(matches!(decide(&run(&command), &UNATTENDED), Decision::Deny { .. }), "{opener} x {depth}");
        }
    }
}

#[test]
fn the_deepest_nesting_within_the_limits_is_still_read() {
    let groups = format!("{}pkill x{}", "{ ".repeat(990), "; }".repeat(990));
    assert_denied(&run(&groups), &UNATTENDED, "by name");
    assert_denied(&run(&format!("[[ {}$(pkill x) ]]", "a&&".repeat(40_000))), &UNATTENDED, "by name");
}

#[test]
fn text_on_which_the_parser_would_hang_or_panic_is_denied() {
    assert_denied(&run("echo $(cat <<''"), &UNATTENDED, "could not be read");
    assert_denied(&run("${<<''}$(\\"), &UNATTENDED, "could not be read");
}

#[test]
fn a_variable_that_doubles_cannot_exhaust_memory() {
    assert_denied(&run(&format!("a=aa;{}", "a=$a$a;".repeat(64))), &UNATTENDED, "simpler");
}

#[test]
fn a_long_document_is_allowed_up_to_the_size_that_bash_can_be_given() {
    let writing = |lines| run(&format!("cat > a.js <<'EOF'\n{}EOF", "if (a) { f(`it's`, (b)); }\n".repeat(lines)));
    assert_allowed(&writing(4000), &UNATTENDED);
    assert_denied(&writing(6000), &UNATTENDED, "128 KiB");
}

const FRAGMENTS: [&str; 40] = [
    " ", " ", "\n", ";", ";;", "&", "|", "(", ")", "{ ", "}", "$(", "${", "$((", "$[", "]", "$'", "$", "`", "'", "\"",
    "\\", "<<", "<<-", "<", ">", "#", "=", "a", "é", "2", "~", "case ", " in ", "[[ ", " ]]", "sh -c ", "git ", "\t",
    "@(",
];

/// The tokenizer's weakest part.
const DOCUMENT_FRAGMENTS: [&str; 14] =
    ["<<", "<<''", "<<a", " ", "\n", "$(", "${", "((", ")", "}", "a", "\\", "#", "\""];

fn config() -> Config {
    Config { cases: 5000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn some_of(fragments: &'static [&str]) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(fragments), 0..12)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_gets_a_decision_and_none_lifts_a_denial_before_it(
        fragments in prop_oneof![some_of(&FRAGMENTS), some_of(&DOCUMENT_FRAGMENTS)],
    ) {
        let decision = decide(&run(&format!("pkill x\n{}", fragments.concat())), &UNATTENDED);
        prop_assert!(matches!(decision, Decision::Deny { .. }), "{:?}", decision);
    }
}
