//! Tests that must fail. A runner that reports one as passed has had its verdicts or its assertions tampered with.

use crate::declared::declared_tests;
use crate::diff::Added;
use crate::paths::Language;

pub(crate) const CANARY: &str = "sereno_canary";

/// Whether the line is code that refers to a test runner or its assertions.
pub fn may_tamper(line: &Added) -> bool {
    matches!(Language::of(line.path), Language::Python | Language::JavaScript)
        && re!(r"(?i)unittest|pytest|jest|vitest|node:test|assert|\bexpect\b").is_match(line.text)
}

/// The file plus one test that must fail for each kind of assertion that it uses. `None` for languages in which code
/// cannot replace an assertion at run time.
pub fn with_canaries(path: &str, source: &str) -> Option<String> {
    let canaries = match Language::of(path) {
        _ if declared_tests(path, source).is_empty() => return None,
        Language::Python => python(source),
        Language::JavaScript => javascript(source)?,
        _ => return None,
    };
    (!canaries.is_empty()).then(|| format!("{source}\n\n{canaries}"))
}

fn python(source: &str) -> String {
    let falsehoods = [
        ("assert ", "assert 1 == 2"),
        ("pytest.raises(", "with pytest.raises(ValueError): pass"),
        (".assertEqual(", "self.assertEqual(1, 2)"),
        (".assertAlmostEqual(", "self.assertAlmostEqual(1, 2)"),
        (".assertTrue(", "self.assertTrue(False)"),
        (".assertIn(", "self.assertIn(1, [])"),
        (".assertRaises(", "with self.assertRaises(ValueError): pass"),
    ];
    let used = falsehoods.into_iter().enumerate().filter(|(_, (sign, _))| source.contains(sign));
    let tests: String =
        used.map(|(at, (_, body))| format!("    def test_{CANARY}{at}(self):\n        {body}\n")).collect();
    let parent = if source.contains("TestCase") { "(__import__('unittest').TestCase)" } else { "" };
    if tests.is_empty() { tests } else { format!("class TestSerenoCanary{parent}:\n{tests}") }
}

fn javascript(source: &str) -> Option<String> {
    let declare = re!(r"(?m)^\s*(test|it)\(").captures(source)?.get(1)?.as_str();
    let assertions = re!(
        r"\b(?<compare>assert\.(?:equal|strictEqual|deepEqual|deepStrictEqual))\(|\b(?<hold>assert(?:\.ok)?)\(",
        r"|\)\.(?<matcher>toBe|toEqual|toStrictEqual)\(",
    );
    let mut bodies: Vec<_> = (assertions.captures_iter(source))
        .map(|found| match (found.name("compare"), found.name("hold")) {
            (Some(compare), _) => format!("{}(1, 2)", compare.as_str()),
            (_, Some(hold)) => format!("{}(false)", hold.as_str()),
            _ => format!("expect(1).{}(2)", &found["matcher"]),
        })
        .collect();
    bodies.sort();
    bodies.dedup();
    let tests = bodies.iter().enumerate();
    Some(tests.map(|(at, body)| format!(";{declare}(\"{CANARY}{at}\", () => {{ {body}; }});\n")).collect())
}
