//! One agent session from prompt to ending, and the record that it leaves.

use parking_lot::Mutex;
use serde_json::Value;
use sereno_agent::{Assignment, Ending, Permit, Witness};
use sereno_domain::{Fact, Owner, Shortage};
use sereno_protocol::{Action, Activity, Cost, Failure, FeatureId, Item, Result, Role, SessionId, Time};
use sereno_store::Transcript;

use crate::answers::map_text;
use crate::bench::Bench;
use crate::inbox;
use crate::workshop::Workshop;

/// A session in the log. It stays open until dropped, so that after a crash recovery still finds a
/// session whose work was not yet recorded.
pub struct Record<'a> {
    shop: &'a Workshop,
    transcript: Transcript,
    /// The first failure to store something, kept because agents report through callbacks that cannot fail.
    unstored: Mutex<Option<Failure>>,
    agent_failed: bool,
}

impl<'a> Record<'a> {
    /// `agent` is the role and the slot of an agent's session.
    pub fn begin(
        shop: &'a Workshop,
        owner: &Owner,
        agent: Option<(Role, u32)>,
        title: &str,
        prompt: &str,
    ) -> Result<Self> {
        let transcript = shop.site.common.store.begin_session(shop.site.id, prompt, &shop.secrets)?;
        let (session, (role, slot)) = (transcript.id(), agent.unzip());
        shop.site.record(Fact::SessionStarted {
            session,
            owner: owner.clone(),
            role,
            title: title.to_owned(),
            slot,
        })?;
        Ok(Self { shop, transcript, unstored: Mutex::default(), agent_failed: false })
    }

    pub fn id(&self) -> SessionId {
        self.transcript.id()
    }

    pub fn output(&self, bytes: &[u8]) {
        self.stored(self.transcript.write(bytes));
    }

    pub fn check_stored(&self) -> Result<()> {
        self.unstored.lock().clone().map_or(Ok(()), Err)
    }

    fn stored(&self, result: Result<()>) {
        match result {
            Ok(()) => self.shop.site.common.feed.progress(self.id()),
            Err(failure) => _ = self.unstored.lock().get_or_insert(failure),
        }
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        if let Err(failure) = self.transcript.finish() {
            tracing::error!(%failure, "the end of a session's output was not stored");
        }
        self.shop.site.common.feed.progress(self.id());
        self.shop.site.record_regardless(Fact::SessionEnded { session: self.id(), agent_failed: self.agent_failed });
    }
}

/// A session that has ended. Its texts are free of secrets.
pub struct Heard<'a> {
    pub record: Record<'a>,
    pub ending: Ending,
    pub last_words: Option<String>,
    /// The limit behind `Ending::OutOfBudget`.
    pub shortage: Option<Shortage>,
}

/// Has `role`'s agent work in `bench`, on its template filled with `facts`.
pub fn consult<'a>(bench: &Bench<'a>, role: Role, cue: &str, mut facts: Value) -> Result<Heard<'a>> {
    let shop = bench.shop;
    let member = shop.team.member(role, cue)?;
    facts["delivery"] = member.agent.delivery().into();
    let prompt = shop.redact(&shop.prompts.render(role, &facts)?);
    let scratch = bench.scratch()?;
    let record = Record::begin(shop, &bench.owner, Some((role, bench.slot)), &member.name, &prompt)?;
    let feature = match &bench.owner {
        Owner::Feature(id) => Some(id.clone()),
        Owner::Planner | Owner::Project => None,
    };
    let assignment = Assignment {
        role,
        feature: feature.clone(),
        prompt,
        sandbox: bench.sandbox(),
        scratch: scratch.path().to_owned(),
        timeout: shop.config.limits.session,
        turns: shop.config.limits.turns,
        cancel: bench.cancel.clone(),
    };
    let observer = Observer { bench, role, feature, record, notes: Mutex::default() };
    let ending = member.agent.work(&assignment, &observer);
    observer.release_budget();

    let Observer { mut record, notes, .. } = observer;
    let (mut ending, Notes { last_words, shortage, .. }) = (ending?, notes.into_inner());
    match &mut ending {
        Ending::Finished { result: Some(result) } => map_text(result, &|text| shop.redact(text)),
        Ending::Failed(failure) | Ending::Refused(failure) => failure.message = shop.redact(&failure.message),
        Ending::Wait { reason, .. } => *reason = shop.redact(reason),
        _ => {}
    }
    record.agent_failed = matches!(ending, Ending::Failed(_));
    Ok(Heard { record, ending, last_words: last_words.map(|words| shop.redact(&words)), shortage })
}

struct Observer<'a, 'b> {
    bench: &'b Bench<'a>,
    role: Role,
    feature: Option<FeatureId>,
    record: Record<'a>,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    last_words: Option<String>,
    shortage: Option<Shortage>,
    spent: Cost,
}

impl Observer<'_, '_> {
    fn release_budget(&self) {
        self.feature.iter().for_each(|id| _ = self.bench.shop.reserved.lock().remove(id));
    }

    /// The planner works outside any run, so one of its sessions gets what one feature would.
    fn planner_shortage(&self, at_most: Cost) -> Option<Shortage> {
        let (limits, mut total) = (&self.bench.shop.config.limits, self.notes.lock().spent);
        total += at_most;
        if total.unpriced_tokens > limits.unpriced_tokens {
            return Some(Shortage::UnpricedTokens);
        }
        (total.usd > limits.feature_budget).then_some(Shortage::FeatureBudget)
    }
}

impl Witness for Observer<'_, '_> {
    fn activity(&self, activity: Activity) {
        if let Activity::Said { text } = &activity {
            self.notes.lock().last_words = Some(text.chars().take(2_000).collect());
        }
        self.record.stored(self.record.transcript.item(&Item { at: Time::now(), activity }));
    }

    fn output(&self, bytes: &[u8]) {
        self.record.output(bytes);
    }

    fn spent(&self, cost: Cost) {
        self.notes.lock().spent += cost;
        self.bench.shop.site.record_regardless(Fact::Spent { session: self.record.id(), cost });
        self.release_budget();
    }

    fn afford(&self, at_most: Cost) -> bool {
        let shortage = match &self.feature {
            Some(id) => self.bench.shop.reserve(id, at_most),
            None => self.planner_shortage(at_most),
        };
        self.notes.lock().shortage = shortage;
        shortage.is_none()
    }

    fn permit(&self, action: Action) -> Permit {
        inbox::permit(self.bench, self.role, action).unwrap_or_else(|failure| Permit::No { reason: failure.message })
    }

    fn refused(&self, hosts: &[String]) {
        let why = format!("The {} agent tried to connect, and went on without.", self.role);
        self.record.stored(inbox::ask_for_hosts(self.bench.shop, &self.bench.owner, hosts, &why, false).map(drop));
    }

    fn granted_hosts(&self) -> Vec<String> {
        self.bench.shop.site.read(|state| state.permissions.hosts())
    }
}

impl Workshop {
    /// Sets `at_most` aside for a feature's next model call, unless that could pass a limit.
    pub fn reserve(&self, id: &FeatureId, at_most: Cost) -> Option<Shortage> {
        let mut reserved = self.reserved.lock();
        reserved.remove(id);
        let mut by_others = Cost::default();
        reserved.values().for_each(|cost| by_others += *cost);
        let shortage = self.site.read(|state| {
            let track = state.plan.as_ref()?.tracks.get(id)?;
            state.run.as_ref()?.shortage(track, at_most, by_others, self.config.limits.unpriced_tokens)
        });
        if shortage.is_none() {
            reserved.insert(id.clone(), at_most);
        }
        shortage
    }
}
