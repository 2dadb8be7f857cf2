//! A project's state, folded from the facts in its log, and the decisions that follow from it: which
//! gate stands, what runs next, when a limit is reached, what is proven. Performs no I/O, and is told the time.

mod advance;
mod chronicle;
mod delivery;
mod essentials;
mod fact;
mod landing_order;
mod looping;
mod permissions;
mod plan;
mod project;
mod run;
mod schedule;
mod scrutiny;
mod track;
mod validation;
mod verdict;

pub use advance::*;
pub use delivery::{Delivery, OwnFiles, Pass, RefusedBy, Verified};
pub use fact::*;
pub use looping::Loop;
pub use permissions::Permissions;
pub use plan::{AttachedExample, Draft, ExampleResult, Origin, PlanState, Spec};
pub use project::{OpenSession, Project};
pub use run::{Run, Shortage};
pub use schedule::{Alarm, Move};
pub use track::{Admission, Admissions, ConflictedMerge, Landing, Step, Tally, TesterJob, Track, Work};
