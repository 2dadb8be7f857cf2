//! The built-in agent: asks a model for turns and carries out its calls.

mod account;
mod asking;
mod bench;
mod calls;
mod clock;
mod commands;
mod compaction;
mod instructions;
mod mcp;
mod pages;
mod processes;
mod rut;
mod session;
mod shelf;
mod tool;

use std::sync::atomic::AtomicBool;

use sereno_model::Model;
use sereno_protocol::Result;

use crate::{Agent, Assignment, Ending, Witness};
use bench::Bench;
use session::Session;

/// Keep one for a whole run: a server that it has once reached is waited for, and one that it never has is a failure.
pub struct BuiltinAgent {
    model: Box<dyn Model>,
    small_model: Option<Box<dyn Model>>,
    reached: AtomicBool,
}

impl BuiltinAgent {
    pub fn new(model: Box<dyn Model>) -> Self {
        Self { model, small_model: None, reached: AtomicBool::new(false) }
    }

    /// With one, the agent can hand jobs to a sub-agent.
    pub fn with_small_model(self, small_model: Option<Box<dyn Model>>) -> Self {
        Self { small_model, ..self }
    }
}

impl Agent for BuiltinAgent {
    fn delivery(&self) -> &'static str {
        "Hand in your result by calling the `finish` tool, with the JSON object as its `result`. That ends your work."
    }

    fn work(&self, assignment: &Assignment, witness: &dyn Witness) -> Result<Ending> {
        let (mut bench, mut tools) = (Bench::new(assignment, witness)?, tool::own(self.small_model.is_some()));
        let prompt = assignment.prompt.clone() + &bench.start_servers(&mut tools);
        Session::new(self, &*self.model, &mut bench, prompt, tools).work()
    }
}
