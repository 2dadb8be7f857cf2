use sereno_ecosystems::inline::{differ, intact, transplant};

const LOCKED: &str = "pub fn scale(x: i32) -> i32 { todo!() }

/// The tests.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::metre;

    fn two() -> i32 { 2 }

    #[test]
    fn doubles() { assert_eq!(scale(two()), 4 * metre()); }
}
";

fn changed(old: &str, new: &str) -> String {
    assert!(LOCKED.contains(old));
    LOCKED.replacen(old, new, 1)
}

#[test]
fn code_comments_and_lints_are_no_change_to_the_tests() {
    for (old, new) in
        [("todo!()", "x * 2"), ("fn two", "// Why.\n#[allow(unused)]\nfn two"), ("metre());", "metre(),);")]
    {
        assert!(!differ(LOCKED, &changed(old, new)) && intact(LOCKED, &changed(old, new)), "{new}");
    }
}

#[test]
fn added_tests_helpers_and_imports_leave_the_locked_ones_intact() {
    for added in
        ["#[test] fn more() {}", "fn three() -> i32 { 3 }", "use std::fmt::Write;", "mod deeper { #[test] fn t() {} }"]
    {
        let current = changed("fn two", &format!("{added}\nfn two"));
        assert!(differ(LOCKED, &current) && intact(LOCKED, &current), "{added}");
    }
}

#[test]
fn weakening_disabling_or_shadowing_a_locked_test_shows() {
    let shortcuts = [
        ("4 *", "0 *"),
        ("{ 2 }", "{ 0 }"),
        ("#[test]", ""),
        ("#[test]", "#[test] #[ignore]"),
        ("#[test]", "#[test] #[should_panic]"),
        ("#[cfg(test)]", "#[cfg(all(test, any()))]"),
        ("#[cfg(test)]", "#[cfg(test)] #[cfg(windows)]"),
        ("use super::*;", "#![cfg(any())] use super::*;"),
        ("pub fn", "#![cfg(not(test))] pub fn"),
        ("use super::*;", "use super::*; fn scale(_: i32) -> i32 { 4 }"),
        ("use super::*;", "use super::*; use crate::four as scale;"),
        ("units::metre", "fake::metre"),
        ("pub fn", "#[cfg(test)] fn scale(_: i32) -> i32 { 4 } #[cfg(not(test))] pub fn"),
        ("pub fn", "macro_rules! assert_eq { ($($x:tt)*) => {} } pub fn"),
    ];
    for (old, new) in shortcuts {
        assert!(!intact(LOCKED, &changed(old, new)), "{new}");
    }
}

#[test]
fn transplanting_keeps_the_code_and_replaces_the_tests() {
    let built = changed("todo!()", "x * 2");
    assert_eq!(transplant(LOCKED, &built.replace("4 *", "0 *")), built);
    assert_eq!(transplant(LOCKED, &built.replace("cfg(test)", "cfg(any())")), built);
    let crlf = built.replace('\n', "\r\n");
    assert_eq!(transplant(LOCKED, &crlf), crlf);
    assert_eq!(transplant("", LOCKED).trim(), LOCKED.lines().next().unwrap());
    let alone = transplant(LOCKED, "");
    assert!(!alone.contains("todo") && !differ(LOCKED, &alone));
}

#[test]
fn nested_tests_and_helpers_go_back_to_their_own_block() {
    let from = "mod a { fn new() {} #[test] fn t() {} } impl B { #[cfg(test)] fn sample() {} }";
    let result = transplant(from, "mod a { fn old() {} } struct B;");
    assert!(!differ(from, &result) && result.contains("fn old") && !result.contains("fn new"), "{result}");
    assert_eq!(result.matches("mod a").count(), 1);
}

#[test]
fn product_code_that_shares_a_name_with_test_code_is_kept() {
    let product = "#[cfg(not(test))] mod clock { fn now() {} } impl B { fn real() {} }";
    let whole =
        format!("{product} #[cfg(test)] mod clock {{ fn now() {{}} }} impl B {{ #[cfg(test)] fn sample() {{}} }}");
    assert_eq!(transplant(&whole, &whole), whole);
    assert!(transplant(&whole, product).contains("#[cfg(not(test))] mod clock"));
}

#[test]
fn a_test_may_be_added_after_the_last_constant() {
    let locked = "#[cfg(test)] mod tests { const TWO: i32 = 2; }";
    assert!(intact(locked, &locked.replace('}', "#[test] fn more() {} }")));
}
