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

impl Language {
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

/// None if the catalogue lacks the code, or `args` lack one of its parameters.
pub fn format(language: Language, code: &str, args: &BTreeMap<String, Argument>) -> Option<String> {
    let path = format!("{}/{}.ftl", language.tag(), code.split('-').next()?);
    let bundle = BUNDLES.get(path.as_str())?.get_or_init(|| parse(language, &path)).as_ref()?;
    let args: FluentArgs = args.iter().map(|(name, argument)| (name.as_str(), value(language, argument))).collect();
    let mut errors = Vec::new();
    let text = bundle.format_pattern(bundle.get_message(code)?.value()?, Some(&args), &mut errors);
    errors.is_empty().then(|| text.into_owned())
}

fn parse(language: Language, path: &str) -> Option<Bundle> {
    let source = String::from_utf8(Files::get(path)?.data.into_owned()).ok()?;
    let mut bundle = Bundle::new_concurrent(vec![language.tag().parse().ok()?]);
    // Marks for the direction of text would end up in terminals, commits and prompts.
    bundle.set_use_isolating(false);
    bundle.add_resource(FluentResource::try_new(source).ok()?).ok()?;
    Some(bundle)
}

fn value(language: Language, argument: &Argument) -> FluentValue<'static> {
    match argument {
        Argument::Number(number) => (*number).into(),
        _ => text(language, argument).into(),
    }
}

fn text(language: Language, argument: &Argument) -> String {
    match argument {
        Argument::Number(number) => number.to_string(),
        Argument::Message(message) => message.in_language(language),
        Argument::List { items, separator } => {
            items.iter().map(|item| text(language, item)).collect::<Vec<_>>().join(separator)
        }
    }
}
