//! One message, in the form that is stored and sent.

use std::collections::BTreeMap;
use std::fmt;

use heck::ToKebabCase;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Argument, Interface, Language, ToArgument, Wording, catalogue, messages};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(untagged)]
pub enum Message {
    /// Words that are never translated: a user's, an agent's or a program's, or a sentence that format 1 stored.
    Text(String),
    Coded(Box<Coded>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Coded {
    /// Its id in the catalogue.
    pub code: String,
    pub args: BTreeMap<String, Argument>,
    /// In English. A stored message keeps this even if a later catalogue drops its code.
    pub text: String,
}

messages! {
    #[catalogue = "common"]
    enum Common {
        Sentences { sentences: Argument },
        Lines { lines: Argument },
        List { items: Argument },
        ListAndMore { items: Argument, more: usize },
    }
}

impl Message {
    pub fn text(words: impl Into<String>) -> Self {
        Self::Text(words.into())
    }

    #[doc(hidden)]
    pub fn of_variant(prefix: &str, variant: &str, args: Vec<(&str, Argument)>) -> Self {
        let args = args.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self::coded(format!("{prefix}-{}", variant.to_kebab_case()), args)
    }

    pub fn coded(code: String, args: BTreeMap<String, Argument>) -> Self {
        let text = catalogue::format(Wording::default(), &code, &args).unwrap_or_else(|| code.clone());
        Self::Coded(Box::new(Coded { code, args, text }))
    }

    /// The catalogue's advice on this message, if it has any.
    pub fn hint(&self) -> Option<Self> {
        let Self::Coded(coded) = self else { return None };
        let code = format!("{}-hint", coded.code);
        let text = catalogue::format(Wording::default(), &code, &coded.args)?;
        Some(Self::Coded(Box::new(Coded { code, args: coded.args.clone(), text })))
    }

    /// Whole sentences, with a space between them.
    pub fn sentences(sentences: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Common::Sentences { sentences: Argument::joined(sentences.into_iter().map(Into::into), " ") }.into()
    }

    pub fn lines(lines: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Common::Lines { lines: Argument::joined(lines.into_iter().map(Into::into), "\n") }.into()
    }

    /// Such as `a, b and 3 more`, naming no more than `most` of the items.
    pub fn list(items: impl IntoIterator<Item = impl ToArgument>, most: usize) -> Self {
        let mut rest = items.into_iter();
        let items = Argument::joined(rest.by_ref().take(most), ", ");
        match rest.count() {
            0 => Common::List { items }.into(),
            more => Common::ListAndMore { items, more }.into(),
        }
    }

    pub fn english(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Coded(coded) => &coded.text,
        }
    }

    /// As the command line words it.
    pub fn in_language(&self, language: Language) -> String {
        self.worded(language.on(Interface::CommandLine))
    }

    pub fn worded(&self, wording: Wording) -> String {
        let is_as_stored = wording.language == Language::English
            && (wording.interface == Interface::CommandLine || !self.has_app_wording());
        let translated = match self {
            Self::Coded(coded) if !is_as_stored => catalogue::format(wording, &coded.code, &coded.args),
            _ => None,
        };
        translated.unwrap_or_else(|| self.english().to_owned())
    }

    /// Whether it, or a message inside it, has this code.
    pub fn has_code(&self, code: &str) -> bool {
        let Self::Coded(coded) = self else { return false };
        coded.code == code || coded.args.values().any(|argument| argument.has_code(code))
    }

    /// Whether the app words it, or a message inside it, in a way of its own.
    pub(crate) fn has_app_wording(&self) -> bool {
        let Self::Coded(coded) = self else { return false };
        catalogue::has_app_wording(&coded.code) || coded.args.values().any(Argument::has_app_wording)
    }

    /// The same message with `change` applied to all the text that it was given, as when secrets are removed.
    pub fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Text(text) => Self::Text(change(text)),
            Self::Coded(coded) => Self::Coded(Box::new(Coded {
                code: coded.code.clone(),
                args: coded.args.iter().map(|(name, value)| (name.clone(), value.map_text(change))).collect(),
                text: change(&coded.text),
            })),
        }
    }
}

/// In English.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.english())
    }
}
