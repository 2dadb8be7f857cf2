//! The one error type, which reaches the user as it was raised.

use std::error::Error;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{ErrorCode, Message, messages};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Names the thing, the cause and the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: Message,
    /// `file` or `file:line`.
    pub place: Option<String>,
    pub hint: Option<Message>,
    #[serde(skip)]
    pub source: ErrorSource,
}

/// The library's error behind a failure. It does not leave the process, and failures are equal whatever it holds.
#[derive(Clone, Debug, Default)]
pub struct ErrorSource(Option<Arc<dyn Error + Send + Sync>>);

impl PartialEq for ErrorSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<Message>) -> Self {
        Self { code, message: message.into(), place: None, hint: None, source: ErrorSource::default() }
    }

    pub fn at(self, place: impl Into<String>) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    pub fn hint(self, hint: impl Into<Message>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// The message, then its place and its hint on lines of their own.
    pub fn in_full(&self) -> Message {
        let place = self.place.iter().map(|place| Message::text(format!("  --> {place}")));
        let hint = self.hint.iter().map(|hint| FailureMessage::Hint { hint: hint.clone() }.into());
        Message::lines(std::iter::once(self.message.clone()).chain(place).chain(hint))
    }

    pub fn caused_by(self, source: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { source: ErrorSource(Some(source.into().into())), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.in_full().fmt(f)
    }
}

impl Error for Failure {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.source.0.as_deref()?)
    }
}

messages! {
    #[catalogue = "failure"]
    enum FailureMessage {
        CouldNot { doing: Message, cause: Message },
        Hint { hint: Message },
    }
}

/// An error's own words, or the message of the failure that it is or that it wraps as an I/O error.
pub fn message_of(error: &(dyn Error + 'static)) -> Message {
    let wrapped = error.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref()?.downcast_ref());
    wrapped.or(error.downcast_ref()).map_or_else(|| Message::text(error.to_string()), Failure::in_full)
}

/// Turns a library's error into "could not `doing`: cause", and keeps it as the source.
pub trait OrFail<T> {
    fn or_fail(self, code: ErrorCode, doing: impl Into<Message>) -> Result<T>;
}

impl<T, E: Into<Box<dyn Error + Send + Sync>>> OrFail<T> for Result<T, E> {
    fn or_fail(self, code: ErrorCode, doing: impl Into<Message>) -> Result<T> {
        self.map_err(|source| {
            let source = source.into();
            let message = FailureMessage::CouldNot { doing: doing.into(), cause: message_of(&*source) };
            Failure::new(code, message).caused_by(source)
        })
    }
}

messages! {
    #[catalogue = "failure-file"]
    /// What `or_fail` says could not be done to a file or a folder.
    #[derive(Clone, Copy)]
    pub enum FileAction<'a> {
        Read { path: &'a Path },
        Write { path: &'a Path },
        Make { path: &'a Path },
        Open { path: &'a Path },
        Move { path: &'a Path },
        Remove { path: &'a Path },
    }
}

/// As `messages!`, for errors: each variant names its `ErrorCode`, and converts to a `Failure`.
///
/// Its hint is the catalogue's entry with `-hint` after its code, if there is one, and takes the same parameters.
#[macro_export]
macro_rules! errors {
    (
        #[catalogue = $prefix:literal]
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident $(<$lifetime:lifetime>)? {
            $($(#[$doc:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })? = $code:ident),* $(,)?
        }
    ) => {
        $crate::messages! {
            #[catalogue = $prefix]
            $(#[$attribute])*
            $visibility enum $name $(<$lifetime>)? { $($(#[$doc])* $variant $({ $($field: $type),* })?),* }
        }

        impl $(<$lifetime>)? From<$name $(<$lifetime>)?> for $crate::Failure {
            fn from(error: $name $(<$lifetime>)?) -> Self {
                let message = error.message();
                let code = match error {
                    $($name::$variant { .. } => $crate::ErrorCode::$code,)*
                };
                Self { hint: message.hint(), ..Self::new(code, message) }
            }
        }
    };
}
