//! The values that a message's parameters can take.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use specta::Type;
use specta_typescript::Number;

use crate::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(untagged)]
pub enum Argument {
    Number(#[specta(type = Number)] i64),
    Message(Message),
    List { items: Vec<Argument>, separator: String },
}

impl Argument {
    pub fn joined(items: impl IntoIterator<Item = impl ToArgument>, separator: &str) -> Self {
        Self::List { items: items.into_iter().map(|item| item.to_argument()).collect(), separator: separator.into() }
    }

    pub(crate) fn has_app_wording(&self) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Message(message) => message.has_app_wording(),
            Self::List { items, .. } => items.iter().any(Self::has_app_wording),
        }
    }

    pub(crate) fn has_code(&self, code: &str) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Message(message) => message.has_code(code),
            Self::List { items, .. } => items.iter().any(|item| item.has_code(code)),
        }
    }

    pub(crate) fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Number(_) => self.clone(),
            Self::Message(message) => Self::Message(message.map_text(change)),
            Self::List { items, separator } => Self::joined(items.iter().map(|item| item.map_text(change)), separator),
        }
    }
}

/// A type that a field of a message can have.
pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

/// Lets these types be fields of a message, as the text that `Display` gives.
#[macro_export]
macro_rules! displayed_arguments {
    ($($type:ty),*) => {$(
        impl $crate::ToArgument for $type {
            fn to_argument(&self) -> $crate::Argument {
                $crate::Argument::Message($crate::Message::text(self.to_string()))
            }
        }
    )*};
}

macro_rules! number_arguments {
    ($($type:ty),*) => {$(
        impl ToArgument for $type {
            fn to_argument(&self) -> Argument {
                Argument::Number(i64::try_from(*self).unwrap_or(i64::MAX))
            }
        }
    )*};
}

displayed_arguments!(str, String, char, bool, dyn std::fmt::Display + '_);
number_arguments!(u8, u16, u32, u64, usize, i32, i64);

impl ToArgument for Argument {
    fn to_argument(&self) -> Argument {
        self.clone()
    }
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        Argument::Message(self.clone())
    }
}

impl ToArgument for Path {
    fn to_argument(&self) -> Argument {
        self.to_string_lossy().to_argument()
    }
}

impl ToArgument for PathBuf {
    fn to_argument(&self) -> Argument {
        self.as_path().to_argument()
    }
}

impl<T: ToArgument + ?Sized> ToArgument for &T {
    fn to_argument(&self) -> Argument {
        T::to_argument(self)
    }
}

/// With commas between the items.
impl<T: ToArgument> ToArgument for [T] {
    fn to_argument(&self) -> Argument {
        Argument::joined(self, ", ")
    }
}

impl<T: ToArgument> ToArgument for Vec<T> {
    fn to_argument(&self) -> Argument {
        self.as_slice().to_argument()
    }
}
