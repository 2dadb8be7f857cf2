//! Everything known about one repository, and how each event changes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sereno_plan::Feature;
use sereno_protocol::{
    Cost, FeatureId, IdlePeriod, Intervention, Kind, Question, Role, Schedule, Scope, SessionId, SessionView,
    StopReason, Time,
};

use crate::intervention::intervention;
use crate::messages::IdleReason;
use crate::{
    AttachedExample, Draft, ExampleResult, FeatureEvent, FeatureState, Intent, LogEvent, Owner, Permissions, PlanState,
    QaDue, Run, RunSession, Spec, Storable, StoredFeature,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub demo: bool,
    pub plan: Option<PlanState>,
    /// The current run, or the plan's last.
    pub run: Option<Run>,
    pub(crate) earlier_runs: Vec<Run>,
    pub schedule: Option<Schedule>,
    pub permissions: Permissions,
    /// The agents' questions that the user has answered, each with its answer.
    pub decisions: Vec<(String, String)>,
    pub sessions: BTreeMap<SessionId, OpenSession>,
    /// The last command that ran for the whole project in this run.
    pub last_command: Option<SessionId>,
    /// A branch move whose outcome is not yet recorded.
    pub intent: Option<Intent>,
    /// A feature has landed here, in any plan.
    pub has_landed: bool,
    runs: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenSession {
    pub owner: Owner,
    pub role: Option<Role>,
    pub slot: Option<u32>,
}

impl Project {
    /// The run that has not ended.
    pub fn live_run(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.ended.is_none())
    }

    /// The newest that is open. An agent's comes before that of a command that runs beside it.
    pub fn session_of(&self, owner: &Owner) -> Option<SessionId> {
        let own = self.sessions.iter().filter(|(_, open)| open.owner == *owner);
        own.max_by_key(|(id, open)| (open.role.is_some(), **id)).map(|(id, _)| *id)
    }

    pub fn apply(&mut self, at: Time, event: &LogEvent) {
        if let (Some(plan), Some(what)) = (&mut self.plan, intervention(event)) {
            plan.interventions.push(Intervention { at, what: what.into() });
        }
        match event {
            LogEvent::MarkedAsDemo => self.demo = true,
            LogEvent::PlanStarted { origin } => {
                (self.plan, self.run, self.schedule) = (Some(PlanState::new(origin.clone())), None, None);
                self.earlier_runs.clear();
                self.permissions.open.clear();
            }
            LogEvent::Scheduled { schedule } => self.schedule = schedule.clone(),
            LogEvent::RunStarted { limits } => {
                self.runs += 1;
                let mut run = Run::new(self.runs, at, limits.clone());
                // The last run was stopped before its work was used.
                let is_qa_owed = self.run.as_ref().is_some_and(|last| last.qa_due != QaDue::No)
                    && self.plan.as_ref().is_some_and(|plan| plan.qa.is_outdated);
                if is_qa_owed && limits.qa.is_some() {
                    run.qa_due = run.qa_due.max(QaDue::AtEnd);
                }
                self.earlier_runs.extend(self.run.replace(run));
                self.last_command = None;
            }
            LogEvent::RunResumed { .. }
            | LogEvent::RunPaused
            | LogEvent::QaRequested
            | LogEvent::RunNoted { .. }
            | LogEvent::RunWaits { .. }
            | LogEvent::Slept { .. }
            | LogEvent::RunClosing { .. }
            | LogEvent::RunEnded { .. } => self.apply_to_run(at, event),
            LogEvent::Outage { from } => self.note_outage(*from),
            LogEvent::SessionStarted { session, owner, role, title, slot } => {
                self.sessions.insert(*session, OpenSession { owner: owner.clone(), role: *role, slot: *slot });
                let id = *session;
                if let (Some(role), Owner::Feature(_) | Owner::Qa) = (role, owner) {
                    self.add_run_session(id, owner.feature(), *role, title);
                }
                if let Some(feature_state) = self.feature_state_of(owner) {
                    let title = title.clone();
                    let cost = Cost::default();
                    feature_state.sessions.push(SessionView { id, role: *role, title, started: at, ended: None, cost });
                } else if *owner == Owner::Project {
                    self.last_command = Some(id);
                } else if let (Owner::Planner, Some(plan)) = (owner, &mut self.plan) {
                    plan.planner_sessions += u32::from(role.is_some());
                }
            }
            LogEvent::Spent { session, cost } => self.spend(*session, *cost),
            LogEvent::SessionEnded { session, agent_failed } => self.end_session(at, *session, *agent_failed),
            LogEvent::Feature { id, event } => self.apply_to_feature(at, id, event),
            LogEvent::Asked { question } => self.permissions.ask(&Question::from_stored(question)),
            LogEvent::Answered { question, expired: true, .. } => self.permissions.expire(*question),
            LogEvent::DenialEnded { host } => self.permissions.end_denial(host),
            LogEvent::Answered { question, answer, only, .. } => {
                self.permissions.answer(*question, *answer, only.as_deref())
            }
            LogEvent::GrantEnded { grant } => self.permissions.grants.retain(|known| known.id != *grant),
            LogEvent::Intended { intent } => self.intent = Some(intent.clone()),
            LogEvent::BranchRenamed { from, to } => {
                let names = self.plan.iter_mut().flat_map(|plan| [&mut plan.origin.base, &mut plan.origin.branch]);
                let names = names.chain(self.intent.as_mut().map(|intent| &mut intent.branch));
                names.filter(|name| *name == from).for_each(|name| name.clone_from(to));
            }
            LogEvent::Settled { happened } => {
                for event in self.intent.take().filter(|_| *happened).into_iter().flat_map(|intent| intent.then) {
                    self.apply(at, &event);
                }
            }
            _ => self.apply_to_plan(at, event),
        }
    }

    fn apply_to_plan(&mut self, at: Time, event: &LogEvent) {
        let Some(plan) = &mut self.plan else { return };
        match event {
            LogEvent::Continued { earlier, tasks } => {
                plan.earlier = (**earlier).clone();
                plan.add_open_tasks(tasks);
            }
            LogEvent::SetupProposed { command, is_tried } => plan.propose_setup(command, *is_tried),
            LogEvent::DraftingStarted => (plan.drafting, plan.planner_failure) = (true, None),
            LogEvent::DraftingEnded { failure } => {
                (plan.drafting, plan.planner_failure) = (false, Storable::from_stored(failure))
            }
            LogEvent::SpecWritten { text } => {
                let approved = plan.approved_spec.clone().filter(|approved| approved.text == *text);
                let requirements = sereno_plan::requirements(text);
                plan.spec = approved.or(Some(Spec { text: text.clone(), requirements, approval: None }));
                plan.planner_failure = None;
            }
            LogEvent::Discovered { discovery, clarifications, heading } => {
                (plan.discovery, plan.clarifications) = (Some(discovery.clone()), clarifications.clone());
                plan.clarifications_heading = heading.clone();
            }
            LogEvent::Clarified => plan.clarifications.clear(),
            LogEvent::SpecApproved { hash } => plan.approve_spec(at, hash),
            LogEvent::PlanDrafted { draft } => {
                (plan.draft, plan.planner_failure) = (Some(Draft::from_stored(draft)), None)
            }
            LogEvent::EditSeen { digest } => plan.seen_edits.push(digest.clone()),
            LogEvent::DraftFilesRead { failure } => plan.file_failure = Storable::from_stored(failure),
            LogEvent::PlanApproved { foundation } => {
                plan.approve(foundation.clone());
                plan.approved_at = Some(at);
                self.permissions.close_for(plan.commands().map_or(&[], |commands| &commands.hosts));
            }
            LogEvent::BaselineFixAdded { feature } => {
                plan.add_tasks(&[Feature::from_stored(feature)]);
                plan.foundation = Some(feature.id.clone());
            }
            LogEvent::CommandsConfirmed { commands } => plan.confirmed = Some(commands.clone()),
            LogEvent::TasksAdded { features } => self.add_tasks(features),
            LogEvent::QaEnded { round, fixes } => {
                let due = plan.end_qa_round(at, self.runs, round);
                if let Some(run) = &mut self.run {
                    (run.qa_due, run.fix_rounds) = (due, run.fix_rounds + u32::from(!fixes.is_empty()));
                }
                self.add_tasks(fixes);
            }
            LogEvent::LoopStarted { brief, subfolder } => plan.start_loop(brief.clone(), subfolder),
            LogEvent::IterationStarted => plan.iterate(),
            LogEvent::Measured { target, measurement } => {
                _ = plan.measurements.insert(target.clone(), measurement.clone())
            }
            LogEvent::ExampleAdded { example } => {
                plan.examples_added += 1;
                let id = plan.examples_added;
                plan.examples.push(AttachedExample { id, example: example.clone(), result: None, due: true });
            }
            LogEvent::ExampleRemoved { id } => plan.examples.retain(|attached| attached.id != *id),
            LogEvent::ExampleRan { id, passed, session } => {
                if let Some(attached) = plan.examples.iter_mut().find(|attached| attached.id == *id) {
                    (attached.result, attached.due) =
                        (Some(ExampleResult { passed: *passed, session: *session }), false);
                }
            }
            LogEvent::BranchChecked { regressed } => {
                plan.branch_checked = true;
                plan.note_earlier_regressions(regressed);
                plan.feature_states
                    .iter_mut()
                    .for_each(|(id, feature_state)| feature_state.regressed = regressed.contains(id));
            }
            LogEvent::BranchCheckDue => plan.branch_checked = false,
            LogEvent::TreePassed { pass } => plan.delivery.note_pass(pass.clone(), plan.features().len()),
            LogEvent::Verified { id, verified } => _ = plan.delivery.verified.insert(id.clone(), verified.clone()),
            LogEvent::FilesLeftOut { files, refused_by } => {
                _ = plan.delivery.left_out.insert(*files, refused_by.clone())
            }
            LogEvent::Reworded { commits } | LogEvent::Unaccepted { commits } => plan.move_landings(commits, false),
            LogEvent::AmendedByHand { id, size, files } => {
                plan.delivery.amended_by_hand.insert(id.clone());
                plan.feature_states
                    .get_mut(id)
                    .into_iter()
                    .for_each(|feature_state| feature_state.amend_by_hand(*size, files));
            }
            LogEvent::Rewritten { rewrite } => {
                plan.rewrite(rewrite);
                if let Some(run) = self.run.as_mut().filter(|run| run.ended.is_none()) {
                    run.landed.retain(|id| plan.landing(id).is_some());
                }
            }
            LogEvent::Undone => plan.undo(),
            LogEvent::Accepted { commits } => {
                plan.move_landings(commits, true);
                plan.departures.note_removals(&[]);
                plan.undo.clear();
            }
            _ => {}
        }
    }

    fn add_tasks(&mut self, features: &Vec<StoredFeature>) {
        self.plan.iter_mut().for_each(|plan| plan.add_tasks(&Vec::from_stored(features)));
        let live = self.run.as_mut().filter(|run| run.ended.is_none());
        if let Some(Scope::Only { features: scope }) = live.map(|run| &mut run.limits.scope) {
            scope.extend(features.iter().map(|feature| feature.id.clone()));
        }
    }

    fn apply_to_run(&mut self, at: Time, event: &LogEvent) {
        let Some(run) = &mut self.run else { return };
        match event {
            LogEvent::RunResumed { limits } => {
                if let Some(plan) = self.plan.as_ref().filter(|_| run.ended.is_some()) {
                    run.landed.retain(|id| plan.landing(id).is_some());
                    if run.stop_reason == Some(StopReason::Blocked) {
                        run.blocked_in_a_row = 0;
                    }
                }
                run.resume(at, limits.clone());
            }
            LogEvent::RunPaused => run.paused = true,
            LogEvent::QaRequested => run.qa_due = QaDue::Now,
            LogEvent::RunNoted { note } => run.notes.push(note.clone()),
            LogEvent::RunWaits { wait } => run.set_wait(wait.clone()),
            LogEvent::Slept { from } => {
                run.idle_periods.push(IdlePeriod {
                    reason: IdleReason::MachineSlept.into(),
                    from: *from,
                    to: Some(at),
                });
            }
            LogEvent::RunClosing { reason, failure } => {
                run.past_deadline |= *reason == StopReason::Deadline;
                if run.stop_reason.is_none() {
                    (run.stop_reason, run.failure) = (Some(*reason), Storable::from_stored(failure));
                }
            }
            LogEvent::RunEnded { reason, failure } => {
                (run.stop_reason, run.failure, run.ended) = (Some(*reason), Storable::from_stored(failure), Some(at));
                run.open_intervals.clear();
                self.permissions.end_run();
                self.schedule.take_if(|_| *reason == StopReason::Done && run.limits.scope == Scope::Plan);
                self.plan
                    .iter_mut()
                    .flat_map(|plan| plan.feature_states.values_mut())
                    .for_each(|feature_state| feature_state.active = false);
                run.result = self.plan.as_ref().map(|plan| plan.result_so_far(run));
            }
            _ => {}
        }
        let waits = run.wait.as_ref().map(|wait| wait.reason.message());
        let reason = run.paused.then(|| IdleReason::Paused.message()).or(waits);
        run.set_idle_reason(at, reason.filter(|_| run.ended.is_none()));
    }

    fn note_outage(&mut self, from: Time) {
        self.run.iter_mut().filter(|run| run.ended.is_none()).for_each(|run| run.note_outage(from));
        let states = self.plan.iter_mut().flat_map(|plan| plan.feature_states.values_mut());
        for view in states.flat_map(|feature_state| &mut feature_state.sessions) {
            view.ended.get_or_insert(from);
        }
    }

    fn apply_to_feature(&mut self, at: Time, id: &FeatureId, event: &FeatureEvent) {
        let Some(plan) = &mut self.plan else { return };
        if let Some(run) = self.run.as_mut().filter(|run| run.ended.is_none()) {
            run.follow(at, id, event);
        }
        let kind = plan.feature(id).map(|feature| feature.kind).unwrap_or_default();
        let Some(feature_state) = plan.feature_states.get_mut(id) else { return };
        if let (FeatureEvent::QuestionAnswered { answer, .. }, Some(question)) = (event, &feature_state.question) {
            self.decisions.push((question.question.clone(), answer.clone()));
        }
        feature_state.apply(at, kind, self.runs, event);
        plan.looping.iter_mut().for_each(|looping| looping.follow(id, event));
        match event {
            FeatureEvent::Landed { .. } | FeatureEvent::Recovered { .. } => {
                plan.note_landing(id);
                self.has_landed = true;
                let run = self.run.as_mut().filter(|run| run.ended.is_none() && run.limits.qa.is_some());
                if let (Some(run), Some(feature)) = (run, plan.feature(id)) {
                    run.qa_due = run.qa_due.max(plan.qa_after(feature));
                    if !plan.is_qa_fix(id) {
                        run.fix_rounds = 0;
                    }
                }
            }
            FeatureEvent::TakenOver { .. } => {
                plan.departures.note_take_over(id);
                let last = plan.undo.iter().rposition(|undo| undo.feature_states.iter().any(|(own, _)| own == id));
                plan.undo.drain(..last.map_or(0, |at| at + 1));
            }
            FeatureEvent::VerificationNamed { command } if let Some(task) = plan.task_mut(id) => {
                task.verification = command.clone();
            }
            FeatureEvent::Untestable if let Some(task) = plan.task_mut(id) => task.kind = Kind::Chore,
            FeatureEvent::Unchanged if plan.is_task(id) => plan.drop_task(id),
            _ => {}
        }
    }

    fn feature_state_of(&mut self, owner: &Owner) -> Option<&mut FeatureState> {
        let Owner::Feature(id) = owner else { return None };
        let feature_state = self.plan.as_mut()?.feature_states.get_mut(id)?;
        feature_state.revision += 1;
        Some(feature_state)
    }

    fn add_run_session(&mut self, id: SessionId, feature: Option<&FeatureId>, role: Role, agent: &str) {
        let feature_state = feature.and_then(|id| self.plan.as_ref()?.feature_states.get(id));
        let is_retry = feature_state.is_some_and(|feature_state| feature_state.would_retry(role));
        if let Some(run) = &mut self.run {
            let (feature, agent) = (feature.cloned(), agent.to_owned());
            run.sessions.push(RunSession { id, feature, role, agent, is_retry, cost: Cost::default() });
        }
    }

    fn spend(&mut self, session: SessionId, cost: Cost) {
        let Some(owner) = self.sessions.get(&session).map(|open| open.owner.clone()) else { return };
        if let Some(feature_state) = self.feature_state_of(&owner) {
            feature_state.cost += cost;
            feature_state.used.usd.0 += cost.usd.0;
            feature_state.sessions.iter_mut().filter(|view| view.id == session).for_each(|view| view.cost += cost);
            self.run.iter_mut().for_each(|run| run.spend(session, cost));
        } else if owner == Owner::Qa {
            self.plan.iter_mut().for_each(|plan| plan.qa.cost += cost);
            self.run.iter_mut().for_each(|run| run.spend(session, cost));
        } else if let Some(plan) = &mut self.plan {
            plan.planner_cost += cost;
        }
    }

    fn end_session(&mut self, at: Time, session: SessionId, agent_failed: bool) {
        let Some(open) = self.sessions.remove(&session) else { return };
        let Some(feature_state) = self.feature_state_of(&open.owner) else { return };
        for view in feature_state.sessions.iter_mut().filter(|view| view.id == session) {
            view.ended.get_or_insert(at);
        }
        if let (Some(run), Some(_)) = (&mut self.run, open.role) {
            run.agent_failures_in_a_row = if agent_failed { run.agent_failures_in_a_row + 1 } else { 0 };
        }
    }
}
