//! Converts the records that have both a working form and a stored one. Either can grow without the other.

use sereno_events::{StoredDraft, StoredEvidence, StoredFailure, StoredFeature, StoredList, StoredQuestion};
use sereno_plan::{Feature, Places, Plan};
use sereno_protocol::{Evidence, Failure, Question};

use crate::Draft;

pub trait Storable {
    type Stored;

    fn to_stored(&self) -> Self::Stored;
    fn from_stored(stored: &Self::Stored) -> Self;
}

/// For two structs with the same fields. The one after `without` is not stored.
macro_rules! storable {
    ($working:ident as $stored:ident { $($field:ident),* } $(without $unstored:ident)?) => {
        impl Storable for $working {
            type Stored = $stored;

            fn to_stored(&self) -> $stored {
                $stored { $($field: self.$field.clone()),* }
            }

            fn from_stored(stored: &$stored) -> Self {
                Self { $($field: stored.$field.clone(),)* $($unstored: Default::default())? }
            }
        }
    };
}

storable!(Failure as StoredFailure { code, message, place, hint } without source);
storable!(Question as StoredQuestion { id, feature, permissions, why, parks, asked, expires });
storable! {
    Evidence as StoredEvidence { at, kind, attempt, held, summary, tree, command, findings, session, image }
}
storable! {
    Feature as StoredFeature {
        id, name, description, status, kind, verification, dependencies, requirements, files, criteria, may_simulate,
        completed_at, session, subfolder, extra
    }
}

impl Storable for Draft {
    type Stored = Box<StoredDraft>;

    fn to_stored(&self) -> Self::Stored {
        let Plan { project, features, ordered, extra, places: Places { file, lines } } = &*self.list;
        let (project, extra, file, lines) = (project.clone(), extra.clone(), file.clone(), lines.clone());
        let list = StoredList { project, features: features.to_stored(), ordered: *ordered, extra, file, lines };
        Box::new(StoredDraft { list, commands: self.commands.clone(), inherited: self.inherited.clone() })
    }

    fn from_stored(stored: &Self::Stored) -> Self {
        let StoredDraft { list, commands, inherited } = &**stored;
        let StoredList { project, features, ordered, extra, file, lines } = list;
        let (project, features, extra) = (project.clone(), Vec::from_stored(features), extra.clone());
        let places = Places { file: file.clone(), lines: lines.clone() };
        let list = Plan { project, features, ordered: *ordered, extra, places }.into();
        Self { list, commands: commands.clone(), inherited: inherited.clone() }
    }
}

impl<T: Storable> Storable for Option<T> {
    type Stored = Option<T::Stored>;

    fn to_stored(&self) -> Self::Stored {
        self.as_ref().map(T::to_stored)
    }

    fn from_stored(stored: &Self::Stored) -> Self {
        stored.as_ref().map(T::from_stored)
    }
}

impl<T: Storable> Storable for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn to_stored(&self) -> Self::Stored {
        self.iter().map(T::to_stored).collect()
    }

    fn from_stored(stored: &Self::Stored) -> Self {
        stored.iter().map(T::from_stored).collect()
    }
}
