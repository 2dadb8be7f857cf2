//! Regular expressions, which are most of the executor's memory. Each is compiled when a run first needs it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use regex::Regex;

static COMPILED: Mutex<BTreeMap<&str, Regex>> = Mutex::new(BTreeMap::new());

/// Each thread has its own clone of the pattern, so its search cache is freed when the thread ends.
macro_rules! re {
    ($($part:expr),+ $(,)?) => {{
        thread_local! {
            static OWN: std::rc::Rc<regex::Regex> = $crate::patterns::compiled(concat!($($part),+)).into();
        }
        OWN.with(std::rc::Rc::clone)
    }};
}

pub(crate) fn compiled(source: &'static str) -> Regex {
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    compiled.entry(source).or_insert_with(|| Regex::new(source).expect("the pattern is valid")).clone()
}

/// Frees those that no thread is using.
pub fn forget_patterns() {
    COMPILED.lock().unwrap_or_else(PoisonError::into_inner).clear();
}
