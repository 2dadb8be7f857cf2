//! A project's state, folded from the events in its log, and the decisions that follow from it: which gate is pending,
//! what runs next, when a limit is reached, what is proven. Performs no I/O and reads no clock.

mod attention;
mod backup_events;
mod copy_on_write;
mod criteria;
mod delivery;
mod draft;
mod feature_state;
mod history;
mod intervention;
mod landing_order;
mod looping;
mod messages;
pub mod next_plan;
mod outcome;
mod parallel;
mod permissions;
mod plan;
mod project;
mod reconcile;
mod rerun;
mod run;
mod schedule;
mod stored;
mod validation;
mod verdict;

pub use copy_on_write::CopyOnWrite;
pub use criteria::untested_criterion;
pub use delivery::Delivery;
pub use draft::Draft;
pub use feature_state::{Admission, Admissions, ConflictedMerge, FeatureState, Landing, Step, TesterJob, Usage, Work};
pub use looping::Loop;
pub use messages::IdleReason;
pub use permissions::{NON_BLOCKING_EXPIRY, Permissions};
pub use plan::{
    AttachedExample, EarlierRequirement, ExampleResult, NamedFeature, PlanState, Qa, QaDue, SetupProposal, Spec,
};
pub use project::{OpenSession, Project};
pub use reconcile::{Amendment, BranchAction, ObservedBranches, ObservedFeature, OnBase, Purpose, Refusal, reconcile};
pub use run::{BudgetLimit, Run, RunResult, RunSession};
pub use schedule::{Alarm, Move};
pub use sereno_events::*;
pub use stored::Storable;
