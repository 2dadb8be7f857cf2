//! A loop: one prompt, repeated in iterations that each land like a feature.

use serde::{Deserialize, Serialize};
use sereno_plan::Feature;
use sereno_protocol::{FeatureId, Kind, LoopBrief, StopReason};

use crate::{FeatureEvent, PlanState};

/// A loop ends after this many iterations in a row with no change and no new scenario.
const MOST_IDLE: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub brief: LoopBrief,
    pub iterations: u32,
    /// The iteration that has neither landed nor ended.
    pub current: Option<FeatureId>,
    pub fulfilled: bool,
    /// The scenarios that agents have tried, and their notes for later iterations.
    pub scenarios: Vec<String>,
    pub notes: Vec<String>,
    promised: bool,
    tried_anew: bool,
    idle: u32,
}

impl Loop {
    pub(crate) fn new(brief: LoopBrief) -> Self {
        Self {
            brief,
            iterations: 0,
            current: None,
            fulfilled: false,
            scenarios: Vec::new(),
            notes: Vec::new(),
            promised: false,
            tried_anew: false,
            idle: 0,
        }
    }

    /// The reason to start no further iteration, if there is one.
    pub(crate) fn ending(&self) -> Option<StopReason> {
        match self {
            Self { fulfilled: true, .. } => Some(StopReason::Done),
            Self { idle: MOST_IDLE.., .. } => Some(StopReason::NoProgress),
            _ => (self.iterations >= self.brief.max_iterations).then_some(StopReason::MaxFeatures),
        }
    }

    /// The completion promise counts only if the iteration passed its checks, or left a passing branch unchanged.
    pub(crate) fn follow(&mut self, id: &FeatureId, advance: &FeatureEvent) {
        if self.current.as_ref() != Some(id) {
            return;
        }
        let (green, progressed) = match advance {
            FeatureEvent::Reported { promised, scenarios, notes } => {
                self.promised = *promised;
                for scenario in scenarios {
                    if !self.scenarios.iter().any(|known| known.eq_ignore_ascii_case(scenario)) {
                        self.scenarios.push(scenario.clone());
                        self.tried_anew = true;
                    }
                }
                return self.notes.extend(notes.clone().filter(|notes| self.notes.last() != Some(notes)));
            }
            FeatureEvent::Landed { .. } => (true, true),
            FeatureEvent::Unchanged => (true, self.tried_anew),
            FeatureEvent::Blocked { reason } => {
                self.notes.push(format!("Nothing of iteration {} landed. {reason}", self.iterations));
                (false, false)
            }
            FeatureEvent::Inquired { .. } | FeatureEvent::Skipped => (false, false),
            _ => return,
        };
        self.fulfilled = green && self.promised;
        self.idle = if progressed { 0 } else { self.idle + 1 };
        (self.current, self.promised, self.tried_anew) = (None, false, false);
    }
}

impl PlanState {
    /// With the same prompt as the previous loop, it continues from that loop's notes and unfinished iteration.
    pub(crate) fn start_loop(&mut self, brief: LoopBrief) {
        let mut next = Loop::new(brief);
        match self.looping.take() {
            Some(Loop { brief, current, scenarios, notes, .. }) if brief.prompt == next.brief.prompt => {
                next = Loop { iterations: current.is_some().into(), current, scenarios, notes, ..next };
            }
            Some(Loop { current: Some(unfinished), .. }) => self.drop_task(&unfinished),
            _ => {}
        }
        self.looping = Some(next);
    }

    pub(crate) fn iterate(&mut self) {
        let id = self.free_ids("loop").next();
        let (Some(id), Some(looping)) = (id, &mut self.looping) else { return };
        looping.iterations += 1;
        looping.current = Some(id.clone());
        let (name, description) = (format!("Iteration {}", looping.iterations), looping.brief.prompt.clone());
        self.add_tasks(&[Feature { id, name, description, kind: Kind::Chore, ..Feature::default() }]);
    }
}
