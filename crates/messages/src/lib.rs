//! Messages as data, and the Fluent catalogue that turns them into English or Spanish. Knows no particular message:
//! each crate declares its own with `messages!`.

mod argument;
mod catalogue;
mod message;

pub use argument::{Argument, ToArgument};
pub use catalogue::{Interface, Language, Wording};
pub use message::{Coded, Message};

/// Declares an enum whose variants are messages, and whose fields are their parameters.
///
/// With `#[catalogue = "repo"]`, the variant `BranchGone { name }` has the code `repo-branch-gone`. The first word of a
/// code names its file, here `catalogue/en/repo.ftl` and `catalogue/es/repo.ftl`, where the field is `{ $name }`.
#[macro_export]
macro_rules! messages {
    ($(
        #[catalogue = $prefix:literal]
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident $(<$lifetime:lifetime>)? {
            $($(#[$variant_attribute:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })?),* $(,)?
        }
    )*) => {$(
        $(#[$attribute])*
        #[allow(clippy::enum_variant_names, reason = "a variant's name is also its code in the catalogue")]
        $visibility enum $name $(<$lifetime>)? {
            $($(#[$variant_attribute])* $variant $({ $($field: $type),* })?),*
        }

        impl $(<$lifetime>)? $name $(<$lifetime>)? {
            pub fn message(&self) -> $crate::Message {
                match self {$(
                    Self::$variant $({ $($field),* })? => $crate::Message::of_variant(
                        $prefix,
                        stringify!($variant),
                        vec![$($((stringify!($field), $crate::ToArgument::to_argument($field))),*)?],
                    ),
                )*}
            }
        }

        impl $(<$lifetime>)? From<$name $(<$lifetime>)?> for $crate::Message {
            fn from(message: $name $(<$lifetime>)?) -> Self {
                message.message()
            }
        }

        impl $(<$lifetime>)? $crate::ToArgument for $name $(<$lifetime>)? {
            fn to_argument(&self) -> $crate::Argument {
                $crate::Argument::Message(self.message())
            }
        }
    )*};
}
