//! Says what tests, diffs and a runner's output mean. Runs no process and reads no file.
#![allow(unused_variables)]
use serde::{Deserialize, Serialize};
use sereno_protocol::{Counts, Finding, Result};
use std::collections::BTreeMap;
#[derive(Clone, Debug)]
pub struct TestPaths;
impl TestPaths {
    pub fn new(overrides: &[String]) -> Result<Self> {
        todo!()
    }
    pub fn is_test(&self, path: &str) -> bool {
        todo!()
    }
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    pub file: String,
    pub name: String,
    pub skipped: bool,
    pub known_runner: bool,
}
pub fn declared_tests(path: &str, source: &str) -> Vec<Declared> {
    todo!()
}
pub fn added_tests(path: &str, before: Option<&str>, after: Option<&str>) -> Vec<Declared> {
    todo!()
}
pub mod inline {
    pub fn may_hold_tests(path: &str) -> bool {
        todo!()
    }
    pub fn differ(before: &str, after: &str) -> bool {
        todo!()
    }
    pub fn intact(locked: &str, current: &str) -> bool {
        todo!()
    }
    pub fn transplant(from: &str, onto: &str) -> String {
        todo!()
    }
}
pub const TRIPWIRE: &str = "SERENO_TRIPWIRE";
pub fn trip(path: &str, source: &[u8], is_test_file: bool) -> Option<Vec<u8>> {
    todo!()
}
pub fn shows_tripwire(output: &str, tripped_files: &[String]) -> bool {
    todo!()
}
#[derive(Clone, Debug)]
pub struct Instrumented {
    pub command: String,
    pub env: BTreeMap<String, String>,
    pub files: Vec<(String, String)>,
}
pub fn instrument(command: &str, scratch: &str, read: &dyn Fn(&str) -> Option<String>) -> Instrumented {
    todo!()
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub counts: Counts,
}
impl Report {
    pub fn read(output: &str, junit: &[String]) -> Option<Self> {
        todo!()
    }
    pub fn failed_names(&self) -> Vec<String> {
        todo!()
    }
    pub fn shortfall(&self, expected: &[Declared]) -> Option<Shortfall> {
        todo!()
    }
    pub fn lost_since(&self, before: &Report, excused: &[Declared], added: &[Declared]) -> Option<Shortfall> {
        todo!()
    }
}
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub names: Vec<String>,
    pub sentence: String,
}
#[derive(Clone, Debug, PartialEq)]
pub enum Absent {
    Program(String),
    Scaffold(String),
    NoTests,
}
pub fn absent(command: &str, exit: i32, output: &str) -> Option<Absent> {
    todo!()
}
pub fn is_runner_setup(path: &str) -> bool {
    todo!()
}
pub fn is_dependency_file(path: &str) -> bool {
    todo!()
}
pub fn runner_changed(path: &str, before: &str, after: &str) -> bool {
    todo!()
}
pub fn complaints(output: &str, files: &[String]) -> Vec<String> {
    todo!()
}
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Added<'a> {
    pub path: &'a str,
    pub line: u32,
    pub text: &'a str,
}
pub fn added_lines(unified_diff: &str) -> Vec<Added<'_>> {
    todo!()
}
pub fn secrets(added: &[Added], known: &[&str]) -> Vec<Finding> {
    todo!()
}
pub fn stubs(added: &[Added]) -> Vec<Finding> {
    todo!()
}
pub fn touches_security(added: &[Added], paths: &[String]) -> Option<String> {
    todo!()
}
