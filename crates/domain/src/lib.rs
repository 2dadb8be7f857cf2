//! A project's state, folded from the events in its log, and the decisions that follow from it: which gate is pending,
//! what runs next, when a limit is reached, what is proven. Performs no I/O and reads no clock.

mod backup_events;
mod delivery;
mod draft_checks;
mod feature_state;
mod history;
mod landing_order;
mod looping;
mod permissions;
mod plan;
mod project;
mod run;
mod schedule;
mod stored;
mod validation;
mod verdict;

pub use delivery::Delivery;
pub use feature_state::{Admission, Admissions, ConflictedMerge, FeatureState, Landing, Step, TesterJob, Usage, Work};
pub use looping::Loop;
pub use permissions::Permissions;
pub use plan::{AttachedExample, Draft, ExampleResult, PlanState, Spec};
pub use project::{OpenSession, Project};
pub use run::{BudgetLimit, Run};
pub use schedule::{Alarm, Move};
pub use sereno_events::*;
pub use stored::Storable;
