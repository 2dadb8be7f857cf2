//! The shell's texts in the user's language. The page holds every translation.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tauri::{AppHandle, Manager};

use crate::ipc::{Wording, emit};
use crate::warn_unless;

/// How long to wait for a translation before showing the English text.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Keyed by the English text.
type Translations = HashMap<String, String>;

pub struct Words {
    /// The shell's own few texts, which the page hands over as it loads.
    own: Mutex<Translations>,
    answer: Sender<Translations>,
    answers: Mutex<Receiver<Translations>>,
}

impl Default for Words {
    fn default() -> Self {
        let (answer, answers) = mpsc::channel();
        Self { own: Mutex::default(), answer, answers: Mutex::new(answers) }
    }
}

impl Words {
    pub fn learn(&self, translations: Translations) {
        *self.own.lock().unwrap_or_else(PoisonError::into_inner) = translations;
    }

    pub fn say(&self, english: &str) -> String {
        self.own.lock().unwrap_or_else(PoisonError::into_inner).get(english).map_or(english, String::as_str).to_owned()
    }

    pub fn hear(&self, translations: Translations) {
        warn_unless("pass a translation on", self.answer.send(translations));
    }
}

/// Has the page translate texts that the executor wrote, and waits for it.
pub fn translate(app: &AppHandle, texts: Vec<&mut String>) {
    let words = app.state::<Words>();
    let answers = words.answers.lock().unwrap_or_else(PoisonError::into_inner);
    // Discard any late answer to an earlier request.
    answers.try_iter().for_each(drop);
    emit(app, Wording(texts.iter().map(|text| text.to_string()).collect()));
    let translations = answers.recv_timeout(TIMEOUT).unwrap_or_default();
    for text in texts {
        if let Some(translated) = translations.get(text) {
            text.clone_from(translated);
        }
    }
}
