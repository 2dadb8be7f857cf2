//! The shell's own few texts. The page holds the translations, and hands them over as it loads.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub struct Words(Mutex<HashMap<String, String>>);

impl Words {
    pub fn learn(&self, translations: HashMap<String, String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = translations;
    }

    pub fn say(&self, english: &str) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(english).map_or(english, String::as_str).to_owned()
    }
}
