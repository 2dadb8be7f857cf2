//! What an agent cannot reach, and where a key never goes.

mod agent_form;
mod approvals;
mod confinement;
mod diagnosis;
mod grants;
mod keys;
mod services;
