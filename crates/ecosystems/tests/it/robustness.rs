use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sereno_ecosystems::{Report, absent, added_lines, complaints, declared_tests, inline, secrets, trip};

fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces.split('~').collect::<Vec<_>>()), 0..40)
        .prop_map(|all| all.concat())
}

const SOURCE: &str = "(~)~[~]~{~}~'~\"~`~${~\\~/~/*~*/~//~#~!~\n~ ~é~,~;~.~<~@~|~=>~r#\"~#[test]~#[cfg(test)]~#![cfg(test)]~fn a~mod b~use c\
                      ~impl d~it(~it.each~describe(~if~def test_a():~class TestA:~func TestA(t *testing.T)~@Test ~it 'a'~///d\n";
const OUTPUT: &str = "\n~\n~ ~  ~é~4294967295~TAP version 13~ok 1 - a~# Subtest: a~  ---~  ...~  type: 'suite'~# pass 4294967295~# duration_ms 1\
                      ~PASS a.js~  ● a~✓ a~Tests: 9 passed, 9 total~running 1 test~test a ... ~failures:~Ran 4294967295 tests in 1s~OK\
                      ~a (b.C.a) ... ~PASSED a.py::~[~@@ -1 +4294967295,3 @@~+~--- PASS: A (1s)~▶~▶ ~<testcase>~<testsuite>";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..Default::default() })]

    #[test]
    fn broken_source_is_read_without_a_panic(one in soup(SOURCE), other in soup(SOURCE)) {
        for path in ["test_a.py", "a.test.js", "a.rs", "a_test.go", "ATest.java", "a_spec.rb"] {
            let declares = !declared_tests(path, &one).is_empty();
            prop_assert!(trip(path, one.as_bytes(), true).is_some() || !declares);
        }
        prop_assert!(inline::intact(&one, &one) && !inline::differ(&one, &one));
        inline::transplant(&one, &other);
    }

    #[test]
    fn garbled_output_is_read_without_a_panic(output in soup(OUTPUT)) {
        if let Some(report) = Report::read(&output, std::slice::from_ref(&output)) {
            prop_assert_eq!(report.lost_since(&report, &[], &[]), None);
            report.failed_among(&[]);
        }
        absent("make", 127, &output);
        complaints(&output, &["a.js".to_owned()]);
        secrets(&added_lines(&output), &[&output]);
    }
}
