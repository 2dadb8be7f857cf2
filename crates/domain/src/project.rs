//! Everything known about one repository, and how each fact changes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sereno_protocol::{
    Cost, FeatureId, Intervention, Kind, Lull, Role, Schedule, Scope, SessionId, SessionView, StopReason, Time,
};

use crate::chronicle::intervention;
use crate::{Advance, AttachedExample, ExampleResult, Fact, Intent, Owner, Permissions, PlanState, Run, Spec, Track};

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

    pub fn session_of(&self, owner: &Owner) -> Option<SessionId> {
        self.sessions.iter().rev().find(|(_, open)| open.owner == *owner).map(|(id, _)| *id)
    }

    pub fn apply(&mut self, at: Time, fact: &Fact) {
        if let (Some(plan), Some(what)) = (&mut self.plan, intervention(fact)) {
            plan.interventions.push(Intervention { at, what });
        }
        match fact {
            Fact::MarkedAsDemo => self.demo = true,
            Fact::PlanStarted { origin } => {
                (self.plan, self.run, self.schedule) = (Some(PlanState::new(origin.clone())), None, None);
                self.earlier_runs.clear();
                self.permissions.open.clear();
            }
            Fact::Scheduled { schedule } => self.schedule = schedule.clone(),
            Fact::RunStarted { limits } => {
                self.earlier_runs.extend(self.run.take());
                self.runs += 1;
                (self.run, self.last_command) = (Some(Run::new(self.runs, at, limits.clone())), None);
            }
            Fact::RunResumed { .. }
            | Fact::RunPaused
            | Fact::RunWaits { .. }
            | Fact::Slept { .. }
            | Fact::RunClosing { .. }
            | Fact::RunEnded { .. } => self.apply_to_run(at, fact),
            Fact::SessionStarted { session, owner, role, title, slot } => {
                self.sessions.insert(*session, OpenSession { owner: owner.clone(), role: *role, slot: *slot });
                let (id, title) = (*session, title.clone());
                if let Some(track) = self.track_of(owner) {
                    let cost = Cost::default();
                    track.sessions.push(SessionView { id, role: *role, title, started: at, ended: None, cost });
                } else if *owner == Owner::Project {
                    self.last_command = Some(id);
                } else if let Some(plan) = &mut self.plan {
                    plan.planner_sessions += 1;
                }
            }
            Fact::Spent { session, cost } => self.spend(*session, *cost),
            Fact::SessionEnded { session, agent_failed } => self.end_session(at, *session, *agent_failed),
            Fact::Feature { id, advance } => self.advance(at, id, advance),
            Fact::Asked { question } => self.permissions.ask(question),
            Fact::Answered { question, answer, only, .. } => {
                self.permissions.answer(*question, *answer, only.as_deref())
            }
            Fact::GrantEnded { grant } => self.permissions.grants.retain(|known| known.id != *grant),
            Fact::Intended { intent } => self.intent = Some(intent.clone()),
            Fact::Settled { happened } => {
                for fact in self.intent.take().filter(|_| *happened).into_iter().flat_map(|intent| intent.then) {
                    self.apply(at, &fact);
                }
            }
            _ => self.apply_to_plan(at, fact),
        }
    }

    fn apply_to_plan(&mut self, at: Time, fact: &Fact) {
        let Some(plan) = &mut self.plan else { return };
        match fact {
            Fact::DraftingStarted => (plan.drafting, plan.planner_trouble) = (true, None),
            Fact::DraftingEnded { trouble } => (plan.drafting, plan.planner_trouble) = (false, trouble.clone()),
            Fact::SpecWritten { text } => {
                let approved = plan.approved_spec.clone().filter(|approved| approved.text == *text);
                let requirements = sereno_plan::requirements(text);
                plan.spec = approved.or(Some(Spec { text: text.clone(), requirements, approval: None }));
                plan.planner_trouble = None;
            }
            Fact::Discovered { discovery, clarifications, heading } => {
                (plan.discovery, plan.clarifications) = (Some(discovery.clone()), clarifications.clone());
                plan.clarifications_heading = heading.clone();
            }
            Fact::Clarified => plan.clarifications.clear(),
            Fact::SpecApproved { hash } => plan.approve_spec(at, hash),
            Fact::PlanDrafted { draft } => (plan.draft, plan.planner_trouble) = (Some((**draft).clone()), None),
            Fact::EditSeen { digest } => plan.seen_edits.push(digest.clone()),
            Fact::DraftFilesRead { trouble } => plan.file_trouble = trouble.clone(),
            Fact::PlanApproved { skeleton } => {
                plan.approve(skeleton.clone());
                plan.approved_at = Some(at);
                self.permissions.close_for(plan.commands().map_or(&[], |commands| &commands.hosts));
            }
            Fact::MendAdded { feature } => {
                plan.add_errands(std::slice::from_ref(feature));
                plan.foundation = Some(feature.id.clone());
            }
            Fact::CommandsConfirmed { commands } => plan.confirmed = Some(commands.clone()),
            Fact::ErrandsAdded { features } => {
                plan.add_errands(features);
                let live = self.run.as_mut().filter(|run| run.ended.is_none());
                if let Some(Scope::Only { features: scope }) = live.map(|run| &mut run.limits.scope) {
                    scope.extend(features.iter().map(|feature| feature.id.clone()));
                }
            }
            Fact::LoopStarted { brief } => plan.start_loop(brief.clone()),
            Fact::Iterated => plan.iterate(),
            Fact::Measured { target, measurement } => _ = plan.measurements.insert(target.clone(), measurement.clone()),
            Fact::ExampleAdded { example } => {
                plan.examples_added += 1;
                let (id, example) = (plan.examples_added, example.clone());
                plan.examples.push(AttachedExample { id, example, result: None, due: true });
            }
            Fact::ExampleRemoved { id } => plan.examples.retain(|attached| attached.id != *id),
            Fact::ExampleRan { id, passed, session } => {
                if let Some(attached) = plan.examples.iter_mut().find(|attached| attached.id == *id) {
                    (attached.result, attached.due) =
                        (Some(ExampleResult { passed: *passed, session: *session }), false);
                }
            }
            Fact::Swept { regressed } => {
                plan.swept = true;
                plan.tracks.iter_mut().for_each(|(id, track)| track.regressed = regressed.contains(id));
            }
            Fact::SweepDue => plan.swept = false,
            Fact::TreePassed { pass } => plan.note_pass(pass),
            Fact::Verified { id, verified } => _ = plan.delivery.verified.insert(id.clone(), verified.clone()),
            Fact::FilesLeftOut { files, refused_by } => _ = plan.delivery.left_out.insert(*files, refused_by.clone()),
            Fact::Reworded { commits } => plan.move_landings(commits, false),
            Fact::AmendedByHand { id, size, files } => {
                plan.delivery.amended_by_hand.insert(id.clone());
                plan.tracks.get_mut(id).into_iter().for_each(|track| track.amend_by_hand(*size, files));
            }
            Fact::Rewritten { rewrite } => {
                plan.rewrite(rewrite);
                if let Some(run) = self.run.as_mut().filter(|run| run.ended.is_none()) {
                    run.landed.retain(|id| plan.landing(id).is_some());
                }
            }
            Fact::Undone => plan.undo(),
            Fact::Accepted { commits } => {
                plan.move_landings(commits, true);
                plan.undo = None;
            }
            _ => {}
        }
    }

    fn apply_to_run(&mut self, at: Time, fact: &Fact) {
        let Some(run) = &mut self.run else { return };
        match fact {
            Fact::RunResumed { limits } => {
                if let Some((from, reason)) = run.ended.zip(run.stop_reason) {
                    run.lulls.push(Lull { reason: reason.sentence().to_owned(), from, to: Some(at) });
                }
                (run.paused, run.stop_reason, run.trouble, run.ended) = (false, None, None, None);
                (run.limits, run.past_deadline) = (limits.clone(), false);
            }
            Fact::RunPaused => run.paused = true,
            Fact::RunWaits { wait } => run.wait = wait.clone(),
            Fact::Slept { from } => {
                run.lulls.push(Lull { reason: "The machine slept".to_owned(), from: *from, to: Some(at) });
            }
            Fact::RunClosing { reason, trouble } => {
                run.past_deadline |= *reason == StopReason::Deadline;
                if run.stop_reason.is_none() {
                    (run.stop_reason, run.trouble) = (Some(*reason), trouble.clone());
                }
            }
            Fact::RunEnded { reason, trouble } => {
                (run.stop_reason, run.trouble, run.ended) = (Some(*reason), trouble.clone(), Some(at));
                run.going.clear();
                self.permissions.end_run();
                self.schedule.take_if(|_| *reason == StopReason::Done && run.limits.scope == Scope::Plan);
                self.plan.iter_mut().flat_map(|plan| plan.tracks.values_mut()).for_each(|track| track.active = false);
            }
            _ => {}
        }
        let waits = run.wait.as_ref().map(|wait| wait.reason.clone());
        let reason = run.paused.then(|| "You paused the run".to_owned()).or(waits).filter(|_| run.ended.is_none());
        run.lull(at, reason.as_deref());
    }

    fn advance(&mut self, at: Time, id: &FeatureId, advance: &Advance) {
        let Some(plan) = &mut self.plan else { return };
        if let Some(run) = self.run.as_mut().filter(|run| run.ended.is_none()) {
            run.follow(at, id, advance);
        }
        let kind = plan.feature(id).map(|feature| feature.kind).unwrap_or_default();
        let Some(track) = plan.tracks.get_mut(id) else { return };
        if let (Advance::Decided { answer }, Some(inquiry)) = (advance, &track.inquiry) {
            self.decisions.push((inquiry.question.clone(), answer.clone()));
        }
        track.advance(at, kind, self.runs, advance);
        plan.looping.iter_mut().for_each(|looping| looping.follow(id, advance));
        match advance {
            Advance::Landed { .. } | Advance::Recovered { .. } => {
                plan.note_landing(id);
                self.has_landed = true;
            }
            Advance::TakenOver { .. } => _ = plan.undo.take_if(|undo| undo.tracks.iter().any(|(own, _)| own == id)),
            Advance::Verifies { command } if let Some(errand) = plan.errand_mut(id) => {
                errand.verification = command.clone();
            }
            Advance::Untestable if let Some(errand) = plan.errand_mut(id) => errand.kind = Kind::Chore,
            Advance::Unchanged if plan.is_errand(id) => plan.drop_errand(id),
            _ => {}
        }
    }

    fn track_of(&mut self, owner: &Owner) -> Option<&mut Track> {
        let Owner::Feature(id) = owner else { return None };
        let track = self.plan.as_mut()?.tracks.get_mut(id)?;
        track.revision += 1;
        Some(track)
    }

    fn spend(&mut self, session: SessionId, cost: Cost) {
        let Some(owner) = self.sessions.get(&session).map(|open| open.owner.clone()) else { return };
        if let Some(track) = self.track_of(&owner) {
            track.cost += cost;
            track.used.usd.0 += cost.usd.0;
            track.sessions.iter_mut().filter(|view| view.id == session).for_each(|view| view.cost += cost);
            self.run.iter_mut().for_each(|run| run.cost += cost);
        } else if let Some(plan) = &mut self.plan {
            plan.planner_cost += cost;
        }
    }

    fn end_session(&mut self, at: Time, session: SessionId, agent_failed: bool) {
        let Some(open) = self.sessions.remove(&session) else { return };
        let Some(track) = self.track_of(&open.owner) else { return };
        track.sessions.iter_mut().filter(|view| view.id == session).for_each(|view| view.ended = Some(at));
        if let (Some(run), Some(_)) = (&mut self.run, open.role) {
            run.agent_failures_in_a_row = if agent_failed { run.agent_failures_in_a_row + 1 } else { 0 };
        }
    }
}
