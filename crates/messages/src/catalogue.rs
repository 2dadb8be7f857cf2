//! The Fluent files. Each is parsed when a message of it is first needed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use rust_embed::Embed;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Argument;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "es")]
    Spanish,
}

/// Where a message is read. A next step is a command on the command line, and a screen or a button in the app.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Interface {
    #[default]
    CommandLine,
    App,
}

/// Which of a message's texts is shown. The default is the one that is stored with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    pub language: Language,
    pub interface: Interface,
}

impl Language {
    pub fn on(self, interface: Interface) -> Wording {
        Wording { language: self, interface }
    }

    fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
        }
    }
}

/// The files whose names start with `ui` are the web view's alone.
#[derive(Embed)]
#[folder = "catalogue"]
#[exclude = "*/ui*"]
struct Files;

type Bundle = FluentBundle<FluentResource>;

static BUNDLES: LazyLock<BTreeMap<Cow<str>, OnceLock<Option<Bundle>>>> =
    LazyLock::new(|| Files::iter().map(|path| (path, OnceLock::new())).collect());

/// The attribute of an entry that holds the app's wording.
const APP: &str = "app";

/// None if the catalogue lacks the code, or `args` lack one of its parameters.
pub fn format(wording: Wording, code: &str, args: &BTreeMap<String, Argument>) -> Option<String> {
    let bundle = bundle(wording.language, code)?;
    let entry = bundle.get_message(code)?;
    let in_app = entry.get_attribute(APP).filter(|_| wording.interface == Interface::App);
    let pattern = in_app.map(|attribute| attribute.value()).or(entry.value())?;
    let args: FluentArgs = args.iter().map(|(name, argument)| (name.as_str(), value(wording, argument))).collect();
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&args), &mut errors);
    errors.is_empty().then(|| text.into_owned())
}

pub fn has_app_wording(code: &str) -> bool {
    let entry = bundle(Language::English, code).and_then(|bundle| bundle.get_message(code));
    entry.is_some_and(|entry| entry.get_attribute(APP).is_some())
}

fn bundle(language: Language, code: &str) -> Option<&'static Bundle> {
    let path = format!("{}/{}.ftl", language.tag(), code.split('-').next()?);
    BUNDLES.get(path.as_str())?.get_or_init(|| parse(language, &path)).as_ref()
}

fn parse(language: Language, path: &str) -> Option<Bundle> {
    let source = String::from_utf8(Files::get(path)?.data.into_owned()).ok()?;
    let mut bundle = Bundle::new_concurrent(vec![language.tag().parse().ok()?]);
    // Marks for the direction of text would end up in terminals, commits and prompts.
    bundle.set_use_isolating(false);
    bundle.add_resource(FluentResource::try_new(source).ok()?).ok()?;
    Some(bundle)
}

fn value(wording: Wording, argument: &Argument) -> FluentValue<'static> {
    match argument {
        Argument::Number(number) => (*number).into(),
        _ => text(wording, argument).into(),
    }
}

fn text(wording: Wording, argument: &Argument) -> String {
    match argument {
        Argument::Number(number) => number.to_string(),
        Argument::Message(message) => message.worded(wording),
        Argument::List { items, separator } => {
            items.iter().map(|item| text(wording, item)).collect::<Vec<_>>().join(separator)
        }
    }
}
